//! From an `.aiv`'s grids to the castle that they describe.

use super::tile_set::TileSet;
use super::{AivFile, section};
use crate::stronghold::tile::TILES;
use crate::stronghold::{
    Castle, Edition, GRID, Item, MARKERS_PER_KIND, Marker, MarkerKind, Placement, Step, Tile, limits,
};
use crate::{Error, Result};

pub(super) const BORDER: u16 = 1;
pub(super) const YARD: u16 = 2;
/// A step number above this is junk. Such steps keep their order, but follow on without the gaps.
const HIGHEST_PLAIN_STEP: u32 = limits::STEPS.max as u32 - TILES as u32;

/// The castle in a file, and what the file holds that a castle cannot.
#[derive(Debug, Clone, Default)]
pub(in crate::stronghold) struct Plan {
    pub(in crate::stronghold) castle: Castle,
    /// What lies on step 0, which is no step.
    pub(in crate::stronghold) stepless: Vec<Placement>,
    pub(in crate::stronghold) broken: Vec<Broken>,
    /// Markers in the rows that the game does not read.
    pub(in crate::stronghold) unread_markers: usize,
    /// The steps of pauses that are repeated, or follow no step.
    pub(in crate::stronghold) idle_pauses: Vec<i32>,
}

/// A building that lacks some of its tiles.
#[derive(Debug, Clone, Copy)]
pub(in crate::stronghold) struct Broken {
    pub(in crate::stronghold) step: usize,
    /// At its first tile, where the game would put it.
    pub(in crate::stronghold) placed: Placement,
    /// The top left of the tiles that are left.
    pub(in crate::stronghold) corner: Tile,
    pub(in crate::stronghold) missing: usize,
}

/// The two grids that the game builds from.
#[derive(Clone, Copy)]
pub(super) struct Grids<'a> {
    items: &'a [[u8; 2]],
    steps: &'a [[u8; 4]],
}

impl Grids<'_> {
    pub(super) fn item(&self, index: usize) -> u16 {
        u16::from_le_bytes(self.items[index])
    }

    pub(super) fn step(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.steps[index])
    }

    pub(super) fn highest_step(&self) -> u32 {
        (0..TILES).filter(|&index| self.item(index) != 0).map(|index| self.step(index)).max().unwrap_or(0)
    }

    /// Claims a rectangle if it is all of this id and step and not yet claimed, as nearly every building and yard is.
    fn claim_whole(
        &self,
        unclaimed: &mut TileSet,
        corner: Tile,
        [width, height]: [i32; 2],
        id: u16,
        step: u32,
    ) -> bool {
        const WIDEST: usize = 16;
        let fits = width as usize <= WIDEST && corner.offset(width - 1, height - 1).is_on_grid();
        let Some(first) = corner.index().filter(|_| fits) else { return false };
        let (items, steps) = ([id.to_le_bytes(); WIDEST], [step.to_le_bytes(); WIDEST]);
        let rows = (0..height as usize).map(|row| first + row * GRID as usize).map(|left| left..left + width as usize);
        let is_whole = rows.clone().all(|row| {
            self.items[row.clone()] == items[..row.len()]
                && self.steps[row.clone()] == steps[..row.len()]
                && unclaimed.has_all(row)
        });
        if is_whole {
            rows.for_each(|row| unclaimed.remove(row));
        }
        is_whole
    }
}

impl AivFile {
    pub(super) fn grids(&self) -> Option<Grids<'_>> {
        Some(Grids { items: self.data(section::ITEMS)?.as_chunks().0, steps: self.data(section::STEPS)?.as_chunks().0 })
    }

    /// The plan as far as it can be read, whatever the checksums say.
    pub(in crate::stronghold) fn plan(&self) -> Result<Plan> {
        let Some(grids) = self.grids() else {
            self.ensure_plan_sound()?;
            return Err(Error::malformed("the file has no grids"));
        };
        let mut plan = Plan::default();
        plan.read_placements(grids);
        self.read_pauses(&mut plan);
        for (index, value) in section::numbers(self.data(section::MARKERS).unwrap_or_default()).enumerate() {
            let kind = MarkerKind::from_id((index / MARKERS_PER_KIND) as i32);
            match usize::try_from(value) {
                Ok(0) | Err(_) => {}
                Ok(value) if kind.is_in(Edition::Classic) => {
                    plan.castle.markers.push(Marker { kind, tile: Tile::from_index(value) })
                }
                Ok(_) => plan.unread_markers += 1,
            }
        }
        plan.castle.pause_length = self.number(section::PAUSE_LENGTH).unwrap_or(Castle::USUAL_PAUSE_LENGTH);
        Ok(plan)
    }

    fn read_pauses(&self, plan: &mut Plan) {
        for entry in section::numbers(self.data(section::PAUSES).unwrap_or_default()).skip(1).filter(|&entry| entry > 0)
        {
            let step = (entry as usize).checked_sub(2).and_then(|index| plan.castle.steps.get_mut(index));
            if step.is_none_or(|step| std::mem::replace(&mut step.pause, true)) {
                plan.idle_pauses.push(entry - 1);
            }
        }
    }
}

