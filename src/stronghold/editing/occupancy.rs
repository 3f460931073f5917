//! Which tiles are taken, by a footprint or by a yard.

use crate::Error;
use crate::stronghold::tile::TILES;
use crate::stronghold::{Item, Placement, Tile};

#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub(super) placed: Placement,
    /// `None` for what the edit in hand has placed.
    pub(super) step: Option<usize>,
    is_yard: bool,
}

/// A tile that a placement needs and cannot have.
#[derive(Clone, Copy)]
pub(super) struct Clash {
    pub(super) tile: Tile,
    /// `None` off the grid.
    pub(super) holder: Option<Holder>,
    item: Item,
    is_yard: bool,
}

pub(super) struct Occupancy(Vec<Option<Holder>>);

impl Occupancy {
    pub(super) fn of(placements: impl Iterator<Item = (usize, Placement)>) -> Self {
        let mut occupancy = Self(vec![None; TILES]);
        placements.for_each(|(step, placed)| occupancy.take(placed, Some(step)));
        occupancy
    }

    pub(super) fn take(&mut self, placed: Placement, step: Option<usize>) {
        for (tile, is_yard) in needs(placed).filter(|_| placed.item.takes_ground()) {
            if let Some(index) = tile.index() {
                self.0[index] = Some(Holder { placed, step, is_yard });
            }
        }
    }

    pub(super) fn at(&self, tile: Tile) -> Option<Holder> {
        self.0[tile.index()?]
    }

    pub(super) fn clashes(&self, placed: Placement) -> impl Iterator<Item = Clash> {
        needs(placed).filter_map(move |(tile, is_yard)| {
            let holder = tile.index().map(|index| self.0[index].filter(|_| placed.item.takes_ground()));
            holder.is_none_or(|holder| holder.is_some()).then(|| Clash {
                tile,
                holder: holder.flatten(),
                item: placed.item,
                is_yard,
            })
        })
    }
}

/// Each tile of a placement, and whether it is one of its yard.
pub(super) fn needs(placed: Placement) -> impl Iterator<Item = (Tile, bool)> {
    placed.footprint().map(|tile| (tile, false)).chain(placed.yard().map(|tile| (tile, true)))
}

impl Clash {
    pub(super) fn refusal(self) -> Error {
        let name =
            |item: Item, is_yard| if is_yard { format!("the yard of the {item}") } else { format!("the {item}") };
        let subject = name(self.item, self.is_yard);
        Error::refused(match self.holder {
            None => format!("{subject} would leave the grid"),
            Some(Holder { placed, step: Some(step), is_yard }) => {
                format!("{subject} would run into {} of step {step}", name(placed.item, is_yard))
            }
            Some(_) => format!("{subject} would run into its own mirror image"),
        })
    }
}
