//! The game's placement test: a castle against the ground at one keep.
//!
//! The rule is reconstructed from the game's code. No score has been compared with the running game.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::footprint::{Footprint, Spot};
use super::ground::{Ground, Obstacle};
use super::players::{Start, x_and_y};
use super::terrain::Terrain;
use crate::report::{count, list};
use crate::stronghold::tile::TILES;
use crate::stronghold::{Castle, GRID, Item, ItemKind, Tile};
use crate::{Error, Result};

/// The ground under a castle's grid at one start, turned as the game turns the castle.
///
/// Its tiles are those of the castle's own grid, so that a castle is tested and edited without being turned.
#[derive(Clone)]
pub struct Site {
    start: Start,
    obstacles: Vec<Option<Obstacle>>,
    grounds: Vec<Option<Ground>>,
}

/// How well a castle fits at one start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// The number of steps before the first that has a blocked tile, or `None` if no tile is blocked.
    pub score: Option<i64>,
    /// How many tiles the castle takes up.
    pub tested: usize,
    /// How many of those are blocked.
    pub blocked: usize,
}

impl Fit {
    /// Whether no tile is blocked.
    pub fn is_full(self) -> bool {
        self.score.is_none()
    }

    /// Whether the game refuses the castle here, because its first step is blocked: as a rule the keep or its yard.
    pub fn is_refused(self) -> bool {
        self.score.is_some_and(|score| score <= 0)
    }
}

/// A building that is blocked, or the blocked part of what one step paints. It displays as `granary (rock)`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blocked {
    /// What cannot be built.
    pub item: Item,
    /// Its step.
    pub step: u32,
    /// Its top left tile in the castle's own grid. For walls and the like, the first tile that is blocked.
    #[serde(flatten, serialize_with = "x_and_y")]
    pub tile: Tile,
    /// How many tiles are blocked, with those of its yard.
    pub tiles: usize,
    /// Whether all of those are in its yard.
    pub yard_only: bool,
    /// What is in the way.
    pub by: Vec<Obstacle>,
}

impl Blocked {
    /// Gates and the granary come first, since a castle does not work without them.
    fn rank(&self) -> u8 {
        match self.item.kind() {
            _ if self.item == Item::DRAWBRIDGE => 2,
            ItemKind::Gate => 0,
            _ if self.item == GRANARY => 0,
            ItemKind::Keep => 1,
            _ if self.item.side() > 1 => 2,
            _ => 3,
        }
    }

    /// A list of these in words, in which those of one item are put together.
    pub(crate) fn describe_all(all: &[Self]) -> Vec<String> {
        let mut groups: Vec<(Self, usize)> = Vec::new();
        for next in all {
            match groups.iter_mut().find(|(group, _)| (group.item, group.yard_only) == (next.item, next.yard_only)) {
                Some((group, number)) => {
                    (group.tiles, *number) = (group.tiles + next.tiles, *number + 1);
                    next.by.iter().for_each(|&obstacle| group.add_obstacle(obstacle));
                }
                None => groups.push((next.clone(), 1)),
            }
        }
        let words = groups.iter().map(|(group, number)| match number {
            2.. if group.item.side() > 1 => format!("{number} x {group}"),
            _ => group.to_string(),
        });
        words.collect()
    }

    fn add_obstacle(&mut self, obstacle: Obstacle) {
        if let Err(place) = self.by.binary_search(&obstacle) {
            self.by.insert(place, obstacle);
        }
    }
}

const GRANARY: Item = Item::from_aiv_id(70);

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.item.side() {
            1 => write!(f, "{} of {}", count(self.tiles, "tile"), self.item)?,
            _ if self.yard_only => write!(f, "yard of the {}", self.item)?,
            _ => write!(f, "{}", self.item)?,
        }
        write!(f, " ({})", list(&self.by, usize::MAX))
    }
}

