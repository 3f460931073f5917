use serde_json::{Value, json};
use worldkiln::stronghold::editing::Edit;
use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Step};
use worldkiln::workbench::{CastleState, MemoryStore, Reply, Request, Route, Seen, Workbench};
use worldkiln::{Document, Options};

pub fn bare_keep(edition: Edition) -> Vec<u8> {
    Castle::with_keep().to_file(edition, Loss::Refuse).unwrap().bytes
}

pub fn castle_in(bytes: &[u8]) -> Castle {
    CastleFile::read(bytes).unwrap().castle().unwrap()
}

pub struct Desk {
    pub store: MemoryStore,
    pub workbench: Workbench,
}

impl Desk {
    pub fn new(files: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Self {
        let store = MemoryStore::default();
        files.into_iter().for_each(|(name, bytes)| store.insert(name.as_ref(), bytes));
        Self { workbench: Workbench::new(store.clone(), Options::default()), store }
    }

    /// `a.aiv` and `b.aivjson`.
    pub fn with_keeps() -> Self {
        Self::new([("a.aiv", bare_keep(Edition::Classic)), ("b.aivjson", bare_keep(Edition::Definitive))])
    }

    pub fn with_samples() -> Self {
        Self::new(Document::samples().unwrap())
    }

    /// Starts anew over the same store, with no chance to tidy up.
    pub fn restart(&mut self) {
        self.workbench = Workbench::new(self.store.clone(), Options::default());
    }

    /// Sends a request as a page would. It is a route's name, or an object of that and the query, or `[query, body]`.
    pub fn send(&self, request: Value) -> Reply {
        let (name, parts) = match request {
            Value::Object(object) => object.into_iter().next().unwrap(),
            name => (name.as_str().unwrap().to_owned(), json!({})),
        };
        let [mut query, body] = serde_json::from_value(parts.clone()).unwrap_or([parts, json!({})]);
        query.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let body = if name == "upload" { serde_json::from_value(body).unwrap() } else { body.to_string().into_bytes() };
        let request = Route::find(&name).unwrap().request(&serde_urlencoded::to_string(query).unwrap(), body);
        self.workbench.call(request.unwrap())
    }

    /// The reply's JSON, or its description if it has parts.
    pub fn ask(&self, request: Value) -> Value {
        match self.send(request) {
            Reply::Parts(description, _) => serde_json::from_str(&description).unwrap(),
            reply => serde_json::from_slice(&reply.into_bytes()).unwrap(),
        }
    }

    /// The file that a reply holds.
    pub fn download(&self, request: Value) -> Vec<u8> {
        match self.send(request) {
            Reply::File(bytes) => bytes,
            Reply::Parts(_, mut parts) => parts.remove(0),
            other => panic!("{other:?}"),
        }
    }

    pub fn listed(&self) -> Vec<(String, bool)> {
        let Reply::Files(listing) = self.workbench.call(Request::Files) else { panic!() };
        listing.files.into_iter().map(|file| (file.path, file.unsaved)).collect()
    }

    pub fn state(&self, file: &str) -> CastleState {
        state_in(self.workbench.call(Request::Castle(file.into())))
    }

    pub fn seen(&self, file: &str) -> Seen {
        Seen::new(file, self.state(file).revision)
    }

    pub fn edit(&self, file: &str, edit: Value) -> CastleState {
        state_in(self.workbench.call(Request::Edit(self.seen(file), edit_of(edit))))
    }

    /// Builds an item in a new last step.
    pub fn build(&self, file: &str, item: &str, at: [i32; 2]) -> CastleState {
        let after = self.state(file).steps.len();
        self.edit(file, json!({ "op": "place", "item": item, "shape": { "path": [at] }, "after": after }))
    }

    pub fn undo(&self, file: &str) -> CastleState {
        state_in(self.workbench.call(Request::Undo(self.seen(file))))
    }

    pub fn redo(&self, file: &str) -> CastleState {
        state_in(self.workbench.call(Request::Redo(self.seen(file))))
    }

    pub fn save(&self, file: &str, how: Value) -> Value {
        self.ask(json!({ "castle/save": [{ "file": file, "revision": self.state(file).revision }, how] }))
    }

    pub fn stored(&self, file: &str) -> Castle {
        castle_in(&self.store.get(file).unwrap())
    }
}

pub fn edit_of(edit: Value) -> Edit {
    serde_json::from_value(edit).unwrap()
}

#[track_caller]
pub fn state_in(reply: Reply) -> CastleState {
    let Reply::Castle(state) = reply else { panic!("{reply:?}") };
    *state
}

/// What a state shows, as a castle.
pub fn shown(state: &CastleState) -> Castle {
    let mut castle = Castle::default();
    for step in &state.steps {
        let mut plain = Step::default();
        (plain.placements, plain.pause) = (step.placements.clone(), step.pause);
        castle.steps.push(plain);
    }
    (castle.markers, castle.pause_length) = (state.markers.clone(), state.pause_length);
    castle
}

/// The first item of each step.
pub fn order(castle: &Castle) -> Vec<String> {
    castle.steps.iter().map(|step| step.placements.first().map(|it| it.item.to_string()).unwrap_or_default()).collect()
}
