//! What an editor does to a [`Castle`]: each [`Edit`] is carried out whole or refused, and a [`History`] undoes them.
//!
//! No edit makes two things overlap, builds on a yard, leaves the grid, or takes away the keep.
//!
//! ```
//! use worldkiln::stronghold::editing::{Edit, History, Mirror, Shape};
//! use worldkiln::stronghold::{Castle, Tile};
//!
//! let place = |item: &str, shape| Edit::Place {
//!     item: item.parse().unwrap(),
//!     shape,
//!     mirror: Mirror::default(),
//!     after: 1,
//!     join: false,
//! };
//! let mut history = History::new(Castle::with_keep());
//! history.apply(&place("high wall", Shape::Frame([Tile::new(30, 30), Tile::new(69, 69)])))?;
//! assert_eq!(history.castle().steps[1].placements.len(), 156);
//!
//! let refusal = history.apply(&place("hovel", Shape::Path(vec![Tile::new(28, 40)]))).unwrap_err();
//! assert_eq!(refusal.message(), "the hovel would run into the high wall of step 2");
//!
//! assert!(history.undo());
//! assert_eq!(*history.castle(), Castle::with_keep());
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod history;
mod occupancy;
mod placing;
mod selection;
mod shape;
mod steps;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::history::History;
pub use self::selection::Selection;
pub use self::shape::{Mirror, MirrorCentre, Shape};
use super::{Castle, Item, Marker, MarkerKind, Placement, Tile};
use crate::{Error, Result};

/// One change to a castle. Steps count from 1. In JSON the key `op` names the variant, in kebab case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Builds an item wherever it fits along a shape. It is refused if it fits nowhere.
    ///
    /// Tiles of wall, moat or pitch share one step. Anything else gets a step each, and stands only where its mirror
    /// images fit too.
    Place {
        /// What to build.
        item: Item,
        /// Where its top left tile may go.
        shape: Shape,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
        /// The step that the new ones follow. If it is empty, it is filled first.
        after: usize,
        /// Adds wall, moat or pitch to that step itself, if it is of the same item.
        #[serde(default)]
        join: bool,
    },
    /// Adds a marker and its mirror images. Markers can stand on anything, and on each other.
    PlaceMarker {
        /// What it is for.
        kind: MarkerKind,
        /// Where it stands.
        tile: Tile,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
    },
    /// Removes every item that a shape touches. A step that this empties goes too, unless it has a pause.
    Erase {
        /// The tiles to clear.
        shape: Shape,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
    },
    /// Removes every marker on a shape.
    EraseMarkers {
        /// The tiles to clear.
        shape: Shape,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
    },
    /// Moves things, which stay in their steps. It is refused unless all of them fit.
    Move {
        /// What to move.
        selection: Selection,
        /// How far right and down.
        by: [i32; 2],
    },
    /// Copies things, but not the keep, into new steps in their order. It is refused unless all of them fit.
    Copy {
        /// What to copy.
        selection: Selection,
        /// How far right and down.
        by: [i32; 2],
        /// The step that the new ones follow.
        after: usize,
    },
    /// Removes things, as [`Edit::Erase`] does.
    Delete {
        /// What to remove.
        selection: Selection,
    },
    /// Adds an empty step.
    InsertStep {
        /// The step that it follows.
        after: usize,
    },
    /// Moves a step, with its pause, to another place in the order.
    MoveStep {
        /// Its number now.
        step: usize,
        /// Its number afterwards.
        to: usize,
    },
    /// Removes a step with all that it builds.
    DeleteStep {
        /// Its number.
        step: usize,
    },
    /// Sets or removes the pause after a step.
    SetPause {
        /// Its number.
        step: usize,
        /// Whether the AI pauses.
        pause: bool,
    },
    /// Sets how long each pause lasts.
    SetPauseLength {
        /// In AI turns.
        turns: i32,
    },
}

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

/// An edit being tried on a copy of the castle.
struct Attempt {
    castle: Castle,
    preview: Preview,
    applied: Applied,
}

impl Attempt {
    fn new(castle: &Castle, edit: &Edit) -> Self {
        let mut attempt = Self { castle: castle.clone(), preview: Preview::default(), applied: Applied::default() };
        attempt.preview.refusal = attempt.run(edit).and_then(|()| attempt.castle.ensure_bounded()).err();
        attempt.preview.marked.retain(|tile| tile.is_on_grid());
        attempt.preview.marked.sort_unstable();
        attempt.preview.marked.dedup();
        attempt
    }

    fn run(&mut self, edit: &Edit) -> Result<()> {
        match *edit {
            Edit::Place { item, ref shape, mirror, after, join } => self.place(item, shape, mirror, after, join),
            Edit::PlaceMarker { kind, tile, mirror } => self.place_marker(kind, tile, mirror),
            Edit::Erase { ref shape, mirror } => self.erase(shape, mirror),
            Edit::EraseMarkers { ref shape, mirror } => self.erase_markers(shape, mirror),
            Edit::Move { ref selection, by } => self.shift(selection, by),
            Edit::Copy { ref selection, by, after } => self.copy(selection, by, after),
            Edit::Delete { ref selection } => self.delete(selection),
            Edit::InsertStep { after } => self.insert_step(after),
            Edit::MoveStep { step, to } => self.move_step(step, to),
            Edit::DeleteStep { step } => self.delete_step(step),
            Edit::SetPause { step, pause } => self.index_of(step).map(|index| self.castle.steps[index].pause = pause),
            Edit::SetPauseLength { turns } => {
                self.castle.pause_length = turns;
                Ok(())
            }
        }
    }
}

impl Castle {
    /// Carries out an edit. If it is refused, the castle stays as it was.
    pub fn apply(&mut self, edit: &Edit) -> Result<Applied> {
        let Attempt { castle, preview, applied } = Attempt::new(self, edit);
        preview.refusal.map_or(Ok(()), Err)?;
        *self = castle;
        Ok(applied)
    }

    /// What [`Castle::apply`] would do.
    pub fn preview(&self, edit: &Edit) -> Preview {
        Attempt::new(self, edit).preview
    }

    /// The keep, if there is exactly one. Edits protect it; a second one is a fault that they can remove.
    fn only_keep(&self) -> Option<(usize, Placement)> {
        let mut keeps = self.placements().filter(|(_, placed)| placed.item == Item::KEEP);
        keeps.next().filter(|_| keeps.next().is_none())
    }
}
