//! How a command ends.

use std::path::{Path, PathBuf};

use worldkiln::{Error, ErrorKind};

/// The exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Done = 0,
    /// A file could not be handled, `check` found an error, or `diff` found a difference.
    Failed = 1,
    WrongUsage = 2,
}

impl Verdict {
    pub fn done_if(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Failed }
    }
}

pub type Outcome<T = Verdict> = Result<T, Failure>;

/// An error, and the file that it is about.
#[derive(Debug)]
pub struct Failure {
    pub path: Option<PathBuf>,
    pub error: Error,
    pub verdict: Verdict,
}

impl Failure {
    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        let error = Error::new(ErrorKind::Refused, message).with_hint(hint);
        Self { verdict: Verdict::WrongUsage, ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(mut error: Error) -> Self {
        Self { path: error.take_path(), error, verdict: Verdict::Failed }
    }
}

/// Names the file that an error is about, unless it names one already.
pub trait About<T> {
    fn about(self, path: &Path) -> Outcome<T>;
}

impl<T, E: Into<Error>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Outcome<T> {
        self.map_err(|error| error.into().about(path).into())
    }
}
