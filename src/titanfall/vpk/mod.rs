//! Respawn's VPK archives (version 2.3), which hold the maps, models and `.vmt` materials of both Titanfalls.
//!
//! An [`Archive`] is a directory, such as `englishclient_mp_common.bsp.pak000_dir.vpk`, with numbered data files beside
//! it. Only the ranges that a file needs are read.

mod archive;
mod select;
mod tree;

pub use archive::Archive;
pub use select::Selection;
pub use tree::Entry;

/// What stands before `client_` or `server_` in the lower-case name of a directory.
pub(super) fn language_of(name: &str) -> Option<&str> {
    ["client_", "server_"].iter().filter_map(|side| name.find(side)).min().map(|end| &name[..end])
}
