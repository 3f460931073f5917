//! What stands on each tile once a castle is built.

use super::tile::TILES;
use super::{Castle, Placement, Tile};

/// A placement and the number of its step.
pub(super) type Placed = (usize, Placement);

/// The castle's placements as a grid. Where they overlap, the later one has the tile. Yards are not on it.
pub(super) struct Ground {
    pub(super) placements: Vec<Placed>,
    /// One more than the index of each tile's placement, or 0.
    owners: Vec<u32>,
    /// Each earlier placement with the first later one that covers part of it, and the tile where.
    pub(super) overlaps: Vec<(Placed, Placed, Tile)>,
}

impl Ground {
    pub(super) fn new(castle: &Castle) -> Self {
        let mut placements = Vec::with_capacity(castle.placement_count());
        castle.placements().filter(|(_, placed)| placed.item.is_built()).for_each(|placed| placements.push(placed));
        let (mut owners, mut overlaps) = (vec![0; TILES], Vec::new());
        let mut covered = vec![false; placements.len()];
        for (owner, &later) in (1..).zip(&placements) {
            later.1.footprint().for_each(|tile| {
                let before = tile.index().map_or(0, |index| std::mem::replace(&mut owners[index], owner));
                if let Some(earlier) = (before as usize).checked_sub(1)
                    && placements[earlier] != later
                    && !std::mem::replace(&mut covered[earlier], true)
                {
                    overlaps.push((placements[earlier], later, tile));
                }
            });
        }
        Self { placements, owners, overlaps }
    }

    pub(super) fn at(&self, tile: Tile) -> Option<Placed> {
        self.at_index(tile.index()?)
    }

    pub(super) fn at_index(&self, index: usize) -> Option<Placed> {
        self.placements.get((self.owners[index] as usize).wrapping_sub(1)).copied()
    }
}
