//! What the pixels say about row order and border.
//!
//! Under the right order and a border of b, a tile's last 2b columns repeat its right neighbour's
//! first 2b, and likewise downwards. With no border the picture simply carries on.

use std::collections::BTreeMap;

use super::grid::{LAYERS, RowOrder, TILE_SIDE, WIDEST_BORDER};
use super::level::{Level, spread_sample};
use super::tile::{Texel, Tile};
use crate::codec::blocks::BLOCK_SIDE;
use crate::evidence::{Margin, Ranking};

const SIDE: usize = TILE_SIDE as usize;
const BORDERS: usize = WIDEST_BORDER as usize + 1;
/// Tiles whose seams are tried before the tally is looked at again.
const ROUND: usize = 3;
const MOST_TILES_A_LEVEL: usize = 60;
/// A clear verdict from this many seams ends the search.
const ENOUGH_VOTES: u32 = 6;
/// A reading with 60% of the best one's votes is not ruled out.
const CLEAR_LEAD: Margin = Margin { ratio: 1.0 / 0.6, gap: 0.0 };
/// Squared differences below this are rounding, not content.
const FLAT: f32 = 0.05;

/// The seams that each order predicts, and the border that each of them showed.
#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    /// By order: seams with enough detail to tell anything.
    telling: [u32; RowOrder::ALL.len()],
    votes: [[u32; BORDERS]; RowOrder::ALL.len()],
}

/// One reading of the seams and its support.
#[derive(Debug, Clone, Copy)]
pub(super) struct Verdict {
    pub(super) order: RowOrder,
    pub(super) border: u32,
    pub(super) votes: u32,
    pub(super) seams: u32,
}

impl Verdict {
    /// Whether enough of the seams agree. Seams between unrelated images need not.
    pub(super) fn is_supported(self) -> bool {
        self.votes * 5 >= self.seams * 2 && self.votes >= self.seams.clamp(1, 2)
    }
}

impl Tally {
    /// Samples the levels, the sharpest first, until the answer is clear.
    pub(super) fn gather<'a>(levels: impl Iterator<Item = Level<'a>>) -> Self {
        let mut tally = Self::default();
        for level in levels {
            let rows: Vec<u32> =
                level.table.tiles().filter(|&(_, tile)| level.holds(tile)).map(|(row, _)| row).collect();
            for anchors in spread_sample(&rows, MOST_TILES_A_LEVEL).chunks(ROUND) {
                tally.add_seams(level, anchors);
                if let [best] = tally.contenders(None)[..]
                    && best.votes >= ENOUGH_VOTES
                    && best.is_supported()
                {
                    return tally;
                }
            }
        }
        tally
    }

    /// The best supported reading, of one order or of any, and then those that it does not rule out.
    pub(super) fn contenders(&self, wanted: Option<RowOrder>) -> Vec<Verdict> {
        let orders = RowOrder::ALL.into_iter().zip(self.votes).zip(self.telling);
        let orders = orders.filter(|((order, _), _)| wanted.is_none_or(|wanted| wanted == *order));
        let verdicts = orders.flat_map(|((order, votes), seams)| {
            (0..).zip(votes).map(move |(border, votes)| (Verdict { order, border, votes, seams }, votes.into()))
        });
        Ranking::by_support(verdicts).contenders(CLEAR_LEAD).collect()
    }

    fn add_seams(&mut self, level: Level<'_>, anchors: &[u32]) {
        let side = level.table.side();
        let mut seams = Vec::new();
        for (number, order) in RowOrder::ALL.into_iter().enumerate() {
            for (anchor, axis) in anchors.iter().flat_map(|&anchor| [(anchor, 0), (anchor, 1)]) {
                let Some(mut position) = order.position(anchor, side) else { continue };
                position[axis] += 1;
                seams.extend(order.row(position, side).map(|neighbour| (number, axis, [anchor, neighbour])));
            }
        }
        let needed: BTreeMap<_, _> =
            seams.iter().flat_map(|seam| seam.2).filter_map(|row| Some((row, level.table.get(row)?))).collect();
        let unpacked = level.unpack_all(&needed.values().copied().collect::<Vec<_>>());
        let layers = |tile: &Tile| -> Layers { std::array::from_fn(|layer| tile.texels(layer)) };
        let tiles: BTreeMap<_, _> =
            needed.keys().zip(unpacked).filter_map(|(row, tile)| Some((row, layers(&tile.ok()?.tile)))).collect();
        for (order, axis, [first, second]) in seams {
            let (Some(first), Some(second)) = (tiles.get(&first), tiles.get(&second)) else { continue };
            match judge(Lines { layers: first, axis }, Lines { layers: second, axis }) {
                Seam::Silent => continue,
                Seam::Unrelated => {}
                Seam::Border(border) => self.votes[order][border] += 1,
            }
            self.telling[order] += 1;
        }
    }
}

