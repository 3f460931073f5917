//! How many findings there are of each severity.

use std::fmt;

use super::count;
use crate::{Finding, Severity};

/// Findings by severity. It displays as `1 error, 0 warnings, 2 notes`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// How many are errors.
    pub errors: u64,
    /// How many are warnings.
    pub warnings: u64,
    /// How many are notes.
    pub notes: u64,
}

impl Counts {
    /// Counts these findings too.
    pub fn add<'a>(&mut self, findings: impl IntoIterator<Item = &'a Finding>) {
        for finding in findings {
            *match finding.severity {
                Severity::Note => &mut self.notes,
                Severity::Warning => &mut self.warnings,
                Severity::Error => &mut self.errors,
            } += 1;
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, {}", count(self.errors, "error"), count(self.warnings, "warning"), count(self.notes, "note"))
    }
}
