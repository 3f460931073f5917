//! Changing the build order.

use super::Attempt;
use crate::report::count;
use crate::stronghold::Step;
use crate::{Error, Result};

pub(super) fn keep_stays() -> Error {
    Error::refused("a castle needs its keep").with_hint("it can be moved, but not removed")
}

impl Attempt {
    pub(super) fn index_of(&self, step: usize) -> Result<usize> {
        let steps = self.castle.steps.len();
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
    pub(super) fn add_steps(&mut self, after: usize, mut steps: Vec<Step>) -> Result<usize> {
        let mut index = self.index_after(after)?;
        if index > 0 && self.castle.steps[index - 1].placements.is_empty() {
            index -= 1;
            let filled = self.castle.steps.remove(index);
            steps.last_mut().into_iter().for_each(|last| last.pause = filled.pause);
        }
        self.applied.step = Some(index + steps.len());
        self.castle.steps.splice(index..index, steps);
        Ok(index + 1)
    }

    pub(super) fn insert_step(&mut self, after: usize) -> Result<()> {
        let index = self.index_after(after)?;
        self.castle.steps.insert(index, Step::default());
        self.applied.step = Some(index + 1);
        Ok(())
    }

    pub(super) fn move_step(&mut self, step: usize, to: usize) -> Result<()> {
        let (from, index) = (self.index_of(step)?, self.index_of(to)?);
        if self.starts_with_keep() && (step == 1) != (to == 1) {
            return Err(Error::refused("the keep stays in step 1"));
        }
        let moved = self.castle.steps.remove(from);
        self.castle.steps.insert(index, moved);
        self.applied.step = Some(to);
        Ok(())
    }

    pub(super) fn delete_step(&mut self, step: usize) -> Result<()> {
        let index = self.index_of(step)?;
        if self.castle.only_keep().is_some_and(|(keeps, _)| keeps == step) {
            return Err(keep_stays());
        }
        self.castle.steps.remove(index);
        Ok(())
    }
}
