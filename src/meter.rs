//! The progress of a batch.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Progress;

const UNITS_PER_TASK: u64 = 10_000;

/// Adds up finished tasks and the progress inside those under way. Threads can share it.
pub struct Meter<'a> {
    listener: Progress<'a>,
    total: u64,
    done: AtomicU64,
}

impl<'a> Meter<'a> {
    /// A meter that tells `listener` how far so many tasks have come.
    pub fn new(tasks: usize, listener: Progress<'a>) -> Self {
        Self { listener, total: tasks as u64 * UNITS_PER_TASK, done: AtomicU64::new(0) }
    }

    /// Runs one task, which gets a callback for its own progress.
    pub fn track<T>(&self, work: impl FnOnce(Progress<'_>) -> T) -> T {
        let counted = AtomicU64::new(0);
        let advance = |done: u64, total: u64| {
            let share = (done as f64 / total.max(1) as f64).min(1.0);
            let units = (share * UNITS_PER_TASK as f64) as u64;
            let gain = units.saturating_sub(counted.fetch_max(units, Ordering::Relaxed));
            (self.listener)(self.done.fetch_add(gain, Ordering::Relaxed) + gain, self.total);
        };
        let result = work(&advance);
        advance(1, 1);
        result
    }
}

impl std::fmt::Debug for Meter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Meter").field("done", &self.done).field("total", &self.total).finish_non_exhaustive()
    }
}
