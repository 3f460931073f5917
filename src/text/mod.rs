//! Text as people really save it.

mod encoding;
mod rows;

pub(crate) use encoding::{decode, decode_lossy, ensure_decoded};
pub(crate) use rows::{Row, rows};
