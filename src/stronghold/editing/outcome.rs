//! What an edit did, or would do.

use serde::Serialize;

use super::selection::Selection;
use crate::Error;
use crate::stronghold::{Marker, Placement, Tile};

/// Where an edit left its work.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The last step that it made, moved or added to.
    pub step: Option<usize>,
    /// What it moved, or the copies that it made.
    pub selection: Selection,
}

/// What an edit would do, for showing under the pointer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// The items that would be built or moved, in their new places.
    pub placed: Vec<Placement>,
    /// The items that do not fit.
    pub refused: Vec<Placement>,
    /// The markers that would be added or moved, in their new places.
    pub markers: Vec<Marker>,
    /// The tiles that are in the way, or that would be cleared.
    pub marked: Vec<Tile>,
    /// Why the edit would be refused.
    pub refusal: Option<Error>,
}
