//! What changed between two castles, by meaning. Step numbers themselves do not count, only the order.

mod pauses;

use std::collections::{BTreeMap, BTreeSet};

use super::{Castle, CastleFile, Item, Marker, Placement, Tile};
use crate::Result;
use crate::report::{Change, count, list};

/// The tiles of one item in one step, or one building.
#[derive(Debug, Clone)]
pub(super) struct Piece {
    step: usize,
    pub(super) item: Item,
    pub(super) tiles: Vec<Tile>,
}

impl Piece {
    fn name(&self) -> String {
        match self.tiles.len() {
            1 => format!("the {} at {}", self.item, self.tiles[0]),
            tiles => format!("{} from {}", count(tiles, &format!("{} tile", self.item)), self.tiles[0]),
        }
    }

    fn change(&self, code: &'static str, message: String) -> Change {
        let Tile { x, y } = self.tiles[0];
        Change::new(code, message)
            .with("step", self.step)
            .with("item", self.item.key())
            .with("count", self.tiles.len())
            .with("x", x)
            .with("y", y)
    }

    /// The item and the tiles wherever they lie, which is what a move keeps.
    fn shape(&self) -> (Item, Vec<(i64, i64)>) {
        let from_first = |tile: &Tile| {
            (i64::from(tile.x) - i64::from(self.tiles[0].x), i64::from(tile.y) - i64::from(self.tiles[0].y))
        };
        (self.item, self.tiles.iter().map(from_first).collect())
    }
}

#[derive(Default)]
pub(super) struct Difference {
    pub(super) removed: Vec<Piece>,
    pub(super) added: Vec<Piece>,
    pub(super) moved: Vec<(Piece, Piece)>,
    /// Each with the step that it had.
    pub(super) reordered: Vec<(usize, Piece)>,
    /// For each old step that is still there, its new number.
    matched: BTreeMap<usize, usize>,
}

/// Sorted by step, then cut into pieces.
fn pieces(mut placed: Vec<(usize, Placement)>) -> Vec<Piece> {
    placed.sort_unstable();
    let together =
        |a: &(usize, Placement), b: &(usize, Placement)| a.0 == b.0 && a.1.item == b.1.item && a.1.item.is_painted();
    let piece = |run: &[(usize, Placement)]| Piece {
        step: run[0].0,
        item: run[0].1.item,
        tiles: run.iter().map(|(_, placed)| placed.tile).collect(),
    };
    placed.chunk_by(together).map(piece).collect()
}

/// The steps in which each placement is built. A tile listed twice in one step counts once.
fn steps_of(castle: &Castle) -> BTreeMap<Placement, BTreeSet<usize>> {
    let mut steps: BTreeMap<Placement, BTreeSet<usize>> = BTreeMap::new();
    for (step, placed) in castle.placements().filter(|(_, placed)| placed.item != Item::RESERVED) {
        steps.entry(placed.item.canonical().at(placed.tile)).or_default().insert(step);
    }
    steps
}

impl Difference {
    pub(super) fn new(old: &Castle, new: &Castle) -> Self {
        let mut shared: BTreeMap<(usize, usize), Vec<Placement>> = BTreeMap::new();
        let (mut removed, mut rest) = (Vec::new(), steps_of(new));
        let old = steps_of(old);
        let repeats = Repeats::new(&old, &rest);
        for (placed, steps) in old {
            for (step, new_step) in repeats.pair(steps, rest.entry(placed).or_default()) {
                match new_step {
                    Some(new_step) => shared.entry((step, new_step)).or_default().push(placed),
                    None => removed.push((step, placed)),
                }
            }
        }
        let added = rest.into_iter().flat_map(|(placed, steps)| steps.into_iter().map(move |step| (step, placed)));
        let mut difference = Self::default();
        difference.pair_moves(pieces(removed), pieces(added.collect()));

        // Two steps are the same one if they share more with each other than with any other.
        let mut candidates: Vec<((usize, usize), usize)> =
            shared.iter().map(|(&steps, placed)| (steps, placed.len())).collect();
        candidates.extend(difference.moved.iter().map(|(from, to)| ((from.step, to.step), 0)));
        candidates.sort_by_key(|&(steps, shared)| (std::cmp::Reverse(shared), steps));
        let mut taken = BTreeSet::new();
        for ((from, to), _) in candidates {
            if !difference.matched.contains_key(&from) && taken.insert(to) {
                difference.matched.insert(from, to);
            }
        }
        // A step that moved on the ground should not push one that did not out of the order.
        let stayed =
            difference.matched.iter().map(|(&from, &to)| (from, to)).filter(|steps| shared.contains_key(steps));
        let in_order = longest_rising(&stayed.collect::<Vec<_>>());
        for (&(from, to), placed) in shared.iter().filter(|(steps, _)| !in_order.contains(steps)) {
            difference.reordered.extend(
                pieces(placed.iter().map(|&placed| (to, placed)).collect()).into_iter().map(|piece| (from, piece)),
            );
        }
        difference
    }

