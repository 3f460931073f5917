//! Why a request was not carried out.

use serde::{Serialize, Serializer};

use crate::Error;

pub(super) type Answer<T> = Result<T, Refusal>;

/// Why a request was not carried out. In JSON it has the shape of an [`Error`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    code: &'static str,
    error: Error,
}

impl Refusal {
    /// A refusal with a code of its own.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, error: Error::refused(message) }
    }

    /// For a request that no sound client makes.
    pub fn bad_request(message: impl ToString) -> Self {
        Self::new("bad-request", message.to_string())
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_fix(self, fix: &str) -> Self {
        Self { error: self.error.with_hint(fix), ..self }
    }

    /// That of an [`ErrorKind`](crate::ErrorKind), or `stale`, `changed-on-disk`, `exists`, `no-such-file`
    /// or `bad-request`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The words, and the place in the file.
    pub fn error(&self) -> &Error {
        &self.error
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { code: error.kind().code(), error }
    }
}

impl From<&Error> for Refusal {
    fn from(error: &Error) -> Self {
        error.clone().into()
    }
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serde_json::json!(self.error);
        error["code"] = self.code.into();
        if !self.error.remedies().is_empty() {
            error["remedies"] = serde_json::json!(self.error.remedies());
        }
        error.serialize(serializer)
    }
}
