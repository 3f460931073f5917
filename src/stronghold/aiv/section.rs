//! The sections that an `.aiv` is known to have.

use crate::stronghold::tile::TILES;

pub(in crate::stronghold) const SCROLL_X: u32 = 2001;
pub(in crate::stronghold) const SCROLL_Y: u32 = 2002;
pub(in crate::stronghold) const RANDOM: u32 = 2003;
pub(in crate::stronghold) const SIDES: u32 = 2004;
pub(in crate::stronghold) const PARTS: u32 = 2005;
pub(in crate::stronghold) const GRASS: u32 = 2006;
pub(in crate::stronghold) const ITEMS: u32 = 2007;
pub(in crate::stronghold) const STEPS: u32 = 2008;
pub(in crate::stronghold) const STEP_COUNT: u32 = 2009;
pub(in crate::stronghold) const SELECTED_STEP: u32 = 2010;
pub(in crate::stronghold) const PAUSES: u32 = 2011;
pub(in crate::stronghold) const MARKERS: u32 = 2012;
pub(in crate::stronghold) const MARKER_LAYER: u32 = 2013;
pub(in crate::stronghold) const PAUSE_LENGTH: u32 = 2014;

pub(super) const MARKER_ROWS: usize = 24;

/// How a section's bytes are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// One `i32`.
    Number,
    Random,
    /// One unsigned number of this many bytes a tile.
    Grid(usize),
    /// Any number of `i32`.
    List,
    /// Rows of ten `i32`.
    Markers,
}

impl Shape {
    /// The size that it must have, if there is just one.
    pub(super) fn size(self) -> Option<usize> {
        match self {
            Self::Number => Some(4),
            Self::Random => Some(super::random::SIZE),
            Self::Grid(width) => Some(width * TILES),
            Self::List => None,
            Self::Markers => Some(MARKER_ROWS * 40),
        }
    }

    pub(super) fn fits(self, size: usize) -> bool {
        self.size().map_or(size.is_multiple_of(4), |wanted| wanted == size)
    }
}

pub(super) struct Known {
    pub(super) id: u32,
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) compressed: bool,
    /// Whether the game builds from it. The others serve the editor, and can be made anew.
    pub(super) is_plan: bool,
}

/// In the order of real files.
pub(super) const KNOWN: [Known; 14] = [
    known(SCROLL_X, "scroll x", Shape::Number, false, false),
    known(SCROLL_Y, "scroll y", Shape::Number, false, false),
    known(RANDOM, "random state", Shape::Random, false, false),
    known(SIDES, "building sides", Shape::Grid(1), true, false),
    known(PARTS, "building parts", Shape::Grid(1), true, false),
    known(MARKER_LAYER, "marker layer", Shape::Grid(1), true, false),
    known(GRASS, "grass", Shape::Grid(1), false, false),
    known(ITEMS, "items", Shape::Grid(2), true, true),
    known(STEPS, "steps", Shape::Grid(4), true, true),
    known(STEP_COUNT, "step count", Shape::Number, false, false),
    known(SELECTED_STEP, "selected step", Shape::Number, false, false),
    known(PAUSES, "pauses", Shape::List, false, true),
    known(MARKERS, "markers", Shape::Markers, false, true),
    known(PAUSE_LENGTH, "pause length", Shape::Number, false, true),
];

const fn known(id: u32, name: &'static str, shape: Shape, compressed: bool, is_plan: bool) -> Known {
    Known { id, name, shape, compressed, is_plan }
}

pub(super) fn lookup(id: u32) -> Option<&'static Known> {
    KNOWN.iter().find(|known| known.id == id)
}

/// Displays as `section 2007 (items)`.
pub(super) struct Title(pub(super) u32);

impl std::fmt::Display for Title {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "section {} ({})", self.0, lookup(self.0).map_or("unknown", |known| known.name))
    }
}

/// One section of an `.aiv`, unpacked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Section {
    pub(super) id: u32,
    /// The directory's flag: 0 for plain bytes, and 1 in real files for a stream.
    pub(super) compression: u32,
    pub(super) data: Vec<u8>,
    /// The stream that `data` came from, which another compressor may have made.
    pub(super) stream: Option<Vec<u8>>,
    /// Bytes between the section stored before it and this one.
    pub(super) gap: Vec<u8>,
    /// Sections are stored in the order of this, and then of the directory.
    pub(super) rank: u32,
}

impl Section {
    /// Its id: 2001 to 2014 in every file seen.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its unpacked bytes.
    pub fn data(&self) -> &[u8] {
        &self.data
    }
}

pub(super) fn numbers(data: &[u8]) -> impl Iterator<Item = i32> + '_ {
    data.as_chunks().0.iter().map(|bytes| i32::from_le_bytes(*bytes))
}

pub(super) fn bytes_of(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(i32::to_le_bytes).collect()
}
