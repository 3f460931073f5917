//! The one error type of the library.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::Remedy;
use crate::report::printable;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is none of the formats that worldkiln reads.
    Unrecognised,
    /// The input ends before something that it announces.
    Truncated,
    /// The input breaks its format.
    Malformed,
    /// The input is a version or a variant that worldkiln cannot read.
    Unsupported,
    /// The input is past one of worldkiln's limits.
    Limit,
    /// The result would lack something that the game would have used.
    Loss,
    /// The request cannot be carried out on this input.
    Refused,
    /// A [`Source`](crate::Source) or a [`Folder`](crate::Folder) failed.
    Io,
    /// The work was ended through [`Context::with_cancel`](crate::Context::with_cancel).
    Cancelled,
}

impl ErrorKind {
    /// The stable name of this kind, as in JSON output and finding codes.
    pub fn code(self) -> &'static str {
        match self {
            Self::Unrecognised => "unrecognised",
            Self::Truncated => "truncated",
            Self::Malformed => "malformed",
            Self::Unsupported => "unsupported",
            Self::Limit => "over-limit",
            Self::Loss => "would-lose",
            Self::Refused => "refused",
            Self::Io => "io",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Serialize for ErrorKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

/// What went wrong, where, and what to do about it.
///
/// It displays as a headline, followed by indented lines of detail and advice.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Error(Box<Inner>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Inner {
    #[serde(rename = "code")]
    kind: ErrorKind,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(rename = "fix", skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip)]
    remedies: Vec<Remedy>,
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Error {
    /// An error with a headline.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            kind,
            message: message.into(),
            details: Vec::new(),
            field: None,
            offset: None,
            line: None,
            hint: None,
            remedies: Vec::new(),
            path: None,
        }))
    }

    pub(crate) fn truncated(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Truncated, message)
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    /// Adds a line of detail.
    #[must_use]
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.0.details.push(detail.into());
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds a clause to the advice: the remedy, then its `effect`, such as `replaces it`.
    pub(crate) fn with_remedy(mut self, remedy: Remedy, effect: &str) -> Self {
        self.0.hint = Some(remedy.added_to(self.0.hint.take(), effect));
        self.0.remedies.push(remedy);
        self
    }

    /// Says which remedies its advice offers.
    pub(crate) fn offering(mut self, remedies: &[Remedy]) -> Self {
        self.0.remedies.extend(remedies);
        self
    }

    /// Names the file that it is about, unless it names one already.
    #[must_use]
    pub fn about(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Takes the file's name out, for a program that shows it in its own way.
    pub fn take_path(&mut self) -> Option<PathBuf> {
        self.0.path.take()
    }

    pub(crate) fn at(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Puts `name` in front of the field path, as the error leaves a group.
    pub(crate) fn within(mut self, name: impl fmt::Display) -> Self {
        self.0.field = Some(match self.0.field.take() {
            Some(inner) => format!("{name} > {inner}"),
            None => name.to_string(),
        });
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The headline.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Further lines that explain it.
    pub fn details(&self) -> &[String] {
        &self.0.details
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The options and jobs that [`Error::hint`] offers.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// The file that it is about, if it came from work on a disk.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The path of the field that was being read.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The byte offset in a binary input.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The line, counted from 1, in a text input.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Field, line and offset in words, as far as they are known and the other lines do not give them.
    pub(crate) fn place(&self) -> Option<String> {
        let unsaid = |text: &String| !self.0.details.iter().chain([&self.0.message]).any(|line| line.contains(text));
        let parts: Vec<String> = [
            self.0.field.clone().filter(unsaid).map(|field| format!("in {field}")),
            self.0.line.map(|line| format!("on line {line}")),
            self.0.offset.map(|offset| format!("at offset {offset:#X}")).filter(unsaid),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.0.path {
            write!(f, "{}: ", printable(&path.to_string_lossy()))?;
        }
        f.write_str(&printable(&self.0.message))?;
        for line in self.place().iter().chain(&self.0.details).chain(&self.0.hint) {
            write!(f, "\n  {}", printable(line))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}
