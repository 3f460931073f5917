//! The castle plans that a saved game holds for its AI players.

use super::codes;
use super::diamond::Diamond;
use super::file::MapFile;
use super::players::{KEEP_SIDE, PLAYERS, Players, player, tile_of};
use super::sections::{self, Record};
use crate::report::{count, list};
use crate::stronghold::slots::SLOTS;
use crate::stronghold::tile::TILES;
use crate::stronghold::{Castle, Edition, GRID, Item, MARKERS_PER_KIND, Marker, MarkerKind, Placement, Step, Tile};
use crate::{Error, Finding, Result};

/// The number of the first lord.
const FIRST_LORD: usize = 2;

/// Offsets in a player's record.
mod owner {
    pub const SLOT: usize = 0x22FC;
    pub const MARKERS: usize = 0x2D1C;
    pub const PAUSES: usize = 0x386C;
    pub const PAUSE_LENGTH: usize = 0x3894;
}

/// Offsets in a plan's slot.
mod slot {
    pub const PLAYER: usize = 0x00;
    pub const LORD: usize = 0x04;
    pub const TURN: usize = 0x08;
    pub const CASTLE: usize = 0x0C;
    pub const FIT: usize = 0x10;
    pub const LAST_STEP: usize = 0x20;
    pub const ORIGIN: usize = 0x24;
    pub const STEPS: usize = 0x34;
    pub const PAINTED_TILES: usize = 0x2F14;
}

const STEP_BYTES: usize = 12;
const LAST_STEP: i32 = 999;
const PAINTED_TILES: i32 = 4000;
const MARKER_ROWS: usize = 22;
const PAUSES: usize = 20;
const FULL_FIT: i32 = 2;

/// What every extraction says about itself.
pub const SAVE_NOTICE: &str = "a save does not hold what was blocked, the markers of pikemen, swordsmen and Arabian \
                               swordsmen, or more than the first item of a crowded step";

/// An AI player's castle, as far as a saved game holds it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedPlan {
    /// The player, from 1 to 8.
    pub player: u8,
    /// The lord whose place the player has, if it is one of the classic game's.
    pub lord: Option<&'static str>,
    /// Which of the lord's castles it is, from 1, as in the name `wolf3.aiv`.
    pub castle_number: i32,
    /// The quarter turns that the game gave it, which `castle` is without.
    pub turn: u8,
    /// Whether it fitted whole. If not, it has holes.
    pub is_full_fit: bool,
    /// The castle on its own grid.
    pub castle: Castle,
    /// What the save could not give back.
    pub findings: Vec<Finding>,
}

impl MapFile {
    /// The plan of each AI player in a saved game of the classic game. A file without any is an error.
    pub fn saved_plans(&self) -> Result<Vec<SavedPlan>> {
        self.ensure_sound()?;
        if self.edition() == Edition::Definitive {
            let message = "it is not known how the Definitive Edition keeps castle plans, so none can be extracted";
            return Err(Error::unsupported(message));
        }
        let (players, slots) = (Players::read(self)?, self.table(sections::PLANS)?);
        let plan = |player: u8| {
            let owner = players.record(player)?;
            let slot = slots.records().nth(owner.i32(owner::SLOT).try_into().ok()?)?;
            let keep = players.building(player, player::KEEP).map(|(_, keep)| tile_of(keep));
            (slot.i32(slot::PLAYER) == i32::from(player) && slot.i32(slot::FIT) != 0)
                .then(|| Reader::new(slot).read(player, owner, keep))
        };
        let plans: Vec<SavedPlan> = PLAYERS.filter_map(plan).collect();
        if plans.is_empty() {
            let hint = "only a game that was saved with an AI player in it has one";
            return Err(Error::refused("the file holds no AI player's castle plan").with_hint(hint));
        }
        Ok(plans)
    }
}

struct Reader<'a> {
    slot: Record<'a>,
    turn: u8,
    castle: Castle,
    /// The step that has each tile, or 0.
    taken: Vec<usize>,
    findings: Vec<Finding>,
}

impl<'a> Reader<'a> {
    fn new(slot: Record<'a>) -> Self {
        let mut castle = Castle::default();
        castle.steps.resize_with(slot.i32(slot::LAST_STEP).clamp(1, LAST_STEP) as usize, Step::default);
        let turn = (slot.i32(slot::TURN) / 2).rem_euclid(4) as u8;
        Self { slot, turn, castle, taken: vec![0; TILES], findings: Vec::new() }
    }

    fn read(mut self, player: u8, owner: Record<'_>, keep: Option<Tile>) -> SavedPlan {
        let is_full_fit = self.slot.i32(slot::FIT) == FULL_FIT;
        if !is_full_fit {
            let message = "the castle fitted only in part, so it has holes: the game left out blocked walls and moat, \
                           and moved or dropped a building whose first tile was blocked";
            self.findings.push(codes::PARTIAL_FIT.finding(message));
        }
        let keep = keep.map(|tile| Item::KEEP.at(self.unturned(tile, KEEP_SIDE))).filter(|keep| keep.is_on_grid());
        if keep.is_none() {
            let message =
                format!("the player has lost the keep, so it is put in the usual place, {}", Castle::USUAL_KEEP);
            self.findings.push(codes::KEEP_LOST.finding(message));
        }
        self.place(1, [keep.unwrap_or(Item::KEEP.at(Castle::USUAL_KEEP))].map(Some));
        // Painted tiles are where the plan has them, while a building may have been displaced.
        for painted in [true, false] {
            (1..=self.castle.steps.len()).for_each(|step| self.read_step(step, painted));
        }
        self.read_markers(owner);
        self.read_pauses(owner);
        let lord =
            usize::try_from(self.slot.i32(slot::LORD)).ok().and_then(|lord| SLOTS.get(lord.checked_sub(FIRST_LORD)?));
        let castle_number = self.slot.i32(slot::CASTLE).saturating_add(1);
        let Self { turn, castle, findings, .. } = self;
        SavedPlan { player, lord: lord.copied(), castle_number, turn, is_full_fit, castle, findings }
    }