impl Plan {
    fn read_placements(&mut self, grids: Grids<'_>) {
        let (mut tiles, mut broken, mut highest) = (Vec::with_capacity(4096), Vec::new(), 0);
        TileSet::occupied(grids.items).walk(|unclaimed, index| {
            highest = highest.max(grids.step(index));
            if grids.item(index) == BORDER {
                return false;
            }
            tiles.push(index as u16);
            let item = Item::from_aiv_id(grids.item(index));
            if item.side() > 1 {
                let lack = claim(grids, unclaimed, item.at(Tile::from_index(index)), index);
                broken.extend(lack.map(|lack| (index, lack)));
            }
            item.side() > 1
        });
        let mut junk_steps = Vec::new();
        if highest > HIGHEST_PLAIN_STEP {
            let steps = (0..TILES).filter(|&index| grids.item(index) > BORDER).map(|index| grids.step(index));
            junk_steps.extend(steps.filter(|&step| step > HIGHEST_PLAIN_STEP));
            junk_steps.sort_unstable();
            junk_steps.dedup();
        }
        self.castle.steps.resize_with(highest.min(HIGHEST_PLAIN_STEP) as usize + junk_steps.len(), Step::default);

        let step_of = |index: usize| match grids.step(index) {
            plain @ ..=HIGHEST_PLAIN_STEP => plain as usize,
            junk => HIGHEST_PLAIN_STEP as usize + 1 + junk_steps.partition_point(|&step| step < junk),
        };
        let read = |index: usize| (step_of(index), Item::from_aiv_id(grids.item(index)).at(Tile::from_index(index)));
        for (index, (corner, missing)) in broken {
            let (step, placed) = read(index);
            self.broken.push(Broken { step, placed, corner, missing });
        }
        let mut sizes = vec![0; self.castle.steps.len() + 1];
        tiles.iter().for_each(|&index| sizes[step_of(index.into())] += 1);
        // Growing each step as its tiles are met would spend more on allocation than all the rest takes.
        self.castle.steps.iter_mut().zip(&sizes[1..]).for_each(|(step, &size)| step.placements.reserve_exact(size));
        for (step, placed) in tiles.into_iter().map(|index| read(index.into())) {
            match step.checked_sub(1) {
                Some(step) => self.castle.steps[step].placements.push(placed),
                None => self.stepless.push(placed),
            }
        }
    }
}

/// Marks the tiles of the building that starts at `first`. If some are missing, gives its corner and their number.
///
/// A yard lies right of and below its building, so the building is always met first.
fn claim(grids: Grids<'_>, unclaimed: &mut TileSet, placed: Placement, first: usize) -> Option<(Tile, usize)> {
    let (id, step, side) = (grids.item(first), grids.step(first), placed.item.side());
    let free = |unclaimed: &TileSet, tile: Tile, id| {
        let index = tile.index().filter(|&index| grids.item(index) == id && grids.step(index) == step)?;
        Some(index..index + 1).filter(|tile| unclaimed.has_all(tile.clone()))
    };
    let (mut whole, mut missing) = (placed, 0);
    if !grids.claim_whole(unclaimed, placed.tile, [side; 2], id, step) {
        let reaches =
            |left: &i32| placed.tile.offset(-left, 0).area(1, side).any(|tile| free(unclaimed, tile, id).is_some());
        whole.tile.x -= (1..side).take_while(reaches).count() as i32;
        whole.footprint().for_each(|tile| match free(unclaimed, tile, id) {
            Some(tile) => unclaimed.remove(tile),
            None => missing += 1,
        });
    }
    for &[x, y, width, height] in whole.item.yards() {
        let corner = whole.tile.offset(x, y);
        if !grids.claim_whole(unclaimed, corner, [width, height], YARD, step) {
            for tile in corner.area(width, height) {
                if let Some(tile) = free(unclaimed, tile, YARD) {
                    unclaimed.remove(tile);
                }
            }
        }
    }
    (missing > 0).then_some((whole.tile, missing))
}
