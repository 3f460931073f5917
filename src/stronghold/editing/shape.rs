//! The tiles that a stroke covers, and their mirror images.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::stronghold::{Castle, GRID, Tile, limits};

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
}

impl Shape {
    /// Each tile once, in the order of drawing. Those near the grid are kept, to show a building that hangs over it.
    pub(super) fn tiles(&self) -> Result<Vec<Tile>> {
        let near = |tile: &Tile| Tile::new(tile.x.clamp(-GRID, 2 * GRID), tile.y.clamp(-GRID, 2 * GRID));
        Ok(match self {
            Self::Path(points) => {
                limits::PLACEMENTS.check(points.len())?;
                let lines = points.windows(2).flat_map(|pair| line(near(&pair[0]), near(&pair[1])));
                let mut seen = HashSet::new();
                points.first().map(near).into_iter().chain(lines).filter(|&tile| seen.insert(tile)).collect()
            }
            Self::Frame(corners) | Self::Area(corners) => {
                let [a, b] = corners.each_ref().map(near);
                let area = Tile::new(a.x.min(b.x), a.y.min(b.y)).area((a.x - b.x).abs() + 1, (a.y - b.y).abs() + 1);
                let is_on_edge = |tile: &Tile| [a.x, b.x].contains(&tile.x) || [a.y, b.y].contains(&tile.y);
                area.filter(|tile| matches!(self, Self::Area(_)) || is_on_edge(tile)).collect()
            }
        })
    }

    /// Its tiles on the grid, and those of its mirror images.
    pub(super) fn mirrored_tiles(&self, mirror: Mirror, castle: &Castle) -> Result<Vec<Tile>> {
        let axes = mirror.axes(castle);
        let on_grid = self.tiles()?.into_iter().filter(|tile| tile.is_on_grid());
        let mut tiles: Vec<Tile> = on_grid.flat_map(|tile| axes.images(tile, 1)).filter(|it| it.is_on_grid()).collect();
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles)
    }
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
