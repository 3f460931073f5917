//! The castle as its author thinks of it, whichever edition it is stored for.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Item, Marker, Tile, limits};
use crate::Result;

/// A castle plan: what is built, in which order, and where troops wait.
///
/// Any value is allowed, so that a broken castle can be held and mended; [`Castle::check`] says what is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Castle {
    /// The build order. `steps[0]` is step 1, and a gap in the numbers is an empty step.
    pub steps: Vec<Step>,
    /// The markers. Their order counts within each kind.
    pub markers: Vec<Marker>,
    /// How long each pause lasts, in AI turns.
    pub pause_length: i32,
}

/// What the AI builds in one go: one building, or any number of tiles of one wall, of moat or of pitch.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// What is placed.
    pub placements: Vec<Placement>,
    /// Whether the AI pauses after this step.
    pub pause: bool,
}

/// An item in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Placement {
    /// What stands there.
    pub item: Item,
    /// Its top left tile.
    pub tile: Tile,
}

impl Default for Castle {
    /// A castle with nothing in it, not even a keep.
    fn default() -> Self {
        Self { steps: Vec::new(), markers: Vec::new(), pause_length: Self::USUAL_PAUSE_LENGTH }
    }
}

impl Castle {
    pub(super) const USUAL_PAUSE_LENGTH: i32 = 100;
    pub(super) const USUAL_KEEP: Tile = Tile::new(43, 43);

    /// A castle with only its keep, in the usual place.
    pub fn with_keep() -> Self {
        Self { steps: vec![Step::new(Item::KEEP, [Self::USUAL_KEEP])], ..Self::default() }
    }

    /// Every placement in build order, with the number of its step, counted from 1.
    pub fn placements(&self) -> impl Iterator<Item = (usize, Placement)> + '_ {
        self.numbered_steps().flat_map(|(number, step)| step.placements.iter().map(move |&placed| (number, placed)))
    }

    pub(super) fn placement_count(&self) -> usize {
        self.steps.iter().map(|step| step.placements.len()).sum()
    }

    pub(super) fn numbered_steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        (1..).zip(&self.steps)
    }

    /// The number of the last step that builds something.
    pub(super) fn last_step(&self) -> usize {
        self.steps.iter().rposition(|step| step.built().next().is_some()).map_or(0, |index| index + 1)
    }

    /// Fails if the castle is larger than any file that worldkiln would read.
    pub(super) fn ensure_bounded(&self) -> Result<()> {
        limits::STEPS.check(self.steps.len())?;
        limits::PLACEMENTS.check(self.placement_count())?;
        limits::MARKERS.check(self.markers.len()).map(drop)
    }

    /// Gives each item of a [crowded](Step::is_crowded) step a step of its own.
    pub fn split_steps(&mut self) {
        let steps = std::mem::take(&mut self.steps).into_iter();
        self.steps = steps.flat_map(|step| if step.is_crowded() { step.split() } else { vec![step] }).collect();
    }

    /// As [`Castle::close_gaps`], and counts the pauses that found no step to pass to.
    pub(super) fn close_gaps_losing_pauses(&mut self) -> usize {
        let pauses = |castle: &Self| castle.steps.iter().filter(|step| step.pause).count();
        let before = pauses(self);
        self.close_gaps();
        before - pauses(self)
    }

    /// Removes the empty steps. A pause in one passes to the step before it.
    pub fn close_gaps(&mut self) {
        self.steps.dedup_by(|step, before| {
            before.pause |= step.pause && step.placements.is_empty();
            step.placements.is_empty()
        });
        self.steps.retain(|step| !step.placements.is_empty());
    }
}

impl Step {
    /// A step that places `item` with its top left on each of `tiles`.
    pub fn new(item: Item, tiles: impl IntoIterator<Item = Tile>) -> Self {
        Self { placements: tiles.into_iter().map(|tile| item.at(tile)).collect(), pause: false }
    }

    /// The placements that build something, which reserved ground and dummy steps do not.
    pub(super) fn built(&self) -> impl Iterator<Item = Placement> + Clone + '_ {
        self.placements.iter().copied().filter(|placed| placed.item.is_built())
    }

    /// Whether it holds reserved ground and nothing else, which looks like a delay that the author meant.
    pub(super) fn is_delay(&self) -> bool {
        !self.placements.is_empty() && self.placements.iter().all(|placed| placed.item == Item::RESERVED)
    }

    /// Whether it holds different items, or several of one that is built singly.
    pub fn is_crowded(&self) -> bool {
        let mut built = self.built().map(|placed| placed.item);
        let Some(first) = built.next() else { return false };
        let is_painted = first.is_painted();
        built.any(|item| !is_painted || (item != first && item.canonical() != first.canonical()))
    }

    /// The same placements as steps that are not crowded: the keep first, then in their order. A pause follows the last.
    pub(super) fn split(&self) -> Vec<Self> {
        let mut placements = self.placements.clone();
        placements.sort_by_key(|placed| (placed.item != Item::KEEP, placed.item == Item::RESERVED));
        let mut parts: Vec<Self> = Vec::new();
        // Reserved ground in a step of its own would be a delay.
        let mut painted = std::collections::BTreeMap::from([(Item::RESERVED, 0)]);
        for placed in placements {
            let shared =
                placed.item.is_painted().then(|| *painted.entry(placed.item.canonical()).or_insert(parts.len()));
            match shared.and_then(|index| parts.get_mut(index)) {
                Some(part) => part.placements.push(placed),
                None => parts.push(Self { placements: vec![placed], pause: false }),
            }
        }
        let last = parts.pop().unwrap_or_default();
        parts.push(Self { pause: self.pause, ..last });
        parts
    }
}

impl Item {
    /// The item with its top left at `tile`.
    pub fn at(self, tile: Tile) -> Placement {
        Placement { item: self, tile }
    }
}

impl Placement {
    /// The tiles that it stands on, row by row.
    pub fn footprint(self) -> impl Iterator<Item = Tile> + Clone {
        self.tile.area(self.item.side(), self.item.side())
    }

    /// The tiles of its yard.
    pub fn yard(self) -> impl Iterator<Item = Tile> + Clone {
        self.item.yards().iter().flat_map(move |&[x, y, width, height]| self.tile.offset(x, y).area(width, height))
    }

    /// Whether its whole footprint lies on the grid.
    pub fn is_on_grid(self) -> bool {
        let reach = self.item.side() - 1;
        self.tile.is_on_grid() && self.tile.offset(reach, reach).is_on_grid()
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.item, self.tile)
    }
}
