//! Text as people really save it.

mod encoding;
pub(crate) mod file_name;
mod rows;

pub(crate) use encoding::{decode, decode_lossy, ensure_decoded};
pub(crate) use rows::{Row, rows};
