//! The disk: finding files, reading them, and writing so that nothing is ever half done. It needs the feature `fs`.
//!
//! ```
//! use worldkiln::Document;
//! # use worldkiln::stronghold::{Castle, Edition, Loss};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("keep.aiv", Castle::with_keep().to_file(Edition::Classic, Loss::Refuse)?.bytes)?;
//!
//! let castle = Document::open("keep.aiv")?;
//! castle.save("keep.aivjson")?;
//! # assert_eq!(Document::open("keep.aivjson")?.format(), worldkiln::Format::AivJson);
//! # Ok::<(), worldkiln::Error>(())
//! ```
//!
//! [`Search`] turns folders and wildcards into files, [`Opened`] reads one with the folder around it, and [`Output`]
//! writes. [`jobs`] has the work that spans several files. An error from here names its file in
//! [`Error::path`](crate::Error::path).

mod claims;
mod disk;
mod document;
mod drafts;
mod installs;
pub mod jobs;
mod journal;
mod opened;
mod output;
mod paths;
mod pending;
mod search;
mod store;
mod streams;
mod temporary;
mod walk;
mod wildcard;

pub use claims::{Task, assign_outputs, ensure_distinct};
pub use disk::{DiskFile, DiskFolder};
pub use installs::{Game, Install, find_installs, install_table};
pub use opened::{Opened, read};
pub use output::Output;
pub use paths::{folder_of, inside, name_of, real_path};
pub use pending::Pending;
pub use search::{Found, Input, Search, find_one};
pub use store::DiskStore;
pub use streams::{is_dash, set_dash_streams};
pub use temporary::abandon_writes;
pub use walk::{PassedOver, Reason};
pub use wildcard::expand;
