//! From a request to the code that answers it.

use serde_json::json;

use super::files::{Files, MOST_DROPPED_BYTES};
use super::refusal::Answer;
use super::reply::Reply;
use super::request::Request;
use super::session::Session;
use super::store::Store;
use super::{bytes, castle, catalogue, documents, exports, jobs, lords, minimap, saving, site, stbsp, vtex};
use crate::{Context, Options, Result};

/// Open files and unsaved castles, over a [`Store`]. Threads can share it.
pub struct Workbench(Session);

impl Workbench {
    /// The most bytes that files from outside the store may take together. Older ones make room for new ones.
    pub const UPLOAD_LIMIT: usize = MOST_DROPPED_BYTES;

    /// A workbench that reads files with `options`, and takes up the unsaved work that the store has kept.
    pub fn new(store: impl Store + 'static, options: Options) -> Self {
        Self(Session::new(Files::new(Box::new(store)), options))
    }

    /// As [`Workbench::new`], with a sample of every format, for a store that has no folder.
    pub fn with_samples(store: impl Store + 'static, options: Options) -> Result<Self> {
        let files = Files::new(Box::new(store));
        files.add_samples()?;
        Ok(Self(Session::new(files, options)))
    }

    /// Answers a request.
    pub fn call(&self, request: Request) -> Reply {
        self.call_in(request, &Context::default())
    }

    /// As [`Workbench::call`]. Long work reports its progress to `context`, and stops when that is cancelled.
    pub fn call_in(&self, request: Request, context: &Context<'_>) -> Reply {
        self.answer(request, context).unwrap_or_else(Reply::Refused)
    }

    /// Has every file read anew when it is next needed. Unsaved work stays.
    pub fn forget_files(&self) {
        self.0.forget_all();
    }

    fn answer(&self, request: Request, context: &Context<'_>) -> Answer<Reply> {
        let session = &self.0;
        match request {
            Request::Files => Ok(documents::list(session)),
            Request::Upload(dropped, bytes) => documents::upload(session, dropped, bytes),
            Request::Join(joining) => documents::join(session, joining),
            Request::Open(named) => documents::open(session, &named.file),
            Request::Summary(named) => documents::summary(session, &named.file),
            Request::Check(choice) => documents::check(session, choice, context),
            Request::Picture(choice) => exports::picture(session, &choice, context).map(|(_, file)| Reply::File(file)),
            Request::Render(choice) => exports::picture(session, &choice, context)
                .map(|(findings, file)| Reply::parts(&json!({ "findings": findings }), vec![file])),
            Request::Convert(conversion) => exports::convert(session, &conversion),
            Request::Export(conversion) => exports::export(session, &conversion),
            Request::Inspect(named) => bytes::inspect(session, &named.file),
            Request::Fields(page) => bytes::fields(session, page),
            Request::Locate(span) => bytes::locate(session, span),
            Request::Bytes(span) => bytes::range(session, span),
            Request::Castle(named) => castle::state(session, &named.file),
            Request::Revision(named) => Ok(castle::revision(session, &named.file)),
            Request::Catalogue => Ok(catalogue::catalogue(&session.options.castle.costs)),
            Request::NewCastle(new) => castle::create(session, new.edition),
            Request::Preview(named, edit) => castle::preview(session, &named.file, &edit),
            Request::Edit(seen, edit) => castle::edit(session, &seen, &edit),
            Request::Undo(seen) => castle::undo(session, &seen),
            Request::Redo(seen) => castle::redo(session, &seen),
            Request::Repair(seen) => castle::repair(session, &seen),
            Request::Discard(seen) => saving::discard(session, &seen),
            Request::Save(seen, how) => saving::save(session, &seen, &how),
            Request::Site(choice) => site::site(session, &choice),
            Request::Fit(choice) => site::fit(session, &choice),
            Request::Thumbnail(named) => lords::thumbnail(session, &named.file),
            Request::Lords(choice) => lords::pack(session, choice, context),
            Request::Job(choice) => jobs::run(session, choice, context),
            Request::Games => Ok(jobs::games(session)),
            Request::Atlas(named) => vtex::atlas(session, &named.file),
            Request::Tiles(named, wanted) => vtex::tiles(session, &named.file, wanted),
            Request::Asset(choice) => vtex::asset(session, &choice, context).map(|(_, png)| Reply::File(png)),
            Request::ExportAsset(choice) => {
                vtex::asset(session, &choice, context).map(|(description, png)| Reply::parts(&description, vec![png]))
            }
            Request::Minimap(choice) => minimap::mosaic(session, choice, context),
            Request::Materials(named) => stbsp::level(session, &named.file),
            Request::Heat(choice) => stbsp::heat(session, choice),
            Request::Cell(position) => stbsp::cell(session, position),
            Request::SpawnPoints(named) => stbsp::spawn_points(session, &named.file),
            Request::Outline(named) => stbsp::outline(session, &named.file),
        }
    }
}

impl std::fmt::Debug for Workbench {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workbench").finish_non_exhaustive()
    }
}