    /// A piece that is gone and one of the same shape that is new are one move. They pair up in build order.
    fn pair_moves(&mut self, removed: Vec<Piece>, added: Vec<Piece>) {
        let mut new: BTreeMap<_, Vec<Piece>> = BTreeMap::new();
        added.into_iter().rev().for_each(|piece| new.entry(piece.shape()).or_default().push(piece));
        for piece in removed {
            match new.get_mut(&piece.shape()).and_then(Vec::pop) {
                Some(target) => self.moved.push((piece, target)),
                None => self.removed.push(piece),
            }
        }
        self.added = new.into_values().flatten().collect();
        self.added.sort_by_key(|piece| (piece.step, piece.tiles[0]));
    }

    fn item_changes(&self) -> impl Iterator<Item = Change> + '_ {
        let kept = self.matched.values().copied().collect::<BTreeSet<_>>();
        let removed = whole_steps(&self.removed, |step| !self.matched.contains_key(&step), "item-removed", "removed");
        let added = whole_steps(&self.added, |step| !kept.contains(&step), "item-added", "added");
        let moved = self.moved.iter().map(|(from, to)| {
            let step = if from.step == to.step { String::new() } else { format!(", now in step {}", to.step) };
            let message = format!("moved {} in step {} to {}{step}", from.name(), from.step, to.tiles[0]);
            to.change("item-moved", message)
                .with("old_step", from.step)
                .with("old_x", from.tiles[0].x)
                .with("old_y", from.tiles[0].y)
        });
        let reordered = self.reordered.iter().map(|(from, piece)| {
            let message = format!("changed the order of {}: step {from} before, step {} now", piece.name(), piece.step);
            piece.change("order-changed", message).with("old_step", *from)
        });
        removed.into_iter().chain(added).chain(moved).chain(reordered)
    }
}

/// A step that is wholly new or wholly gone is one change, whatever it holds.
fn whole_steps(pieces: &[Piece], is_whole: impl Fn(usize) -> bool, code: &'static str, verb: &str) -> Vec<Change> {
    let change = |pieces: &[Piece]| {
        let (first, tiles) = (&pieces[0], pieces.iter().flat_map(|piece| &piece.tiles).copied().collect());
        let names = list(pieces.iter().map(Piece::name), 8);
        Piece { tiles, ..*first }.change(code, format!("{verb} {names} in step {}", first.step))
    };
    pieces.chunk_by(|a, b| a.step == b.step && is_whole(a.step)).map(change).collect()
}

/// Pairs the steps of each placement that is built more than once, as dummy steps often are.
///
/// Those that follow the same other step in both castles pair up first, so that an inserted one shifts no others.
struct Repeats {
    /// The steps, old and new, of what is built once and in the same order.
    anchors: Vec<(usize, usize)>,
}

impl Repeats {
    fn new(old: &BTreeMap<Placement, BTreeSet<usize>>, new: &BTreeMap<Placement, BTreeSet<usize>>) -> Self {
        let only = |steps: &BTreeSet<usize>| steps.first().copied().filter(|_| steps.len() == 1);
        let single: BTreeMap<usize, usize> =
            old.iter().filter_map(|(placed, steps)| only(steps).zip(only(new.get(placed)?))).collect();
        Self { anchors: longest_rising(&Vec::from_iter(single)).into_iter().collect() }
    }

    /// For each of the `old` steps, the one that it takes out of `new`.
    fn pair(&self, old: BTreeSet<usize>, new: &mut BTreeSet<usize>) -> Vec<(usize, Option<usize>)> {
        let mut between_anchors = |step: usize| {
            let next = self.anchors.partition_point(|anchor| anchor.0 <= step);
            let from = next.checked_sub(1).map_or(0, |last| self.anchors[last].1);
            let found = *new.range(from..self.anchors.get(next).map_or(usize::MAX, |anchor| anchor.1)).next()?;
            new.take(&found)
        };
        let pairs: Vec<_> = old.into_iter().map(|step| (step, between_anchors(step))).collect();
        pairs.into_iter().map(|(step, found)| (step, found.or_else(|| new.pop_first()))).collect()
    }
}

