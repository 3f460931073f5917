//! Ceilings on the levels that are read and baked.

use crate::binary::Limit;

pub(crate) const PLACED_MESHES: Limit = Limit::new("meshes placed in a level", 1_000_000);
pub(crate) const LUMP_BYTES: Limit = Limit::new("bytes in a lump of a .bsp", 512 << 20);
pub(crate) const ENTITY_FILE_BYTES: Limit = Limit::new("bytes in an .ent file", 64 << 20);
pub(crate) const TRIANGLES: Limit = Limit::new("triangles in a level", 8_000_000);
pub(crate) const NAME_BYTES: Limit = Limit::new("bytes in the name of a level's material", 1024);
pub(crate) const GLTF_BYTES: Limit = Limit::new("bytes in a glTF file and its buffers", 1 << 30);
pub(crate) const ACCESSOR_ELEMENTS: Limit = Limit::new("elements in a glTF accessor", 24_000_000);
pub(crate) const PLACED_VERTICES: Limit = Limit::new("vertices placed in a glTF scene", 100_000_000);
pub(crate) const PLACED_PRIMITIVES: Limit = Limit::new("primitives placed in a glTF scene", 1_000_000);
pub(crate) const COLUMNS: Limit = Limit::new("columns in the area of a bake", 1 << 18);
