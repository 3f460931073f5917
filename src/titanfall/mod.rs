//! Titanfall 2 and Apex Legends: texture-streaming data, and baking it from a map and the game's archives.

pub mod bake;
pub mod bsp;
mod chart;
mod game;
mod limits;
mod mdl;
mod sample;
pub mod stbsp;
mod surface;
mod vmt;
pub mod vpk;

pub use game::GameFiles;
pub(crate) use sample::sample_archive;
