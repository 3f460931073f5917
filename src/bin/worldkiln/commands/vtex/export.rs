//! `worldkiln vtex export`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::Context;
use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::{Cutout, ExportOptions, Region, Selection};
use worldkiln::fs::jobs::{ExportedCutout, export_textures};
use worldkiln::report::count;

use super::SetArgument;
use super::flags::{ReadFlags, layer_parser, level_parser};
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::findings::has_error;
use crate::terminal::{AboutFile, shown};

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
    /// Also write each layer that looks like a normal map decoded, as NAME-normal.png; this is a guess
    #[arg(long)]
    normals: bool,
    /// Also write each picture without its alpha, as NAME-opaque.png
    #[arg(long)]
    opaque: bool,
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
        let mut options = ExportOptions::default();
        (options.level, options.layer) = (self.level, self.layer);
        (options.normals, options.opaque) = (self.normals, self.opaque);
        let export = |job: &Context<'_>| export_textures(&set, &selection, &options, &self.out_dir, &app.output, job);
        let exported = app.terminal.job("exporting", export).about(&path)?;
        app.terminal.warn(&path, &exported.findings);

        let written: usize = exported.cutouts.iter().flatten().map(|done| done.outputs.len()).sum();
        let (mut flawed, mut failed) = (0, has_error(&exported.findings));
        for outcome in exported.cutouts {
            match outcome {
                Ok(done) => {
                    report(app, &path, &done, written > MOST_NAMED);
                    flawed += if has_error(&done.findings) { done.outputs.len() } else { 0 };
                }
                Err(error) => {
                    app.terminal.failure(&error.into());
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
}

fn report(app: &App, path: &Path, ExportedCutout { cutout, outputs, findings, .. }: &ExportedCutout, is_long: bool) {
    let Cutout { level, width, height, .. } = cutout;
    if !app.terminal.wants_json() {
        app.terminal.warn(path, findings);
    }
    for (output, (layer, name)) in outputs.iter().zip(&cutout.pictures) {
        if app.terminal.wants_json() {
            let (output, guess) = (output.to_string_lossy(), cutout.is_guess(name));
            let body = json!({ "output": output, "level": level, "layer": layer, "width": width, "height": height, "guess": guess, "findings": findings });
            app.terminal.json(&AboutFile::new(path, body));
        } else if !is_long {
            let output = shown(output);
            app.terminal.status(format_args!("wrote {output} ({width} x {height}, layer {layer} of level {level})"));
        }
    }
}
