//! A map as its tiles.

use std::fmt;

use super::codes;
use super::diamond::Diamond;
use super::file::MapFile;
use super::ground::{Cell, Ground, Plant};
use super::players::{Players, STOCKPILE_SIDE, Start, building, player, tile_of};
use super::sections::{self, Known};
use crate::report::list;
use crate::stronghold::{Edition, Tile};
use crate::{Finding, Result};

/// The offset of the kind in a plant's record.
pub(super) const PLANT_KIND: usize = 0x46;
/// The offset of the type in a unit's record.
pub(super) const UNIT_TYPE: usize = 0x8E;
/// From this number on, the plant layer names a rock.
const FIRST_ROCK: u32 = 2000;

/// The sections that a terrain is read from.
pub(super) const NEEDED: [Known; 10] = [
    sections::LOGIC,
    sections::COVER,
    sections::HEIGHT,
    sections::PLANT_LAYER,
    sections::BUILDING_LAYER,
    sections::UNIT_LAYER,
    sections::BUILDINGS,
    sections::PLANTS,
    sections::UNITS,
    sections::PLAYERS,
];

/// What is on each tile of a map, and where its players start.
///
/// Tiles count from the top left of a square of 400, or 800 in the Definitive Edition. The map is a diamond in its middle.
#[derive(Clone)]
pub struct Terrain {
    pub(super) edition: Edition,
    pub(super) diamond: Diamond,
    pub(super) cells: Vec<Cell>,
    pub(super) size: i32,
    /// The quarter turns of the view in which the map was saved.
    pub(super) camera: u8,
    starts: Vec<Start>,
    caveats: Vec<Finding>,
}

impl MapFile {
    /// Its tiles. A file whose sections are not laid out as in the known ones is refused.
    pub fn terrain(&self) -> Result<Terrain> {
        let diamond = Diamond::of(self.edition());
        let logic = self.table(sections::LOGIC)?;
        let mut cells: Vec<Cell> = logic.numbers().map(|logic| Cell { logic, ..Cell::default() }).collect();
        self.lay(sections::COVER, &mut cells, |cell, cover| cell.cover = cover as u8)?;
        self.lay(sections::HEIGHT, &mut cells, |cell, height| cell.height = height as u8)?;

        let plants = self.table(sections::PLANTS)?;
        self.lay(sections::PLANT_LAYER, &mut cells, |cell, number| {
            cell.plant = match plants.record(number).filter(|_| number < FIRST_ROCK).map(|plant| plant.i16(PLANT_KIND))
            {
                None => Plant::None,
                Some(5..=14 | 16..=19) => Plant::Shrub,
                Some(_) => Plant::Tree,
            };
        })?;
        let units = self.table(sections::UNITS)?;
        self.lay(sections::UNIT_LAYER, &mut cells, |cell, number| {
            cell.unit = units.record(number).map(|unit| u8::try_from(unit.i16(UNIT_TYPE)).unwrap_or(0));
        })?;
        drop(units);

        let players = Players::read(self)?;
        let starts = players.starts();
        let is_start = start_buildings(&players, &starts);
        self.lay(sections::BUILDING_LAYER, &mut cells, |cell, number| {
            (cell.has_building, cell.is_start) = (number != 0, is_start.get(number as usize) == Some(&true));
        })?;
        let stockpiles = starts.iter().filter_map(|start| players.building(start.player, player::STOCKPILE));
        for tile in stockpiles.flat_map(|(_, stockpile)| tile_of(stockpile).area(STOCKPILE_SIDE, STOCKPILE_SIDE)) {
            diamond.index(tile).into_iter().for_each(|index| cells[index].is_start = true);
        }

        let size = self.number(sections::SIZE).filter(|size| (20..=diamond.side).contains(size));
        let (size, camera) = (size.unwrap_or(diamond.side), self.number(sections::CAMERA).unwrap_or(0) / 2);
        let (edition, caveats) = (self.edition(), self.caveats());
        Ok(Terrain { edition, diamond, cells, size, camera: camera.rem_euclid(4) as u8, starts, caveats })
    }

