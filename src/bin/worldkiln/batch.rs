//! Many files at once: worked on in parallel, reported in order.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use worldkiln::fs::{Input, Search, Task, assign_outputs};
use worldkiln::{Meter, Progress};

use crate::App;
use crate::failure::Outcome;
use crate::terminal::Terminal;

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

/// The files that a command's paths mean. Finding them reports each path that gave none, and what was passed over.
pub struct Batch<'a> {
    pub inputs: Vec<Input>,
    app: &'a App,
    failed: u64,
    /// The work then goes on even if stdout closes.
    writes: bool,
}

impl<'a> Batch<'a> {
    /// `out_dir` is where the command writes, which is not searched.
    pub fn find(app: &'a App, paths: &[PathBuf], out_dir: Option<&Path>) -> Self {
        Self::search(app, Search::default(), paths, out_dir)
    }

    /// As [`Batch::find`], for a command that takes other files from a folder than the usual ones.
    pub fn search(app: &'a App, search: Search, paths: &[PathBuf], out_dir: Option<&Path>) -> Self {
        let found = out_dir.into_iter().fold(search, Search::skipping).find(paths);
        let failed = found.errors.len() as u64;
        app.terminal.passed_over(found.passed_over);
        found.errors.into_iter().for_each(|error| app.terminal.failure(&error.into()));
        Self { inputs: found.inputs, app, failed, writes: out_dir.is_some() }
    }

    /// Whether every path gave a file.
    pub fn is_complete(&self) -> bool {
        self.failed == 0
    }

    /// Calls `work` on each input in parallel, and `report` in their order. A failure stops nothing.
    ///
    /// `label` is the progress bar's, and `work` gets a callback for its own progress.
    pub fn read<T: Send>(
        self,
        label: &str,
        work: impl Fn(Input, Progress<'_>) -> Outcome<T> + Sync,
        report: impl FnMut(T),
    ) -> Tally {
        self.run(label, |inputs| inputs.into_iter().map(Ok).collect(), work, report)
    }

    /// As [`Batch::read`], for work that writes the files that `outputs_of` names. It passes over an input with `None`.
    pub fn write<T: Send>(
        self,
        label: &str,
        outputs_of: impl FnMut(&Input) -> Option<Vec<PathBuf>>,
        work: impl Fn(Task, Progress<'_>) -> Outcome<T> + Sync,
        report: impl FnMut(T),
    ) -> Tally {
        self.run(label, |inputs| assign_outputs(inputs, outputs_of), work, report)
    }

    /// As [`Batch::read`], for the tasks that `plan` makes of the inputs.
    pub fn run<P: Send, T: Send>(
        self,
        label: &str,
        plan: impl FnOnce(Vec<Input>) -> Vec<worldkiln::Result<P>>,
        work: impl Fn(P, Progress<'_>) -> Outcome<T> + Sync,
        report: impl FnMut(T),
    ) -> Tally {
        let work = |task: worldkiln::Result<P>, progress: Progress<'_>| work(task?, progress);
        let tally = run_in_order(&self.app.terminal, label, plan(self.inputs), self.writes, work, report);
        Tally { failed: tally.failed + self.failed, ..tally }
    }
}

/// Calls `work` on each task in parallel, and `report` in their order. Unless it `writes`, it ends when stdout closes.
pub fn run_in_order<P: Send, T: Send>(
    terminal: &Terminal,
    label: &str,
    tasks: Vec<P>,
    writes: bool,
    work: impl Fn(P, Progress<'_>) -> Outcome<T> + Sync,
    mut report: impl FnMut(T),
) -> Tally {
    let bar = terminal.progress(label);
    let show = |done, total| bar.set(done, total);
    let meter = Meter::new(tasks.len(), &show);
    let (mut tasks, mut tally) = (tasks.into_iter(), Tally::default());
    loop {
        let chunk: Vec<_> = tasks.by_ref().take(FILES_PER_THREAD * rayon::current_num_threads()).collect();
        if chunk.is_empty() || (terminal.is_closed() && !writes) {
            return tally;
        }
        let results: Vec<_> = chunk.into_par_iter().map(|task| meter.track(|progress| work(task, progress))).collect();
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
