//! The blocks before the directory, which the game's menus read.

use std::fmt;

/// What is known of a block: some `i32` fields, each with its number of values, and then the rest.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub(super) name: &'static str,
    pub(super) fields: &'static [(&'static str, usize)],
    pub(super) is_packed: bool,
}

pub(super) const DESCRIPTION: usize = 1;
pub(super) const SKIRMISH: usize = 3;
pub(super) const MISSION: usize = 4;
pub(super) const LOBBY: usize = 6;
/// After this many, the blocks end with the first that is empty.
pub(super) const LEAST_BLOCKS: usize = 6;
pub(super) const DESCRIPTION_BYTES: usize = 1000;

const LAYOUTS: [Layout; 7] = [
    Layout { name: "preview", fields: &[], is_packed: true },
    Layout { name: "description", fields: &[("built_in", 1), ("built_in_number", 1)], is_packed: true },
    Layout { name: "multiplayer", fields: &[("game_time", 1), ("checksum", 1)], is_packed: false },
    Layout { name: "skirmish", fields: &[("skirmish", 1), ("keep_kinds", 5), ("players", 1)], is_packed: false },
    Layout { name: "mission", fields: &[("kind", 1), ("unknown", 1), ("locked", 1)], is_packed: false },
    Layout { name: "shields", fields: &[("unknown", 3), ("unbalanced", 1), ("shields", 16)], is_packed: false },
    Layout { name: "lobby", fields: &[], is_packed: false },
];

impl Layout {
    /// That of the block at this index, counted from 0.
    pub(super) fn of(index: usize) -> Self {
        LAYOUTS.get(index).copied().unwrap_or(Self { name: "unknown", fields: &[], is_packed: false })
    }

    /// The same for a block of this size. One that is too short for its fields is plain bytes.
    pub(super) fn sized(index: usize, size: usize) -> Self {
        let layout = Self::of(index);
        match size.checked_sub(layout.field_bytes()) {
            Some(rest) => Self { is_packed: layout.is_packed && rest > 0, ..layout },
            None => Self { fields: &[], is_packed: false, ..layout },
        }
    }

    pub(super) fn field_bytes(self) -> usize {
        self.fields.iter().map(|(_, values)| 4 * values).sum()
    }
}

/// Displays as `block 2 (description)`.
pub(super) struct Title(pub(super) usize);

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block {}", self.0 + 1)?;
        LAYOUTS.get(self.0).iter().try_for_each(|layout| write!(f, " ({})", layout.name))
    }
}

/// A block's bytes, with its layout.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) layout: Layout,
    pub(super) bytes: &'a [u8],
}

impl<'a> Block<'a> {
    /// Each field's name and values.
    pub(super) fn fields(self) -> impl Iterator<Item = (&'static str, Vec<i32>)> {
        let mut numbers = self.bytes.as_chunks().0.iter().map(|bytes| i32::from_le_bytes(*bytes));
        self.layout.fields.iter().map(move |&(name, values)| (name, numbers.by_ref().take(values).collect()))
    }

    /// The first value of a field.
    pub(super) fn field(self, name: &str) -> Option<i32> {
        self.fields().find(|(found, _)| *found == name)?.1.first().copied()
    }

    /// The bytes after the fields.
    pub(super) fn rest(self) -> &'a [u8] {
        &self.bytes[self.layout.field_bytes()..]
    }
}

/// A text's bytes up to its first NUL, and those after it.
pub(super) fn split_text(data: &[u8]) -> (&[u8], &[u8]) {
    data.iter().position(|&byte| byte == 0).map_or((data, &[]), |end| (&data[..end], &data[end + 1..]))
}
