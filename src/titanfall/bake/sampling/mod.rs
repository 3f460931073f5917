//! What the probes see.

mod face;
mod pattern;
mod portrait;
mod props;
mod raster;
mod sampler;
mod tally;
mod trace;
mod view;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;
use glam::Vec3;
use rayon::prelude::*;

pub(super) use self::face::BINS;
pub(super) use self::portrait::Portraits;
use self::sampler::Sampler;
use super::options::Quality;
use super::stage::Stage;
use crate::lock::locked;
use crate::{Context, Result};

/// More probes than this are shared between threads.
const PROBES_A_TASK: usize = 64;
const PROGRESS_STEPS: u64 = 1000;

/// The keys that a cell sees, in rising order, each with its coverage in cube faces.
pub(super) type Histogram = Vec<(u32, f32)>;

/// Samples cells on any thread of the pool.
pub(super) struct Samplers<'a> {
    /// One for each thread, so no lock is ever waited for.
    samplers: Vec<Mutex<Sampler<'a>>>,
    context: Context<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Samplers<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        portraits: &'a [Portraits<'a>],
        quality: Quality,
        level: Level,
        probes: usize,
        context: Context<'a>,
    ) -> Self {
        let sampler = |_| Sampler::new(stage, portraits, quality, level).into();
        let samplers = (0..rayon::current_num_threads()).map(sampler).collect();
        Self { samplers, context, done: AtomicU64::new(0), total: probes as u64 }
    }

    /// For each cell, the largest coverage of each key from any of its eyes. Cells should be neighbours.
    pub fn cells(&self, cells: &[&[Vec3]]) -> Result<Vec<Histogram>> {
        let (owners, eyes): (Vec<usize>, Vec<Vec3>) =
            cells.iter().enumerate().flat_map(|(cell, eyes)| eyes.iter().map(move |&eye| (cell, eye))).unzip();
        let size = eyes.len().div_ceil(eyes.len().div_ceil(PROBES_A_TASK).max(1)).max(1);
        let tasks = owners.par_chunks(size).zip(eyes.par_chunks(size)).with_max_len(1);
        let parts: Vec<_> = tasks.map(|(owners, eyes)| self.task(owners, eyes)).collect::<Result<_>>()?;
        let mut histograms = vec![Histogram::new(); cells.len()];
        for (cell, part) in parts.into_iter().flatten() {
            histograms[cell].extend(part);
        }
        for histogram in &mut histograms {
            histogram.sort_unstable_by_key(|&(key, coverage)| (key, !coverage.to_bits()));
            histogram.dedup_by_key(|(key, _)| *key);
        }
        Ok(histograms)
    }

    /// `owners` has the cell of each eye.
    fn task(&self, owners: &[usize], eyes: &[Vec3]) -> Result<Vec<(usize, Histogram)>> {
        self.context.check_cancelled()?;
        let sampler = &self.samplers[rayon::current_thread_index().unwrap_or(0) % self.samplers.len()];
        let mut sampler = locked(sampler);
        sampler.sample(eyes);
        let mut first = 0;
        let cell = |same: &[usize]| {
            first += same.len();
            (same[0], sampler.largest(first - same.len()..first))
        };
        let histograms = owners.chunk_by(|a, b| a == b).map(cell).collect();
        let before = self.done.fetch_add(eyes.len() as u64, Ordering::Relaxed);
        let done = before + eyes.len() as u64;
        if before * PROGRESS_STEPS / self.total != done * PROGRESS_STEPS / self.total {
            self.context.report_progress(done, self.total)?;
        }
        Ok(histograms)
    }
}

#[cfg(test)]
mod tests;