/// The most pairs, sorted by their first number, whose second rises too.
fn longest_rising(pairs: &[(usize, usize)]) -> BTreeSet<(usize, usize)> {
    let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    std::iter::successors(ends.last().copied(), |&index| before[index]).map(|index| pairs[index]).collect()
}

/// The markers of `these` that `those` lack.
pub(super) fn markers_only_in(these: &Castle, those: &Castle) -> Vec<Marker> {
    let mut others: BTreeMap<Marker, usize> = BTreeMap::new();
    those.markers.iter().for_each(|&marker| *others.entry(marker).or_default() += 1);
    let is_spare = |marker: &Marker| match others.get_mut(marker) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    };
    these.markers.iter().copied().filter(is_spare).collect()
}

fn marker_changes(old: &Castle, new: &Castle) -> Vec<Change> {
    let change = |code, message, Marker { kind, tile }| {
        Change::new(code, message).with("marker", kind.to_string()).with("x", tile.x).with("y", tile.y)
    };
    let (mut added, mut changes) = (markers_only_in(new, old), Vec::new());
    for gone @ Marker { kind, tile } in markers_only_in(old, new) {
        changes.push(match added.iter().position(|marker| marker.kind == kind).map(|index| added.remove(index)) {
            Some(now) => change("marker-moved", format!("moved the {kind} marker at {tile} to {}", now.tile), now)
                .with("old_x", tile.x)
                .with("old_y", tile.y),
            None => change("marker-removed", format!("removed the {kind} marker at {tile}"), gone),
        });
    }
    changes.extend(
        added
            .into_iter()
            .map(|now| change("marker-added", format!("added the {} marker at {}", now.kind, now.tile), now)),
    );
    changes
}

impl Castle {
    /// What changed from this castle to `new`: items, their order, pauses and markers. An inserted step is one change.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let difference = Difference::new(self, new);
        let reserved = |castle: &Self| -> BTreeSet<Tile> {
            castle
                .placements()
                .filter(|(_, placed)| placed.item == Item::RESERVED)
                .map(|(_, placed)| placed.tile)
                .collect()
        };
        let tiles = reserved(self).symmetric_difference(&reserved(new)).count();
        let ground = (tiles > 0).then(|| {
            Change::new(RESERVED_CHANGED, format!("changed the reserved ground on {}", count(tiles, "tile")))
                .with("count", tiles)
        });
        difference
            .item_changes()
            .chain(ground)
            .chain(pauses::changes(self, new, &difference.matched))
            .chain(marker_changes(self, new))
            .collect()
    }
}

/// Takes out each dummy step that `other` has as reserved ground.
fn forget_kept_delays(castle: &mut Castle, other: &Castle) {
    let delays = other.steps.iter().filter(|step| step.is_delay()).flat_map(|step| &step.placements);
    let dummies: BTreeSet<Placement> = delays.map(|placed| Item::DUMMY.at(placed.tile)).collect();
    castle.steps.iter_mut().for_each(|step| step.placements.retain(|placed| !dummies.contains(placed)));
}

const RESERVED_CHANGED: &str = "reserved-ground-changed";

impl CastleFile {
    /// [`Castle::diff`] of the two files' castles, which may be of different editions.
    pub fn diff(&self, new: &Self) -> Result<Vec<Change>> {
        let [mut old_castle, mut new_castle] = [self.castle()?, new.castle()?];
        if self.edition() != new.edition() {
            forget_kept_delays(&mut old_castle, &new_castle);
            forget_kept_delays(&mut new_castle, &old_castle);
        }
        let mut changes = old_castle.diff(&new_castle);
        // Only an .aiv holds yards, so across editions they say nothing.
        changes.retain(|change| change.code != RESERVED_CHANGED || self.edition() == new.edition());
        let stepless =
            |file: &Self| file.plan().map(|plan| pieces(plan.stepless.into_iter().map(|placed| (0, placed)).collect()));
        let (before, after) = (stepless(self)?, stepless(new)?);
        for (these, those, code, verb) in
            [(&before, &after, "item-removed", "removed"), (&after, &before, "item-added", "added")]
        {
            let kept: BTreeSet<_> = those.iter().map(|piece| (piece.item, &piece.tiles)).collect();
            let only = these
                .iter()
                .filter(|piece| piece.item != Item::RESERVED && !kept.contains(&(piece.item, &piece.tiles)));
            changes
                .extend(only.map(|piece| piece.change(code, format!("{verb} {}, which is in no step", piece.name()))));
        }
        Ok(changes)
    }
}
