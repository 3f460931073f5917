//! Stronghold Crusader: the plans from which AI lords build their castles.
//!
//! A [`CastleFile`] is an `.aiv` of the classic game or an `.aivjson` of the Definitive Edition, with every byte kept.
//! A [`Castle`] is the plan that both hold: steps that place items on a 100 x 100 grid, and markers for troops.
//!
//! ```
//! use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Step, Tile};
//!
//! let mut castle = Castle::with_keep();
//! castle.steps.push(Step::new("granary".parse()?, [Tile::new(36, 43)]));
//! let aiv = castle.to_file(Edition::Classic, Loss::Refuse)?.bytes;
//!
//! let file = CastleFile::read(&aiv)?;
//! assert_eq!(file.castle()?, castle);
//! let aivjson = file.convert(Edition::Definitive, Loss::Refuse)?.bytes;
//! assert!(aivjson.starts_with(br#"{"pauseDelayAmount":100,"frames":[{"itemType":61,"tilePositionOfsets":[5643]"#));
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod adapt;
mod aiv;
mod aivjson;
mod castle;
mod catalog;
mod codes;
mod container;
mod convert;
mod costs;
mod diff;
mod drawing;
pub mod editing;
mod edition;
mod file;
mod findings;
mod format;
mod ground;
mod item;
mod item_kind;
mod limits;
pub mod lord;
mod loss;
pub mod map;
mod marker;
mod members;
mod options;
mod repair;
mod rules;
mod sample;
pub(crate) mod slots;
mod stats;
mod summary;
mod tile;
mod transform;

pub use aiv::{AivFile, Section};
pub use aivjson::AivJsonFile;
pub use castle::{Castle, Placement, Step};
pub use costs::{Cost, Costs};
pub use drawing::{ContactSheet, contact_sheet};
pub use edition::Edition;
pub use file::CastleFile;
pub use item::Item;
pub use item_kind::ItemKind;
pub use loss::Loss;
pub use marker::{MARKERS_PER_KIND, Marker, MarkerKind};
pub use options::Options;
pub use repair::Repaired;
pub(crate) use sample::sample;
pub use stats::{CastleFigures, CastleTable};
pub use tile::{GRID, Tile};
pub use transform::Transform;