type Layers = [Vec<Texel>; LAYERS];

enum Seam {
    /// Too flat or too regular to favour one border.
    Silent,
    Unrelated,
    Border(usize),
}

/// The lines of a tile that run along a seam, numbered across it.
#[derive(Clone, Copy)]
struct Lines<'a> {
    layers: &'a Layers,
    axis: usize,
}

impl Lines<'_> {
    fn line(self, number: usize) -> Vec<f32> {
        let (across, along) = if self.axis == 0 { (1, SIDE) } else { (SIDE, 1) };
        let texels = self.layers.iter().flat_map(|layer| layer[number * across..].iter().step_by(along).take(SIDE));
        texels.copied().collect::<Vec<_>>().as_flattened().iter().map(|&channel| channel.into()).collect()
    }

    /// The mean of the four lines that share the blocks starting at line `first`.
    fn block_line(self, first: usize) -> Vec<f32> {
        let lines: [_; BLOCK_SIDE] = std::array::from_fn(|step| self.line(first + step));
        (0..lines[0].len()).map(|at| lines.iter().map(|line| line[at]).sum::<f32>() / BLOCK_SIDE as f32).collect()
    }
}

/// The mean squared difference.
fn difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / a.len() as f32
}

/// Compares the end of `first` with the start of `second`.
fn judge(first: Lines<'_>, second: Lines<'_>) -> Seam {
    const REACH: usize = 2 * (BORDERS - 1);
    let end: Vec<_> = (SIDE - REACH..SIDE).map(|number| first.line(number)).collect();
    let start: Vec<_> = (0..REACH).map(|number| second.line(number)).collect();
    let misfits: [f32; BORDERS] = std::array::from_fn(|border| {
        let lines = (2 * border).max(1);
        end[REACH - lines..].iter().zip(&start).map(|(a, b)| difference(a, b)).sum::<f32>() / lines as f32
    });
    let mut ranking: [usize; BORDERS] = std::array::from_fn(|border| border);
    ranking.sort_by(|&a, &b| misfits[a].total_cmp(&misfits[b]));
    let (best, runner_up) = (misfits[ranking[0]], misfits[ranking[1]]);
    // How much neighbouring lines differ where they lie in different blocks, and how much distant ones do.
    let step = (difference(&end[REACH - 5], &end[REACH - 4]) + difference(&start[3], &start[4])) / 2.0;
    let distant =
        (difference(&end[REACH - 1], &second.line(SIDE / 2)) + difference(&first.line(SIDE / 2), &start[0])) / 2.0;
    if best > 3.0 * step + 1.0 || (best > 1.0 && best > distant / 2.0) {
        Seam::Unrelated
    } else if ranking[0] + ranking[1] == 1 && runner_up < 2.0 * best {
        narrow_border(first, second)
    } else if runner_up <= best * 1.03 + FLAT || best > distant / 2.0 {
        Seam::Silent
    } else {
        Seam::Border(ranking[0])
    }
}

/// Tells border 0 from border 1 in a smooth picture, where BC3 blurs single lines but keeps each block's mean.
///
/// With border 1 the blocks on the two sides lie half as far apart as other blocks, so they differ a quarter as much.
fn narrow_border(first: Lines<'_>, second: Lines<'_>) -> Seam {
    let [before, last] = [2, 1].map(|blocks| first.block_line(SIDE - blocks * BLOCK_SIDE));
    let [next, after] = [0, BLOCK_SIDE].map(|line| second.block_line(line));
    let usual = (difference(&before, &last) + difference(&next, &after)) / 2.0;
    match difference(&last, &next) / usual {
        _ if usual <= FLAT => Seam::Silent,
        0.1..0.6 => Seam::Border(1),
        0.85..1.7 => Seam::Border(0),
        _ => Seam::Silent,
    }
}
