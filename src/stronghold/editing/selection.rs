//! Moving, copying and removing what is there.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::occupancy::Occupancy;
use super::steps::keep_stays;
use super::{Attempt, Mirror, Shape};
use crate::stronghold::{Castle, Item, Marker, Placement, Step, Tile};
use crate::{Error, Result};

/// Some of a castle's items and markers. What it names and the castle lacks is passed over.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// Each item by its step and its top left tile.
    pub items: BTreeSet<(usize, Tile)>,
    /// Each marker by its place in [`Castle::markers`].
    pub markers: BTreeSet<usize>,
}

impl Selection {
    fn has(&self, &(step, placed): &(usize, Placement)) -> bool {
        self.items.contains(&(step, placed.tile))
    }

    fn shifted_items(&self, castle: &Castle, [right, down]: [i32; 2]) -> Vec<(usize, Placement)> {
        let selected = castle.placements().filter(|entry| self.has(entry));
        selected.map(|(step, placed)| (step, placed.item.at(placed.tile.offset(right, down)))).collect()
    }

    fn shifted_markers(&self, castle: &Castle, [right, down]: [i32; 2]) -> Vec<Marker> {
        let selected = self.markers.iter().filter_map(|&index| castle.markers.get(index));
        selected.map(|marker| Marker { tile: marker.tile.offset(right, down), ..*marker }).collect()
    }
}

impl Attempt {
    pub(super) fn shift(&mut self, selection: &Selection, by: [i32; 2]) -> Result<()> {
        let moved = selection.shifted_items(&self.castle, by);
        self.preview.markers = selection.shifted_markers(&self.castle, by);
        self.fit_all(&moved, &Occupancy::of(self.castle.placements().filter(|entry| !selection.has(entry))))?;
        self.preview.markers.iter().try_for_each(|&marker| self.require_on_grid(marker))?;
        for (number, step) in (1..).zip(&mut self.castle.steps) {
            for placed in step.placements.iter_mut().filter(|placed| selection.has(&(number, **placed))) {
                placed.tile = placed.tile.offset(by[0], by[1]);
            }
        }
        for (&index, &marker) in selection.markers.iter().zip(&self.preview.markers) {
            self.castle.markers[index] = marker;
            self.applied.selection.markers.insert(index);
        }
        self.applied.selection.items = moved.iter().map(|(step, placed)| (*step, placed.tile)).collect();
        Ok(())
    }

    pub(super) fn copy(&mut self, selection: &Selection, by: [i32; 2], after: usize) -> Result<()> {
        let (mut copies, markers) =
            (selection.shifted_items(&self.castle, by), selection.shifted_markers(&self.castle, by));
        copies.retain(|(_, placed)| placed.item != Item::KEEP);
        if copies.is_empty() && markers.is_empty() {
            return Err(Error::refused("there is nothing to copy").with_hint("a castle has only one keep"));
        }
        self.preview.markers.clone_from(&markers);
        self.fit_all(&copies, &Occupancy::of(self.castle.placements()))?;
        self.applied.selection.markers = self.add_markers(markers)?.into_iter().collect();
        let mut by_step: BTreeMap<usize, Step> = BTreeMap::new();
        copies.into_iter().for_each(|(step, placed)| by_step.entry(step).or_default().placements.push(placed));
        let steps: Vec<Step> = by_step.values().flat_map(Step::split).collect();
        if !steps.is_empty() {
            let first = self.add_steps(after, steps.clone())?;
            let numbered = (first..).zip(&steps);
            let tiles =
                numbered.flat_map(|(number, step)| step.placements.iter().map(move |placed| (number, placed.tile)));
            self.applied.selection.items = tiles.collect();
        }
        Ok(())
    }

    fn fit_all(&mut self, placements: &[(usize, Placement)], occupancy: &Occupancy) -> Result<()> {
        let mut first_clash = None;
        for &(_, placed) in placements {
            let clashes: Vec<_> = occupancy.clashes(placed).collect();
            first_clash = first_clash.or(clashes.first().copied());
            self.preview.marked.extend(clashes.iter().map(|clash| clash.tile));
            if clashes.is_empty() { &mut self.preview.placed } else { &mut self.preview.refused }.push(placed);
        }
        first_clash.map_or(Ok(()), |clash| Err(clash.refusal()))
    }

    pub(super) fn erase(&mut self, shape: &Shape, mirror: Mirror) -> Result<()> {
        let tiles = shape.mirrored_tiles(mirror, &self.castle)?;
        let is_touched = |placed: &Placement| placed.footprint().any(|tile| tiles.binary_search(&tile).is_ok());
        let touched = self.castle.placements().filter(|(_, placed)| is_touched(placed));
        let items = touched.map(|(step, placed)| (step, placed.tile)).collect();
        self.delete(&Selection { items, ..Selection::default() })
    }

    pub(super) fn erase_markers(&mut self, shape: &Shape, mirror: Mirror) -> Result<()> {
        let tiles = shape.mirrored_tiles(mirror, &self.castle)?;
        let touched =
            self.castle.markers.iter().enumerate().filter(|(_, marker)| tiles.binary_search(&marker.tile).is_ok());
        self.delete(&Selection { markers: touched.map(|(index, _)| index).collect(), ..Selection::default() })
    }

    pub(super) fn delete(&mut self, selection: &Selection) -> Result<()> {
        let keep = self.castle.only_keep().filter(|keep| selection.has(keep));
        let (marked, mut number) = (&mut self.preview.marked, 0);
        self.castle.steps.retain_mut(|step| {
            number += 1;
            let goes = |placed: &mut Placement| selection.has(&(number, *placed)) && keep != Some((number, *placed));
            let gone: Vec<Placement> = step.placements.extract_if(.., goes).collect();
            marked.extend(gone.iter().flat_map(|placed| placed.footprint()));
            gone.is_empty() || step.pause || !step.placements.is_empty()
        });
        let count = self.castle.markers.len();
        marked.extend(selection.markers.range(..count).rev().map(|&index| self.castle.markers.remove(index).tile));
        if marked.is_empty() && keep.is_some() { Err(keep_stays()) } else { Ok(()) }
    }
}
