//! Who may ask: only this computer's own page, with this run's token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use worldkiln::workbench::Refusal;
use worldkiln::{Error, ErrorKind};

use super::reply::Rejection;

const TOKEN_HEADER: &str = "x-worldkiln-token";

/// The page may load only its own files, and no other page may frame it or read from it.
const PROTECTIONS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Error> {
        let mut random = [0; 16];
        getrandom::fill(&mut random)
            .map_err(|error| Error::new(ErrorKind::Io, format!("the system gives no random numbers: {error}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(random)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn is_own(&self, authority: &str) -> bool {
        let (name, port) = authority.split_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse() == Ok(self.port)
    }

    /// Takes the same time wherever the first wrong character is.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }

    fn admit(&self, request: &Request) -> Result<(), Rejection> {
        let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let refuse = |status, code, message| {
            Err(Rejection(
                status,
                Refusal::new(code, message).with_fix("use the address that `worldkiln view` printed"),
            ))
        };
        // A name that someone else has pointed at 127.0.0.1 would give their page our origin.
        if !request.headers().contains_key(header::HOST) || !values("host").all(|host| self.is_own(host)) {
            return refuse(StatusCode::FORBIDDEN, "foreign-host", "the viewer answers only as 127.0.0.1 or localhost");
        }
        if !values("origin").all(|origin| origin.strip_prefix("http://").is_some_and(|rest| self.is_own(rest))) {
            return refuse(StatusCode::FORBIDDEN, "foreign-origin", "the viewer answers only its own page");
        }
        if request.uri().path().starts_with("/api/") && !values(TOKEN_HEADER).any(|given| self.is_token(given)) {
            return refuse(
                StatusCode::UNAUTHORIZED,
                "wrong-token",
                "this address lacks the token of the running viewer",
            );
        }
        Ok(())
    }
}

/// Stands in front of every route, before any body is read.
pub async fn stand(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(rejection) => rejection.into_response(),
    };
    for (name, value) in PROTECTIONS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
