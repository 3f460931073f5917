//! worldkiln opens, checks, draws, converts and rebuilds the world data of three games.
#![allow(dead_code, unused_imports)]

mod binary;
mod codec;
mod context;
mod document;
mod error;
mod finding;
pub mod firefall;
mod format;
mod json;
pub mod picture;
mod recognise;
pub mod report;
pub mod stronghold;
mod text;
pub mod titanfall;

pub use binary::{Field, Folder, Inspection, MemoryFolder, Source};
pub use context::{Context, Progress};
pub use document::{Document, Options};
pub use error::{Error, ErrorKind, Result};
pub use finding::{Finding, Severity};
pub use format::{Converted, Format};
