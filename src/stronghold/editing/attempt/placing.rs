//! Adding items and markers.

use std::collections::{BTreeMap, BTreeSet};

use super::Attempt;
use crate::stronghold::editing::edit::Stroke;
use crate::stronghold::editing::occupancy::{Clash, Occupancy, needs};
use crate::stronghold::editing::shape::{Mirror, Shape};
use crate::stronghold::{Item, ItemKind, MARKERS_PER_KIND, Marker, MarkerKind, Placement, Tile};
use crate::{Error, Result};

impl Attempt<'_> {
    pub(super) fn place(&mut self, &Stroke { item, shape, mirror, after, join, over }: &Stroke<'_>) -> Result<()> {
        if item.kind() == ItemKind::Unknown {
            return Err(Error::refused(format!("an {item} cannot be built")));
        }
        if item == Item::KEEP {
            return self.place_keep(shape);
        }
        let (yielding, firm): (Vec<_>, Vec<_>) =
            self.castle.placements().partition(|(_, old)| over.allows(item, old.item));
        let firm = Occupancy::of(firm.into_iter());
        match item.is_painted() {
            true => self.fit_tiles(item, &shape.mirrored_tiles(mirror, self.castle)?, &firm)?,
            false => self.fit_buildings(item, &shape.tiles(self.castle)?, mirror, firm)?,
        }
        let followed = after.checked_sub(1).map(|_| self.index_of(after)).transpose()?;
        let followed = followed.map(|index| self.edited.steps[index].id);
        let as_steps = |placements: Vec<Placement>| match item.is_painted() {
            true => vec![placements],
            false => placements.into_iter().map(|placed| vec![placed]).collect(),
        };
        let (on_free_ground, after) = self.replace(&yielding, after, as_steps);
        if on_free_ground.is_empty() {
            self.applied.step = Some(after);
            return Ok(());
        }
        let is_alike = |index: &usize| {
            let step = &self.edited.steps[*index];
            Some(step.id) == followed && step.pieces.iter().all(|(_, placed)| placed.item.canonical() == item)
        };
        let Some(index) = after.checked_sub(1).filter(|_| join && item.is_painted()).filter(is_alike) else {
            return self.add_steps(after, &as_steps(on_free_ground)).map(drop);
        };
        let new = self.edited.new_pieces(&on_free_ground);
        let pieces = &mut self.edited.steps[index].pieces;
        pieces.extend(new);
        pieces.sort_by_key(|(_, placed)| placed.tile);
        self.applied.step = Some(after);
        Ok(())
    }

    /// Removes those of `yielding` that lie under the new placements, each of which follows the first step that it cut into.
    ///
    /// Gives the placements that replaced nothing, and the number that step `after` has now.
    fn replace(
        &mut self,
        yielding: &[(usize, Placement)],
        after: usize,
        as_steps: impl Fn(Vec<Placement>) -> Vec<Vec<Placement>>,
    ) -> (Vec<Placement>, usize) {
        let new = Occupancy::of(self.preview.placed.iter().map(|&placed| (0, placed)));
        let (mut covered, mut inherited) = (BTreeSet::new(), BTreeMap::new());
        for &(step, old) in yielding {
            for holder in needs(old).filter_map(|(tile, _)| new.at(tile)) {
                covered.insert((step, old));
                inherited.entry(holder.placed).or_insert(step);
            }
        }
        let buildings = covered.iter().filter(|(_, old)| old.item.side() > 1);
        self.preview.marked.extend(buildings.flat_map(|(_, old)| old.footprint()));
        let mut heirs: BTreeMap<usize, Vec<Placement>> = BTreeMap::new();
        for placed in &self.preview.placed {
            heirs.entry(inherited.get(placed).copied().unwrap_or(0)).or_default().push(*placed);
        }
        let mut now_after = after;
        for (number, mut step) in (1..).zip(std::mem::take(&mut self.edited.steps)) {
            let had_pieces = !step.pieces.is_empty();
            step.pieces.retain(|&(_, old)| !covered.contains(&(number, old)));
            let mut following = self.new_steps(&heirs.remove(&number).map(&as_steps).unwrap_or_default());
            let is_emptied = had_pieces && step.pieces.is_empty();
            if let Some(last) = following.last_mut() {
                last.pause = std::mem::take(&mut step.pause);
                last.id = if is_emptied { step.id } else { last.id };
            }
            self.edited.steps.extend((!is_emptied || step.pause).then_some(step).into_iter().chain(following));
            if number == after {
                now_after = self.edited.steps.len();
            }
        }
        (heirs.remove(&0).unwrap_or_default(), now_after)
    }

    fn place_keep(&mut self, shape: &Shape) -> Result<()> {
        let tiles = shape.tiles(self.castle)?;
        let last = &tiles[tiles.len().saturating_sub(1)..];
        if self.castle.placements().any(|(_, placed)| placed.item == Item::KEEP) {
            self.preview.refused = last.iter().map(|&tile| Item::KEEP.at(tile)).collect();
            return Err(Error::refused("the castle has its keep already").with_hint("select that one to move it"));
        }
        self.fit_buildings(Item::KEEP, last, Mirror::default(), Occupancy::of(self.castle.placements()))?;
        let is_first_free = self.castle.steps.first().is_some_and(|step| step.placements.is_empty());
        let keep = self.preview.placed.clone();
        self.add_steps(is_first_free.into(), &[keep]).map(drop)
    }

    /// Takes the free tiles. One that has the item already is in nobody's way.
    fn fit_tiles(&mut self, item: Item, tiles: &[Tile], occupancy: &Occupancy) -> Result<()> {
        let mut first_clash = None;
        for &tile in tiles {
            let Some(clash) = occupancy.clashes(item.at(tile)).next() else {
                self.preview.placed.push(item.at(tile));
                continue;
            };
            first_clash = first_clash.or(Some(clash));
            if clash.holder.is_none_or(|holder| holder.placed.item.canonical() != item) {
                self.preview.marked.push(tile);
            }
        }
        self.require_placed(item, first_clash)
    }

    /// Goes along the tiles, and takes each where the building and its images fit beside those before them.
    fn fit_buildings(&mut self, item: Item, tiles: &[Tile], mirror: Mirror, mut occupancy: Occupancy) -> Result<()> {
        let axes = mirror.axes(self.castle);
        let mut first_failure: Option<(Vec<Placement>, Vec<Clash>)> = None;
        for &tile in tiles {
            let group: Vec<Placement> = axes.images(tile, item.side()).map(|tile| item.at(tile)).collect();
            let is_free = |placed: &Placement| occupancy.clashes(*placed).next().is_none();
            if first_failure.is_some() && !group.iter().all(is_free) {
                continue;
            }
            let mut clashes: Vec<Clash> = group.iter().flat_map(|&placed| occupancy.clashes(placed)).collect();
            clashes.extend(clashes_within(&group));
            if clashes.is_empty() {
                group.iter().for_each(|&placed| occupancy.take(placed, None));
                self.preview.placed.extend(group);
            } else if first_failure.is_none() {
                first_failure = Some((group, clashes));
            }
        }
        let (refused, clashes) = first_failure.filter(|_| self.preview.placed.is_empty()).unwrap_or_default();
        self.preview.refused = refused;
        self.preview.marked = clashes.iter().map(|clash| clash.tile).collect();
        self.require_placed(item, clashes.first().copied())
    }

    fn require_placed(&self, item: Item, clash: Option<Clash>) -> Result<()> {
        match clash {
            _ if !self.preview.placed.is_empty() => Ok(()),
            Some(clash) => Err(clash.refusal()),
            None => Err(Error::refused(format!("the {item} would leave the grid"))),
        }
    }

    pub(super) fn place_markers(&mut self, kind: MarkerKind, tiles: &[Tile], mirror: Mirror) -> Result<()> {
        let markers = self.with_images(tiles, mirror).into_iter().map(|tile| Marker { kind, tile });
        self.add_markers(markers.collect()).map(drop)
    }

    fn with_images(&self, tiles: &[Tile], mirror: Mirror) -> Vec<Tile> {
        let (axes, mut seen) = (mirror.axes(self.castle), BTreeSet::new());
        let images = |&tile: &Tile| axes.images(tile, 1).filter(move |image| *image == tile || image.is_on_grid());
        tiles.iter().flat_map(images).filter(|&tile| seen.insert(tile)).collect()
    }

    pub(super) fn spread_markers(
        &mut self,
        kind: MarkerKind,
        shape: &Shape,
        mirror: Mirror,
        most: usize,
    ) -> Result<()> {
        let taken = self.castle.markers.iter().filter(|marker| marker.kind == kind).count();
        let mut tiles = Vec::new();
        for count in (1..=most.clamp(1, MARKERS_PER_KIND)).rev() {
            tiles = shape.spread(count, self.castle)?;
            if taken + self.with_images(&tiles, mirror).len() <= MARKERS_PER_KIND {
                break;
            }
        }
        if tiles.is_empty() {
            return Err(Error::refused(format!("the {kind} marker would leave the grid")));
        }
        self.place_markers(kind, &tiles, mirror)
    }

    /// Puts each marker after those of its kind, as files list them, and gives their places in the list.
    pub(super) fn add_markers(&mut self, new: Vec<Marker>) -> Result<Vec<usize>> {
        self.preview.markers.clone_from(&new);
        let mut places: Vec<usize> = Vec::new();
        for marker in new {
            self.require_on_grid(marker)?;
            let (id, markers, kind) = (self.edited.new_id(), &mut self.edited.markers, marker.kind);
            if markers.iter().filter(|(_, other)| other.kind == kind).count() >= MARKERS_PER_KIND {
                self.preview.marked.extend(self.preview.markers.drain(..).map(|marker| marker.tile));
                return Err(Error::refused(format!("a castle has room for {MARKERS_PER_KIND} {kind} markers")));
            }
            let last = markers.iter().rposition(|(_, other)| other.kind == kind);
            let place =
                last.or_else(|| markers.iter().rposition(|(_, other)| other.kind < kind)).map_or(0, |last| last + 1);
            markers.insert(place, (id, marker));
            places.iter_mut().filter(|earlier| **earlier >= place).for_each(|earlier| *earlier += 1);
            places.push(place);
        }
        Ok(places)
    }

    pub(super) fn require_on_grid(&self, Marker { kind, tile }: Marker) -> Result<()> {
        tile.is_on_grid().then_some(()).ok_or_else(|| Error::refused(format!("the {kind} marker would leave the grid")))
    }
}

/// Mirror images never overlap, but their yards are not mirrored, and can.
fn clashes_within(group: &[Placement]) -> Vec<Clash> {
    let mut clashes = Vec::new();
    if group.len() > 1 && !group[0].item.yards().is_empty() {
        let mut occupancy = Occupancy::of(std::iter::empty());
        for &placed in group {
            clashes.extend(occupancy.clashes(placed));
            occupancy.take(placed, None);
        }
    }
    clashes
}
