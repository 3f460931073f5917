//! worldkiln's own ceilings for castles, and the limits that the game is reported to have.

use crate::binary::Limit;

pub(super) const FILE_BYTES: Limit = Limit::new("bytes in a castle file", 32 << 20);
pub(super) const SLOTS: Limit = Limit::new("slots in an .aiv's directory", 1_000);
pub(super) const UNPACKED_BYTES: Limit = Limit::new("unpacked bytes in an .aiv", 4 << 20);
pub(super) const STEPS: Limit = Limit::new("steps in a castle", 30_000);
pub(super) const PLACEMENTS: Limit = Limit::new("positions in a castle", 100_000);
pub(super) const MARKERS: Limit = Limit::new("markers in a castle", 10_000);
pub(super) const SHEET_CASTLES: Limit = Limit::new("castles on a contact sheet", 1_000);

pub(super) const CLASSIC_STEPS: usize = 999;
pub(super) const CLASSIC_WALL_TILES: usize = 4_000;
pub(super) const CLASSIC_KILLING_PITS: usize = 100;
pub(super) const CLASSIC_DOG_CAGES: usize = 10;
pub(super) const CLASSIC_PAUSES: usize = 19;
pub(super) const CLASSIC_SIEGE_MARKERS: usize = 8;
/// The room in the longer form of an `.aiv`'s list, and in the Definitive Edition.
pub(super) const STORED_PAUSES: usize = 49;
/// Castles with 19 or 20 beds beyond their own workers are reported not to recruit; other official ones have 27 or more.
pub(super) const SPARE_BEDS: u64 = 24;
