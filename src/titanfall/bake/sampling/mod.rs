//! What the probes see.

mod pattern;
mod raster;
mod sampler;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use glam::Vec3;
use rayon::prelude::*;

use self::sampler::Sampler;
use super::options::Quality;
use super::tree::Trees;
use crate::Progress;

/// A cell with more probes than this is shared between threads.
const PROBES_A_TASK: usize = 16;
const PROGRESS_STEPS: u64 = 1000;

/// The keys that a cell sees, in rising order, each with its coverage in cube faces.
pub(super) type Histogram = Vec<(u32, f32)>;

/// Samples cells on any thread of the pool.
pub(super) struct Samplers<'a> {
    /// One for each thread, so no lock is ever waited for.
    samplers: Vec<Mutex<Sampler<'a>>>,
    progress: Progress<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Samplers<'a> {
    pub fn new(trees: &'a Trees, quality: Quality, level: Level, probes: usize, progress: Progress<'a>) -> Self {
        let samplers = (0..rayon::current_num_threads()).map(|_| Sampler::new(trees, quality, level).into()).collect();
        Self { samplers, progress, done: AtomicU64::new(0), total: probes as u64 }
    }

    /// The largest coverage of each key from any of `eyes`.
    pub fn cell(&self, eyes: &[Vec3]) -> Histogram {
        let mut histogram: Histogram = match eyes.len() {
            ..=PROBES_A_TASK => self.task(eyes),
            _ => eyes.par_chunks(PROBES_A_TASK).with_max_len(1).flat_map_iter(|eyes| self.task(eyes)).collect(),
        };
        histogram.sort_unstable_by_key(|&(key, coverage)| (key, !coverage.to_bits()));
        histogram.dedup_by_key(|(key, _)| *key);
        histogram
    }

    fn task(&self, eyes: &[Vec3]) -> Histogram {
        let sampler = &self.samplers[rayon::current_thread_index().unwrap_or(0) % self.samplers.len()];
        let histogram = sampler.lock().unwrap_or_else(PoisonError::into_inner).cell(eyes).collect();
        let before = self.done.fetch_add(eyes.len() as u64, Ordering::Relaxed);
        let done = before + eyes.len() as u64;
        if before * PROGRESS_STEPS / self.total != done * PROGRESS_STEPS / self.total {
            (self.progress)(done, self.total);
        }
        histogram
    }
}

#[cfg(test)]
mod tests;
