//! Firefall: the virtual texture and the mini-map.

mod asset;
pub mod minimap;
mod normals;
mod survey;
pub mod vtex;

pub use asset::{AssetId, read_assets, read_hashes};
pub use survey::Companion;
