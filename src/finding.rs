//! What a check reports.

use std::fmt;

use serde::Serialize;
use serde::ser::SerializeMap;

use crate::report::{Value, printable};
use crate::{Error, Remedy};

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

/// A kind of finding. [`Code::all`] lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Code {
    /// The stable name, such as `too-many-steps`.
    pub name: &'static str,
    /// How much such a finding matters, unless its meaning says when that differs.
    pub severity: Severity,
    /// What it means, in Markdown.
    pub meaning: &'static str,
}

impl Code {
    pub(crate) fn finding(self, message: impl Into<String>) -> Finding {
        Finding::new(self.severity, self.name, message)
    }
}

/// Declares a constant for each code, and `ALL`. A test holds the tables in `docs/` against them.
macro_rules! codes {
    ($($constant:ident = $name:literal, $severity:ident, $meaning:literal;)*) => {
        $(pub(crate) const $constant: $crate::Code =
            $crate::Code { name: $name, severity: $crate::Severity::$severity, meaning: $meaning };)*
        pub(crate) const ALL: &[$crate::Code] = &[$($constant),*];
    };
}
pub(crate) use codes;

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
    /// The options and jobs that the fix offers.
    pub remedies: Vec<Remedy>,
    /// The place and the figures, for programs: `offset`, `step`, `x`, `y` and the like.
    pub details: Vec<(&'static str, Value)>,
}

impl Finding {
    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { code, severity, message: message.into(), fix: None, remedies: Vec::new(), details: Vec::new() }
    }

    pub(crate) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Adds a clause to the fix: the remedy, then its `effect`, such as `mends this`.
    pub(crate) fn with_remedy(mut self, remedy: Remedy, effect: &str) -> Self {
        self.fix = Some(remedy.added_to(self.fix.take(), effect));
        self.remedies.push(remedy);
        self
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Whether it names content that was dropped or replaced, which it lists under the detail `dropped`.
    pub fn is_loss(&self) -> bool {
        self.detail("dropped").is_some()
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
        let mut finding = Self::new(Severity::Error, error.kind().code(), message);
        finding.remedies = error.remedies().to_vec();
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
