//! Exporting pictures from a virtual texture.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::firefall::vtex::{self, Cutout, ExportOptions, Index, Selection, TextureSet};
use crate::fs::paths::About;
use crate::fs::{Opened, Output, Pending, inside};
use crate::{Context, Finding, Options, Result};

/// Each image under way holds a band of tiles and keeps several threads busy, so more would only cost memory.
const MOST_IMAGES_AT_ONCE: usize = 8;

/// What an export did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exported {
    /// Each cutout that was begun, in order. After one that cannot be written no more are: the disk is likely full.
    pub cutouts: Vec<Result<ExportedCutout>>,
    /// Those of the [plan](vtex::ExportPlan).
    pub findings: Vec<Finding>,
}

/// The pictures of one rectangle.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExportedCutout {
    /// What was cut out.
    pub cutout: Cutout,
    /// A file for each of its pictures.
    pub outputs: Vec<PathBuf>,
    /// The tiles that could not be used, and the guesses.
    pub findings: Vec<Finding>,
}

/// The set that a user's path means, and the path of its index.
pub fn open_textures(path: &Path, options: &vtex::Options) -> Result<(TextureSet, PathBuf)> {
    let mut opened = Opened::find(path)?;
    let index: Index = opened.parse_as(&Options::default())?;
    Ok((index.open(&opened.context(), options).about(&opened.path)?, opened.path))
}

/// Writes a selection as PNG files in `out_dir`. If any may not be written, none is.
pub fn export_textures(
    set: &TextureSet,
    selection: &Selection,
    options: &ExportOptions,
    out_dir: &Path,
    output: &Output,
    job: &Context<'_>,
) -> Result<Exported> {
    let plan = set.plan_export(selection, options, job)?;
    let place =
        |(_, name): &(usize, String)| inside(out_dir, name).and_then(|path| output.permit(&path).map(|()| path));
    let places = plan.cutouts.iter().map(|cutout| cutout.pictures.iter().map(place).collect());
    let places: Vec<Vec<PathBuf>> = places.collect::<Result<_>>()?;

    let pixels = |cutout: &Cutout| u64::from(cutout.width) * u64::from(cutout.height);
    let total = plan.cutouts.iter().map(pixels).sum();
    let (next, done, stopped) = (AtomicUsize::new(0), AtomicU64::new(0), AtomicBool::new(false));
    let take_one = || {
        let number = next.fetch_add(1, Ordering::Relaxed);
        let cutout = plan.cutouts.get(number).filter(|_| !stopped.load(Ordering::Relaxed))?;
        let counted = AtomicU64::new(0);
        let advance = |part: u64, whole: u64| {
            let reached = pixels(cutout) * part / whole;
            let gain = reached - counted.swap(reached, Ordering::Relaxed);
            (job.progress)(done.fetch_add(gain, Ordering::Relaxed) + gain, total);
        };
        let outcome = write_cutout(set, cutout, &places[number], output, &job.with_progress(&advance));
        stopped.fetch_or(outcome.is_err(), Ordering::Relaxed);
        Some((number, outcome))
    };
    let workers = 0..rayon::current_num_threads().min(MOST_IMAGES_AT_ONCE);
    let mut outcomes: Vec<_> = workers.into_par_iter().flat_map_iter(|_| std::iter::from_fn(take_one)).collect();
    job.check_cancelled()?;
    outcomes.sort_by_key(|&(number, _)| number);
    Ok(Exported { cutouts: outcomes.into_iter().map(|(_, outcome)| outcome).collect(), findings: plan.findings })
}

fn write_cutout(
    set: &TextureSet,
    cutout: &Cutout,
    outputs: &[PathBuf],
    output: &Output,
    context: &Context<'_>,
) -> Result<ExportedCutout> {
    let mut files = outputs.iter().map(|path| output.create(path)).collect::<Result<Vec<_>>>()?;
    let findings = set.stream_cutout(cutout, &mut files, context);
    // If writing failed, closing says so in the better words.
    files.iter_mut().try_for_each(Pending::close)?;
    let findings = findings.about(&outputs[0])?;
    Pending::commit_together(files)?;
    Ok(ExportedCutout { cutout: cutout.clone(), outputs: outputs.to_vec(), findings })
}
