//! `worldkiln minimap extract`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::fs::jobs::{ExtractedTiles, extract_tiles};
use worldkiln::report::count;
use worldkiln::{Context, Options};

use super::flags::ReadFlags;
use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::findings::has_error;
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln minimap extract 12.worldDir --out-dir tiles")]
pub struct Extract {
    /// A .worldDir, or one .worldMap; - is stdin
    file: PathBuf,
    /// Write each tile here, with its layers and textures in a folder of its name
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

impl Extract {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = Options::default();
        self.read.apply(&mut options)?;
        let extract = |job: &Context<'_>| extract_tiles(&self.file, &self.out_dir, &options, &app.output, job);
        let ExtractedTiles { input, tiles, files, findings, .. } = app.terminal.job("extracting", extract)?;
        if app.terminal.wants_json() {
            let body = json!({ "output": self.out_dir.to_string_lossy(), "tiles": tiles, "files": files, "findings": findings });
            app.terminal.json(&AboutFile::new(&input, body));
        } else {
            app.terminal.warn(&input, &findings);
            app.terminal.status(format_args!(
                "extracted {} as {} in {}",
                count(tiles, "tile"),
                count(files, "file"),
                shown(&self.out_dir)
            ));
        }
        Ok(Verdict::done_if(!has_error(&findings)))
    }
}
