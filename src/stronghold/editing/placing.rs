//! Adding items and markers.

use super::occupancy::{Clash, Occupancy};
use super::{Attempt, Mirror, Shape};
use crate::stronghold::{Item, ItemKind, MARKERS_PER_KIND, Marker, MarkerKind, Placement, Step, Tile};
use crate::{Error, Result};

impl Attempt {
    pub(super) fn place(&mut self, item: Item, shape: &Shape, mirror: Mirror, after: usize, join: bool) -> Result<()> {
        if item.kind() == ItemKind::Unknown {
            return Err(Error::refused(format!("an {item} cannot be built")));
        }
        if item == Item::KEEP {
            return self.place_keep(shape);
        }
        if !item.is_painted() {
            self.fit_buildings(item, &shape.tiles()?, mirror)?;
            let steps = self.preview.placed.iter().map(|placed| Step::new(item, [placed.tile])).collect();
            return self.add_steps(after, steps).map(drop);
        }
        self.fit_tiles(item, &shape.mirrored_tiles(mirror, &self.castle)?)?;
        let is_alike = |step: &&mut Step| step.placements.iter().all(|placed| placed.item.canonical() == item);
        let joined = after.checked_sub(1).and_then(|index| self.castle.steps.get_mut(index)).filter(is_alike);
        match joined.filter(|_| join) {
            Some(step) => {
                step.placements.extend(&self.preview.placed);
                step.placements.sort_by_key(|placed| placed.tile);
                self.applied.step = Some(after);
                Ok(())
            }
            None => {
                self.add_steps(after, vec![Step { placements: self.preview.placed.clone(), pause: false }]).map(drop)
            }
        }
    }

    fn place_keep(&mut self, shape: &Shape) -> Result<()> {
        let tiles = shape.tiles()?;
        let last = &tiles[tiles.len().saturating_sub(1)..];
        if self.castle.placements().any(|(_, placed)| placed.item == Item::KEEP) {
            self.preview.refused = last.iter().map(|&tile| Item::KEEP.at(tile)).collect();
            return Err(Error::refused("the castle has its keep already").with_hint("select that one to move it"));
        }
        self.fit_buildings(Item::KEEP, last, Mirror::default())?;
        let is_first_free = self.castle.steps.first().is_some_and(|step| step.placements.is_empty());
        self.add_steps(is_first_free.into(), vec![Step::new(Item::KEEP, last.iter().copied())]).map(drop)
    }

    /// Takes the free tiles. One that has the item already is in nobody's way.
    fn fit_tiles(&mut self, item: Item, tiles: &[Tile]) -> Result<()> {
        let occupancy = Occupancy::of(self.castle.placements());
        let mut first_clash = None;
        for &tile in tiles {
            let Some(clash) = occupancy.clashes(item.at(tile)).next() else {
                self.preview.placed.push(item.at(tile));
                continue;
            };
            first_clash = first_clash.or(Some(clash));
            if clash.holder.is_none_or(|holder| holder.item.canonical() != item) {
                self.preview.marked.push(tile);
            }
        }
        self.require_placed(item, first_clash)
    }

    /// Goes along the tiles, and takes each where the building and its images fit beside those before them.
    fn fit_buildings(&mut self, item: Item, tiles: &[Tile], mirror: Mirror) -> Result<()> {
        let (mut occupancy, axes) = (Occupancy::of(self.castle.placements()), mirror.axes(&self.castle));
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

    pub(super) fn place_marker(&mut self, kind: MarkerKind, tile: Tile, mirror: Mirror) -> Result<()> {
        let tiles = mirror.axes(&self.castle).images(tile, 1).filter(|image| *image == tile || image.is_on_grid());
        self.add_markers(tiles.map(|tile| Marker { kind, tile }).collect()).map(drop)
    }

    /// Puts each marker after those of its kind, as files list them, and gives their places in the list.
    pub(super) fn add_markers(&mut self, new: Vec<Marker>) -> Result<Vec<usize>> {
        self.preview.markers.clone_from(&new);
        let mut places: Vec<usize> = Vec::new();
        for marker in new {
            self.require_on_grid(marker)?;
            let (markers, kind) = (&mut self.castle.markers, marker.kind);
            if markers.iter().filter(|other| other.kind == kind).count() >= MARKERS_PER_KIND {
                self.preview.marked.extend(self.preview.markers.drain(..).map(|marker| marker.tile));
                return Err(Error::refused(format!("a castle has room for {MARKERS_PER_KIND} {kind} markers")));
            }
            let last = markers.iter().rposition(|other| other.kind == kind);
            let place = last.or_else(|| markers.iter().rposition(|other| other.kind < kind)).map_or(0, |last| last + 1);
            markers.insert(place, marker);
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
