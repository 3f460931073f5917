//! The demo's castle: a moated square with round corner towers, a drawbridge to the south and a guarded causeway to the north.

use std::collections::BTreeSet;

use super::{Castle, Edition, Item, Loss, Marker, MarkerKind, Step, Tile};
use crate::Result;

/// Items, and the top left of each, in build order.
type Phase = &'static [(&'static str, &'static [[i32; 2]])];

const VILLAGE: Phase = &[
    ("granary", &[[57, 45]]),
    ("market", &[[51, 38]]),
    ("hovel", &[[33, 61], [38, 61]]),
    ("woodcutter", &[[14, 30], [14, 35]]),
    ("apple farm", &[[9, 44]]),
    ("wheat farm", &[[80, 38]]),
    ("mill", &[[57, 40]]),
    ("bakery", &[[61, 35], [61, 40]]),
    ("armoury", &[[38, 45]]),
    ("fletcher", &[[33, 40], [33, 45]]),
    ("barracks", &[[54, 55]]),
];
const DEFENCES: Phase = &[
    ("large gate A", &[[45, 65]]),
    ("small gate A", &[[46, 27]]),
    ("tower 5", &[[26, 25], [65, 25], [26, 66], [65, 66]]),
    ("tower 2", &[[27, 46], [66, 46], [41, 68], [52, 68]]),
    ("tower 1", &[[43, 26], [51, 26]]),
];
const TOWN: Phase = &[
    ("hovel", &[[33, 56], [38, 56]]),
    ("poleturner", &[[33, 35]]),
    ("blacksmith", &[[38, 40]]),
    ("hovel", &[[33, 50]]),
    ("well", &[[51, 51]]),
    ("chapel", &[[39, 32]]),
    ("inn", &[[53, 32]]),
    ("brewery", &[[61, 50]]),
    ("hops farm", &[[80, 50]]),
    ("dairy farm", &[[9, 56]]),
    ("maypole", &[[45, 39]]),
    ("small garden", &[[39, 51]]),
    ("statue", &[[44, 61], [51, 61]]),
    ("drawbridge", &[[46, 72]]),
    ("killing pit", &[[45, 19], [47, 18], [49, 18], [51, 19]]),
];
const MARKERS: &[(i32, &[[i32; 2]])] = &[
    (2, &[[27, 26], [69, 26]]),
    (3, &[[27, 70], [69, 70]]),
    (6, &[[27, 46], [69, 46], [41, 71], [55, 71], [36, 28], [60, 28]]),
    (7, &[[46, 70], [50, 70]]),
    (8, &[[47, 33], [49, 33], [48, 63]]),
    (20, &[[34, 67], [62, 67]]),
    (21, &[[44, 44], [48, 44]]),
];

#[derive(Default)]
struct Site {
    castle: Castle,
    taken: BTreeSet<Tile>,
}

impl Site {
    fn build(&mut self, phase: Phase) -> Result<()> {
        phase.iter().try_for_each(|(name, tiles)| tiles.iter().try_for_each(|&tile| self.paint(name, [tile.into()])))
    }

    /// One step on those of `tiles` that are still free.
    fn paint(&mut self, name: &str, tiles: impl IntoIterator<Item = Tile>) -> Result<()> {
        let item: Item = name.parse()?;
        let free: BTreeSet<Tile> = tiles.into_iter().filter(|tile| !self.taken.contains(tile)).collect();
        self.taken.extend(free.iter().flat_map(|&tile| item.at(tile).footprint()));
        self.castle.steps.push(Step::new(item, free));
        Ok(())
    }

    /// The four sides of a rectangle, `width` tiles thick, as four steps.
    fn ring(&mut self, name: &str, [left, top, right, bottom]: [i32; 4], width: i32) -> Result<()> {
        let (across, down) = (right - left + 1, bottom - top + 1);
        let sides = [
            [left, bottom - width + 1, across, width],
            [left, top, width, down],
            [left, top, across, width],
            [right - width + 1, top, width, down],
        ];
        sides.into_iter().try_for_each(|[x, y, width, height]| self.paint(name, Tile::new(x, y).area(width, height)))
    }
}

pub(super) fn castle() -> Result<Castle> {
    let mut site = Site { castle: Castle::with_keep(), ..Site::default() };
    site.build(VILLAGE)?;
    if let Some(step) = site.castle.steps.last_mut() {
        step.pause = true;
    }
    site.build(DEFENCES)?;
    site.ring("high wall", [29, 28, 67, 68], 2)?;
    site.ring("high crenel", [28, 27, 68, 69], 1)?;
    for (height, x) in (1..=5).zip(33..) {
        site.paint(&format!("stairs {height}"), [Tile::new(x, 66)])?;
    }
    site.build(TOWN)?;
    let causeway = Tile::new(47, 20).area(3, 4);
    let corners = [[22, 21], [74, 21], [22, 76], [74, 76]].map(Tile::from);
    site.taken.extend(causeway.chain(corners));
    site.ring("moat", [22, 21, 74, 76], 3)?;
    site.paint("pitch ditch", Tile::new(38, 79).area(21, 2).filter(|tile| (tile.x + tile.y) % 2 == 0))?;
    for &(row, tiles) in MARKERS {
        site.castle
            .markers
            .extend(tiles.iter().map(|&tile| Marker { kind: MarkerKind::from_id(row), tile: tile.into() }));
    }
    Ok(site.castle)
}

pub(crate) fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let castle = castle()?;
    let file =
        |edition: Edition| Ok((format!("kilnhold.{}", edition.format()), castle.to_file(edition, Loss::Refuse)?.bytes));
    [Edition::Classic, Edition::Definitive].into_iter().map(file).collect()
}
