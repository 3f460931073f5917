//! worldkiln's own ceilings for maps.

use crate::binary::Limit;

pub(super) const FILE_BYTES: Limit = Limit::new("bytes in a map", 64 << 20);
pub(super) const DOCUMENT_BYTES: Limit = Limit::new("bytes in a map's document", 256 << 20);
pub(super) const BLOCKS: Limit = Limit::new("blocks in a map", 32);
pub(super) const SLOTS: Limit = Limit::new("slots in a map's directory", 1_000);
pub(super) const UNPACKED_BYTES: Limit = Limit::new("unpacked bytes in a map", 256 << 20);
