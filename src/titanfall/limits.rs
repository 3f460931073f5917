//! Ceilings on the maps, models and archives that are read.

use crate::binary::Limit;

pub(super) const LUMP_BYTES: Limit = Limit::new("bytes in a lump of a .bsp", 512 << 20);
pub(super) const ENTITY_FILE_BYTES: Limit = Limit::new("bytes in an .ent file", 64 << 20);
pub(super) const PLACED_MESHES: Limit = Limit::new("meshes placed in a level", 1_000_000);
pub(super) const WORLD_TRIANGLES: Limit = Limit::new("triangles in a level", 8_000_000);
pub(super) const NAME_BYTES: Limit = Limit::new("bytes in the name of a level's material", 1024);
pub(super) const PROPS: Limit = Limit::new("props in a level", 1_000_000);
pub(super) const CLIP_PLANE_PAIRS: Limit = Limit::new("pairs of planes in a level's clip brushes", 10_000_000);

pub(super) const MODEL_BYTES: Limit = Limit::new("bytes in an .mdl file", 256 << 20);
pub(super) const MODEL_TRIANGLES: Limit = Limit::new("triangles in the models of a level", 8_000_000);
pub(super) const VMT_BYTES: Limit = Limit::new("bytes in a .vmt file", 1 << 20);

pub(super) const TREE_BYTES: Limit = Limit::new("bytes in the list of a VPK's files", 64 << 20);
pub(super) const PATH_BYTES: Limit = Limit::new("bytes in all the paths of a VPK", 64 << 20);
pub(super) const PACKED_BYTES: Limit = Limit::new("bytes in a chunk of a VPK", 16 << 20);
pub(super) const LOADED_BYTES: Limit = Limit::new("bytes in a file that is unpacked into memory", 512 << 20);
pub(super) const UNPACKED_BYTES: Limit = Limit::new("bytes in a file of a VPK", 4 << 30);
