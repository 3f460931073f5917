//! What is on one tile of a map: how it looks, and whether a castle can stand there.
//!
//! The meanings of the flags are reported by the sourcehold project.

use std::fmt;

use serde::Serialize;

use crate::picture::Colour;
use crate::stronghold::Edition;

/// The logic flags.
pub(super) mod flag {
    pub const SEA: u32 = 0x1;
    pub const STOCKPILE: u32 = 0x2;
    pub const FARM: u32 = 0x0F00_0004;
    pub const PITCH_DITCH: u32 = 0x8;
    pub const BORDER: u32 = 0x30;
    pub const ROCK: u32 = 0x80;
    pub const WALL: u32 = 0x100;
    pub const BUILDING: u32 = 0x400;
    pub const PLANT: u32 = 0x1000;
    pub const NEAR_TREE: u32 = 0x2000;
    pub const ORDINARY: u32 = 0x8000;
    pub const BOULDERS: u32 = 0x2_0000;
    pub const PEBBLES: u32 = 0x4_0000;
    pub const IRON: u32 = 0x8_0000;
    pub const RIVER: u32 = 0x10_0000;
    pub const FORD: u32 = 0x20_0000;
    pub const KEEP: u32 = 0x1000_0000;
    pub const MARSH: u32 = 0x2000_0000;
    pub const MOAT: u32 = 0x4000_0000;
    pub const OIL: u32 = 0x8000_0000;
}

/// The values of the ground's cover.
pub(super) mod cover {
    pub const SCRUB: u8 = 1;
    pub const STONES: u8 = 2;
    pub const OASIS: u8 = 16;
    pub const BEACH: u8 = 32;
    pub const DUNES: u8 = 64;
    pub const THICK_SCRUB: u8 = 128;
}

/// The types of unit that are told apart.
pub(super) mod unit {
    pub const DEER: u8 = 44;
    pub const LION: u8 = 45;
    pub const RABBIT: u8 = 46;
    pub const CAMEL: u8 = 47;
    pub const LORD: u8 = 55;
    pub const CHICKEN: u8 = 62;
}

/// The highest ground that can be built on.
const HEIGHT_LIMIT: u8 = 200;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Plant {
    #[default]
    None,
    Shrub,
    Tree,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) logic: u32,
    pub(super) cover: u8,
    pub(super) height: u8,
    pub(super) plant: Plant,
    /// The type of the unit that stands here.
    pub(super) unit: Option<u8>,
    pub(super) has_building: bool,
    /// Whether a player's first keep or stockpile stands here.
    pub(super) is_start: bool,
}

impl Cell {
    /// The tile as a castle finds it: the game takes away what the map has at each start.
    pub(super) fn cleared(self) -> Self {
        let taken = flag::KEEP | flag::BUILDING | flag::WALL | flag::STOCKPILE;
        if self.is_start { Self { logic: self.logic & !taken, has_building: false, ..self } } else { self }
    }

    pub(super) fn has(self, flags: u32) -> bool {
        self.logic & flags != 0
    }

    pub(super) fn obstacle(self, edition: Edition) -> Option<Obstacle> {
        let is_classic = edition == Edition::Classic;
        Some(match self.unit.filter(|_| is_classic) {
            _ if self.has(flag::BORDER) => Obstacle::Border,
            _ if self.has(flag::SEA) => Obstacle::Sea,
            _ if self.has(flag::FORD) => Obstacle::Ford,
            _ if self.has(flag::RIVER) => Obstacle::River,
            _ if self.has(flag::MOAT) => Obstacle::Moat,
            _ if self.has(flag::MARSH) => Obstacle::Marsh,
            _ if self.has(flag::ROCK) => Obstacle::Rock,
            _ if self.has(flag::BUILDING | flag::KEEP) || self.has_building => Obstacle::Building,
            _ if self.has(flag::WALL) => Obstacle::Wall,
            _ if self.has(flag::FARM) => Obstacle::Farmland,
            _ if self.height > HEIGHT_LIMIT => Obstacle::HighGround,
            _ if is_classic && self.has(flag::PLANT | flag::NEAR_TREE) && self.plant == Plant::Tree => Obstacle::Tree,
            Some(unit::DEER..=unit::CAMEL) => Obstacle::Animal,
            Some(other) if other != unit::LORD && other != unit::CHICKEN => Obstacle::Unit,
            _ if self.has(flag::PITCH_DITCH) => Obstacle::PitchDitch,
            _ => return None,
        })
    }

