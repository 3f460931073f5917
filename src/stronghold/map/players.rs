//! The players of a map, and where their keeps stand.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::diamond::Diamond;
use super::file::MapFile;
use super::sections::{self, Record, Table};
use crate::Result;
use crate::stronghold::Tile;

/// The numbers that players have.
pub(super) const PLAYERS: RangeInclusive<u8> = 1..=8;
/// The side of a keep, in tiles.
pub(super) const KEEP_SIDE: i32 = 7;
/// The side of a first stockpile, in tiles.
pub(super) const STOCKPILE_SIDE: i32 = 5;

/// Offsets in a player's record.
pub(super) mod player {
    pub const KEEP: usize = 0x94;
    pub const STOCKPILE: usize = 0xBC;
}

/// Offsets in a building's record.
pub(super) mod building {
    pub const STATE: usize = 0xD0;
    pub const TYPE: usize = 0xD2;
    pub const OWNER: usize = 0xD6;
    pub const X: usize = 0xEE;
    pub const Y: usize = 0xF0;
    pub const GROUP: usize = 0x2A8;
}

/// Where a player starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Start {
    /// 1 to 8: the map's own number for the keep, not a seat in the lobby.
    pub player: u8,
    /// The keep's top left tile.
    #[serde(flatten, serialize_with = "x_and_y")]
    pub tile: Tile,
    /// How many quarter turns the game gives a castle here, so that it faces the map's centre.
    pub turn: u8,
}

pub(super) fn x_and_y<S: serde::Serializer>(tile: &Tile, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("x", tile.x), ("y", tile.y)])
}

/// The quarter turns for a start that lies so far from the centre. The game has none for the centre itself.
pub(super) fn turn_for(dx: i32, dy: i32) -> Option<u8> {
    let [right, left] = match dy {
        _ if dx.abs() > 2 * dy.abs() => [1, 3],
        0 => return None,
        1.. if dy > 2 * dx.abs() => [0, 0],
        _ if -dy > 2 * dx.abs() => [2, 2],
        1.. => [1, 0],
        _ => [2, 3],
    };
    Some(if dx > 0 { right } else { left })
}

/// The tables of players and of buildings.
pub(super) struct Players {
    diamond: Diamond,
    players: Table,
    pub(super) buildings: Table,
}

impl Players {
    pub(super) fn read(file: &MapFile) -> Result<Self> {
        let (players, buildings) = (file.table(sections::PLAYERS)?, file.table(sections::BUILDINGS)?);
        Ok(Self { diamond: Diamond::of(file.edition()), players, buildings })
    }

    pub(super) fn record(&self, player: u8) -> Option<Record<'_>> {
        self.players.record(player)
    }

    /// The number and the record of the building that a field of a player's record names.
    pub(super) fn building(&self, player: u8, field: usize) -> Option<(usize, Record<'_>)> {
        let number = usize::try_from(self.record(player)?.i32(field)).ok()?;
        Some((number, self.buildings.record(number)?))
    }

    pub(super) fn starts(&self) -> Vec<Start> {
        let start = |player| {
            let tile = tile_of(self.building(player, player::KEEP)?.1);
            let turn = turn_for(tile.x - self.diamond.half(), tile.y - self.diamond.half());
            Some(Start { player, tile, turn: turn.unwrap_or(0) })
        };
        PLAYERS.filter_map(start).collect()
    }
}

/// A building's top left tile.
pub(super) fn tile_of(building: Record<'_>) -> Tile {
    Tile::new(building.i16(building::X), building.i16(building::Y))
}

impl MapFile {
    /// The start of each player who has a keep.
    pub fn starts(&self) -> Result<Vec<Start>> {
        Ok(Players::read(self)?.starts())
    }
}
