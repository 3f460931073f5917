//! What a check reports.

use std::fmt;

use serde::Serialize;
use serde::ser::SerializeMap;

use crate::Error;
use crate::report::{Value, printable};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// Probably not what the author wanted.
    Warning,
    /// The file is damaged, or is reported to break the game.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One thing that a check, a conversion or a picture has to say about a file.
///
/// In JSON it is one object: `code`, `severity`, `message`, `fix` if there is one, then the details.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The stable name of the rule, such as `too-many-steps`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What was found and where, in words.
    pub message: String,
    /// What to do about it.
    pub fix: Option<String>,
    /// The place and the figures, for programs: `offset`, `step`, `x`, `y` and the like.
    pub details: Vec<(&'static str, Value)>,
}

impl Finding {
    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { code, severity, message: message.into(), fix: None, details: Vec::new() }
    }

    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub(crate) fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub(crate) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    pub(crate) fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.details.push((key, value.into()));
        self
    }

    /// The detail of this name.
    pub fn detail(&self, key: &str) -> Option<&Value> {
        self.details.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }
}

/// A file that cannot be read is a finding too, under the code of the error's kind.
impl From<&Error> for Finding {
    fn from(error: &Error) -> Self {
        let place = error.place();
        let parts: Vec<&str> = place.iter().chain(error.details()).map(String::as_str).collect();
        let message = match parts.as_slice() {
            [] => error.message().to_owned(),
            _ => format!("{} ({})", error.message(), parts.join("; ")),
        };
        let mut finding = Self::error(error.kind().code(), message);
        finding.fix = error.hint().map(str::to_owned);
        finding.details.extend(error.field().map(|field| ("field", field.into())));
        finding.details.extend(error.offset().map(|offset| ("offset", offset.into())));
        finding.details.extend(error.line().map(|line| ("line", line.into())));
        finding
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.code, printable(&self.message))?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n  {}", printable(fix)))
    }
}

impl Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code)?;
        map.serialize_entry("severity", &self.severity)?;
        map.serialize_entry("message", &self.message)?;
        if let Some(fix) = &self.fix {
            map.serialize_entry("fix", fix)?;
        }
        self.details.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}
