//! From a castle to an `.aiv`'s sections.

use std::sync::LazyLock;

use super::plan::{BORDER, YARD};
use super::random::Random;
use super::section::{self, KNOWN, Section, bytes_of};
use super::{AivFile, Frame};
use crate::stronghold::tile::TILES;
use crate::stronghold::{Castle, Edition, GRID, Item, ItemKind, MARKERS_PER_KIND, MarkerKind, Placement, Tile, limits};

/// The editor's scroll position in many real files.
const SCROLL: i32 = 127;

/// The four grids that hold placements.
struct Canvas {
    items: Vec<[u8; 2]>,
    steps: Vec<[u8; 4]>,
    sides: Vec<u8>,
    parts: Vec<u8>,
}

/// Where a tile lies in a building: corners 1 to 4 and edges 5 to 8, clockwise from the top, and 9 inside.
pub(super) fn part(placed: Placement, tile: Tile) -> u8 {
    let last = placed.item.side() - 1;
    let band = |offset: i32| usize::from(offset > 0) + usize::from(offset == last);
    if last == 0 {
        0
    } else {
        [[1, 5, 2], [8, 9, 6], [4, 7, 3]][band(tile.y - placed.tile.y)][band(tile.x - placed.tile.x)]
    }
}

impl Canvas {
    fn new() -> Self {
        Self { items: vec![[0; 2]; TILES], steps: vec![[0; 4]; TILES], sides: vec![0; TILES], parts: vec![0; TILES] }
    }

    fn set(&mut self, tile: Tile, id: u16, step: usize, side: i32, part: u8) {
        if let Some(index) = tile.index() {
            (self.items[index], self.steps[index]) = (id.to_le_bytes(), (step as u32).to_le_bytes());
            (self.sides[index], self.parts[index]) = (side as u8, part);
        }
    }

    fn stamp(&mut self, step: usize, placed: Placement, tile: Tile) {
        self.set(tile, placed.item.aiv_id().unwrap_or(0), step, placed.item.side(), part(placed, tile));
    }

    fn paint(&mut self, placements: &[(usize, Placement)], with_border: bool) {
        let ring = (0..GRID).flat_map(|at| [[at, 0], [at, GRID - 1], [0, at], [GRID - 1, at]]);
        ring.filter(|_| with_border).for_each(|tile| self.set(tile.into(), BORDER, 1, 1, 0));
        for &(step, placed) in placements.iter().filter(|(_, placed)| placed.item.side() > 1) {
            placed.yard().for_each(|tile| self.set(tile, YARD, step, 1, 0));
        }
        for &(step, placed) in placements.iter().filter(|(_, it)| it.item.side() > 1 || it.item == Item::RESERVED) {
            placed.footprint().for_each(|tile| self.stamp(step, placed, tile));
        }
        // A building is read at its first tile, so where footprints overlap, each must at least keep that.
        // This also lays the items of one tile.
        for &(step, placed) in placements.iter().filter(|(_, placed)| placed.item != Item::RESERVED) {
            self.stamp(step, placed, placed.tile);
        }
    }

    /// On moat the editor's layers record the size of the brush. That is kept as long as the moat is.
    fn keep_moat_layers(&mut self, base: &AivFile) -> Option<()> {
        let (grids, sides, parts) = (base.grids()?, base.trusted(section::SIDES)?, base.trusted(section::PARTS)?);
        let is_moat = |id| Item::from_aiv_id(id).kind() == ItemKind::Moat;
        let moat: Vec<usize> = (0..TILES).filter(|&index| is_moat(u16::from_le_bytes(self.items[index]))).collect();
        if (0..TILES).filter(|&index| is_moat(grids.item(index))).eq(moat.iter().copied()) {
            for index in moat.into_iter().filter(|&index| sides[index] != 0) {
                (self.sides[index], self.parts[index]) = (sides[index], parts[index]);
            }
        }
        Some(())
    }
}

impl AivFile {
    /// The file for a castle that has been adapted to the classic game.
    ///
    /// `base` gives all that a castle does not say: the editor's state, the border, unknown sections and the layout.
    pub(in crate::stronghold) fn paint(castle: &Castle, stepless: &[Placement], base: Option<&Self>) -> Self {
        static FRESH: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| [Random::fresh().to_bytes(), Random::fresh_grass()]);
        let mut placements = Vec::with_capacity(stepless.len() + castle.placement_count());
        stepless.iter().map(|&placed| (0, placed)).chain(castle.placements()).for_each(|it| placements.push(it));
        let has_border =
            base.and_then(Self::grids).is_none_or(|grids| (0..TILES).any(|index| grids.item(index) == BORDER));
        let mut canvas = Canvas::new();
        canvas.paint(&placements, has_border);
        base.and_then(|base| canvas.keep_moat_layers(base));

