//! Estimates of where peasants can walk in the finished castle.
//!
//! The game's path finding is not documented, so each doubt is settled in the castle's favour: what is flagged is
//! shut in under the most generous reading.

use crate::Finding;
use crate::Severity;
use crate::report::count;
use crate::stronghold::codes;
use crate::stronghold::findings::located;
use crate::stronghold::ground::{Ground, Placed};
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

    /// Every tile that can be walked to from `start`, over `floor` and along the walls that a stair or a gate leads to.
    fn reach(&self, start: Rows, floor: Rows) -> Rows {
        flood(start, &[floor, self.any_of(&[Surface::Raised, Surface::Link])])
    }
}

/// The tiles of a square that lies on the grid.
fn square(corner: Tile, side: i32) -> Rows {
    let mut rows = [0; GRID as usize];
    rows[corner.y as usize..][..side as usize].fill(((1 << side) - 1) << corner.x);
    rows
}

fn without(rows: Rows, others: &Rows) -> Rows {
    std::array::from_fn(|y| rows[y] & !others[y])
}

/// Grows `reached` in eight directions. A step stays on one level, and a tile can be on several.
fn flood(mut reached: Rows, levels: &[Rows]) -> Rows {
    loop {
        let before = reached;
        for y in (0..reached.len()).chain((0..reached.len()).rev()) {
            for level in levels {
                let near =
                    (y.saturating_sub(1)..reached.len().min(y + 2)).fold(0, |near, y| near | reached[y] & level[y]);
                let fresh = (near | near << 1 | near >> 1) & level[y] & !reached[y];
                if fresh != 0 {
                    reached[y] |= spread(fresh, level[y]);
                }
            }
        }
        if reached == before {
            return reached;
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
    let on_grid = || ground.placements.iter().copied().filter(|(_, placed)| placed.is_on_grid());
    let Some((keep_step, keep)) = on_grid().find(|(_, placed)| placed.item == Item::KEEP) else { return };
    let (map, start) = (Map::new(ground), square(keep.tile, 1));
    let floor = map.any_of(&[Surface::Open, Surface::Link, Surface::Bridge]);
    let reached = map.reach(start, floor);
    if touches_edge(&reached) {
        let bridges = on_grid().filter(|(_, placed)| placed.item == Item::DRAWBRIDGE && is_beside(&reached, *placed));
        findings.extend(drawbridge_only(&map, start, floor, &bridges.collect::<Vec<_>>()));
    } else {
        let message =
            format!("estimate: no path leads out from the {keep}; workers could not reach farms, woods or quarries");
        let finding = codes::NO_WAY_OUT.finding(message).with_fix("add a gate, or leave a gap in the moat");
        findings.push(located(finding, keep_step, keep.tile));
    }

    // The armoury, the stables, the stockpile and the granary employ nobody, but people must get to them.
    let needs_path = |item: Item| {
        item.side() > 1
            && (costs.of(item).workers > 0 || item.recruits() || matches!(item.aiv_id(), Some(56 | 59 | 60 | 70)))
    };
    // No door opens on the top of a wall.
    let doorsteps = without(reached, &map.0[Surface::Raised as usize]);
    for (step, placed) in on_grid().filter(|(_, placed)| needs_path(placed.item) && !is_beside(&doorsteps, *placed)) {
        let effect = match placed.item.recruits() {
            true => "recruits could not walk to it",
            false => "authors report that the AI tears such a building down and rebuilds it until its gold is gone",
        };
        let message = format!("estimate: no path from the keep reaches the {placed} in step {step}; {effect}");
        findings.push(
            located(codes::UNREACHABLE.finding(message), step, placed.tile).with_fix("open a path to one of its sides"),
        );
    }
    unreachable_moat(ground, &map, reached, findings);
}

/// A warning if raising one bridge shuts the castle in, and a note if it takes more.
fn drawbridge_only(map: &Map, start: Rows, floor: Rows, bridges: &[Placed]) -> Option<Finding> {
    const MOST_TRIED: usize = 32;
    let is_shut_in = |raised: &Rows| !touches_edge(&map.reach(start, without(floor, raised)));
    let &first = bridges.first().filter(|_| is_shut_in(&map.0[Surface::Bridge as usize]))?;
    let vital =
        bridges.iter().take(MOST_TRIED).find(|(_, bridge)| is_shut_in(&square(bridge.tile, bridge.item.side())));
    let (step, Placement { tile, .. }) = *vital.unwrap_or(&first);
    let message = |effect| {
        format!("estimate: every way out crosses a drawbridge, such as the one at {tile} in step {step}; {effect}")
    };
    let finding = match vital {
        Some(_) => {
            codes::DRAWBRIDGE_ONLY.finding(message("authors report that such a castle loses its outside economy"))
        }
        None => codes::DRAWBRIDGE_ONLY
            .finding(message("another leads out too, and they are reported seldom to rise together"))
            .with_severity(Severity::Note),
    };
    Some(located(finding.with_fix("leave one way out that needs no drawbridge"), step, tile))
}

/// One finding for each stretch. Moat that is yet to be dug can be walked on.
fn unreachable_moat(ground: &Ground, map: &Map, reached: Rows, findings: &mut Vec<Finding>) {
    let mut left = map.0[Surface::Moat as usize];
    if left != [0; GRID as usize] {
        let floor = map.any_of(&[Surface::Open, Surface::Link, Surface::Bridge, Surface::Moat]);
        left = without(left, &map.reach(reached, floor));
    }
    while let Some(y) = left.iter().position(|&row| row != 0) {
        let first = Tile::new(left[y].trailing_zeros() as i32, y as i32);
        let stretch = flood(square(first, 1), &[left]);
        left = without(left, &stretch);
        let tiles: u32 = stretch.iter().map(|row| row.count_ones()).sum();
        let step = ground.at(first).map_or(0, |(step, _)| step);
        let message = format!(
            "estimate: no digger can walk to {} from {first} in step {step}; \
             authors report that the diggers then stall, and the rest of the moat stays undug",
            count(tiles, "moat tile")
        );
        let finding = codes::UNREACHABLE_MOAT.finding(message).with_fix("open a path to it, or remove it");
        findings.push(located(finding, step, first).with("count", tiles));
    }
}
