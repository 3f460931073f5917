//! The mini-map's ceilings. A whole install is reported to have 533 tiles of 197 MB.

use crate::binary::Limit;

pub(super) const ENTRIES: Limit = Limit::new("tiles in a mini-map directory", 1 << 16);
pub(super) const LAYERS: Limit = Limit::new("layers in a row in a mini-map file", 1 << 12);
pub(super) const TILE_BYTES: Limit = Limit::new("bytes in a mini-map tile, packed or unpacked", 1 << 27);
pub(super) const DIRECTORY_BYTES: Limit = Limit::new("bytes in a mini-map directory with its tiles", 1 << 30);
pub(super) const TEXTURE_SIDE: Limit = Limit::new("pixels along a mini-map texture", 1 << 13);
pub(super) const ROAD_TRIANGLES: Limit = Limit::new("triangles in a mini-map tile's roads", 1 << 17);
pub(super) const ZONE_ROAD_TRIANGLES: Limit = Limit::new("triangles in a zone's roads", 1 << 20);
pub(super) const ZONE_BYTES: Limit = Limit::new("bytes in a .zone file", 1 << 28);

/// A stitched picture past this area or this side is scaled down.
pub(super) const MOSAIC_PIXELS: u64 = 1 << 26;
pub(super) const MOSAIC_SIDE: u64 = 1 << 14;
/// A mostly empty one is split past this side, and scaled down past its square.
pub(super) const SPARSE_SIDE: u64 = 1 << 12;
