//! Whole jobs on a disk: paths in, files out, and a report for a front end to show.

mod archives;
mod compare;
mod convert;
mod game;

pub use archives::{Unpacked, UnpackedFile, extract_archive, open_archive, verify_archive};
pub use compare::{Compared, compare_folders};
pub use convert::{Conversions, Written, convert, plan_conversions, write_converted};
pub use game::{RetailLevel, game_files, retail_level};
