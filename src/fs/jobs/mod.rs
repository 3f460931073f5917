//! Whole jobs on a disk: paths in, files out, and a report for a front end to show.

mod archives;
mod bake;
mod castles;
mod compare;
mod convert;
mod export;
mod game;
mod lords;
mod minimap;
mod pack;
mod replace;
mod survey;

pub use archives::{Unpacked, UnpackedFile, extract_archive, open_archive, verify_archive};
pub use bake::{BakeFiles, bake_level, merge_parts, read_scene};
pub use castles::{CASTLE_FORMATS, draw_castles, extract_plans, gather_castles};
pub use compare::{Compared, compare_folders};
pub use convert::{Conversions, Written, convert, plan_conversions, write_converted};
pub use export::{Exported, ExportedCutout, export_textures, open_textures};
pub use game::{RetailLevel, game_files, retail_level};
pub use lords::{PackFolder, PortedLord};
pub use minimap::{BuildOptions, BuiltZone, ExtractedTiles, build_zone, extract_tiles};
pub use pack::{PackedSet, pack_textures};
pub use replace::{Replaced, replace_texture};
pub use survey::{Surveyed, survey, survey_search};