impl Start {
    /// The tile of the map on which a tile of the castle's own grid lands.
    pub fn map_tile(self, tile: Tile) -> Tile {
        let turned = (0..self.turn).fold(tile, |tile, _| Tile::new(tile.y, (GRID - 1).saturating_sub(tile.x)));
        turned.offset(self.tile.x - Castle::USUAL_KEEP.x, self.tile.y - Castle::USUAL_KEEP.y)
    }
}

impl Terrain {
    /// The ground at the start of this player.
    pub fn site(&self, player: u8) -> Result<Site> {
        let start = self.starts().iter().find(|start| start.player == player).ok_or_else(|| {
            let error = Error::refused(format!("the map has no keep for player {player}"));
            error.with_detail(match self.starts() {
                [] => "it has no keeps at all".to_owned(),
                starts => format!("it has keeps for {}", list(starts.iter().map(|start| start.player), usize::MAX)),
            })
        })?;
        Ok(self.site_at(*start))
    }

    pub(super) fn site_at(&self, start: Start) -> Site {
        let cells =
            (0..TILES).map(|index| self.cell(start.map_tile(Tile::from_index(index))).map(|cell| cell.cleared()));
        let (obstacles, grounds) = cells
            .map(|cell| cell.map_or((None, None), |cell| (cell.obstacle(self.edition), Some(cell.ground()))))
            .unzip();
        Site { start, obstacles, grounds }
    }
}

impl Site {
    /// The start that it lies at.
    pub fn start(&self) -> Start {
        self.start
    }

    /// What covers a tile of the grid, or `None` beyond the tiles that the map stores.
    pub fn ground(&self, tile: Tile) -> Option<Ground> {
        self.grounds[tile.index()?]
    }

    /// What is in the way on a tile of the grid. Nothing is, beyond the tiles that the map stores.
    pub fn obstacle(&self, tile: Tile) -> Option<Obstacle> {
        self.obstacles[tile.index()?]
    }

    fn blocked_spots<'a>(&'a self, castle: &'a Footprint) -> impl Iterator<Item = (Spot, Obstacle)> + 'a {
        castle.spots.iter().filter_map(|&spot| {
            let obstacle = self.obstacles[usize::from(spot.index)]?;
            (obstacle != Obstacle::PitchDitch || castle.piece(spot).placed.item == Item::PITCH_DITCH)
                .then_some((spot, obstacle))
        })
    }

    /// The game's test.
    pub fn fit(&self, castle: &Footprint) -> Fit {
        let steps = self.blocked_spots(castle).map(|(spot, _)| castle.piece(spot).step);
        let (blocked, first) = steps.fold((0, u32::MAX), |(blocked, first), step| (blocked + 1, first.min(step)));
        Fit { score: (blocked > 0).then(|| i64::from(first) - 1), tested: castle.spots.len(), blocked }
    }

    /// Each blocked tile of the castle's own grid, row by row, with what is in the way.
    pub fn blocked_tiles(&self, castle: &Footprint) -> Vec<(Tile, Obstacle)> {
        self.blocked_spots(castle).map(|(spot, obstacle)| (spot.tile(), obstacle)).collect()
    }

    /// What cannot be built: gates and granaries, the keep, other buildings, then walls and the like, each by step.
    pub fn blocked_items(&self, castle: &Footprint) -> Vec<Blocked> {
        let mut found = BTreeMap::new();
        for (spot, obstacle) in self.blocked_spots(castle) {
            let piece = castle.piece(spot);
            let (step, item) = (piece.step, piece.placed.item);
            let blocked = found.entry((step, piece.placed)).or_insert_with(|| {
                let tile = if item.side() > 1 { piece.placed.tile } else { spot.tile() };
                Blocked { item, step, tile, tiles: 0, yard_only: true, by: Vec::new() }
            });
            (blocked.tiles, blocked.yard_only) = (blocked.tiles + 1, blocked.yard_only && piece.is_yard);
            blocked.add_obstacle(obstacle);
        }
        let mut all: Vec<Blocked> = found.into_values().collect();
        all.sort_by_key(Blocked::rank);
        all
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("start", &self.start).finish_non_exhaustive()
    }
}
