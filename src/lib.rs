//! worldkiln opens, checks, draws, converts and rebuilds the world data of three games.
//!
//! | Game | Files | Module |
//! |---|---|---|
//! | Stronghold Crusader | `.aiv`, `.aivjson` | [`stronghold`] |
//! | Stronghold Crusader | `.map`, `.sav`, `.msv`, `.trail` | [`stronghold::map`] |
//! | Firefall | `.vtex_idx` with `.vtex0` to `.vtex6` | [`firefall::vtex`] |
//! | Firefall | `.worldDir`, `.worldMap` | [`firefall::minimap`] |
//! | Titanfall 2 and Apex Legends | `.stbsp` | [`titanfall::stbsp`], [`titanfall::bake`] |
//!
//! Outside the module `fs`, the library opens no file, and it prints nothing. It takes bytes, and asks a [`Folder`] for the files that belong beside
//! them, which it reads by range through a [`Source`].
//!
//! [`Document`] recognises any of the formats by content, and does what all have in common:
//!
//! ```
//! use worldkiln::stronghold::{Castle, Edition, Loss};
//! use worldkiln::{Context, Document, Format, Options};
//!
//! let bytes = Castle::with_keep().to_file(Edition::Classic, Loss::Refuse)?.bytes;
//! let (context, options) = (Context::default(), Options::default());
//!
//! let document = Document::read(&bytes, &options)?;
//! println!("{}", document.summary(&context, &options)?);
//! assert!(document.check(&context, &options)?.is_empty());
//! let png = document.render(&context, &options)?.to_png()?;
//!
//! // Nothing is lost on the way through a JSON document.
//! let json = document.convert(Format::Json, "keep", &options)?.bytes;
//! assert_eq!(Document::read(&json, &options)?.convert(Format::Aiv, "keep", &options)?.bytes, bytes);
//! # Ok::<(), worldkiln::Error>(())
//! ```
//!
//! Reading is lenient and checking is strict: a file that can be read gives [`Finding`]s, and one that cannot gives an
//! [`Error`] that names the field and its offset. Long work runs on the current `rayon` pool, and its result never
//! depends on the number of threads.
//!
//! The default features `cli` and `viewer` are the program's. A library user turns them off.

mod binary;
mod codec;
mod context;
mod document;
mod error;
mod evidence;
mod finding;
pub mod firefall;
#[cfg(feature = "fs")]
pub mod fs;
#[cfg(fuzzing)]
pub mod fuzzing;
mod json;
mod lock;
mod meter;
pub mod picture;
mod remedy;
pub mod report;
pub mod stronghold;
mod text;
pub mod titanfall;
pub mod workbench;

pub use binary::{Field, Folder, Inspection, MemoryFolder, Source};
pub use context::{Cancel, Context, Progress};
pub use document::{Converted, Document, Format, Options};
pub(crate) use document::{FileFormat, Samples};
pub use error::{Error, ErrorKind, Result};
pub(crate) use finding::codes;
pub use finding::{Code, Finding, Severity};
pub use meter::Meter;
pub use remedy::Remedy;

#[cfg(all(doctest, feature = "fs"))]
#[doc = include_str!("../README.md")]
struct Readme;
