//! Which findings fail a check.

use worldkiln::report::{Counts, printable};
use worldkiln::{Code, Finding};

use crate::App;
use crate::failure::Verdict;

#[derive(Debug, clap::Args)]
pub struct Strictness {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Silence the findings of this code; can be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
}

impl Strictness {
    /// Scripts with a misspelled code exist, so it is no error.
    pub fn caution_about_unknown_codes(&self, app: &App) {
        for name in self.allow.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            if let Some(nearest) = Code::nearest(name).filter(|code| !code.name.eq_ignore_ascii_case(name)) {
                let (name, nearest) = (printable(name), nearest.name);
                app.terminal.caution(format_args!("--allow knows no code `{name}`; the nearest is `{nearest}`"));
            }
        }
    }

    pub fn silence(&self, findings: &mut Vec<Finding>) {
        findings.retain(|finding| !self.allow.iter().any(|code| code.trim().eq_ignore_ascii_case(finding.code)));
    }

    pub fn verdict(&self, counts: &Counts) -> Verdict {
        Verdict::done_if(counts.errors == 0 && !(self.strict && counts.warnings > 0))
    }
}
