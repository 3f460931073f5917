//! `worldkiln inspect`.

use std::path::PathBuf;

use serde::Serialize;
use worldkiln::fs::Opened;
use worldkiln::{Document, Format, Inspection};

use super::ReadFlags;
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::AboutFile;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln inspect wolf1.aiv")]
pub struct Inspect {
    /// The file; - is stdin
    file: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Serialize)]
struct Inspected<'a> {
    format: Format,
    #[serde(flatten)]
    inspection: &'a Inspection,
}

impl Inspect {
    pub fn run(self, app: &App) -> Outcome {
        let Opened { path, bytes, .. } = Opened::find(&self.file)?;
        let format = Format::recognise(&bytes).about(&path)?;
        let inspection = Document::inspect(&bytes, &self.read.options()?).about(&path)?;
        if app.terminal.wants_json() {
            app.terminal.json(&AboutFile::new(&path, Inspected { format, inspection: &inspection }));
            return Ok(Verdict::done_if(inspection.error.is_none()));
        }
        app.terminal.line(&inspection);
        inspection.error.map_or(Ok(Verdict::Done), Err).about(&path)
    }
}
