//! Maps and saved games of both editions, and how castles fit on them.
//!
//! A [`MapFile`] is a `.map`, `.sav`, `.msv` or `.trail` with every byte kept. Its [`Terrain`] has a [`Site`] at each
//! keep, where the game's placement test is applied to a castle's [`Footprint`].
//!
//! ```
//! use worldkiln::stronghold::Castle;
//! use worldkiln::stronghold::map::{Footprint, MapFile};
//!
//! # let samples = worldkiln::Document::samples()?;
//! # let (_, bytes) = samples.iter().find(|(name, _)| name.ends_with(".map")).unwrap();
//! let terrain = MapFile::read(bytes)?.terrain()?;
//! let castle = Footprint::of_castle(&Castle::with_keep());
//! for start in terrain.starts() {
//!     assert!(terrain.site(start.player)?.fit(&castle).is_full());
//! }
//! # Ok::<(), worldkiln::Error>(())
//! ```
//!
//! The test is reconstructed from the game's code. No score has been compared with the running game.

mod blocked;
mod blocks;
mod castle_set;
mod check;
mod choice;
pub(crate) mod codes;
mod content;
mod diamond;
mod diff;
mod document;
mod drawing;
mod file;
mod fit_report;
mod footprint;
mod format;
mod ground;
mod layers;
mod limits;
mod plans;
mod players;
mod sample;
mod sections;
mod site;
mod summary;
mod terrain;
mod trial;

pub use blocked::Blocked;
pub use castle_set::CastleSet;
pub use drawing::Options;
pub use file::MapFile;
pub use fit_report::{FitReport, FitRow, RULE_NOTICE};
pub use footprint::Footprint;
pub use ground::{Ground, Obstacle};
pub use layers::Layer;
pub use plans::{SAVE_NOTICE, SavedPlan};
pub use players::Start;
pub use site::{Fit, Site};
pub use terrain::Terrain;
