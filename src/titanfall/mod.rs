//! Titanfall 2 and Apex Legends: texture-streaming data, and baking it from a map and the game's archives.

pub mod bake;
mod bsp;
mod game;
mod limits;
mod mdl;
pub mod stbsp;
mod surface;
mod vmt;
pub mod vpk;

pub use game::GameFiles;
