//! `worldkiln check`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::report::{count, printable};
use worldkiln::{Code, Finding, Format, Options, Progress, Severity};

use super::{ReadFlags, castle, vtex};
use crate::App;
use crate::batch::Batch;
use crate::failure::{Outcome, Verdict};
use crate::findings::Findings;
use crate::terminal::AboutFile;
use worldkiln::fs::{Input, Opened};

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
        let [mut notes, mut warnings, mut errors] = [0; 3];
        self.caution_about_unknown_codes(app);
        let mut findings = Findings::results(&app.terminal);
        let tally = Batch::find(app, &self.paths, None).read(
            "checking",
            |Input { path, .. }, progress| Ok((self.check(&path, &options, progress), path)),
            |(checked, path)| {
                for finding in &checked.findings {
                    *match finding.severity {
                        Severity::Note => &mut notes,
                        Severity::Warning => &mut warnings,
                        Severity::Error => &mut errors,
                    } += 1;
                }
                match app.terminal.wants_json() {
                    true => app.terminal.json(&AboutFile::new(&path, checked)),
                    false => findings.add(&path, &checked.findings),
                }
            },
        );
        findings.finish();
        errors += tally.failed;
        let found = [count(errors, "error"), count(warnings, "warning"), count(notes, "note")].join(", ");
        app.terminal.aside(format_args!("checked {}: {found}", count(tally.handled, "file")));
        Ok(Verdict::done_if(errors == 0 && !(self.strict && warnings > 0)))
    }

    /// Scripts with a misspelled code exist, so it is no error.
    fn caution_about_unknown_codes(&self, app: &App) {
        for name in self.allow.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            if let Some(Code { name: nearest, .. }) =
                Code::nearest(name).filter(|it| !it.name.eq_ignore_ascii_case(name))
            {
                let name = printable(name);
                app.terminal.caution(format_args!("--allow knows no code `{name}`; the nearest is `{nearest}`"));
            }
        }
    }

    /// A file that cannot be read is a finding like any other, but one that `--allow` does not silence.
    fn check(&self, path: &Path, options: &Options, progress: Progress<'_>) -> Checked {
        let mut format = None;
        let findings = Opened::file(path).and_then(|mut opened| {
            format = Format::recognise(&opened.bytes).ok();
            let document = opened.parse(options)?;
            format = Some(document.format());
            let mut findings = document.check(&opened.context().with_progress(progress), options)?;
            findings.retain(|finding| !self.allow.iter().any(|code| code.trim().eq_ignore_ascii_case(finding.code)));
            Ok(findings)
        });
        Checked { format, findings: findings.unwrap_or_else(|error| vec![Finding::from(&error)]) }
    }
}
