//! Text as people really save it.

mod encoding;
mod rows;

pub(crate) use encoding::{Encoding, decode};
pub(crate) use rows::{Row, rows};
