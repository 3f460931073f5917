//! Titanfall 2 maps (rBSP version 37), as far as a bake needs them.

mod brushes;
mod entities;
mod fill;
mod level;
mod lumps;
mod materials;
mod meshes;
mod models;
mod placement;
mod props;
mod rotation;

pub(super) use fill::read;
pub(crate) use level::{Level, Mesh};
pub(crate) use lumps::is_some_bsp;
pub(crate) use materials::{Finish, Material};
pub(crate) use models::{Model, Prop};
