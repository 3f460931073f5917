//! Undo and redo.

use std::mem;

use super::attempt::Attempt;
use super::edit::Edit;
use super::outcome::Applied;
use super::tracked::{Id, Tracked, TrackedStep};
use crate::Result;
use crate::stronghold::{Castle, Marker};

/// A castle with every edit that was made to it. Each is kept as the steps that it changed, so there is no limit.
#[derive(Debug, Clone)]
pub struct History {
    castle: Castle,
    tracked: Tracked,
    undoable: Vec<Difference>,
    redoable: Vec<Difference>,
}

/// What turns one castle into another.
#[derive(Debug, Clone)]
struct Difference {
    /// How many steps the two share at the start and at the end.
    shared: [usize; 2],
    steps: Vec<TrackedStep>,
    markers: Vec<(Id, Marker)>,
    pause_length: i32,
    /// The step at which the editor stood in the other castle, and in this one.
    cursors: [Option<usize>; 2],
}

/// What a change to a [`History`] did.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Changed {
    /// How many steps at the start and at the end are as they were.
    pub(crate) shared: [usize; 2],
    /// The step at which the editor should stand now.
    pub(crate) cursor: Option<usize>,
}

impl Difference {
    fn between(from: &Tracked, to: &Tracked, cursors: [Option<usize>; 2]) -> Self {
        let same = |(a, b): &(&TrackedStep, &TrackedStep)| a == b;
        let start = from.steps.iter().zip(&to.steps).take_while(same).count();
        let end = from.steps[start..].iter().rev().zip(to.steps[start..].iter().rev()).take_while(same).count();
        let steps = to.steps[start..to.steps.len() - end].to_vec();
        Self { shared: [start, end], steps, markers: to.markers.clone(), pause_length: to.pause_length, cursors }
    }

    /// Changes the castle, and gives the way back.
    fn swap(self, castle: &mut Tracked) -> Self {
        let changed = self.shared[0]..castle.steps.len() - self.shared[1];
        Self {
            shared: self.shared,
            steps: castle.steps.splice(changed, self.steps).collect(),
            markers: mem::replace(&mut castle.markers, self.markers),
            pause_length: mem::replace(&mut castle.pause_length, self.pause_length),
            cursors: [self.cursors[1], self.cursors[0]],
        }
    }
}

impl History {
    /// Starts from this castle, with nothing to undo.
    pub fn new(castle: Castle) -> Self {
        Self { tracked: Tracked::new(&castle), castle, undoable: Vec::new(), redoable: Vec::new() }
    }

    /// The castle as it is now.
    pub fn castle(&self) -> &Castle {
        &self.castle
    }

    pub(crate) fn tracked(&self) -> &Tracked {
        &self.tracked
    }

    /// Carries out an edit. One that is refused, or changes nothing, leaves no trace.
    pub fn apply(&mut self, edit: &Edit) -> Result<Applied> {
        let (edited, applied) = Attempt::new(&self.castle, self.tracked.clone(), edit).finish()?;
        if edited.plain() != self.castle {
            self.push(&edited, [None; 2]);
            self.redoable.clear();
        }
        Ok(applied)
    }

    /// As [`History::apply`], for an editor that stands at step `cursor`. To it, two steps that look alike still differ.
    pub(crate) fn apply_at(&mut self, edit: &Edit, cursor: Option<usize>) -> Result<(Applied, Option<Changed>)> {
        let (edited, applied) = Attempt::new(&self.castle, self.tracked.clone(), edit).finish()?;
        let Tracked { steps, markers, pause_length, .. } = &self.tracked;
        if (&edited.steps, &edited.markers, &edited.pause_length) == (steps, markers, pause_length) {
            return Ok((applied, None));
        }
        self.redoable.clear();
        let changed = self.push(&edited, [applied.step, cursor]);
        Ok((applied, Some(changed)))
    }

    /// Puts another castle in this one's place, such as its repaired form, as an edit that can be undone.
    pub fn replace(&mut self, castle: Castle) {
        if castle != self.castle {
            self.redoable.clear();
            self.insert(&castle);
        }
    }

    /// As [`History::replace`], but what was undone can still be redone.
    pub(crate) fn insert(&mut self, castle: &Castle) {
        let new = self.tracked.with_content(castle);
        if let Some(next) = self.redoable.pop() {
            let (mut redone, cursor) = (self.tracked.clone(), next.cursors[0]);
            next.swap(&mut redone);
            self.redoable.push(Difference::between(&new, &redone, [cursor, None]));
        }
        self.push(&new, [None; 2]);
    }

    /// Takes back the last edit, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.go_back().is_some()
    }

    /// Makes the last edit that was taken back again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.go_forward().is_some()
    }

    pub(crate) fn go_back(&mut self) -> Option<Changed> {
        let difference = self.undoable.pop()?;
        let (back, changed) = self.follow(difference);
        self.redoable.push(back);
        Some(changed)
    }

    pub(crate) fn go_forward(&mut self) -> Option<Changed> {
        let difference = self.redoable.pop()?;
        let (back, changed) = self.follow(difference);
        self.undoable.push(back);
        Some(changed)
    }

    /// Whether there is an edit to take back.
    pub fn can_undo(&self) -> bool {
        !self.undoable.is_empty()
    }

    /// Whether there is an edit to make again.
    pub fn can_redo(&self) -> bool {
        !self.redoable.is_empty()
    }

    fn push(&mut self, new: &Tracked, cursors: [Option<usize>; 2]) -> Changed {
        self.tracked.count_from(new);
        let (back, changed) = self.follow(Difference::between(&self.tracked, new, cursors));
        self.undoable.push(back);
        changed
    }

    fn follow(&mut self, difference: Difference) -> (Difference, Changed) {
        let changed = Changed { shared: difference.shared, cursor: difference.cursors[0] };
        let back = difference.swap(&mut self.tracked);
        self.castle = self.tracked.plain();
        (back, changed)
    }
}
