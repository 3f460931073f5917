//! Maps and saved games of both editions, and how castles fit on them.
//!
//! A [`MapFile`] is a `.map`, `.sav`, `.msv` or `.trail` with every byte kept. Its [`Terrain`] has a [`Site`] at each
//! keep, where the game's placement test is applied to a castle's [`Footprint`].
//!
//!
//! The test is reconstructed from the game's code. No score has been compared with the running game.

mod blocks;
mod choice;
mod diamond;
mod diff;
mod drawing;
mod file;
mod footprint;
mod ground;
mod limits;
mod plans;
mod players;
mod sections;
mod site;
mod summary;
mod terrain;
mod trial;

pub use drawing::Options;
pub use file::MapFile;
pub use footprint::Footprint;
pub use ground::{Ground, Obstacle};
pub use plans::SavedPlan;
pub use players::Start;
pub use site::{Blocked, Fit, Site};
pub use terrain::Terrain;
pub use trial::{CastleSet, FitReport, FitRow, RULE_NOTICE};
