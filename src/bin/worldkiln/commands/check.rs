//! `worldkiln check`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::fs::{Input, Opened};
use worldkiln::report::{Counts, count};
use worldkiln::{Finding, Format, Options, Progress};

use super::{ReadFlags, castle, vtex};
use crate::App;
use crate::batch::Batch;
use crate::failure::Outcome;
use crate::findings::Findings;
use crate::strictness::Strictness;
use crate::terminal::AboutFile;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln check my-ai --strict --allow ignored-markers\n  worldkiln check Firefall/system/vt"
)]
pub struct Check {
    /// Files, folders or wildcards; - is stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    castle: castle::flags::CheckFlags,
    #[command(flatten)]
    vtex: vtex::flags::CheckFlags,
    #[command(flatten)]
    game: super::bsp::GameFlag,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Serialize)]
struct Checked {
    format: Option<Format>,
    findings: Vec<Finding>,
}

impl Check {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = self.read.options()?;
        self.game.apply(&mut options)?;
        self.castle.apply(&mut options)?;
        self.vtex.apply(&mut options)?;
        self.strictness.caution_about_unknown_codes(app);
        let mut counts = Counts::default();
        let mut findings = Findings::results(&app.terminal);
        let tally = Batch::find(app, &self.paths, None).read(
            "checking",
            |Input { path, .. }, progress| Ok((self.check(&path, &options, progress), path)),
            |(checked, path)| {
                counts.add(&checked.findings);
                match app.terminal.wants_json() {
                    true => app.terminal.json(&AboutFile::new(&path, checked)),
                    false => findings.add(&path, &checked.findings),
                }
            },
        );
        findings.finish();
        counts.errors += tally.failed;
        app.terminal.aside(format_args!("checked {}: {counts}", count(tally.handled, "file")));
        Ok(self.strictness.verdict(&counts))
    }

    /// A file that cannot be read is a finding like any other, but one that `--allow` does not silence.
    fn check(&self, path: &Path, options: &Options, progress: Progress<'_>) -> Checked {
        let mut format = None;
        let findings = Opened::file(path).and_then(|mut opened| {
            format = Format::recognise(&opened.bytes).ok();
            let document = opened.parse(options)?;
            format = Some(document.format());
            let mut findings = document.check(&opened.context().with_progress(progress), options)?;
            self.strictness.silence(&mut findings);
            Ok(findings)
        });
        Checked { format, findings: findings.unwrap_or_else(|error| vec![Finding::from(&error)]) }
    }
}
