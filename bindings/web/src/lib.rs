//! The workbench in a Web Worker. It takes the same requests as `worldkiln view`, and gives the same replies.
//!
//! It speaks to its host through two imports, so building it needs no tool but Rust. It links only for WebAssembly.

mod host;
mod store;

use std::cell::{LazyCell, RefCell};
use std::io;

use serde_json::json;
use worldkiln::workbench::{Refusal, Reply, Route, Workbench, spell_remedy};
use worldkiln::{Context, Document, Remedy};

use self::store::BrowserStore;

struct Site {
    store: BrowserStore,
    workbench: Workbench,
}

impl Site {
    fn new() -> Self {
        let store = BrowserStore::default();
        Self { workbench: Workbench::new(store.clone(), Default::default()), store }
    }

    fn answer(&self, route: &str, query: &str, body: Vec<u8>) -> Reply {
        let route = Route::find(route).ok_or_else(|| Refusal::bad_request("there is no such request"));
        let progress = |done: u64, total: u64| drop(host::ask(&json!(["progress", done, total]), &[]));
        // Work that lacked a file is run again once the browser has handed that over.
        let is_in_vain = || host::ask_json(&json!(["lacksFiles"])).unwrap_or(false);
        let context = Context::default().with_progress(&progress).with_cancel(&is_in_vain);
        let request = route.and_then(|route| route.request(query, body));
        request.map_or_else(Reply::Refused, |request| self.workbench.call_in(request, &context))
    }
}

thread_local! {
    static SITE: RefCell<LazyCell<Site>> = const { RefCell::new(LazyCell::new(Site::new)) };
}

/// Has a panic's message reach the host, which then sees only a trap.
#[unsafe(no_mangle)]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| drop(host::ask(&json!(["panic", panic.to_string()]), &[]))));
    Remedy::set_spelling(spell_remedy);
    SITE.set(LazyCell::new(Site::new));
}

/// For when files have come, gone or changed.
#[unsafe(no_mangle)]
extern "C" fn forget_files() {
    SITE.with_borrow(|site| (site.store.forget(), site.workbench.forget_files()));
}

/// Fetches one request from the host, and hands it the reply.
#[unsafe(no_mangle)]
extern "C" fn serve() {
    let exchange = || -> io::Result<_> {
        let (route, query): (String, String) = host::ask_json(&json!(["request"]))?;
        let body = host::ask(&json!(["body"]), &[])?;
        let reply = SITE.with_borrow(|site| site.answer(&route, &query, body));
        host::ask(&json!(["reply", matches!(reply, Reply::Refused(_))]), &reply.into_bytes())
    };
    exchange().expect("the host has a request, and takes its reply");
}

/// Hands the host each file of one part of the samples. Past the last part it gives `false`.
#[unsafe(no_mangle)]
extern "C" fn make_samples(part: usize) -> bool {
    let Some(files) = Document::sample_part(part) else { return false };
    for (name, bytes) in files.expect("the samples need no input") {
        host::ask(&json!(["sample", name]), &bytes).expect("the host takes a sample");
    }
    true
}
