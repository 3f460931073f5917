//! The key beside a castle: only what that castle has.

use std::collections::BTreeMap;

use super::board::{GROUND, marker_symbol};
use crate::picture::{Align, Colour, LEGEND_ROW, Picture};
use crate::report::grouped;
use crate::stronghold::{Castle, Item, ItemKind, MarkerKind};

pub(super) struct Legend {
    /// Each line's colour and count, under its family and label.
    items: BTreeMap<(ItemKind, String), (Colour, usize)>,
    markers: BTreeMap<MarkerKind, usize>,
}

/// Items whose colour is not their family's have a line of their own.
pub(super) fn label(item: Item) -> String {
    match item.kind() {
        ItemKind::Stairs => "stairs, by their number".to_owned(),
        ItemKind::Wall => item.to_string(),
        _ if [Item::PITCH_DITCH, Item::DRAWBRIDGE].contains(&item) => item.to_string(),
        kind => kind.name().to_owned(),
    }
}

pub(super) fn caption(picture: &mut Picture, [x, y]: [f32; 2], text: &str) {
    picture.text([x, y + LEGEND_ROW / 2.0], 11.0, Align::Left, Colour::FAINT_INK, text);
}

impl Legend {
    pub(super) fn of(castle: &Castle) -> Self {
        let mut legend = Self { items: BTreeMap::new(), markers: BTreeMap::new() };
        for (_, placed) in castle.placements().filter(|(_, placed)| placed.item.takes_ground()) {
            legend.items.entry((placed.item.kind(), label(placed.item))).or_insert((placed.item.colour(), 0)).1 += 1;
        }
        let known = castle.markers.iter().filter(|marker| marker.kind.label() != "?");
        known.for_each(|marker| *legend.markers.entry(marker.kind).or_default() += 1);
        legend
    }

    pub(super) fn height(&self) -> f32 {
        (self.items.len() + 3 + if self.markers.is_empty() { 0 } else { self.markers.len() + 2 }) as f32 * LEGEND_ROW
    }

    pub(super) fn draw(&self, picture: &mut Picture, [x, mut y]: [f32; 2]) {
        let number = |picture: &mut Picture, y: f32, number: usize| {
            picture.text([x + 230.0, y + LEGEND_ROW / 2.0], 12.0, Align::Right, Colour::FAINT_INK, &grouped(number));
        };
        caption(picture, [x, y], "BUILDINGS AND TILES");
        for ((_, label), &(colour, count)) in &self.items {
            y += LEGEND_ROW;
            picture.legend_row([x, y], colour, label);
            number(picture, y, count);
        }
        y += LEGEND_ROW;
        picture.legend_row([x, y], Item::KEEP.colour().mix(GROUND, 0.72), "yards, a shade paler");
        if !self.markers.is_empty() {
            y += 2.0 * LEGEND_ROW;
            caption(picture, [x, y], "MARKERS");
        }
        for (&kind, &count) in &self.markers {
            y += LEGEND_ROW;
            marker_symbol(picture, [x + 7.0, y + LEGEND_ROW / 2.0], 8.0, kind);
            picture.legend_label([x, y], &kind.to_string());
            number(picture, y, count);
        }
    }
}
