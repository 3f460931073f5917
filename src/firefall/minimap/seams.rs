//! Whether a texture's first row is its south or its north edge, judged by how tiles join.

use std::collections::HashSet;

use super::codes;
use super::quadtree::Cell;
use super::texture::{FirstRow, TextureOverride};
use crate::Finding;
use crate::evidence::{Convention, Margin, Ranking};
use crate::picture::Image;
use crate::report::{Value, count};

const ORDERS: [FirstRow; 2] = [FirstRow::South, FirstRow::North];
/// What it takes for a pair of tiles to vote, and for the votes to decide.
const CLEARLY_SMOOTHER: Margin = Margin { ratio: 1.3, gap: 0.5 };
const CLEAR_MAJORITY: Margin = Margin { ratio: 2.0, gap: 0.0 };
/// Open sea tells nothing, so this many pairs of each kind may be tried.
const MOST_PAIRS: usize = 48;
/// A lead of this many votes ends the search.
const ENOUGH_VOTES: u32 = 4;
/// Pixels along the side at which a tile is compared with its parent.
const THUMBNAIL: u32 = 16;

/// What pairs of tiles show. A step is the mean difference in colour, from 0 to 255; steps and votes are by [`FirstRow`].
#[derive(Debug, Clone, Default)]
pub(super) struct Seams {
    /// Where a tile meets the next one in y.
    steps: Vec<[f64; 2]>,
    votes: [u32; 2],
}

impl Seams {
    /// Compares the tiles at `places` with their northern neighbours, and if that does not tell, with their parents.
    ///
    /// `diffuse` gives the texture of a face's cell as it is stored.
    pub(super) fn measure(places: &[(u32, Cell)], diffuse: impl Fn(u32, Cell) -> Option<Image>) -> Self {
        let present: HashSet<(u32, Cell)> = places.iter().copied().collect();
        let pairs = |other: fn(Cell) -> Option<Cell>| {
            let pair = |&(face, cell): &(u32, Cell)| Some((face, cell, other(cell)?));
            let pairs = places.iter().filter_map(pair).filter(|&(face, _, other)| present.contains(&(face, other)));
            let pairs: Vec<_> = pairs.collect();
            let stride = pairs.len().div_ceil(MOST_PAIRS).max(1);
            pairs.into_iter().step_by(stride)
        };
        let neighbours = pairs(|cell| Some(Cell { y: cell.y + 1, ..cell }));
        let parents = pairs(|cell| Some(cell.ancestor(cell.zoom.checked_sub(1)?)));
        let mut seams = Self::default();
        for (face, cell, other) in neighbours.chain(parents) {
            if seams.votes[0].abs_diff(seams.votes[1]) >= ENOUGH_VOTES {
                break;
            }
            let Some((own, others)) = diffuse(face, cell).and_then(|own| Some((own, diffuse(face, other)?))) else {
                continue;
            };
            if other.zoom == cell.zoom {
                let last = |image: &Image| image.height() - 1;
                let steps = [step(own.row(last(&own)), others.row(0)), step(own.row(0), others.row(last(&others)))];
                seams.steps.push(steps);
                seams.vote(steps);
            } else if let Some(steps) = quarter_steps(&own, cell, &others) {
                seams.vote(steps);
            }
        }
        seams
    }

    fn vote(&mut self, steps: [f64; 2]) {
        if let Some(order) = Ranking::by_faults(ORDERS.into_iter().zip(steps)).winner(CLEARLY_SMOOTHER) {
            self.votes[order as usize] += 1;
        }
    }

    /// The order that the pixels show, if they show one.
    fn shown(&self) -> Option<FirstRow> {
        Ranking::by_support(ORDERS.into_iter().zip(self.votes.map(f64::from))).winner(CLEAR_MAJORITY)
    }

    fn rows(&self, overrides: &TextureOverride) -> Convention<FirstRow> {
        Convention::settle(overrides.given_rows(), self.shown(), FirstRow::default())
    }

    /// The order to draw in.
    pub(super) fn first_row(&self, overrides: &TextureOverride) -> FirstRow {
        self.rows(overrides).used
    }

    fn support(&self, order: FirstRow) -> String {
        let all = self.votes[0] + self.votes[1];
        format!("{} of {} of tiles", self.votes[order as usize], count(all, "telling pair"))
    }

    /// The order in use and what it rests on, in words.
    pub(super) fn words(&self, overrides: &TextureOverride) -> String {
        match self.rows(overrides) {
            rows if rows.is_given => format!("from the {}, as given", rows.used),
            rows if rows.is_guess() => format!("from the {}, which is a guess: no seam tells", rows.used),
            rows => format!("from the {}, as the seams show in {}", rows.used, self.support(rows.used)),
        }
    }

    pub(super) fn note(&self, overrides: &TextureOverride) -> Finding {
        let rows = self.rows(overrides);
        let note = codes::ROW_ORDER.finding(format!("each texture's rows run {}", self.words(overrides)));
        note.with("rows_from", rows.used.to_string()).with("guess", rows.is_guess())
    }

    /// What to say with a picture: the order that was worked out, or that the given one is contradicted.
    pub(super) fn finding(&self, overrides: &TextureOverride) -> Option<Finding> {
        let rows = self.rows(overrides);
        let Some(shown) = rows.contradiction() else { return (!rows.is_given).then(|| self.note(overrides)) };
        let message = format!("rows from the {shown} would join better, in {}", self.support(shown));
        Some(codes::POOR_SEAMS.finding(message).with("rows_from", shown.to_string()))
    }

    /// The order, and the votes for each.
    pub(super) fn evidence(&self) -> Value {
        Value::Map(vec![
            ("value", self.shown().map(|order| order.to_string()).into()),
            ("south", self.votes[0].into()),
            ("north", self.votes[1].into()),
        ])
    }

    /// The mean steps between neighbours, with the textures as they are read and turned over.
    pub(super) fn mean_steps(&self, overrides: &TextureOverride) -> Option<Value> {
        let mean = |flip: bool| {
            let sum: f64 = self.steps.iter().map(|steps| steps[usize::from(flip != overrides.flip)]).sum();
            ((sum / self.steps.len() as f64 * 100.0).round() / 100.0).into()
        };
        let facts = vec![("pairs", self.steps.len().into()), ("as_read", mean(false)), ("flipped", mean(true))];
        (!self.steps.is_empty()).then_some(Value::Map(facts))
    }
}

/// The steps between a tile and the quarter of its parent that it repeats under each order.
fn quarter_steps(own: &Image, cell: Cell, parent: &Image) -> Option<[f64; 2]> {
    let own = own.resized(THUMBNAIL, THUMBNAIL).ok()?;
    let parent = parent.resized(2 * THUMBNAIL, 2 * THUMBNAIL).ok()?;
    Some([cell.y % 2, 1 - cell.y % 2].map(|half| {
        let quarter = |y| &parent.row(half * THUMBNAIL + y)[(cell.x % 2 * THUMBNAIL) as usize..][..THUMBNAIL as usize];
        (0..THUMBNAIL).map(|y| step(own.row(y), quarter(y))).sum::<f64>() / f64::from(THUMBNAIL)
    }))
}

/// Alpha is data of some other kind, so it is left out. The rows may differ in length.
fn step(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let pairs = a.iter().enumerate().map(|(x, own)| (own, b[x * b.len() / a.len()]));
    let total: u32 = pairs.flat_map(|(a, b)| (0..3).map(move |at| u32::from(a[at].abs_diff(b[at])))).sum();
    f64::from(total) / (3 * a.len()) as f64
}
