//! Whether a texture's rows run the way that y does, judged by how neighbouring tiles join.

use std::collections::HashMap;

use super::quadtree::Cell;
use super::{Options, Zone};
use crate::Finding;
use crate::report::Value;

const MOST_PAIRS: usize = 6;

/// The mean step in colour, from 0 to 255, where a tile meets the next one in y.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seams {
    pairs: usize,
    as_read: f64,
    flipped: f64,
}

impl Seams {
    pub(super) fn measure(zone: &Zone<'_>, options: &Options) -> Option<Self> {
        let present = || zone.tiles.iter().enumerate().filter(|(_, tile)| tile.location.is_some());
        let places: HashMap<_, _> =
            present().filter_map(|(index, tile)| Some(((tile.face, tile.cell()?), index))).collect();
        let pairs = present().filter_map(|(index, tile)| {
            let cell = tile.cell()?;
            Some([index, *places.get(&(tile.face, Cell { y: cell.y + 1, ..cell }))?])
        });
        let edges = |index: usize| {
            let image = zone.open(index).and_then(|tile| tile.texture(options)).ok()?;
            Some([0, image.height() - 1].map(|y| image.row(y).to_vec()))
        };
        let steps = pairs.take(MOST_PAIRS).filter_map(|[near, far]| {
            let ([near_first, near_last], [far_first, far_last]) = (edges(near)?, edges(far)?);
            (near_first.len() == far_first.len()).then(|| [step(&near_last, &far_first), step(&near_first, &far_last)])
        });
        let steps: Vec<[f64; 2]> = steps.collect();
        let mean = |side: usize| steps.iter().map(|step| step[side]).sum::<f64>() / steps.len() as f64;
        (!steps.is_empty()).then(|| Self { pairs: steps.len(), as_read: mean(0), flipped: mean(1) })
    }

    pub(super) fn warning(self) -> Option<Finding> {
        let Self { as_read, flipped, .. } = self;
        let message =
            format!("tiles join better with each texture upside down: a step of {flipped:.1} against {as_read:.1}");
        (as_read > 2.0 * flipped + 1.0)
            .then(|| Finding::warning("poor-seams", message).with_fix("--texture-flip turns them over"))
    }
}

impl From<Seams> for Value {
    fn from(seams: Seams) -> Self {
        let rounded = |step: f64| ((step * 100.0).round() / 100.0).into();
        Self::Map(vec![
            ("pairs", seams.pairs.into()),
            ("as_read", rounded(seams.as_read)),
            ("flipped", rounded(seams.flipped)),
        ])
    }
}

fn step(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let total: u32 = a.iter().zip(b).flat_map(|(a, b)| (0..3).map(|at| u32::from(a[at].abs_diff(b[at])))).sum();
    f64::from(total) / (3 * a.len()) as f64
}
