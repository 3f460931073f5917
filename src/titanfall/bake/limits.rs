//! Ceilings on the levels that are read and baked.

use crate::binary::Limit;
pub(super) use crate::titanfall::limits::WORLD_TRIANGLES as TRIANGLES;

pub(super) const GLTF_BYTES: Limit = Limit::new("bytes in a glTF file and its buffers", 1 << 30);
pub(super) const ACCESSOR_ELEMENTS: Limit = Limit::new("elements in a glTF accessor", 24_000_000);
pub(super) const PLACED_VERTICES: Limit = Limit::new("vertices placed in a glTF scene", 100_000_000);
pub(super) const PLACED_PRIMITIVES: Limit = Limit::new("primitives placed in a glTF scene", 1_000_000);
pub(super) const COLUMNS: Limit = Limit::new("columns in the area of a bake", 1 << 18);
