//! The routes, each of which is one request to the workbench, answered on a worker thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::to_bytes;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{self, MethodRouter};
use axum::{Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use worldkiln::Context;
use worldkiln::report::byte_size;
use worldkiln::workbench::{Refusal, Reply, Request, Workbench};

use super::assets;
use super::guard::{self, Guard};
use super::reply::{Rejection, respond};

/// Far more than an edit of every tile of a castle takes.
const MOST_JSON_BYTES: usize = 2_000_000;

pub fn router(workbench: Workbench, guard: Guard) -> Router {
    Router::new()
        .route("/api/files", get(|Nothing {}| Request::Files))
        .route("/api/upload", upload())
        .route("/api/join", post(|query, Nothing {}| Request::Join(query)))
        .route("/api/open", get(Request::Open))
        .route("/api/summary", get(Request::Summary))
        .route("/api/check", get(Request::Check))
        .route("/api/picture", get(Request::Picture))
        .route("/api/render", get(Request::Render))
        .route("/api/convert", get(Request::Convert))
        .route("/api/export", get(Request::Export))
        .route("/api/inspect", get(Request::Inspect))
        .route("/api/fields", get(Request::Fields))
        .route("/api/locate", get(Request::Locate))
        .route("/api/bytes", get(Request::Bytes))
        .route("/api/castle", get(Request::Castle))
        .route("/api/castle/revision", get(Request::Revision))
        .route("/api/castle/catalogue", get(|Nothing {}| Request::Catalogue))
        .route("/api/castle/new", post(|query, Nothing {}| Request::NewCastle(query)))
        .route("/api/castle/preview", post(Request::Preview))
        .route("/api/castle/edit", post(Request::Edit))
        .route("/api/castle/undo", post(|query, Nothing {}| Request::Undo(query)))
        .route("/api/castle/redo", post(|query, Nothing {}| Request::Redo(query)))
        .route("/api/castle/repair", post(|query, Nothing {}| Request::Repair(query)))
        .route("/api/castle/discard", post(|query, Nothing {}| Request::Discard(query)))
        .route("/api/castle/save", post(Request::Save))
        .route("/api/castle/site", get(Request::Site))
        .route("/api/castle/fit", get(Request::Fit))
        .route("/api/castle/thumbnail", get(Request::Thumbnail))
        .route("/api/lords", get(Request::Lords))
        .route("/api/vtex", get(Request::Atlas))
        .route("/api/vtex/tiles", post(Request::Tiles))
        .route("/api/vtex/asset", get(Request::Asset))
        .route("/api/vtex/export", get(Request::ExportAsset))
        .route("/api/minimap", get(Request::Minimap))
        .route("/api/stbsp", get(Request::Materials))
        .route("/api/stbsp/heat", get(Request::Heat))
        .route("/api/stbsp/cell", get(Request::Cell))
        .route("/api/stbsp/outline", get(Request::Outline))
        .route("/api/stbsp/spawns", get(Request::SpawnPoints))
        .fallback(routing::get(async |uri: Uri| assets::find(uri.path())))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::stand))
        .with_state(Arc::new(workbench))
}

/// A query or a body with nothing in it.
#[derive(Deserialize)]
struct Nothing {}

type Route = MethodRouter<Arc<Workbench>>;
type Shared = State<Arc<Workbench>>;
/// Makes the request from the address and the body. Boxed, so that all routes share one copy of axum's code.
type Parse = Arc<dyn Fn(&Uri, &[u8]) -> Result<Request, Rejection> + Send + Sync>;

fn get<Q: DeserializeOwned + 'static>(request: fn(Q) -> Request) -> Route {
    with_json(routing::MethodFilter::GET, Arc::new(move |uri, _| query(uri).map(request)))
}

fn post<Q: DeserializeOwned + 'static, B: DeserializeOwned + 'static>(request: fn(Q, B) -> Request) -> Route {
    let parse = move |uri: &Uri, body: &[u8]| {
        Ok(request(query(uri)?, serde_json::from_slice(body).map_err(Rejection::bad_request)?))
    };
    with_json(routing::MethodFilter::POST, Arc::new(parse))
}

fn with_json(method: routing::MethodFilter, parse: Parse) -> Route {
    routing::on(method, async move |State(workbench): Shared, uri: Uri, http: axum::extract::Request| {
        let request = parse(&uri, &read_body(http, MOST_JSON_BYTES).await?)?;
        call(workbench, request).await.map(respond)
    })
}

fn upload() -> Route {
    routing::post(async |State(workbench): Shared, uri: Uri, http: axum::extract::Request| {
        let bytes = read_body(http, Workbench::UPLOAD_LIMIT).await?;
        call(workbench, Request::Upload(query(&uri)?, bytes)).await.map(|reply| -> Response {
            match reply {
                Reply::Refused(refusal) if refusal.code() == "over-limit" => {
                    Rejection(StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response()
                }
                reply => respond(reply),
            }
        })
    })
}

async fn read_body(http: axum::extract::Request, limit: usize) -> Result<Vec<u8>, Rejection> {
    let too_large = || {
        let message = format!("the limit for this request is {}", byte_size(limit as u64));
        Rejection(StatusCode::PAYLOAD_TOO_LARGE, Refusal::new("over-limit", message))
    };
    let announced = http.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
    if announced.is_some_and(|length: u64| length > limit as u64) {
        return Err(too_large());
    }
    to_bytes(http.into_body(), limit).await.map(Vec::from).map_err(|_| too_large())
}

fn query<Q: DeserializeOwned>(uri: &Uri) -> Result<Q, Rejection> {
    Query::try_from_uri(uri).map(|Query(query)| query).map_err(|wrong| Rejection::bad_request(wrong.body_text()))
}

/// The server drops a request's future when its page hangs up, and this then stops the work.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn call(workbench: Arc<Workbench>, request: Request) -> Result<Reply, Rejection> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let _guard = CancelOnDrop(cancelled.clone());
    let is_cancelled = move || cancelled.load(Ordering::Relaxed);
    let work = move || workbench.call_in(request, &Context::default().with_cancel(&is_cancelled));
    tokio::task::spawn_blocking(work).await.map_err(|_| {
        let fault = Refusal::new("fault", "worldkiln has a fault that this request met");
        Rejection(StatusCode::INTERNAL_SERVER_ERROR, fault.with_fix("please report it, with what the terminal shows"))
    })
}
