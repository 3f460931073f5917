//! `worldkiln diff`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::report::count;

use super::ReadFlags;
use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::files::Opened;
use crate::terminal::AboutFile;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln diff wolf1.aiv wolf1.aivjson")]
pub struct Diff {
    /// The old file
    a: PathBuf,
    /// The new file
    b: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

impl Diff {
    pub fn run(self, app: &App) -> Outcome {
        let options = self.read.options()?;
        let (mut a, mut b) = (Opened::argument(&self.a)?, Opened::argument(&self.b)?);
        let (old, new) = (a.parse(&options)?, b.parse(&options)?);
        let changes = old.diff(&new, [&a.context(), &b.context()])?;
        if app.terminal.wants_json() {
            let body = json!({ "other": b.path.to_string_lossy(), "format": old.format(), "changes": changes });
            app.terminal.json(&AboutFile::new(&a.path, body));
        } else {
            changes.iter().for_each(|change| app.terminal.line(change));
            app.terminal.status(if changes.is_empty() {
                "no difference".into()
            } else {
                count(changes.len(), "change")
            });
        }
        Ok(Verdict::done_if(changes.is_empty()))
    }
}
