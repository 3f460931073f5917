//! The findings of a batch: line by line if they are few, or else each kind once.

use std::path::{Path, PathBuf};

use worldkiln::report::{Digest, count, printable};
use worldkiln::{Finding, Severity};

use crate::terminal::{Stream, Terminal, shown};

/// Up to this many findings fit a screen as they are.
const MOST_LISTED: usize = 16;

pub fn has_error(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity == Severity::Error)
}

/// Takes the findings of each file in turn, and prints them by [`Findings::finish`] at the latest.
pub struct Findings<'a> {
    terminal: &'a Terminal,
    stream: Stream,
    /// Every finding, as long as they may yet be listed.
    listed: Option<Vec<(PathBuf, Finding)>>,
    digest: Digest,
    files: usize,
}

impl<'a> Findings<'a> {
    /// For findings that are the command's result.
    pub fn results(terminal: &'a Terminal) -> Self {
        Self { terminal, stream: Stream::Results, listed: Some(Vec::new()), digest: Digest::default(), files: 0 }
    }

    /// For findings that come up on the way to another result.
    pub fn warnings(terminal: &'a Terminal) -> Self {
        Self { stream: Stream::Warnings, ..Self::results(terminal) }
    }

    /// A loss is never summed up: each is named at once.
    pub fn add(&mut self, path: &Path, findings: &[Finding]) {
        self.files += 1;
        for finding in findings.iter().filter(|finding| self.terminal.shows(self.stream, finding)) {
            if self.terminal.is_verbose() || finding.is_loss() {
                self.terminal.describe(self.stream, path, finding);
            } else {
                self.digest.add(&shown(path), finding);
                self.listed.iter_mut().for_each(|listed| listed.push((path.to_owned(), finding.clone())));
            }
        }
        self.listed.take_if(|listed| self.files > 1 && listed.len() > MOST_LISTED);
    }

    pub fn finish(self) {
        let Self { terminal, stream, .. } = self;
        if let Some(listed) = self.listed {
            return listed.iter().for_each(|(path, finding)| terminal.describe(stream, path, finding));
        }
        let mut unlisted = 0;
        for group in self.digest.into_groups() {
            let mut text = group.frequency();
            let mut examples = group.examples.iter().peekable();
            while let Some((file, finding)) = examples.next() {
                text += &format!("\n  {file}: {}", printable(&finding.message));
                if let Some(fix) = &finding.fix
                    && examples.peek().is_none_or(|(_, next)| next.fix != finding.fix)
                {
                    text += &format!("\n    {}", printable(fix));
                }
            }
            terminal.headed(stream, group.severity, group.code, text);
            unlisted += group.findings - group.examples.len() as u64;
        }
        if unlisted > 0 {
            terminal.aside(format_args!("--verbose lists {}", count(unlisted, "more finding")));
        }
    }
}
