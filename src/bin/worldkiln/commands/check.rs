//! `worldkiln check`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::report::count;
use worldkiln::{Finding, Format, Options, Progress, Severity};

use super::{ReadFlags, castle, vtex};
use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Outcome, Verdict};
use crate::files::Opened;
use crate::terminal::AboutFile;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln check my-ai --strict --allow ignored-markers\n  worldkiln check Firefall/system/vt"
)]
pub struct Check {
    /// Files, folders or wildcards; - is stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Silence the findings of this code; can be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    #[command(flatten)]
    castle: castle::flags::CheckFlags,
    #[command(flatten)]
    vtex: vtex::flags::CheckFlags,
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
        self.castle.apply(&mut options)?;
        self.vtex.apply(&mut options)?;
        let [mut notes, mut warnings, mut errors] = [0; 3];
        let tally = Batch { app, paths: &self.paths, label: "checking", out_dir: None }.run(
            |input| Some(Ok(input.path)),
            |path, progress| Ok((self.check(&path, &options, progress), path)),
            |(checked, path)| {
                for finding in &checked.findings {
                    *match finding.severity {
                        Severity::Note => &mut notes,
                        Severity::Warning => &mut warnings,
                        Severity::Error => &mut errors,
                    } += 1;
                    if !app.terminal.wants_json() {
                        app.terminal.finding(&path, finding);
                    }
                }
                if app.terminal.wants_json() {
                    app.terminal.json(&AboutFile::new(&path, checked));
                }
            },
        );
        errors += tally.failed;
        let found = [count(errors, "error"), count(warnings, "warning"), count(notes, "note")].join(", ");
        app.terminal.status(format_args!("checked {}: {found}", count(tally.handled, "file")));
        Ok(Verdict::done_if(errors == 0 && !(self.strict && warnings > 0)))
    }

    /// A file that cannot be read is a finding like any other, but one that `--allow` does not silence.
    fn check(&self, path: &Path, options: &Options, progress: Progress<'_>) -> Checked {
        let mut format = None;
        let findings = Opened::file(path).and_then(|mut opened| {
            format = Format::recognise(&opened.bytes).ok();
            let document = opened.parse(options)?;
            format = Some(document.format());
            let mut findings = document.check(&opened.context().with_progress(progress), options).about(path)?;
            findings.retain(|finding| !self.allow.iter().any(|code| code.trim().eq_ignore_ascii_case(finding.code)));
            Ok(findings)
        });
        Checked { format, findings: findings.unwrap_or_else(|failure| vec![Finding::from(&failure.error)]) }
    }
}
