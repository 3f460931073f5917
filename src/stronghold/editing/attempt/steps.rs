//! Changing the build order.

use std::collections::BTreeSet;

use super::Attempt;
use crate::report::count;
use crate::stronghold::editing::tracked::TrackedStep;
use crate::stronghold::{Placement, Tile};
use crate::{Error, Result};

impl Attempt<'_> {
    pub(super) fn keep_stays() -> Error {
        Error::refused("a castle needs its keep").with_hint("it can be moved, but not removed")
    }

    pub(super) fn index_of(&self, step: usize) -> Result<usize> {
        let steps = self.edited.steps.len();
        let missing = || Error::refused(format!("there is no step {step}: the castle has {}", count(steps, "step")));
        step.checked_sub(1).filter(|&index| index < steps).ok_or_else(missing)
    }

    fn starts_with_keep(&self) -> bool {
        self.castle.only_keep().is_some_and(|(step, _)| step == 1)
    }

    /// The index for a step that follows `after`. Nothing goes before a keep in step 1.
    fn index_after(&self, after: usize) -> Result<usize> {
        if after == 0 { Ok(self.starts_with_keep().into()) } else { self.index_of(after).map(|_| after) }
    }

    /// Puts steps after `after`, or from it on if it is empty, and gives the number of the first.
    pub(super) fn add_steps(&mut self, after: usize, steps: &[Vec<Placement>]) -> Result<usize> {
        let mut index = self.index_after(after)?;
        let mut steps = self.new_steps(steps);
        if let (Some(last), true) = (steps.last_mut(), index > 0 && self.edited.steps[index - 1].pieces.is_empty()) {
            index -= 1;
            let filled = self.edited.steps.remove(index);
            (last.id, last.pause) = (filled.id, filled.pause);
        }
        self.applied.step = Some(index + steps.len());
        self.edited.steps.splice(index..index, steps);
        Ok(index + 1)
    }

    pub(super) fn new_steps(&mut self, steps: &[Vec<Placement>]) -> Vec<TrackedStep> {
        let step = |placements: &Vec<Placement>| {
            let pieces = self.edited.new_pieces(placements);
            self.edited.new_step(pieces)
        };
        steps.iter().map(step).collect()
    }

    pub(super) fn insert_step(&mut self, after: usize) -> Result<()> {
        let (index, step) = (self.index_after(after)?, self.edited.new_step(Vec::new()));
        self.edited.steps.insert(index, step);
        self.applied.step = Some(index + 1);
        Ok(())
    }

    fn take_steps(&mut self, steps: &BTreeSet<usize>) -> Result<Vec<TrackedStep>> {
        steps.iter().try_for_each(|&step| self.index_of(step).map(drop))?;
        let mut numbers = 1..;
        Ok(self.edited.steps.extract_if(.., |_| numbers.next().is_some_and(|it| steps.contains(&it))).collect())
    }

    pub(super) fn move_steps(&mut self, steps: &BTreeSet<usize>, to: usize) -> Result<()> {
        let moved = self.take_steps(steps)?;
        let index = to.saturating_sub(1).min(self.edited.steps.len());
        if self.starts_with_keep() && !moved.is_empty() && steps.contains(&1) != (index == 0) {
            return Err(Error::refused("the keep stays in step 1"));
        }
        self.applied.step = Some(index + moved.len());
        self.edited.steps.splice(index..index, moved);
        Ok(())
    }

    pub(super) fn delete_steps(&mut self, steps: &BTreeSet<usize>) -> Result<()> {
        self.take_steps(steps)?;
        self.castle.only_keep().filter(|(step, _)| steps.contains(step)).map_or(Ok(()), |_| Err(Self::keep_stays()))
    }

    pub(super) fn merge_steps(&mut self, steps: &BTreeSet<usize>) -> Result<()> {
        let (Some(&first), true) = (steps.first(), steps.len() > 1) else {
            return Err(Error::refused("it takes two steps to merge"));
        };
        let taken = self.take_steps(steps)?;
        let (id, pause) = (taken[0].id, taken.iter().any(|step| step.pause));
        let merged = TrackedStep { id, pause, pieces: taken.into_iter().flat_map(|step| step.pieces).collect() };
        if merged.plain().is_crowded() {
            let refusal = Error::refused("only steps of one wall, of moat or of pitch can be merged");
            return Err(refusal.with_hint("of any other step, the classic game is reported to build only one item"));
        }
        self.edited.steps.insert(first - 1, merged);
        self.applied.step = Some(first);
        Ok(())
    }

    pub(super) fn split_step(&mut self, step: usize, tiles: &BTreeSet<Tile>) -> Result<()> {
        let index = self.index_of(step)?;
        let whole = self.edited.steps[index].clone();
        let mut parts: Vec<Vec<_>> = if !tiles.is_empty() {
            <[_; 2]>::from(whole.pieces.iter().partition(|(_, placed)| !tiles.contains(&placed.tile))).into()
        } else if whole.plain().is_crowded() {
            let mut left = whole.pieces.clone();
            let mut take = |wanted| Some(left.remove(left.iter().position(|&(_, placed)| placed == wanted)?));
            let parts = whole.plain().split().into_iter();
            parts.map(|part| part.placements.into_iter().filter_map(&mut take).collect()).collect()
        } else {
            whole.pieces.chunks(whole.pieces.len().div_ceil(2).max(1)).map(Vec::from).collect()
        };
        parts.retain(|part| !part.is_empty());
        let last = parts.len().saturating_sub(1);
        if last == 0 {
            let refusal = Error::refused(format!("step {step} cannot be split: one part would be empty"));
            return Err(refusal.with_hint("select some of what it builds, or nothing"));
        }
        let mut steps: Vec<TrackedStep> = parts.into_iter().map(|pieces| self.edited.new_step(pieces)).collect();
        (steps[0].id, steps[last].pause) = (whole.id, whole.pause);
        self.edited.steps.splice(index..=index, steps);
        self.applied.step = Some(step + last);
        Ok(())
    }
}