    /// Where a square of the map lies on the castle's own grid.
    fn unturned(&self, tile: Tile, side: i32) -> Tile {
        let [x, y] = [0, 4].map(|field| self.slot.i32(slot::ORIGIN + field).saturating_neg());
        (0..self.turn).fold(tile.offset(x, y), |tile, _| Tile::new((GRID - side).saturating_sub(tile.y), tile.x))
    }

    fn on_grid(&self, index: i32, side: i32) -> Option<Tile> {
        let tile = self.unturned(Diamond::of(Edition::Classic).tile(index.try_into().ok()?)?, side);
        (tile.is_on_grid() && tile.offset(side - 1, side - 1).is_on_grid()).then_some(tile)
    }

    fn read_step(&mut self, step: usize, painted: bool) {
        let (slot, entry) = (self.slot, slot::STEPS + step * STEP_BYTES);
        let (item, number, place) = (Item::from_json_id(slot.i16(entry + 2)), slot.i16(entry + 4), slot.i32(entry + 8));
        if number <= 0 || item.is_painted() != painted {
            return;
        } else if !item.is_in(Edition::Classic) {
            return self.leave_out(step, format!("the {item} of step {step} is left out: an .aiv has no id for it"));
        }
        let listed = |entry: i32| match place.saturating_add(entry) {
            entry @ 0..PAINTED_TILES => slot.i32(slot::PAINTED_TILES + 4 * entry as usize),
            _ => -1,
        };
        let indexes = if painted { (0..number.min(PAINTED_TILES)).map(listed).collect() } else { vec![place] };
        let placed = |index| self.on_grid(index, item.side()).map(|tile| item.at(tile));
        let (off_grid, overlapping, others) = self.place(step, indexes.into_iter().map(placed).collect::<Vec<_>>());
        let what =
            |number| if painted { format!("{} of {item}", count(number, "tile")) } else { format!("the {item}") };
        if off_grid > 0 {
            self.leave_out(step, format!("step {step} is without {}, which would leave the grid", what(off_grid)));
        }
        if overlapping > 0 {
            let (what, others) = (what(overlapping), list(others, 5));
            let cause = "the game displaced one of them, and the save does not say which";
            self.leave_out(step, format!("step {step} is without {what}, which would overlap step {others}: {cause}"));
        }
    }

    /// Adds those that have room. Gives how many have no place, how many overlap, and the steps that those overlap.
    fn place(&mut self, step: usize, all: impl IntoIterator<Item = Option<Placement>>) -> (usize, usize, Vec<usize>) {
        let (mut off_grid, mut overlapping, mut others) = (0, 0, Vec::new());
        for placed in all {
            let Some(placed) = placed else {
                off_grid += 1;
                continue;
            };
            let indexes = placed.footprint().filter_map(Tile::index);
            if let Some(other) = indexes.clone().map(|index| self.taken[index]).find(|&other| other != 0) {
                overlapping += 1;
                others.extend(Some(other).filter(|other| !others.contains(other)));
            } else {
                indexes.for_each(|index| self.taken[index] = step);
                self.castle.steps[step - 1].placements.push(placed);
            }
        }
        self.castle.steps[step - 1].placements.sort_by_key(|placed| placed.tile);
        (off_grid, overlapping, others)
    }

    fn leave_out(&mut self, step: usize, message: String) {
        self.findings.push(codes::LEFT_OUT.finding(message).with("step", step));
    }

    fn read_markers(&mut self, owner: Record<'_>) {
        let mut outside = 0;
        for entry in MARKERS_PER_KIND..MARKER_ROWS * MARKERS_PER_KIND {
            let (kind, index) =
                (MarkerKind::from_id((entry / MARKERS_PER_KIND) as i32), owner.i32(owner::MARKERS + 4 * entry));
            match self.on_grid(index, 1) {
                _ if index <= 0 => {}
                Some(tile) => self.castle.markers.push(Marker { kind, tile }),
                None => outside += 1,
            }
        }
        if outside > 0 {
            let message =
                format!("the castle is without {} that the save has outside its grid", count(outside, "marker"));
            self.findings.push(codes::LEFT_OUT.finding(message));
        }
    }

    fn read_pauses(&mut self, owner: Record<'_>) {
        self.castle.pause_length = owner.i32(owner::PAUSE_LENGTH);
        // As in an .aiv, an entry names the step that waits.
        for waiting in (1..PAUSES).map(|entry| owner.i16(owner::PAUSES + 2 * entry)) {
            let step = usize::try_from(waiting - 2).ok().and_then(|index| self.castle.steps.get_mut(index));
            step.into_iter().for_each(|step| step.pause = true);
        }
    }
}
