//! Many files at once: worked on in parallel, reported in order.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::App;
use crate::failure::Outcome;
use crate::files::{self, Input};
use crate::terminal::Bar;

/// Results wait in memory for their turn, so only this many files a thread are taken on at a time.
const FILES_PER_THREAD: usize = 32;

/// What became of a batch.
#[derive(Debug, Default)]
pub struct Tally {
    pub handled: u64,
    pub failed: u64,
}

impl Tally {
    pub fn total(&self) -> u64 {
        self.handled + self.failed
    }

    /// The end of a summary line: nothing, or `, 2 failed`.
    pub fn failures(&self) -> String {
        if self.failed == 0 { String::new() } else { format!(", {} failed", worldkiln::report::grouped(self.failed)) }
    }
}

pub struct Batch<'a> {
    pub app: &'a App,
    pub paths: &'a [PathBuf],
    /// The progress bar's label.
    pub label: &'a str,
    /// Where files are written. It is not searched for inputs, and the work goes on if stdout closes.
    pub out_dir: Option<&'a std::path::Path>,
}

impl Batch<'_> {
    /// Calls `plan` and `report` in the order of the files, and `work` between them in parallel.
    ///
    /// `plan` can pass over a file with `None`. `work` gets a callback for its own progress. A failure stops nothing.
    pub fn run<P: Send, T: Send>(
        &self,
        mut plan: impl FnMut(Input) -> Option<Outcome<P>>,
        work: impl Fn(P, worldkiln::Progress<'_>) -> Outcome<T> + Sync,
        mut report: impl FnMut(T),
    ) -> Tally {
        let terminal = &self.app.terminal;
        let bar = terminal.progress(self.label);
        let total = if bar.is_shown() { files::find(self.paths, self.out_dir).count() as u64 } else { 0 };
        let meter = Meter { bar, total, done: AtomicU64::new(0) };
        let mut plans = files::find(self.paths, self.out_dir).filter_map(|input| match input {
            Ok(input) => plan(input),
            Err(failure) => Some(Err(failure)),
        });
        let mut tally = Tally::default();
        loop {
            let chunk: Vec<_> = plans.by_ref().take(FILES_PER_THREAD * rayon::current_num_threads()).collect();
            if chunk.is_empty() || (terminal.is_closed() && self.out_dir.is_none()) {
                return tally;
            }
            let results: Vec<_> = chunk.into_par_iter().map(|plan| meter.track(|tell| work(plan?, tell))).collect();
            for result in results {
                match result.map(&mut report) {
                    Ok(()) => tally.handled += 1,
                    Err(failure) => {
                        terminal.failure(&failure);
                        tally.failed += 1;
                    }
                }
            }
        }
    }
}

/// Adds up whole files and the progress inside those under way.
struct Meter {
    bar: Bar,
    total: u64,
    done: AtomicU64,
}

impl Meter {
    const UNITS_PER_FILE: u64 = 10_000;

    fn track<T>(&self, work: impl FnOnce(worldkiln::Progress<'_>) -> T) -> T {
        let counted = AtomicU64::new(0);
        let tell = |done: u64, total: u64| {
            let share = (done as f64 / total.max(1) as f64).min(1.0);
            let units = (share * Self::UNITS_PER_FILE as f64) as u64;
            let gain = units.saturating_sub(counted.fetch_max(units, Ordering::Relaxed));
            self.bar.set(self.done.fetch_add(gain, Ordering::Relaxed) + gain, self.total * Self::UNITS_PER_FILE);
        };
        let result = work(&tell);
        tell(1, 1);
        result
    }
}
