//! The ceilings of the virtual texture.

use crate::binary::Limit;

pub(super) const IMAGES: Limit = Limit::new("images in a texture index", 1 << 20);
/// For handing a tile out as it is stored. Unpacking one never reads more than 96 KiB.
pub(super) const STORED_TILE: Limit = Limit::new("bytes in a stored tile", 1 << 24);
pub(super) const PICTURE_BYTES: Limit = Limit::new("bytes in a PNG file", 1 << 30);
