//! Lords: an AI opponent's personality, figure and castles, in the packs that authors publish.
//!
//! A [`Pack`] finds the lords in a [`Folder`](crate::Folder), whether that is laid out for the Unofficial Crusader Patch 2
//! or 3, or for the Definitive Edition. Each [`Lord`] can be checked, and a classic one ported.
//!
//! ```
//! use worldkiln::stronghold::lord::{Choice, Pack};
//! use worldkiln::stronghold::{Castle, Edition, Loss, Options};
//! use worldkiln::{Context, MemoryFolder};
//!
//! let mut folder = MemoryFolder::new();
//! folder.insert("aiv/Mine/wolf1.aiv", Castle::with_keep().to_file(Edition::Classic, Loss::Refuse)?.bytes);
//! let context = Context::new("my-pack", &folder);
//!
//! let pack = Pack::read(&context, &Choice::default())?;
//! let wolf = &pack.lords()[0];
//! let ported = wolf.port(&context, &Options::default())?;
//! assert_eq!((wolf.folder_name(), ported.files[0].0.as_str()), ("Wolf", "wolf1.aivjson"));
//! assert_eq!(ported.findings[0].code, "incomplete-lord");
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod army;
mod check;
mod choice;
pub(crate) mod codes;
mod fields;
mod figure;
mod kinds;
mod listing;
mod lordjson;
mod model;
mod names;
mod pack;
mod personality;
mod port;
mod rules;
mod sample;
mod source;
mod ucp2;
mod ucp3;

pub use choice::{Alternatives, Choice, Part};
pub use model::{Layout, Lord, LordCastle};
pub use pack::Pack;
pub use port::Ported;
pub(crate) use sample::sample;
pub(crate) use source::file_of;
