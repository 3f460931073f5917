//! Titanfall 2 and Apex Legends: texture-streaming data, and baking it from a map.

pub mod bake;
mod bsp;
pub mod stbsp;
