//! Estimates of where peasants can walk in the finished castle.
//!
//! The game's path finding is not documented, so each doubt is settled in the castle's favour: what is flagged is
//! shut in under the most generous reading.

use super::located;
use crate::Finding;
use crate::stronghold::ground::Ground;
use crate::stronghold::tile::TILES;
use crate::stronghold::{Costs, GRID, Item, ItemKind, Placement, Tile};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Surface {
    /// Bare ground, yards, fields, pits, pitch and the stockpile.
    Open,
    /// Stairs and gates, which join the ground to the top of the walls.
    Link,
    /// The top of a wall or a tower.
    Raised,
    Bridge,
    Moat,
    Building,
}

fn surface(item: Item) -> Surface {
    match item.kind() {
        _ if item == Item::DRAWBRIDGE => Surface::Bridge,
        ItemKind::Stairs | ItemKind::Gate => Surface::Link,
        ItemKind::Wall | ItemKind::Tower => Surface::Raised,
        ItemKind::Moat => Surface::Moat,
        ItemKind::Keep | ItemKind::Unknown => Surface::Open,
        // The stockpile, farms, gardens and the ponds that are never built.
        _ if item.side() == 1 || matches!(item.aiv_id(), Some(60 | 71..=73 | 75 | 94..=97)) => Surface::Open,
        _ => Surface::Building,
    }
}

/// Rows of the grid as bits, lowest bit leftmost, so that a whole row is flooded at once.
type Rows = [u128; GRID as usize];
const ROW: u128 = (1 << GRID) - 1;

struct Map([Rows; 6]);

impl Map {
    fn new(ground: &Ground) -> Self {
        let mut map = [[0; GRID as usize]; 6];
        for index in 0..TILES {
            if let Some((_, placed)) = ground.at_index(index) {
                map[surface(placed.item) as usize][index / GRID as usize] |= 1 << (index % GRID as usize);
            }
        }
        map[Surface::Open as usize] = std::array::from_fn(|y| map[1..].iter().fold(ROW, |open, rows| open & !rows[y]));
        Self(map)
    }

    fn any_of(&self, surfaces: &[Surface]) -> Rows {
        std::array::from_fn(|y| surfaces.iter().fold(0, |row, &surface| row | self.0[surface as usize][y]))
    }

    /// Every tile that can be walked to from `start`, in eight directions.
    fn reach(&self, start: Tile, bridges_down: bool) -> Rows {
        let bridge = if bridges_down { Surface::Bridge } else { Surface::Open };
        let levels =
            [self.any_of(&[Surface::Open, Surface::Link, bridge]), self.any_of(&[Surface::Raised, Surface::Link])];
        let mut reached = [0; GRID as usize];
        reached[start.y as usize] = 1 << start.x;
        loop {
            let before = reached;
            for y in (0..reached.len()).chain((0..reached.len()).rev()) {
                for level in &levels {
                    let near =
                        (y.saturating_sub(1)..reached.len().min(y + 2)).fold(0, |near, y| near | reached[y] & level[y]);
                    reached[y] |= spread((near | near << 1 | near >> 1) & level[y], level[y]);
                }
            }
            if reached == before {
                return reached;
            }
        }
    }
}

/// Extends `seeds` both ways along the runs of `open` that they lie in.
fn spread(seeds: u128, open: u128) -> u128 {
    let upward = |seeds: u128, open: u128| (open.wrapping_add(seeds) ^ open) & open | seeds;
    upward(seeds, open) | upward(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}

fn touches_edge(reached: &Rows) -> bool {
    reached[0] | reached[GRID as usize - 1] != 0 || reached.iter().any(|row| row & (1 | 1 << (GRID - 1)) != 0)
}

fn is_beside(reached: &Rows, placed: Placement) -> bool {
    let side = placed.item.side();
    let columns = ((1 << (side + 2)) - 1) << placed.tile.x >> 1;
    ((placed.tile.y - 1).max(0)..(placed.tile.y + side + 1).min(GRID)).any(|y| reached[y as usize] & columns != 0)
}

pub(super) fn check(ground: &Ground, costs: &Costs, findings: &mut Vec<Finding>) {
    let on_grid = || ground.placements.iter().filter(|(_, placed)| placed.is_on_grid());
    let Some(&(keep_step, keep)) = on_grid().find(|(_, placed)| placed.item == Item::KEEP) else { return };
    let map = Map::new(ground);
    let reached = map.reach(keep.tile, true);
    let bridge = on_grid().find(|(_, placed)| placed.item == Item::DRAWBRIDGE && is_beside(&reached, *placed));
    if !touches_edge(&reached) {
        let message =
            format!("estimate: no path leads out from the {keep}; workers could not reach farms, woods or quarries");
        let finding = Finding::warning("no-way-out", message).with_fix("add a gate, or leave a gap in the moat");
        findings.push(located(finding, keep_step, keep.tile));
    } else if let Some(&(step, bridge)) = bridge.filter(|_| !touches_edge(&map.reach(keep.tile, false))) {
        let message = format!(
            "estimate: every way out crosses a drawbridge, such as the one at {} in step {step}; \
             authors report that such a castle loses its outside economy",
            bridge.tile
        );
        let finding =
            Finding::warning("drawbridge-only", message).with_fix("leave one way out that needs no drawbridge");
        findings.push(located(finding, step, bridge.tile));
    }
    // The granary, the armoury and the stockpile employ nobody, but workers must get to them.
    let needs_path =
        |item: Item| item.side() > 1 && (costs.of(item).workers > 0 || matches!(item.aiv_id(), Some(56 | 60 | 70)));
    for &(step, placed) in on_grid().filter(|(_, placed)| needs_path(placed.item) && !is_beside(&reached, *placed)) {
        let message = format!(
            "estimate: no path from the keep reaches the {placed} in step {step}; \
             authors report that the AI tears such a building down and rebuilds it until its gold is gone"
        );
        findings.push(
            located(Finding::warning("unreachable", message), step, placed.tile)
                .with_fix("open a path to one of its sides"),
        );
    }
}
