//! The sections of a map whose meaning is known. All others are kept as they are.

use std::fmt;

use crate::stronghold::Edition;

/// How a section's bytes are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// One `i32`.
    Number,
    /// One unsigned number of this many bytes a tile.
    Layer(usize),
    /// Records of this many bytes, in the classic game and in the Definitive Edition.
    Records([usize; 2]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Known {
    pub(super) name: &'static str,
    pub(super) classic_id: u32,
    definitive_id: u32,
    pub(super) shape: Shape,
}

const fn known(classic_id: u32, definitive_id: u32, name: &'static str, shape: Shape) -> Known {
    Known { name, classic_id, definitive_id, shape }
}

pub(super) const LOGIC: Known = known(1003, 3003, "logic flags", Shape::Layer(4));
pub(super) const COVER: Known = known(1037, 3037, "ground cover", Shape::Layer(1));
pub(super) const HEIGHT: Known = known(1045, 3045, "ground height", Shape::Layer(1));
pub(super) const SURFACE: Known = known(1005, 3005, "surface height", Shape::Layer(1));
pub(super) const PLANT_LAYER: Known = known(1004, 3004, "plant layer", Shape::Layer(2));
pub(super) const BUILDING_LAYER: Known = known(1012, 3012, "building layer", Shape::Layer(2));
pub(super) const UNIT_LAYER: Known = known(1010, 3010, "unit layer", Shape::Layer(2));
pub(super) const BUILDINGS: Known = known(1013, 4013, "buildings", Shape::Records([812; 2]));
pub(super) const PLANTS: Known = known(1014, 1014, "plants", Shape::Records([156; 2]));
pub(super) const UNITS: Known = known(1015, 3015, "units", Shape::Records([1_168; 2]));
pub(super) const PLAYERS: Known = known(1022, 2022, "players", Shape::Records([14_836, 22_588]));
pub(super) const CAMERA: Known = known(1044, 1044, "camera", Shape::Number);
pub(super) const SIZE: Known = known(1050, 1050, "size", Shape::Number);
pub(super) const GAME_MODE: Known = known(1106, 1106, "game mode", Shape::Number);
pub(super) const PLANS: Known = known(1107, 1107, "castle plans", Shape::Records([28_056; 2]));

const ALL: [Known; 15] = [
    LOGIC,
    COVER,
    HEIGHT,
    SURFACE,
    PLANT_LAYER,
    BUILDING_LAYER,
    UNIT_LAYER,
    BUILDINGS,
    PLANTS,
    UNITS,
    PLAYERS,
    CAMERA,
    SIZE,
    GAME_MODE,
    PLANS,
];

/// The one section for which the Definitive Edition is reported to store zeros in place of a stream.
pub(super) const MAY_BE_BLANK: u32 = 1190;

impl Known {
    pub(super) fn layers() -> impl Iterator<Item = Self> {
        ALL.into_iter().filter(|known| matches!(known.shape, Shape::Layer(_)))
    }

    pub(super) fn with_id(edition: Edition, id: u32) -> Option<Self> {
        ALL.into_iter().find(|known| known.ids(edition).contains(&id))
    }

    /// Its id in that edition, then the id that older files have for it.
    pub(super) fn ids(self, edition: Edition) -> [u32; 2] {
        match edition {
            Edition::Classic => [self.classic_id; 2],
            Edition::Definitive if self == BUILDINGS => [self.definitive_id, self.classic_id],
            Edition::Definitive => [self.definitive_id; 2],
        }
    }

    /// The size of one number or record.
    pub(super) fn width(self, edition: Edition) -> usize {
        match self.shape {
            Shape::Number => 4,
            Shape::Layer(width) => width,
            Shape::Records(sizes) => sizes[usize::from(edition == Edition::Definitive)],
        }
    }
}

/// Displays as `section 1003 (logic flags)`, or without a name if none is known.
pub(super) struct Title(pub(super) Edition, pub(super) u32);

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "section {}", self.1)?;
        Known::with_id(self.0, self.1).iter().try_for_each(|known| write!(f, " ({})", known.name))
    }
}

/// A section's content, as numbers or records of one size.
pub(super) struct Table {
    pub(super) data: Vec<u8>,
    pub(super) width: usize,
}

impl Table {
    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> + '_ {
        self.data.chunks_exact(self.width).map(|bytes| match *bytes {
            [byte] => byte.into(),
            [low, high] => u16::from_le_bytes([low, high]).into(),
            _ => Record(bytes).i32(0).cast_unsigned(),
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.data.chunks_exact(self.width).map(Record)
    }

    /// The record that another names. 0 names none.
    pub(super) fn record(&self, number: impl TryInto<usize>) -> Option<Record<'_>> {
        let number = number.try_into().ok().filter(|&number| number > 0)?;
        self.data.chunks_exact(self.width).nth(number).map(Record)
    }
}

/// Fields by their offset. Past the record's end they are 0.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub(super) &'a [u8]);

impl Record<'_> {
    pub(super) fn i16(self, offset: usize) -> i32 {
        i16::from_le_bytes(self.field(offset)).into()
    }

    pub(super) fn i32(self, offset: usize) -> i32 {
        i32::from_le_bytes(self.field(offset))
    }

    fn field<const N: usize>(self, offset: usize) -> [u8; N] {
        self.0.get(offset..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
    }
}