        let highest = placements.last().map_or(0, |(step, _)| *step as i32).max(has_border.into());
        let kept = |id| base.and_then(|base| base.trusted(id));
        let kept_or = |id, fresh: &[u8]| kept(id).unwrap_or(fresh).to_vec();
        let selected = kept(section::SELECTED_STEP).and_then(|data| section::numbers(data).next());
        let (markers, marker_layer) = marker_sections(castle, kept(section::MARKERS));
        let contents = [
            kept_or(section::SCROLL_X, &SCROLL.to_le_bytes()),
            kept_or(section::SCROLL_Y, &SCROLL.to_le_bytes()),
            kept_or(section::RANDOM, &FRESH[0]),
            canvas.sides,
            canvas.parts,
            marker_layer,
            kept_or(section::GRASS, &FRESH[1]),
            canvas.items.into_flattened(),
            canvas.steps.into_flattened(),
            bytes_of([highest + 1]),
            bytes_of([selected.unwrap_or(i32::MAX).min(highest + 1)]),
            pause_section(castle, highest, kept(section::PAUSES).map_or(0, |data| data.len() / 4)),
            markers,
            bytes_of([castle.pause_length]),
        ];

        let mut file = Self { frame: Frame::default(), sections: Vec::new(), damage: Vec::new(), original: None };
        if let Some(base) = base {
            file.frame = base.frame.clone();
            for section in &base.sections {
                if section::lookup(section.id).is_none() || file.sections.iter().all(|other| other.id != section.id) {
                    file.sections.push(section.clone());
                }
            }
        }
        for (known, data) in KNOWN.iter().zip(contents) {
            match file.sections.iter_mut().find(|section| section.id == known.id) {
                Some(section) if section.data == data => {}
                Some(section) => (section.data, section.stream) = (data, None),
                None => file.sections.push(Section {
                    id: known.id,
                    compression: known.compressed.into(),
                    data,
                    ..Section::default()
                }),
            }
        }
        file
    }

    /// A known section that is not damaged.
    fn trusted(&self, id: u32) -> Option<&[u8]> {
        self.data(id).filter(|_| self.damage.iter().all(|damage| damage.section != Some(id)))
    }
}

/// The short list of 10 entries where that is enough, unless the file already had the long one.
fn pause_section(castle: &Castle, highest: i32, old_entries: usize) -> Vec<u8> {
    let mut entries = vec![0];
    entries
        .extend(castle.numbered_steps().filter(|(_, step)| step.pause).map(|(step, _)| (step as i32).min(highest) + 1));
    entries.dedup();
    entries.resize(if entries.len().max(old_entries) <= 10 { 10 } else { limits::STORED_PAUSES + 1 }, -1);
    bytes_of(entries)
}

fn marker_sections(castle: &Castle, old: Option<&[u8]>) -> (Vec<u8>, Vec<u8>) {
    let mut table: Vec<i32> =
        old.map_or_else(|| vec![0; section::MARKER_ROWS * MARKERS_PER_KIND], |old| section::numbers(old).collect());
    let mut layer = vec![0; TILES];
    for (row, slots) in (0..).zip(table.chunks_mut(MARKERS_PER_KIND)) {
        let kind = MarkerKind::from_id(row);
        let indexes: Vec<usize> = castle
            .markers
            .iter()
            .filter(|marker| marker.kind == kind)
            .filter_map(|marker| marker.tile.index())
            .collect();
        indexes.iter().for_each(|&index| layer[index] = row as u8);
        let values = indexes.iter().map(|&index| index as i32);
        // An unchanged row keeps its holes, and a row that the game does not read keeps everything.
        if kind.is_in(Edition::Classic) && !values.clone().eq(slots.iter().copied().filter(|&value| value > 0)) {
            slots.iter_mut().zip(values.chain(std::iter::repeat(0))).for_each(|(slot, value)| *slot = value);
        }
    }
    (bytes_of(table), layer)
}
