//! worldkiln's JSON documents: one record a line, exact values, and errors that give line and field.

mod exact;
mod inspect;
mod read;
mod write;

pub(crate) use exact::{Float, Hex, Text, Wide};
pub(crate) use inspect::inspect;
pub(crate) use read::{document_format, parse, read_document};
pub(crate) use write::{inline, lines, write_document};

/// The version of the documents that this release writes, and the newest that it reads.
const VERSION: u64 = 1;