    fn lay(&self, layer: Known, cells: &mut [Cell], set: impl Fn(&mut Cell, u32)) -> Result<()> {
        let layer = self.table(layer)?;
        cells
            .iter_mut()
            .zip(layer.numbers())
            .filter(|(_, value)| *value != 0)
            .for_each(|(cell, value)| set(cell, value));
        Ok(())
    }

    /// Whether it is a saved game, as opposed to a map or a trail mission.
    pub fn is_saved_game(&self) -> bool {
        self.number(sections::GAME_MODE).is_some_and(|mode| mode != 0)
    }

    /// The ways in which this file is not one of those that the fit's rule is known for.
    fn caveats(&self) -> Vec<Finding> {
        const KNOWN_SIZES: [i32; 3] = [200, 300, 400];
        let (known_versions, known_slots): (&[u32], _) = match self.edition() {
            Edition::Classic => (&[170, 172], 150),
            Edition::Definitive => (&[236], 200),
        };
        let mut caveats = Vec::new();
        if self.is_saved_game() {
            let message = "this is a saved game: its keeps have moved, and the castles in it block tiles";
            caveats.push(codes::SAVED_GAME.finding(message).with_fix("use the map that the game was started on"));
        }
        let mut unknown = |what: String, known: String| {
            let message = format!("the rule for a fit is not known for {what}; that for {known} is applied");
            caveats.push(codes::UNKNOWN_RULE.finding(message));
        };
        match self.number(sections::SIZE) {
            Some(size) if KNOWN_SIZES.contains(&size) => {}
            size => unknown(
                size.map_or("a map that gives no size".to_owned(), |size| format!("a map of size {size}")),
                format!("sizes {}", list(KNOWN_SIZES, 3)),
            ),
        }
        if let Some(frame) = self.directory().map(|directory| &directory.frame)
            && (!known_versions.contains(&frame.version) || frame.slots != known_slots)
        {
            let known = format!("version {} with {known_slots}", list(known_versions, 2));
            unknown(format!("a file of version {} with {} slots", frame.version, frame.slots), known);
        }
        caveats
    }
}

/// For each building's record, whether it is a keep, a first stockpile, or a part that was placed with one.
fn start_buildings(players: &Players, starts: &[Start]) -> Vec<bool> {
    let fields = starts.iter().flat_map(|start| [player::KEEP, player::STOCKPILE].map(|field| (start.player, field)));
    let named: Vec<_> = fields.filter_map(|(player, field)| players.building(player, field)).collect();
    let records = players.buildings.records().enumerate();
    records
        .map(|(number, record)| {
            let (is_in_use, group) = (record.i16(building::STATE) != 0, record.i32(building::GROUP));
            named.iter().any(|(first, other)| *first == number || (is_in_use && other.i32(building::GROUP) == group))
        })
        .collect()
}

impl Terrain {
    /// The edition whose map it is.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The map's size as the game's editor gives it, such as 400.
    pub fn size(&self) -> i32 {
        self.size
    }

    /// The side of the square in which it stands: 400, or 800 in the Definitive Edition.
    pub fn side(&self) -> i32 {
        self.diamond.side
    }

    /// The start of each player who has a keep.
    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    /// What covers a tile, if the file stores that tile.
    pub fn ground(&self, tile: Tile) -> Option<Ground> {
        self.cell(tile).map(Cell::ground)
    }

    /// The height of a tile's ground, if the file stores that tile. Plain ground is at 8.
    pub fn height(&self, tile: Tile) -> Option<u8> {
        self.cell(tile).map(|cell| cell.height)
    }

    /// Why a fit on this map is less certain than on others: it is a saved game, or of an unknown size or version.
    pub fn caveats(&self) -> &[Finding] {
        &self.caveats
    }

    pub(super) fn cell(&self, tile: Tile) -> Option<Cell> {
        self.diamond.index(tile).map(|index| self.cells[index])
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("size", &self.size).field("starts", &self.starts).finish_non_exhaustive()
    }
}
