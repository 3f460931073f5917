//! `worldkiln castle repair`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::report::count;
use worldkiln::stronghold::Options;

use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::is_dash;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln castle repair wolf1.aiv --dry-run\n  worldkiln castle repair wolf1.aiv mended.aiv"
)]
pub struct Repair {
    /// The castle; - is stdin
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The mended castle, whose extension picks the edition; - is stdout
    #[arg(value_name = "OUT", required_unless_present = "dry_run")]
    output: Option<PathBuf>,
    /// List the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Repair {
    pub fn run(self, app: &App) -> Outcome {
        let (path, file) = super::open(&self.input)?;
        let edition = self.output.as_deref().map_or(Ok(file.edition()), |output| super::edition_for(output, &file))?;
        let mut options = Options::default();
        options.loss = super::loss(app);
        let repaired = file.repair(edition, &options).about(&path)?;
        let output = self.output.as_deref().filter(|_| !self.dry_run);
        if let Some(output) = output {
            app.output.write(output, &repaired.bytes)?;
        }
        let stdout_is_taken = output.is_some_and(is_dash);
        if app.terminal.wants_json() && !stdout_is_taken {
            let output = output.map(|output| output.to_string_lossy());
            let body = json!({ "output": output, "format": edition.format(), "changes": repaired.changes, "findings": repaired.remaining });
            app.terminal.json(&AboutFile::new(&path, body));
        } else if stdout_is_taken {
            repaired.changes.iter().for_each(|change| app.terminal.aside(change));
            app.terminal.warn(&path, &repaired.remaining);
        } else {
            repaired.changes.iter().for_each(|change| app.terminal.line(change));
            if !repaired.remaining.is_empty() {
                app.terminal.line("could not mend:");
            }
            repaired.remaining.iter().for_each(|finding| app.terminal.finding(&path, finding));
            let written = output.map_or("nothing written".to_owned(), |output| format!("wrote {}", shown(output)));
            let (changes, left) = (count(repaired.changes.len(), "change"), count(repaired.remaining.len(), "finding"));
            app.terminal.status(format_args!("{changes}, {left} left; {written}"));
        }
        Ok(Verdict::Done)
    }
}
