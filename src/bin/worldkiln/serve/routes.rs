//! The routes, each of which is one request to a workbench, answered on a worker thread.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::to_bytes;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{self, MethodFilter};
use axum::{Router, middleware};
use serde::Deserialize;
use serde_json::json;
use worldkiln::Context;
use worldkiln::report::byte_size;
use worldkiln::workbench::{Refusal, Reply, Request, Route, Workbench};

use super::assets;
use super::folders::Folders;
use super::guard::{self, Guard};
use super::reply::{Rejection, respond};

/// Far more than an edit of every tile of a castle takes.
const MOST_JSON_BYTES: usize = 2_000_000;

struct Server {
    folders: Folders,
    /// The units done and in all, of each request under way that has a ticket.
    progress: Mutex<HashMap<String, [u64; 2]>>,
}

type Shared = State<Arc<Server>>;

/// What any query can hold for the server itself.
#[derive(Deserialize)]
struct Envelope {
    install: Option<usize>,
    ticket: Option<String>,
}

impl Envelope {
    fn of(uri: &Uri) -> Result<Self, Rejection> {
        serde_urlencoded::from_str(uri.query().unwrap_or_default()).map_err(Rejection::bad_request)
    }
}

impl Server {
    fn progress(&self) -> MutexGuard<'_, HashMap<String, [u64; 2]>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, Envelope { install, ticket }: Envelope, request: Request, cancelled: &AtomicBool) -> Reply {
        let workbench = match self.folders.workbench(install) {
            Ok(workbench) => workbench,
            Err(refusal) => return Reply::Refused(refusal),
        };
        let is_cancelled = || cancelled.load(Ordering::Relaxed);
        let note = |done, total| self.progress().extend(ticket.clone().map(|ticket| (ticket, [done, total])));
        let context = Context::default().with_cancel(&is_cancelled).with_progress(&note);
        // With threads of its own, a job does not keep the page's other requests waiting.
        let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let reply = match matches!(request, Request::Job(_)).then(|| threads.build()) {
            Some(Ok(threads)) => threads.install(|| workbench.call_in(request, &context)),
            _ => workbench.call_in(request, &context),
        };
        ticket.map(|ticket| self.progress().remove(&ticket));
        reply
    }
}

pub fn router(folders: Folders, guard: Guard) -> Router {
    let add = |router: Router<_>, &route: &Route| {
        let method = if route.has_body() { MethodFilter::POST } else { MethodFilter::GET };
        let handler = routing::on(method, move |State(server): Shared, http| answer(server, route, http));
        router.route(&format!("/api/{}", route.name()), handler)
    };
    let installs = async |State(server): Shared| respond(Reply::Json(json!(server.folders.installs()).to_string()));
    Route::ALL
        .iter()
        .fold(Router::new(), add)
        .route("/api/installs", routing::get(installs))
        .route("/api/progress", routing::get(progress))
        .fallback(routing::get(async |uri: Uri| assets::find(uri.path())))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::stand))
        .with_state(Arc::new(Server { folders, progress: Mutex::default() }))
}

async fn progress(State(server): Shared, uri: Uri) -> Result<Response, Rejection> {
    let known = Envelope::of(&uri)?.ticket.and_then(|ticket| server.progress().get(&ticket).copied());
    Ok(respond(Reply::Json(json!(known).to_string())))
}

async fn answer(server: Arc<Server>, route: Route, http: axum::extract::Request) -> Result<Response, Rejection> {
    let (uri, is_upload) = (http.uri().clone(), route.name() == "upload");
    let body = read_body(http, if is_upload { Workbench::UPLOAD_LIMIT } else { MOST_JSON_BYTES }).await?;
    let request = route.request(uri.query().unwrap_or_default(), body);
    let request = request.map_err(|refusal| Rejection(StatusCode::BAD_REQUEST, refusal))?;
    Ok(match call(server, Envelope::of(&uri)?, request).await? {
        Reply::Refused(refusal) if is_upload && refusal.code() == "over-limit" => {
            Rejection(StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response()
        }
        reply => respond(reply),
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

/// The server drops a request's future when its page hangs up, and this then stops the work.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn call(server: Arc<Server>, envelope: Envelope, request: Request) -> Result<Reply, Rejection> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let _guard = CancelOnDrop(cancelled.clone());
    tokio::task::spawn_blocking(move || server.work(envelope, request, &cancelled)).await.map_err(|_| {
        let fault = Refusal::new("fault", "worldkiln has a fault that this request met");
        Rejection(StatusCode::INTERNAL_SERVER_ERROR, fault.with_fix("please report it, with what the terminal shows"))
    })
}
