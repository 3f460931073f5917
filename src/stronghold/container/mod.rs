//! What castles and maps are both stored in: a directory of numbered sections, each plain or packed.

mod directory;
mod fault;
mod packed;

pub(super) use directory::{COLUMNS, Directory, Frame, Slot, Stored, write};
pub(super) use fault::{Fault, refuse};
pub(super) use packed::{Packed, pack, with_header};
