//! `worldkiln stbsp merge`.

use std::path::PathBuf;
use std::time::Instant;

use worldkiln::titanfall::bake;

use crate::App;
use crate::failure::{Outcome, Verdict};
use worldkiln::fs::{expand, read};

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
        app.output.permit(&self.output)?;
        let paths = self.parts.iter().map(|part| expand(part)).collect::<Result<Vec<_>, _>>()?.concat();
        let parts = paths.iter().map(|path| Ok((path.to_string_lossy(), read(path)?))).collect::<Outcome<Vec<_>>>()?;
        let merged = bake::merge(parts.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_slice())))?;
        app.output.write(&self.output, &merged.bytes)?;
        super::report(app, &paths[0], &self.output, &merged, start);
        Ok(Verdict::Done)
    }
}
