//! `worldkiln vtex replace`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::Context;
use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::ReplaceOptions;
use worldkiln::fs::jobs::{Replaced, replace_texture};
use worldkiln::report::count;

use super::SetArgument;
use super::flags::{ReadFlags, layer_parser};
use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "New tiles go after the old ones, and the old index is kept as static.vtex_idx.N.bak. Copying it back undoes the change.\n\nExample:\n  worldkiln vtex replace vt --asset 113473 better-brick.png"
)]
pub struct Replace {
    #[command(flatten)]
    set: SetArgument,
    /// The new picture: a PNG of the size that `vtex export` gives
    picture: PathBuf,
    /// The asset to replace
    #[arg(long, value_name = "ID")]
    asset: AssetId,
    /// Scale the picture to the asset's rectangle
    #[arg(long)]
    resize: bool,
    /// Paint this layer instead of the asset's own
    #[arg(long, value_name = "N", value_parser = layer_parser())]
    layer: Option<usize>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Replace {
    pub fn run(self, app: &App) -> Outcome {
        let (reading, mut options) = (self.read.options(), ReplaceOptions::default());
        (options.resize, options.layer) = (self.resize, self.layer);
        let replace =
            |job: &Context<'_>| replace_texture(&self.set.index, &reading, self.asset, &self.picture, options, job);
        let Replaced { index: path, backup, tiles, levels, findings, .. } = app.terminal.job("replacing", replace)?;
        if app.terminal.wants_json() {
            let (output, backup) = (path.to_string_lossy(), backup.as_deref().map(Path::to_string_lossy));
            let body = json!({ "output": output, "asset": self.asset, "tiles": tiles, "levels": levels, "backup": backup, "findings": findings });
            app.terminal.json(&AboutFile::new(&path, body));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&path, &findings);
        let (asset, tiles, levels) = (self.asset, count(tiles, "tile"), count(levels.len(), "level"));
        app.terminal.status(match backup {
            Some(backup) => format!("replaced asset {asset}: {tiles} in {levels}; the old index is {}", shown(&backup)),
            None => format!("asset {asset} already shows this picture; nothing was changed"),
        });
        Ok(Verdict::Done)
    }
}
