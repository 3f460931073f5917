//! Undo and redo.

use std::mem;

use super::{Applied, Edit};
use crate::Result;
use crate::stronghold::{Castle, Marker, Step};

/// A castle with every edit that was made to it. Each is kept as the steps that it changed, so there is no limit.
#[derive(Debug, Clone)]
pub struct History {
    castle: Castle,
    undoable: Vec<Difference>,
    redoable: Vec<Difference>,
}

/// What turns one castle into another.
#[derive(Debug, Clone)]
struct Difference {
    /// How many steps the two share at the start and at the end.
    shared: [usize; 2],
    steps: Vec<Step>,
    markers: Vec<Marker>,
    pause_length: i32,
}

impl Difference {
    fn between(from: &Castle, to: Castle) -> Self {
        let same = |(a, b): &(&Step, &Step)| a == b;
        let start = from.steps.iter().zip(&to.steps).take_while(same).count();
        let end = from.steps[start..].iter().rev().zip(to.steps[start..].iter().rev()).take_while(same).count();
        let steps = to.steps[start..to.steps.len() - end].to_vec();
        Self { shared: [start, end], steps, markers: to.markers, pause_length: to.pause_length }
    }

    /// Changes the castle, and gives the way back.
    fn swap(self, castle: &mut Castle) -> Self {
        let changed = self.shared[0]..castle.steps.len() - self.shared[1];
        Self {
            shared: self.shared,
            steps: castle.steps.splice(changed, self.steps).collect(),
            markers: mem::replace(&mut castle.markers, self.markers),
            pause_length: mem::replace(&mut castle.pause_length, self.pause_length),
        }
    }
}

impl History {
    /// Starts from this castle, with nothing to undo.
    pub fn new(castle: Castle) -> Self {
        Self { castle, undoable: Vec::new(), redoable: Vec::new() }
    }

    /// The castle as it is now.
    pub fn castle(&self) -> &Castle {
        &self.castle
    }

    /// Carries out an edit. One that is refused, or changes nothing, leaves no trace.
    pub fn apply(&mut self, edit: &Edit) -> Result<Applied> {
        let mut castle = self.castle.clone();
        let applied = castle.apply(edit)?;
        self.replace(castle);
        Ok(applied)
    }

    /// Puts another castle in this one's place, such as its repaired form, as an edit that can be undone.
    pub fn replace(&mut self, castle: Castle) {
        if castle != self.castle {
            self.undoable.push(Difference::between(&self.castle, castle).swap(&mut self.castle));
            self.redoable.clear();
        }
    }

    /// Takes back the last edit, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.undoable.pop().map(|difference| self.redoable.push(difference.swap(&mut self.castle))).is_some()
    }

    /// Makes the last edit that was taken back again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.redoable.pop().map(|difference| self.undoable.push(difference.swap(&mut self.castle))).is_some()
    }

    /// Whether there is an edit to take back.
    pub fn can_undo(&self) -> bool {
        !self.undoable.is_empty()
    }

    /// Whether there is an edit to make again.
    pub fn can_redo(&self) -> bool {
        !self.redoable.is_empty()
    }
}
