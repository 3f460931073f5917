//! Reading bytes: a cursor that knows where it is, sources that are read by range, and limits.

mod cursor;
mod inspection;
mod limit;
mod source;

pub(crate) use cursor::Cursor;
pub use inspection::{Field, Inspection};
pub(crate) use limit::{FILE_BYTES, Limit};
pub use source::{Folder, MemoryFolder, Source};
