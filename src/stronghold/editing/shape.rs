//! The tiles that a stroke covers, and their mirror images.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::occupancy::Occupancy;
use crate::Result;
use crate::stronghold::{Castle, GRID, Item, Placement, Tile, limits};

/// The tiles of a stroke. What lies off the grid is left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// Straight lines through these tiles: a dab for one, a line for two, a brush stroke for more.
    Path(Vec<Tile>),
    /// The edge of the rectangle between two corners.
    Frame([Tile; 2]),
    /// The whole rectangle between two corners.
    Area([Tile; 2]),
    /// A path drawn with a square brush.
    Brush {
        /// The tiles that its middle goes through.
        path: Vec<Tile>,
        /// Its side, from 1 to 15.
        size: u8,
    },
    /// The circle about the first tile that passes through the second. It has no diagonal gaps.
    Ring([Tile; 2]),
    /// That circle, filled.
    Disc([Tile; 2]),
    /// The tiles that are joined to this one by their sides, and are free like it or hold the same item.
    Flood(Tile),
}

const LARGEST_BRUSH: i32 = 15;

impl Shape {
    /// Each tile once, in the order of drawing. Those near the grid are kept, to show a building that hangs over it.
    pub(super) fn tiles(&self, castle: &Castle) -> Result<Vec<Tile>> {
        Ok(match self {
            Self::Path(points) => stroke(points, 1)?,
            Self::Brush { path, size } => stroke(path, i32::from(*size).clamp(1, LARGEST_BRUSH))?,
            Self::Ring(ends) | Self::Disc(ends) => circle(ends.each_ref().map(near), matches!(self, Self::Disc(_))),
            Self::Flood(start) => flood(castle, *start),
            Self::Frame(corners) | Self::Area(corners) => {
                let [a, b] = corners.each_ref().map(near);
                let area = Tile::new(a.x.min(b.x), a.y.min(b.y)).area((a.x - b.x).abs() + 1, (a.y - b.y).abs() + 1);
                let is_on_edge = |tile: &Tile| [a.x, b.x].contains(&tile.x) || [a.y, b.y].contains(&tile.y);
                area.filter(|tile| matches!(self, Self::Area(_)) || is_on_edge(tile)).collect()
            }
        })
    }

    /// At most `count` of its tiles on the grid, evenly apart: from end to end of a line, or all around an outline.
    pub(super) fn spread(&self, count: usize, castle: &Castle) -> Result<Vec<Tile>> {
        let mut tiles = self.tiles(castle)?;
        let doubled_middle = match self {
            Self::Frame(corners) => Some(corners.each_ref().map(near)).map(|[a, b]| [a.x + b.x, a.y + b.y]),
            Self::Ring([centre, _]) => Some([2 * near(centre).x, 2 * near(centre).y]),
            _ => None,
        };
        if let (Some([x, y]), Some(&first)) = (doubled_middle, tiles.first()) {
            let angle = |tile: &Tile| f64::from(2 * tile.y - y).atan2(f64::from(2 * tile.x - x));
            let from_first = |tile: &Tile| (angle(tile) - angle(&first)).rem_euclid(std::f64::consts::TAU);
            tiles.sort_by(|a, b| from_first(a).total_cmp(&from_first(b)));
        }
        tiles.retain(|tile| tile.is_on_grid());
        let count = count.min(tiles.len());
        let open_end = usize::from(doubled_middle.is_none());
        let place = |number: usize| number * (tiles.len() - open_end) / (count - open_end).max(1);
        Ok((0..count).map(|number| tiles[place(number)]).collect())
    }

    /// Its tiles on the grid, and those of its mirror images.
    pub(super) fn mirrored_tiles(&self, mirror: Mirror, castle: &Castle) -> Result<Vec<Tile>> {
        let axes = mirror.axes(castle);
        let on_grid = self.tiles(castle)?.into_iter().filter(|tile| tile.is_on_grid());
        let mut tiles: Vec<Tile> = on_grid.flat_map(|tile| axes.images(tile, 1)).filter(|it| it.is_on_grid()).collect();
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles)
    }
}

fn near(tile: &Tile) -> Tile {
    Tile::new(tile.x.clamp(-GRID, 2 * GRID), tile.y.clamp(-GRID, 2 * GRID))
}

fn stroke(points: &[Tile], size: i32) -> Result<Vec<Tile>> {
    limits::PLACEMENTS.check(points.len())?;
    let lines = points.windows(2).flat_map(|pair| line(near(&pair[0]), near(&pair[1])));
    let (mut visited, mut covered) = (HashSet::new(), HashSet::new());
    let path = points.first().map(near).into_iter().chain(lines).filter(|&tile| visited.insert(tile));
    let dabs = path.flat_map(|tile| tile.offset(-size / 2, -size / 2).area(size, size));
    Ok(dabs.filter(|&tile| covered.insert(tile)).collect())
}

