//! The routes, and the way from a request to a plain function on a worker thread.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::{self, MethodRouter};
use axum::{Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use worldkiln::report::byte_size;

use super::guard::{self, Guard};
use super::reply::{Answer, Refusal};
use super::shelf::MOST_DROPPED_BYTES;
use super::{Server, assets, bytes, castle, documents, minimap, saving, stbsp, vtex};

/// Far more than an edit of every tile of a castle takes.
const MOST_JSON_BYTES: usize = 2_000_000;

pub fn router(server: Arc<Server>, guard: Guard) -> Router {
    Router::new()
        .route("/api/files", get(documents::list))
        .route("/api/upload", receive(MOST_DROPPED_BYTES, documents::upload))
        .route("/api/open", get(documents::open))
        .route("/api/summary", get(documents::summary))
        .route("/api/check", get(documents::check))
        .route("/api/picture", get(documents::picture))
        .route("/api/convert", get(documents::convert))
        .route("/api/export", get(documents::export))
        .route("/api/inspect", get(bytes::inspect))
        .route("/api/fields", get(bytes::fields))
        .route("/api/locate", get(bytes::locate))
        .route("/api/bytes", get(bytes::range))
        .route("/api/castle", get(castle::state))
        .route("/api/castle/catalogue", get(castle::catalogue))
        .route("/api/castle/new", post(castle::create))
        .route("/api/castle/preview", post(castle::preview))
        .route("/api/castle/edit", post(castle::edit))
        .route("/api/castle/undo", post(castle::undo))
        .route("/api/castle/redo", post(castle::redo))
        .route("/api/castle/discard", post(castle::discard))
        .route("/api/castle/save", post(saving::save))
        .route("/api/vtex", get(vtex::atlas))
        .route("/api/vtex/tiles", post(vtex::tiles))
        .route("/api/vtex/asset", get(vtex::asset))
        .route("/api/minimap", get(minimap::mosaic))
        .route("/api/stbsp", get(stbsp::level))
        .route("/api/stbsp/heat", get(stbsp::heat))
        .route("/api/stbsp/cell", get(stbsp::cell))
        .route("/api/stbsp/outline", get(stbsp::outline))
        .fallback(routing::get(async |uri: Uri| assets::find(uri.path())))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::stand))
        .with_state(server)
}

/// The query of a route that needs only a file.
#[derive(Deserialize)]
pub struct Named {
    pub file: String,
}

/// A query or a body with nothing in it.
#[derive(Deserialize)]
pub struct Nothing {}

type Route = MethodRouter<Arc<Server>>;

fn get<Q, R>(answer: fn(&Server, Q) -> Answer<R>) -> Route
where
    Q: DeserializeOwned + 'static,
    R: IntoResponse + Send + 'static,
{
    routing::get(move |State(server): State<Arc<Server>>, uri: Uri| on_worker(move || answer(&server, query(&uri)?)))
}

fn post<Q, B, R>(answer: fn(&Server, Q, B) -> Answer<R>) -> Route
where
    Q: DeserializeOwned + 'static,
    B: DeserializeOwned + 'static,
    R: IntoResponse + Send + 'static,
{
    receive(MOST_JSON_BYTES, move |server, query, body| {
        answer(server, query, serde_json::from_slice(&body).map_err(Refusal::bad_request)?)
    })
}

/// A POST whose body is at most `limit` bytes.
fn receive<Q, R>(
    limit: usize,
    answer: impl Fn(&Server, Q, Vec<u8>) -> Answer<R> + Copy + Send + Sync + 'static,
) -> Route
where
    Q: DeserializeOwned + 'static,
    R: IntoResponse + Send + 'static,
{
    routing::post(move |State(server): State<Arc<Server>>, request: Request| async move {
        let uri = request.uri().clone();
        let body = read_body(request, limit).await?;
        on_worker(move || answer(&server, query(&uri)?, body)).await
    })
}

async fn read_body(request: Request<Body>, limit: usize) -> Answer<Vec<u8>> {
    let too_large = || {
        let message = format!("the limit for this request is {}", byte_size(limit as u64));
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "over-limit", message)
    };
    let announced = request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
    if announced.is_some_and(|length: u64| length > limit as u64) {
        return Err(too_large());
    }
    to_bytes(request.into_body(), limit).await.map(Vec::from).map_err(|_| too_large())
}

fn query<Q: DeserializeOwned>(uri: &Uri) -> Answer<Q> {
    Query::try_from_uri(uri).map(|Query(query)| query).map_err(|rejection| Refusal::bad_request(rejection.body_text()))
}

async fn on_worker<R: Send + 'static>(work: impl FnOnce() -> Answer<R> + Send + 'static) -> Answer<R> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| {
        let fault =
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "fault", "worldkiln has a fault that this request met");
        Err(fault.with_fix("please report it, with what the terminal shows"))
    })
}
