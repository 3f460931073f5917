//! `worldkiln stbsp merge`.

use std::path::PathBuf;
use std::time::Instant;

use worldkiln::fs::jobs::merge_parts;

use crate::App;
use crate::failure::{Outcome, Verdict};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln stbsp merge parts/*.stbsp --output mp_outpost.stbsp")]
pub struct Merge {
    /// Every part that `bake --shard` made, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The .stbsp to write; - is stdout
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
}

impl Merge {
    pub fn run(self, app: &App) -> Outcome {
        let start = Instant::now();
        let (merged, paths) = merge_parts(&self.parts, &self.output, &app.output)?;
        super::report(app, &paths[0], &self.output, &merged, start);
        Ok(Verdict::Done)
    }
}
