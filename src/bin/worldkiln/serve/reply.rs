//! A workbench's reply as HTTP.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use worldkiln::workbench::{Refusal, Reply};

/// A request that HTTP's own rules turn away.
pub struct Rejection(pub StatusCode, pub Refusal);

impl Rejection {
    pub fn bad_request(message: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, Refusal::bad_request(message))
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.0, [("x-worldkiln-error", "1")], body(Reply::Refused(self.1))).into_response()
    }
}

/// A fault of a file or an edit is an ordinary answer to a sound request, so its status is 200.
pub fn respond(reply: Reply) -> Response {
    let Reply::Refused(refusal) = reply else { return body(reply) };
    let status = match refusal.code() {
        "bad-request" => StatusCode::BAD_REQUEST,
        "no-such-file" => StatusCode::NOT_FOUND,
        _ => StatusCode::OK,
    };
    Rejection(status, refusal).into_response()
}

/// The browser must not take a file's bytes for a page.
fn body(reply: Reply) -> Response {
    let kind = if reply.is_json() { "application/json" } else { "application/octet-stream" };
    ([(header::CONTENT_TYPE, kind)], reply.into_bytes()).into_response()
}
