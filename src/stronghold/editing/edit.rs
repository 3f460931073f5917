//! The edits.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::selection::{Selection, Turn};
use super::shape::{Mirror, Shape};
use crate::stronghold::{Item, ItemKind, Marker, MarkerKind, Placement, Tile};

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
    /// As [`Edit::Place`], but it can replace what stands. The new takes the place of the old in the build order.
    Draw {
        /// What to build.
        item: Item,
        /// Where its top left tile may go.
        shape: Shape,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
        /// The step that whatever goes on free ground follows.
        after: usize,
        /// Adds wall, moat or pitch on free ground to that step itself, if it is of the same item.
        #[serde(default)]
        join: bool,
        /// What it may replace.
        #[serde(default)]
        over: Over,
    },
    /// Spreads markers evenly along a shape, with their mirror images, as far as the castle has room for them.
    PlaceMarkers {
        /// What they are for.
        kind: MarkerKind,
        /// Where they stand.
        shape: Shape,
        /// Where else.
        #[serde(default)]
        mirror: Mirror,
        /// The most to put on the shape itself.
        count: usize,
    },
    /// Turns or mirrors things about their middle. They stay in their steps. It is refused unless all of them fit.
    Turn {
        /// What to turn.
        selection: Selection,
        /// Which way.
        turn: Turn,
    },
    /// Adds a part of any castle, but not its keep, as new steps. It is refused unless all of it fits.
    Paste {
        /// What to add: a list for each step.
        steps: Vec<Vec<Placement>>,
        /// The markers to add with it.
        #[serde(default)]
        markers: Vec<Marker>,
        /// How to turn it first, in order.
        #[serde(default)]
        turns: Vec<Turn>,
        /// Where its middle goes.
        centre: Tile,
        /// The step that the new ones follow.
        after: usize,
    },
    /// Gathers steps, in their order, at another place in the order.
    MoveSteps {
        /// Their numbers now.
        steps: BTreeSet<usize>,
        /// The number of the first afterwards. Too high a number means the end.
        to: usize,
    },
    /// Removes steps with all that they build.
    DeleteSteps {
        /// Their numbers.
        steps: BTreeSet<usize>,
    },
    /// Joins steps of one wall, of moat or of pitch in the first of them. It pauses if any of them did.
    MergeSteps {
        /// Their numbers.
        steps: BTreeSet<usize>,
    },
    /// Divides a step. Its pause follows the last part.
    SplitStep {
        /// Its number.
        step: usize,
        /// What goes to a new step after it. With none, a crowded step gives each item a step, and any other is halved.
        #[serde(default)]
        tiles: BTreeSet<Tile>,
    },
}

/// What an item may be drawn over. The keep is never replaced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Over {
    /// Free ground alone.
    #[default]
    Nothing,
    /// Walls, stairs, towers and gates replace walls and stairs. The drawbridge, moat and traps replace moat, pitch and pits.
    Alike,
    /// Whatever it touches, and a whole building for any tile of that.
    Anything,
}

impl Over {
    pub(super) fn allows(self, new: Item, old: Item) -> bool {
        use ItemKind::{Gate, Moat, Reserved, Stairs, Tower, Trap, Wall};
        let is_alike = match old.kind() {
            Wall | Stairs => matches!(new.kind(), Wall | Stairs | Tower | Gate) && new != Item::DRAWBRIDGE,
            Moat | Trap => old.side() == 1 && (matches!(new.kind(), Moat | Trap) || new == Item::DRAWBRIDGE),
            kind => kind == Reserved,
        };
        let is_replaceable = old != Item::KEEP && old.takes_ground() && old.canonical() != new.canonical();
        is_replaceable && (self == Self::Anything || (self == Self::Alike && is_alike))
    }
}

/// The fields of an edit that draws.
pub(super) struct Stroke<'a> {
    pub(super) item: Item,
    pub(super) shape: &'a Shape,
    pub(super) mirror: Mirror,
    pub(super) after: usize,
    pub(super) join: bool,
    pub(super) over: Over,
}