fn circle([centre, edge]: [Tile; 2], is_filled: bool) -> Vec<Tile> {
    let squared = |tile: Tile| (tile.x - centre.x).pow(2) + (tile.y - centre.y).pow(2);
    let radius = f64::from(squared(edge)).sqrt().round() as i32;
    let is_inside = |tile: Tile| squared(tile) <= radius * (radius + 1);
    let square = centre.offset(-radius, -radius).area(2 * radius + 1, 2 * radius + 1);
    let inside = square.filter(|&tile| tile == near(&tile) && is_inside(tile));
    inside.filter(|tile| is_filled || !tile.offset(-1, -1).area(3, 3).all(is_inside)).collect()
}

fn flood(castle: &Castle, start: Tile) -> Vec<Tile> {
    let occupancy = Occupancy::of(castle.placements());
    let content = |tile: Tile| occupancy.at(tile).map(|holder| holder.placed.item.canonical());
    let mut tiles = Vec::from_iter(start.is_on_grid().then_some(start));
    let (mut reached, mut done) = (HashSet::from([start]), 0);
    while let Some(&tile) = tiles.get(done) {
        let beside = [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(right, down)| tile.offset(right, down));
        let alike = beside.into_iter().filter(|&next| next.is_on_grid() && content(next) == content(start));
        tiles.extend(alike.filter(|&next| reached.insert(next)));
        done += 1;
    }
    tiles.sort_unstable();
    tiles
}

/// The tiles after `from`, up to `to`.
fn line(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let length = across.abs().max(down.abs());
    let share = move |distance: i32, done: i32| (2 * distance * done + length).div_euclid(2 * length);
    (1..=length).map(move |done| from.offset(share(across, done), share(down, done)))
}

/// The symmetry of a stroke. The default is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mirror {
    /// Repeats the stroke on the other side of an upright axis.
    pub left_right: bool,
    /// Repeats the stroke on the other side of a level axis.
    pub top_bottom: bool,
    /// Where the axes cross.
    pub centre: MirrorCentre,
}

/// Where the axes of a [`Mirror`] cross.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MirrorCentre {
    /// The middle of the keep, which is not that of the grid. Without a keep, that of the grid.
    #[default]
    Keep,
    /// The middle of the grid.
    Grid,
}

impl MirrorCentre {
    /// Its x and y in tiles, from the grid's top left corner.
    pub fn point(self, castle: &Castle) -> [f64; 2] {
        self.doubled(castle).map(|doubled| f64::from(doubled) / 2.0)
    }

    /// Twice its x and y, which are whole numbers.
    fn doubled(self, castle: &Castle) -> [i32; 2] {
        match castle.only_keep().filter(|(_, keep)| self == Self::Keep && keep.is_on_grid()) {
            Some((_, keep)) => [keep.tile.x, keep.tile.y].map(|start| 2 * start + keep.item.side()),
            None => [GRID; 2],
        }
    }
}

/// Twice the x of the upright axis and twice the y of the level one, where they are in use.
#[derive(Clone, Copy)]
pub(super) struct Axes([Option<i32>; 2]);

impl Mirror {
    pub(super) fn axes(self, castle: &Castle) -> Axes {
        let [x, y] = self.centre.doubled(castle);
        Axes([self.left_right.then_some(x), self.top_bottom.then_some(y)])
    }
}

impl Axes {
    /// The top left tiles of a square and of its images, itself first. A square that straddles an axis has no image there.
    pub(super) fn images(self, tile: Tile, side: i32) -> impl Iterator<Item = Tile> {
        let places = move |start: i32, axis: Option<i32>| {
            let image = axis.map(|doubled| (doubled - side).saturating_sub(start));
            [Some(start), image.filter(|image| image.abs_diff(start) >= side.unsigned_abs())].into_iter().flatten()
        };
        places(tile.y, self.0[1]).flat_map(move |y| places(tile.x, self.0[0]).map(move |x| Tile::new(x, y)))
    }
}

impl Castle {
    /// The keep, if there is exactly one. Edits protect it; a second one is a fault that they can remove.
    pub(super) fn only_keep(&self) -> Option<(usize, Placement)> {
        let mut keeps = self.placements().filter(|(_, placed)| placed.item == Item::KEEP);
        keeps.next().filter(|_| keeps.next().is_none())
    }
}
