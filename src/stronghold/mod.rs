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

mod aiv;
mod aivjson;
mod castle;
mod catalog;
mod costs;
mod diff;
mod drawing;
pub mod editing;
mod file;
mod fit;
mod ground;
mod item;
mod limits;
mod marker;
mod repair;
mod rules;
mod sample;
mod stats;
mod summary;
mod tile;
mod transform;

pub use aiv::{AivFile, Section};
pub use aivjson::AivJsonFile;
pub use castle::{Castle, Edition, Placement, Step};
pub use costs::{Cost, Costs};
pub use drawing::contact_sheet;
pub use file::{CastleFile, Loss};
pub use item::{Item, ItemKind};
pub use marker::{MARKERS_PER_KIND, Marker, MarkerKind};
pub use repair::Repaired;
pub(crate) use sample::sample;
pub use tile::{GRID, Tile};
pub use transform::Transform;

/// How castles are checked, converted and drawn.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The edition to check for. The default is the file's own.
    pub target: Option<Edition>,
    /// Costs, workers and housing.
    pub costs: Costs,
    /// Whether a conversion may lose something.
    pub loss: Loss,
    /// Draw the whole grid and nothing else.
    pub bare: bool,
    /// Draw the castle as built up to and including this step.
    pub step: Option<usize>,
    /// Mark the findings of a check in the picture.
    pub mark_findings: bool,
}