    pub(super) fn ground(self) -> Ground {
        const BY_FLAG: [(u32, Ground); 15] = [
            (flag::BUILDING | flag::STOCKPILE, Ground::Building),
            (flag::KEEP, Ground::Keep),
            (flag::WALL, Ground::Wall),
            (flag::SEA, Ground::Sea),
            (flag::FORD, Ground::Ford),
            (flag::RIVER, Ground::River),
            (flag::MOAT, Ground::Moat),
            (flag::ROCK, Ground::Rock),
            (flag::IRON, Ground::Iron),
            (flag::BOULDERS, Ground::Boulders),
            (flag::OIL, Ground::Oil),
            (flag::MARSH, Ground::Marsh),
            (flag::PITCH_DITCH, Ground::PitchDitch),
            (flag::FARM, Ground::Farmland),
            (flag::PEBBLES, Ground::Stones),
        ];
        match (BY_FLAG.iter().find(|(flags, _)| self.has(*flags)), self.cover) {
            (Some(&(_, ground)), _) => ground,
            (_, cover::OASIS) => Ground::Oasis,
            (_, cover::THICK_SCRUB) => Ground::ThickScrub,
            (_, cover::SCRUB) => Ground::Scrub,
            (_, cover::STONES) => Ground::Stones,
            (_, cover::BEACH) => Ground::Beach,
            (_, cover::DUNES) => Ground::Dunes,
            _ => Ground::Earth,
        }
    }
}

/// What a tile of a map is covered with. It displays as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ground {
    /// Bare ground.
    Earth,
    /// Earth with stones or pebbles.
    Stones,
    /// Sand dunes.
    Dunes,
    /// Sand by the water.
    Beach,
    /// Thin grass.
    Scrub,
    /// Thicker grass.
    ThickScrub,
    /// Oasis grass.
    Oasis,
    /// Marsh.
    Marsh,
    /// Shallow water that can be crossed.
    Ford,
    /// A river.
    River,
    /// The sea.
    Sea,
    /// Rock that cannot be crossed.
    Rock,
    /// Boulders, for a quarry.
    Boulders,
    /// Iron ore, for a mine.
    Iron,
    /// Oil, for a pitch rig.
    Oil,
    /// A farm's field.
    Farmland,
    /// A moat.
    Moat,
    /// A pitch ditch.
    PitchDitch,
    /// A wall.
    Wall,
    /// Any other building.
    Building,
    /// A keep or a tower.
    Keep,
}

impl Ground {
    fn look(self) -> (&'static str, u32) {
        match self {
            Self::Earth => ("earth", 0xDCC79A),
            Self::Stones => ("stony earth", 0xD0BB92),
            Self::Dunes => ("dunes", 0xE9D5A2),
            Self::Beach => ("beach", 0xF1E6C3),
            Self::Scrub => ("scrub", 0xC2C083),
            Self::ThickScrub => ("thick scrub", 0x9DB168),
            Self::Oasis => ("oasis grass", 0x77A457),
            Self::Marsh => ("marsh", 0x6C8B74),
            Self::Ford => ("ford", 0x9FCFD3),
            Self::River => ("river", 0x529FCB),
            Self::Sea => ("sea", 0x3A7DB3),
            Self::Rock => ("rock", 0x94826D),
            Self::Boulders => ("stone", 0xF0F0EE),
            Self::Iron => ("iron", 0xB4513A),
            Self::Oil => ("oil", 0x26242E),
            Self::Farmland => ("farmland", 0xC9A23F),
            Self::Moat => ("moat", 0x3F7F94),
            Self::PitchDitch => ("pitch ditch", 0x54463C),
            Self::Wall => ("wall", 0x9A9EA5),
            Self::Building => ("building", 0x8A6642),
            Self::Keep => ("keep or tower", 0x565C66),
        }
    }

    /// Its colour in worldkiln's pictures.
    pub fn colour(self) -> Colour {
        Colour::hex(self.look().1)
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.look().0)
    }
}

/// What keeps a castle off a tile. It displays as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Obstacle {
    /// The map's border.
    Border,
    /// The sea.
    Sea,
    /// A river.
    River,
    /// A ford.
    Ford,
    /// A moat that the map has already.
    Moat,
    /// Marsh.
    Marsh,
    /// Rock.
    Rock,
    /// A building that the map has already.
    Building,
    /// A wall that the map has already.
    Wall,
    /// A farm's field.
    Farmland,
    /// Ground that is too high to build on.
    HighGround,
    /// A tree. It blocks in the classic game only.
    Tree,
    /// A deer, a lion, a rabbit or a camel. It blocks in the classic game only.
    Animal,
    /// Any other unit but a lord or a chicken. It blocks in the classic game only.
    Unit,
    /// A pitch ditch, which blocks only another.
    PitchDitch,
}

impl Obstacle {
    /// In their order.
    pub(super) const ALL: [Self; Self::PitchDitch as usize + 1] = {
        use Obstacle::*;
        [
            Border, Sea, River, Ford, Moat, Marsh, Rock, Building, Wall, Farmland, HighGround, Tree, Animal, Unit,
            PitchDitch,
        ]
    };
}

const _: () = {
    let mut place = 0;
    while place < Obstacle::ALL.len() {
        assert!(Obstacle::ALL[place] as usize == place);
        place += 1;
    }
};

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Border => "border",
            Self::Sea => "sea",
            Self::River => "river",
            Self::Ford => "ford",
            Self::Moat => "moat",
            Self::Marsh => "marsh",
            Self::Rock => "rock",
            Self::Building => "building",
            Self::Wall => "wall",
            Self::Farmland => "farmland",
            Self::HighGround => "high ground",
            Self::Tree => "trees",
            Self::Animal => "animals",
            Self::Unit => "units",
            Self::PitchDitch => "pitch ditch",
        })
    }
}
