//! Requests as a page spells them, over HTTP or to a Worker: a name, a query string and a body.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::refusal::{Answer, Refusal};
use super::request::Request;

type Parse = fn(&str, Vec<u8>) -> Answer<Request>;

/// One kind of [`Request`], under the name that a page calls it by.
#[derive(Debug, Clone, Copy)]
pub struct Route {
    name: &'static str,
    has_body: bool,
    parse: Parse,
}

impl Route {
    /// Every route.
    pub const ALL: &[Self] = &[
        get("files", |_, _| Ok(Request::Files)),
        post("upload", |query, body| Ok(Request::Upload(fields(query)?, body))),
        post("join", |query, body| command(query, &body).map(Request::Join)),
        get("open", |query, _| fields(query).map(Request::Open)),
        get("summary", |query, _| fields(query).map(Request::Summary)),
        get("check", |query, _| fields(query).map(Request::Check)),
        get("picture", |query, _| fields(query).map(Request::Picture)),
        get("render", |query, _| fields(query).map(Request::Render)),
        get("convert", |query, _| fields(query).map(Request::Convert)),
        get("export", |query, _| fields(query).map(Request::Export)),
        get("inspect", |query, _| fields(query).map(Request::Inspect)),
        get("fields", |query, _| fields(query).map(Request::Fields)),
        get("locate", |query, _| fields(query).map(Request::Locate)),
        get("bytes", |query, _| fields(query).map(Request::Bytes)),
        get("castle", |query, _| fields(query).map(Request::Castle)),
        get("castle/revision", |query, _| fields(query).map(Request::Revision)),
        get("castle/catalogue", |_, _| Ok(Request::Catalogue)),
        post("castle/new", |query, body| command(query, &body).map(Request::NewCastle)),
        post("castle/preview", |query, body| Ok(Request::Preview(fields(query)?, json(&body)?))),
        post("castle/edit", |query, body| Ok(Request::Edit(fields(query)?, json(&body)?))),
        post("castle/undo", |query, body| command(query, &body).map(Request::Undo)),
        post("castle/redo", |query, body| command(query, &body).map(Request::Redo)),
        post("castle/repair", |query, body| command(query, &body).map(Request::Repair)),
        post("castle/discard", |query, body| command(query, &body).map(Request::Discard)),
        post("castle/save", |query, body| Ok(Request::Save(fields(query)?, json(&body)?))),
        get("castle/site", |query, _| fields(query).map(Request::Site)),
        get("castle/fit", |query, _| fields(query).map(Request::Fit)),
        get("castle/thumbnail", |query, _| fields(query).map(Request::Thumbnail)),
        get("lords", |query, _| fields(query).map(Request::Lords)),
        post("job", |query, body| command(query, &body).map(Request::Job)),
        get("job/games", |_, _| Ok(Request::Games)),
        get("vtex", |query, _| fields(query).map(Request::Atlas)),
        post("vtex/tiles", |query, body| Ok(Request::Tiles(fields(query)?, json(&body)?))),
        get("vtex/asset", |query, _| fields(query).map(Request::Asset)),
        get("vtex/export", |query, _| fields(query).map(Request::ExportAsset)),
        get("minimap", |query, _| fields(query).map(Request::Minimap)),
        get("stbsp", |query, _| fields(query).map(Request::Materials)),
        get("stbsp/heat", |query, _| fields(query).map(Request::Heat)),
        get("stbsp/cell", |query, _| fields(query).map(Request::Cell)),
        get("stbsp/outline", |query, _| fields(query).map(Request::Outline)),
        get("stbsp/spawns", |query, _| fields(query).map(Request::SpawnPoints)),
    ];

    /// The route of this name, such as `castle/edit`.
    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|route| route.name == name).copied()
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether it takes a body: a file's bytes for `upload`, and JSON for the others.
    pub fn has_body(self) -> bool {
        self.has_body
    }

    /// The request that a query, such as `file=rat.aiv&revision=3`, and a body spell.
    pub fn request(self, query: &str, body: Vec<u8>) -> Result<Request, Refusal> {
        (self.parse)(query, body)
    }
}

const fn get(name: &'static str, parse: Parse) -> Route {
    Route { name, has_body: false, parse }
}

const fn post(name: &'static str, parse: Parse) -> Route {
    Route { name, has_body: true, parse }
}

fn fields<T: DeserializeOwned>(query: &str) -> Answer<T> {
    serde_urlencoded::from_str(query).map_err(|error| Refusal::bad_request(format!("the query is wrong: {error}")))
}

fn json<T: DeserializeOwned>(body: &[u8]) -> Answer<T> {
    serde_json::from_slice(body).map_err(Refusal::bad_request)
}

/// For a request that changes something, and whose body is an object with nothing in it.
fn command<T: DeserializeOwned>(query: &str, body: &[u8]) -> Answer<T> {
    #[derive(Deserialize)]
    struct Nothing {}
    json(body).and_then(|Nothing {}| fields(query))
}
