//! What a route gives back.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use worldkiln::Error;

use crate::failure::Failure;

pub type Answer<T = Json<Value>> = Result<T, Refusal>;

/// An error in the shape of the library's.
///
/// A fault of a file or an edit is an ordinary answer to a sound request, so its status is 200.
#[derive(Debug, Clone)]
pub struct Refusal {
    status: StatusCode,
    error: Value,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &str, message: impl Into<String>) -> Self {
        Self { status, error: json!({ "code": code, "message": message.into() }) }
    }

    pub fn ordinary(code: &str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::OK, code, message)
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad-request", message.to_string())
    }

    pub fn with_fix(mut self, fix: &str) -> Self {
        self.error["fix"] = fix.into();
        self
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { status: StatusCode::OK, error: json!(error) }
    }
}

impl From<&Error> for Refusal {
    fn from(error: &Error) -> Self {
        error.clone().into()
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        failure.error.into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, [("x-worldkiln-error", "1")], Json(json!({ "error": self.error }))).into_response()
    }
}

/// Bytes that the browser must not take for a page.
pub struct Binary(pub Vec<u8>);

impl IntoResponse for Binary {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/octet-stream")], self.0).into_response()
    }
}

impl Binary {
    /// Several things that come from one piece of work, each after its length as a little-endian `u32`.
    pub fn of_parts(description: &Value, parts: &[&[u8]]) -> Self {
        let (description, mut body) = (description.to_string(), Vec::new());
        for part in [description.as_bytes()].iter().chain(parts) {
            body.extend((part.len() as u32).to_le_bytes());
            body.extend_from_slice(part);
        }
        Self(body)
    }
}
