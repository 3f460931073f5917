//! Ceilings for `.stbsp` files.

use crate::binary::Limit;

pub(super) const MATERIALS: Limit = Limit::new("materials in a .stbsp", 1 << 16);
pub(super) const TEXTURES: Limit = Limit::new("textures in a .stbsp", 1 << 16);
pub(super) const TEXTURE_USES: Limit = Limit::new("uses of textures by .vmt materials", 1 << 17);
pub(super) const NAME_BYTES: Limit = Limit::new("bytes in the name of a material or texture", 1024);
pub(super) const NAME_BLOCK_BYTES: Limit = Limit::new("bytes of names in a .stbsp", 1 << 22);
pub(super) const COLUMNS: Limit = Limit::new("columns in a .stbsp", 1 << 20);
pub(super) const CELLS: Limit = Limit::new("cells in a .stbsp", 1 << 24);
/// Columns may point at the same bytes, which would otherwise let a small file ask for endless work.
pub(super) const SHARED_BYTES: Limit = Limit::new("bytes that the columns of a .stbsp share", 1 << 25);
pub(super) const CSV_BYTES: Limit = Limit::new("bytes in the CSV of a .stbsp", 1 << 31);
pub(super) const QUADS: Limit = Limit::new("quads in the model of a .stbsp", 1 << 21);
