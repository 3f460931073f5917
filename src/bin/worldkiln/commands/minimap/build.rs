//! `worldkiln minimap build`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::Context;
use worldkiln::fs::is_dash;
use worldkiln::fs::jobs::{BuildOptions, BuiltZone, build_zone};
use worldkiln::report::count;

use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln minimap build tiles --output maps/12.worldDir\n  worldkiln minimap build tiles --output new.worldDir --embedded --like 12.worldDir"
)]
pub struct Build {
    /// Folders of .worldMap tiles, single tiles or wildcards
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The .worldDir to write. Loose tiles that it would not find are copied to worldmapchunks/ beside it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Put the tiles inside the .worldDir
    #[arg(long, alias = "embed")]
    embedded: bool,
    /// Keep this .worldDir's path, order of tiles and unknown bytes
    #[arg(long, value_name = "FILE")]
    like: Option<PathBuf>,
    /// The cube face of tiles whose names do not give one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=5))]
    face: Option<u32>,
}

impl Build {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = BuildOptions::default();
        (options.embedded, options.like) = (self.embedded, self.like);
        (options.face, options.allow_loss) = (self.face, app.allow_loss);
        let build = |job: &Context<'_>| build_zone(&self.paths, &self.output, &options, &app.output, job);
        let BuiltZone { tiles, copied, findings, .. } = app.terminal.job("building", build)?;
        if app.terminal.wants_json() && !is_dash(&self.output) {
            let output = self.output.to_string_lossy();
            let body = json!({ "output": output, "tiles": tiles, "embedded": self.embedded, "copied": copied, "findings": findings });
            app.terminal.json(&AboutFile::new(&self.paths[0], body));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&self.output, &findings);
        if !is_dash(&self.output) {
            let listed = count(tiles, if self.embedded { "embedded tile" } else { "loose tile" });
            let copies = if copied == 0 {
                String::new()
            } else {
                format!(", and copied {} to go with it", count(copied, "tile"))
            };
            app.terminal.status(format_args!("wrote {} with {listed}{copies}", shown(&self.output)));
        }
        Ok(Verdict::Done)
    }
}
