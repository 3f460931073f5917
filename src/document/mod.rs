//! Any file that worldkiln reads, handed to its game.

mod any;
mod catalogue;
mod claim;
mod file_format;
mod format;
mod recognise;
mod table;

pub use any::{Document, Options};
pub(crate) use claim::claim;
pub(crate) use file_format::{FileFormat, Samples};
pub use format::{Converted, Format};
#[cfg(feature = "fs")]
pub(crate) use recognise::APPLE_DOUBLE;
