//! `worldkiln vtex export`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use rayon::prelude::*;
use serde_json::json;
use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::{Cutout, Region, Selection, TextureSet};
use worldkiln::report::count;
use worldkiln::{Finding, Progress, Severity};

use super::SetArgument;
use super::flags::{ReadFlags, layer_parser, level_parser};
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::{Pending, inside};

/// Each image under way holds a band of tiles and keeps several threads busy, so more would only cost memory.
const MOST_IMAGES_AT_ONCE: usize = 8;
/// A longer list of files is left to `--json`.
const MOST_NAMED: usize = 30;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("selection").required(true).args(["asset", "region", "all"]))]
#[command(
    after_help = "Examples:\n  worldkiln vtex export vt --asset 113473 --out-dir textures\n  worldkiln vtex export vt --all --level 3 --out-dir textures"
)]
pub struct Export {
    #[command(flatten)]
    set: SetArgument,
    /// Write this asset as DIR/ID.png; can be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    asset: Vec<AssetId>,
    /// Write each layer of this rectangle, which is in level-0 tiles at any --level
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT")]
    region: Option<Region>,
    /// Write every asset
    #[arg(long)]
    all: bool,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// The level, 0 (sharpest) to 6 [default: the sharpest at hand]
    #[arg(long, value_name = "N", value_parser = level_parser())]
    level: Option<usize>,
    /// Only this layer; with --asset, take this layer instead of the asset's own
    #[arg(long, value_name = "N", value_parser = layer_parser())]
    layer: Option<usize>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Export {
    pub fn run(self, app: &App) -> Outcome {
        let (set, path) = self.set.open(&self.read)?;
        let selection = match self.region {
            Some(region) => Selection::Region(region),
            None if self.all => Selection::All,
            None => Selection::Assets(self.asset.clone()),
        };
        let cutouts = set.cutouts(&selection, self.level, self.layer).about(&path)?;
        for cutout in &cutouts {
            self.outputs(cutout)?.iter().try_for_each(|output| app.output.permit(output))?;
        }
        app.terminal.warn(&path, &set.caveats());

        let is_long = cutouts.iter().map(|cutout| cutout.pictures.len()).sum::<usize>() > MOST_NAMED;
        let (mut written, mut flawed, mut failed) = (0, 0, false);
        for (cutout, outcome) in self.write_all(app, &set, &cutouts) {
            match outcome {
                Ok(findings) => {
                    self.report(app, &path, cutout, &findings, is_long)?;
                    written += cutout.pictures.len();
                    if findings.iter().any(|finding| finding.severity == Severity::Error) {
                        flawed += cutout.pictures.len();
                    }
                }
                Err(failure) => {
                    app.terminal.failure(&failure);
                    failed = true;
                }
            }
        }
        if written != 1 || flawed > 0 {
            let flaws = if flawed > 0 { format!(", {flawed} with unusable tiles") } else { String::new() };
            app.terminal.aside(format_args!("wrote {} to {}{flaws}", count(written, "picture"), shown(&self.out_dir)));
        }
        Ok(Verdict::done_if(flawed == 0 && !failed))
    }

    fn outputs(&self, cutout: &Cutout) -> Outcome<Vec<PathBuf>> {
        cutout.pictures.iter().map(|(_, name)| Ok(inside(&self.out_dir, name)?)).collect()
    }

    /// What became of the cutouts, in order. A file that cannot be written stops the work: the disk is likely full.
    fn write_all<'a>(
        &self,
        app: &App,
        set: &TextureSet,
        cutouts: &'a [Cutout],
    ) -> Vec<(&'a Cutout, Outcome<Vec<Finding>>)> {
        let bar = app.terminal.progress("exporting");
        let pixels = |cutout: &Cutout| u64::from(cutout.width) * u64::from(cutout.height);
        let total = cutouts.iter().map(pixels).sum();
        let (next, done, stopped) = (AtomicUsize::new(0), AtomicU64::new(0), AtomicBool::new(false));
        let take_one = || {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let cutout = cutouts.get(number).filter(|_| !stopped.load(Ordering::Relaxed))?;
            let counted = AtomicU64::new(0);
            let outcome = self.write(app, set, cutout, &|part, whole| {
                let reached = pixels(cutout) * part / whole;
                let gain = reached - counted.swap(reached, Ordering::Relaxed);
                bar.set(done.fetch_add(gain, Ordering::Relaxed) + gain, total);
            });
            stopped.fetch_or(outcome.is_err(), Ordering::Relaxed);
            Some((number, outcome))
        };
        let workers = 0..rayon::current_num_threads().min(MOST_IMAGES_AT_ONCE);
        let mut outcomes: Vec<_> = workers.into_par_iter().flat_map_iter(|_| std::iter::from_fn(take_one)).collect();
        outcomes.sort_by_key(|&(number, _)| number);
        outcomes.into_iter().map(|(number, outcome)| (&cutouts[number], outcome)).collect()
    }

    fn write(&self, app: &App, set: &TextureSet, cutout: &Cutout, progress: Progress<'_>) -> Outcome<Vec<Finding>> {
        let outputs = self.outputs(cutout)?;
        let mut files = outputs.iter().map(|output| app.output.create(output)).collect::<Result<Vec<_>, _>>()?;
        let findings = set.write_cutout(cutout, &mut files, progress);
        files.iter_mut().try_for_each(Pending::close)?;
        let findings = findings.about(&outputs[0])?;
        Ok(Pending::commit_together(files).map(|()| findings)?)
    }

    fn report(&self, app: &App, path: &Path, cutout: &Cutout, findings: &[Finding], is_long: bool) -> Outcome<()> {
        let Cutout { level, width, height, .. } = cutout;
        if !app.terminal.wants_json() {
            app.terminal.warn(path, findings);
        }
        for (output, (layer, _)) in self.outputs(cutout)?.iter().zip(&cutout.pictures) {
            if app.terminal.wants_json() {
                let output = output.to_string_lossy();
                let body = json!({ "output": output, "level": level, "layer": layer, "width": width, "height": height, "findings": findings });
                app.terminal.json(&AboutFile::new(path, body));
            } else if !is_long {
                app.terminal.status(format_args!(
                    "wrote {} ({width} x {height}, layer {layer} of level {level})",
                    shown(output)
                ));
            }
        }
        Ok(())
    }
}
