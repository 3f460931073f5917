//! The ceilings of the virtual texture.

use super::table::TileTable;
use crate::binary::Limit;

pub(super) const IMAGES: Limit = Limit::new("images in a texture index", 1 << 20);
/// For handing a tile out as it is stored. Unpacking one never reads more than 96 KiB.
pub(super) const STORED_TILE: Limit = Limit::new("bytes in a stored tile", 1 << 24);
pub(super) const PICTURE_BYTES: Limit = Limit::new("bytes in a PNG file", 1 << 30);

/// Enough for a grid of twice the usual side, and for one of 256 x 256 at any level.
pub(super) fn table_rows(level: usize) -> Limit {
    Limit::new("rows in a tile table", u64::from(4 * TileTable::usual_rows(level)).max(1 << 16))
}
