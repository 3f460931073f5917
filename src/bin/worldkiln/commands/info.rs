//! `worldkiln info`.

use std::path::PathBuf;

use serde::Serialize;
use worldkiln::Format;
use worldkiln::fs::{Input, Opened};
use worldkiln::report::{Summary, count};

use super::ReadFlags;
use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  worldkiln info wolf1.aiv\n  worldkiln info Firefall/system/vt --json")]
pub struct Info {
    /// Files, folders or wildcards; - is stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    game: super::bsp::GameFlag,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Serialize)]
struct Described {
    format: Format,
    #[serde(flatten)]
    summary: Summary,
}

impl Info {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = self.read.options()?;
        self.game.apply(&mut options)?;
        let tally = Batch::find(app, &self.paths, None).read(
            "reading",
            |Input { path, .. }, progress| {
                let mut opened = Opened::file(&path)?;
                let document = opened.parse(&options)?;
                let summary = document.summary(&opened.context().with_progress(progress), &options).about(&path)?;
                Ok((path, Described { format: document.format(), summary }))
            },
            |(path, described)| match app.terminal.wants_json() {
                true => app.terminal.json(&AboutFile::new(&path, described)),
                false => app.terminal.line(format_args!("{}: {}", shown(&path), described.summary)),
            },
        );
        if tally.total() > 1 {
            app.terminal.aside(format_args!("read {}{}", count(tally.handled, "file"), tally.failures()));
        }
        Ok(Verdict::done_if(tally.failed == 0))
    }
}
