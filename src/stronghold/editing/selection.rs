//! Some of a castle's things, and the ways to turn them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::stronghold::{Castle, Marker, Placement, Tile};

/// Some of a castle's items and markers. What it names and the castle lacks is passed over.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// Each item by its step and its top left tile.
    pub items: BTreeSet<(usize, Tile)>,
    /// Each marker by its place in [`Castle::markers`].
    pub markers: BTreeSet<usize>,
}

/// A way to turn things as they are seen on the grid. A yard stays on its own side of its building.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Turn {
    /// A quarter turn to the right, which swaps gates A and B.
    Clockwise,
    /// A quarter turn to the left, which swaps them too.
    Anticlockwise,
    /// Left and right change places.
    LeftRight,
    /// Top and bottom change places.
    TopBottom,
}

/// Things apart from their castle, each item with the number of its step.
pub(super) struct Group {
    pub(super) items: Vec<(usize, Placement)>,
    pub(super) markers: Vec<Marker>,
}

impl Selection {
    pub(super) fn has(&self, &(step, placed): &(usize, Placement)) -> bool {
        self.items.contains(&(step, placed.tile))
    }

    pub(super) fn group(&self, castle: &Castle) -> Group {
        Group {
            items: castle.placements().filter(|entry| self.has(entry)).collect(),
            markers: self.markers.iter().filter_map(|&index| castle.markers.get(index)).copied().collect(),
        }
    }
}

impl Group {
    /// The left and top, and the width and height, of the box around it.
    fn bounds(&self) -> [[i64; 2]; 2] {
        let items = self.items.iter().map(|(_, placed)| (placed.tile, placed.item.side()));
        let squares = items.chain(self.markers.iter().map(|marker| (marker.tile, 1)));
        let along = |axis: fn(Tile) -> i32| {
            let spans = squares.clone().map(|(tile, side)| (i64::from(axis(tile)), i64::from(side)));
            let start = spans.clone().map(|(at, _)| at).min().unwrap_or(0);
            (start, spans.map(|(at, side)| at + side - start).max().unwrap_or(0))
        };
        let [(left, width), (top, height)] = [along(|tile| tile.x), along(|tile| tile.y)];
        [[left, top], [width, height]]
    }

    /// Gives each square a new top left, from its old one and its side.
    fn moved(mut self, place: impl Fn([i64; 2], i64) -> [i64; 2]) -> Self {
        let place = |tile: Tile, side: i32| {
            let at = place([tile.x.into(), tile.y.into()], side.into());
            Tile::from(at.map(|at| at.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
        };
        self.items.iter_mut().for_each(|(_, placed)| placed.tile = place(placed.tile, placed.item.side()));
        self.markers.iter_mut().for_each(|marker| marker.tile = place(marker.tile, 1));
        self
    }

    pub(super) fn shifted(self, [right, down]: [i32; 2]) -> Self {
        self.moved(|[x, y], _| [x + i64::from(right), y + i64::from(down)])
    }

    pub(super) fn centred(self, on: Tile) -> Self {
        let [[left, top], [width, height]] = self.bounds();
        self.moved(|[x, y], _| [x - left - width / 2 + i64::from(on.x), y - top - height / 2 + i64::from(on.y)])
    }

    pub(super) fn turned(mut self, turn: Turn) -> Self {
        let [[left, top], [width, height]] = self.bounds();
        if matches!(turn, Turn::Clockwise | Turn::Anticlockwise) {
            self.items.iter_mut().for_each(|(_, placed)| placed.item = placed.item.turned());
        }
        // Rounding toward zero is undone by the next quarter turn, so four of them lead back to the start.
        let [new_left, new_top] = [left + (width - height) / 2, top + (height - width) / 2];
        self.moved(|[x, y], side| {
            let [from_right, from_bottom] = [left + width - side - x, top + height - side - y];
            match turn {
                Turn::Clockwise => [new_left + from_bottom, new_top + x - left],
                Turn::Anticlockwise => [new_left + y - top, new_top + from_right],
                Turn::LeftRight => [left + from_right, y],
                Turn::TopBottom => [x, top + from_bottom],
            }
        })
    }
}
