//! Titanfall 2 maps (rBSP version 37), as far as a bake needs them.

mod brushes;
mod codes;
mod draw;
mod entities;
mod file;
mod format;
mod inspect;
mod level;
mod lumps;
mod materials;
mod meshes;
mod models;
mod placement;
mod props;
mod rotation;

pub use file::{BspFile, Options};
pub(crate) use level::{Level, unreadable_archives};
pub(crate) use lumps::{is_some_bsp, other_version};
pub(crate) use materials::{Finish, Material};
