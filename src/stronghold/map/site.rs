//! The game's placement test: a castle against the ground at one keep.
//!
//! The rule is reconstructed from the game's code. No score has been compared with the running game.

use std::fmt;

use super::footprint::{Footprint, Spot};
use super::ground::{Ground, Obstacle};
use super::players::Start;
use super::terrain::Terrain;
use crate::report::list;
use crate::stronghold::tile::TILES;
use crate::stronghold::{Castle, GRID, Item, Tile};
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

    pub(super) fn blocked_spots<'a>(&'a self, castle: &'a Footprint) -> impl Iterator<Item = (Spot, Obstacle)> + 'a {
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
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("start", &self.start).finish_non_exhaustive()
    }
}
