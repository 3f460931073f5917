//! Moving, copying and removing what is there.

use super::Attempt;
use crate::stronghold::editing::occupancy::Occupancy;
use crate::stronghold::editing::selection::{Group, Selection};
use crate::stronghold::editing::shape::{Mirror, Shape};
use crate::stronghold::{Item, ItemKind, Placement, Step};
use crate::{Error, Result};

impl Attempt<'_> {
    /// Puts what is selected where `moved` has it.
    pub(super) fn rearrange(&mut self, selection: &Selection, moved: Group, is_turned: bool) -> Result<()> {
        self.preview.markers.clone_from(&moved.markers);
        let others = self.castle.placements().filter(|entry| !selection.has(entry));
        self.fit_all(&moved.items, Occupancy::of(others), is_turned)?;
        moved.markers.iter().try_for_each(|&marker| self.require_on_grid(marker))?;
        let steps = (1..).zip(&mut self.edited.steps);
        let all = steps.flat_map(|(number, step)| step.pieces.iter_mut().map(move |(_, placed)| (number, placed)));
        for ((_, placed), (_, new)) in all.filter(|(step, placed)| selection.has(&(*step, **placed))).zip(&moved.items)
        {
            *placed = *new;
        }
        for (&index, &marker) in selection.markers.iter().zip(&moved.markers) {
            self.edited.markers[index].1 = marker;
            self.applied.selection.markers.insert(index);
        }
        self.applied.selection.items = moved.items.iter().map(|(step, placed)| (*step, placed.tile)).collect();
        Ok(())
    }

    /// Adds all but the keep as new steps.
    pub(super) fn add(&mut self, Group { mut items, markers }: Group, after: usize, is_turned: bool) -> Result<()> {
        items.retain(|(_, placed)| placed.item != Item::KEEP);
        if items.is_empty() && markers.is_empty() {
            return Err(Error::refused("there is nothing to copy").with_hint("a castle has only one keep"));
        }
        if let Some((_, junk)) = items.iter().find(|(_, placed)| placed.item.kind() == ItemKind::Unknown) {
            return Err(Error::refused(format!("an {} cannot be built", junk.item)));
        }
        self.preview.markers.clone_from(&markers);
        self.fit_all(&items, Occupancy::of(self.castle.placements()), is_turned)?;
        self.applied.selection.markers = self.add_markers(markers)?.into_iter().collect();
        let by_step = items.chunk_by(|a, b| a.0 == b.0);
        let whole = by_step.map(|run| Step { placements: run.iter().map(|entry| entry.1).collect(), pause: false });
        let steps: Vec<Vec<Placement>> = whole.flat_map(|step| step.split()).map(|step| step.placements).collect();
        if !steps.is_empty() {
            let numbered = (self.add_steps(after, &steps)?..).zip(&steps);
            let tiles = numbered.flat_map(|(number, step)| step.iter().map(move |placed| (number, placed.tile)));
            self.applied.selection.items = tiles.collect();
        }
        Ok(())
    }

    fn fit_all(&mut self, placements: &[(usize, Placement)], mut occupancy: Occupancy, is_turned: bool) -> Result<()> {
        let mut first_clash = None;
        for &(step, placed) in placements {
            let clashes: Vec<_> = occupancy.clashes(placed).collect();
            first_clash = first_clash.or(clashes.first().copied());
            self.preview.marked.extend(clashes.iter().map(|clash| clash.tile));
            if clashes.is_empty() { &mut self.preview.placed } else { &mut self.preview.refused }.push(placed);
            // A yard does not turn with its building, so things that were turned can be in each other's way.
            if is_turned {
                occupancy.take(placed, Some(step));
            }
        }
        first_clash.map_or(Ok(()), |clash| Err(clash.refusal()))
    }

    pub(super) fn erase(&mut self, shape: &Shape, mirror: Mirror) -> Result<()> {
        let tiles = shape.mirrored_tiles(mirror, self.castle)?;
        let is_touched = |placed: &Placement| placed.footprint().any(|tile| tiles.binary_search(&tile).is_ok());
        let touched = self.castle.placements().filter(|(_, placed)| is_touched(placed));
        let items = touched.map(|(step, placed)| (step, placed.tile)).collect();
        self.delete(&Selection { items, ..Selection::default() })
    }

    pub(super) fn erase_markers(&mut self, shape: &Shape, mirror: Mirror) -> Result<()> {
        let tiles = shape.mirrored_tiles(mirror, self.castle)?;
        let touched =
            self.castle.markers.iter().enumerate().filter(|(_, marker)| tiles.binary_search(&marker.tile).is_ok());
        self.delete(&Selection { markers: touched.map(|(index, _)| index).collect(), ..Selection::default() })
    }

    pub(super) fn delete(&mut self, selection: &Selection) -> Result<()> {
        let keep = self.castle.only_keep().filter(|keep| selection.has(keep));
        let (marked, mut number) = (&mut self.preview.marked, 0);
        self.edited.steps.retain_mut(|step| {
            number += 1;
            let goes = |placed: Placement| selection.has(&(number, placed)) && keep != Some((number, placed));
            let gone: Vec<_> = step.pieces.extract_if(.., |(_, placed)| goes(*placed)).collect();
            marked.extend(gone.iter().flat_map(|(_, placed)| placed.footprint()));
            gone.is_empty() || step.pause || !step.pieces.is_empty()
        });
        let count = self.edited.markers.len();
        marked.extend(selection.markers.range(..count).rev().map(|&index| self.edited.markers.remove(index).1.tile));
        if marked.is_empty() && keep.is_some() { Err(Self::keep_stays()) } else { Ok(()) }
    }
}
