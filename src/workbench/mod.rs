//! All that a viewer does, with no transport: open files, unsaved castles, undo, saving, tiles and exports.
//!
//! A [`Workbench`] answers each [`Request`] with a [`Reply`], over a [`Store`] of files. It has no socket, thread, clock
//! or disk of its own, so the same one serves `worldkiln view` and can run in a browser. Any number of clients can share
//! it: each names the revision of a castle that it shows, and is refused if another has changed the castle since.
//!
//! ```
//! use worldkiln::stronghold::editing::Edit;
//! use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss};
//! use worldkiln::workbench::{MemoryStore, Reply, Request, SaveAs, Seen, Workbench};
//!
//! let store = MemoryStore::default();
//! store.insert("rat.aiv", Castle::with_keep().to_file(Edition::Classic, Loss::Refuse)?.bytes);
//! let workbench = Workbench::new(store.clone(), Default::default());
//!
//! let Reply::Castle(opened) = workbench.call(Request::Castle("rat.aiv".into())) else { panic!() };
//! let edit = Request::Edit(Seen::new("rat.aiv", opened.revision), Edit::SetPauseLength { turns: 250 });
//! let Reply::Castle(edited) = workbench.call(edit) else { panic!() };
//! workbench.call(Request::Save(Seen::new("rat.aiv", edited.revision), SaveAs::default()));
//!
//! assert_eq!(CastleFile::read(&store.get("rat.aiv").unwrap())?.castle()?.pause_length, 250);
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod bytes;
mod castle;
mod catalogue;
mod dispatch;
mod documents;
mod draft;
mod exports;
mod files;
mod job_choice;
mod jobs;
mod lords;
mod minimap;
mod names;
mod open_file;
mod refusal;
mod reply;
mod report;
mod request;
mod route;
mod saving;
mod session;
mod site;
mod stbsp;
mod store;
mod vtex;

pub use dispatch::Workbench;
pub use job_choice::{JobChoice, JobKind};
pub use names::{DROP, ensure_plain, is_listed, is_listed_when_picked};
pub use refusal::Refusal;
pub use reply::{CastleState, ListedFile, Listing, Opened, Reply, Saved, StepState, spell_remedy};
pub use request::{
    AssetChoice, CheckChoice, Conversion, Dropped, FieldPage, HeatChoice, Joining, MinimapChoice, Named, NewCastle,
    PackChoice, PictureChoice, Position, Request, SaveAs, Seen, SiteChoice, Span, TileChoice,
};
pub use route::Route;
pub use store::{MemoryStore, Store};
