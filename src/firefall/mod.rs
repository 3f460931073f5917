//! Firefall: the virtual texture and the mini-map.

mod asset;
pub mod minimap;
mod normals;
pub mod vtex;

pub use asset::{AssetId, read_assets, read_hashes};
