//! What a castle cannot build at a keep, and why.

use std::fmt;

use serde::Serialize;

use super::footprint::{Footprint, Piece};
use super::ground::Obstacle;
use super::players::x_and_y;
use super::site::Site;
use crate::report::{count, list};
use crate::stronghold::{Item, ItemKind, Tile};

const GRANARY: Item = Item::from_aiv_id(70);

/// A building that is blocked, or the blocked part of what one step paints. It displays as `granary (rock)`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blocked {
    /// What cannot be built.
    pub item: Item,
    /// Its step.
    pub step: u32,
    /// Its top left tile in the castle's own grid. For walls and the like, the first tile that is blocked.
    #[serde(flatten, serialize_with = "x_and_y")]
    pub tile: Tile,
    /// How many tiles are blocked, with those of its yard.
    pub tiles: usize,
    /// Whether all of those are in its yard.
    pub yard_only: bool,
    /// What is in the way.
    pub by: Vec<Obstacle>,
}

impl Blocked {
    /// A list of these in words, in which those of one item are put together.
    pub(crate) fn describe_all(all: &[Self]) -> Vec<String> {
        let mut groups: Vec<(Self, usize)> = Vec::new();
        for next in all {
            match groups.iter_mut().find(|(group, _)| (group.item, group.yard_only) == (next.item, next.yard_only)) {
                Some((group, number)) => {
                    (group.tiles, *number) = (group.tiles + next.tiles, *number + 1);
                    next.by.iter().for_each(|&obstacle| group.add_obstacle(obstacle));
                }
                None => groups.push((next.clone(), 1)),
            }
        }
        let words = groups.iter().map(|(group, number)| match number {
            2.. if group.item.side() > 1 => format!("{number} x {group}"),
            _ => group.to_string(),
        });
        words.collect()
    }

    fn add_obstacle(&mut self, obstacle: Obstacle) {
        if let Err(place) = self.by.binary_search(&obstacle) {
            self.by.insert(place, obstacle);
        }
    }
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.item.side() {
            1 => write!(f, "{} of {}", count(self.tiles, "tile"), self.item)?,
            _ if self.yard_only => write!(f, "yard of the {}", self.item)?,
            _ => write!(f, "{}", self.item)?,
        }
        write!(f, " ({})", list(&self.by, usize::MAX))
    }
}

/// Gates and the granary come first, since a castle does not work without them.
fn rank(item: Item) -> u8 {
    match item.kind() {
        _ if item == Item::DRAWBRIDGE => 2,
        ItemKind::Gate => 0,
        _ if item == GRANARY => 0,
        ItemKind::Keep => 1,
        _ if item.side() > 1 => 2,
        _ => 3,
    }
}

/// The blocked tiles of one piece.
#[derive(Clone, Copy)]
struct Hits {
    tiles: u16,
    /// The first one's place in the grid.
    first: u16,
    /// A bit for each of [`Obstacle::ALL`].
    obstacles: u16,
}

impl Hits {
    const NONE: Self = Self { tiles: 0, first: u16::MAX, obstacles: 0 };

    fn and(self, other: Self) -> Self {
        let (tiles, first) = (self.tiles + other.tiles, self.first.min(other.first));
        Self { tiles, first, obstacles: self.obstacles | other.obstacles }
    }
}

impl Site {
    /// What cannot be built: gates and granaries, the keep, other buildings, then walls and the like, each by step.
    pub fn blocked_items(&self, castle: &Footprint) -> Vec<Blocked> {
        let mut hits = vec![Hits::NONE; castle.pieces.len()];
        self.blocked_spots(castle).for_each(|(spot, obstacle)| {
            let piece = &mut hits[usize::from(spot.piece)];
            *piece = piece.and(Hits { tiles: 1, first: spot.index, obstacles: 1 << obstacle as u16 });
        });
        let hit = castle.pieces.iter().zip(hits).filter(|(_, hits)| hits.tiles > 0);
        let mut hit: Vec<_> = hit.map(|(piece, hits)| (rank(piece.placed.item), piece, hits)).collect();
        hit.sort_unstable_by_key(|&(rank, piece, _)| (rank, piece.step, piece.placed));
        // A building and its yard are two pieces.
        let together = hit.chunk_by(|(_, a, _), (_, b, _)| (a.step, a.placed) == (b.step, b.placed));
        let blocked = together.map(|parts| {
            let Piece { step, placed, .. } = *parts[0].1;
            let Hits { tiles, first, obstacles } = parts.iter().fold(Hits::NONE, |all, &(.., hits)| all.and(hits));
            let mut by = Vec::with_capacity(obstacles.count_ones() as usize);
            let bits = std::iter::successors(Some(obstacles), |bits| Some(bits & (bits - 1)).filter(|&rest| rest != 0));
            by.extend(bits.map(|bits| Obstacle::ALL[bits.trailing_zeros() as usize]));
            Blocked {
                item: placed.item,
                step,
                tile: if placed.item.side() > 1 { placed.tile } else { Tile::from_index(first.into()) },
                tiles: tiles.into(),
                yard_only: parts.iter().all(|(_, piece, _)| piece.is_yard),
                by,
            }
        });
        blocked.collect()
    }
}
