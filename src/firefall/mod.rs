//! Firefall: the virtual texture and the mini-map.

pub mod minimap;
pub mod vtex;
