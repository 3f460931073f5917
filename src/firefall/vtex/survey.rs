//! Works out a set's layout, and keeps the evidence.

use std::fmt;

use super::grid::{Layout, OffsetReading, RowOrder, TILE_SIDE, WIDEST_BORDER};
use super::index::Index;
use super::places::{Fit, Misfit};
use super::seams::{Tally, Verdict};
use crate::report::count;

/// The parts of a [`Layout`] that the user knows better. The rest is worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct LayoutOverrides {
    /// The order of rows.
    pub order: Option<RowOrder>,
    /// The border, from 0 to 8.
    pub border: Option<u32>,
    /// The reading of `offset`. Giving it allows cutting by asset even where most of the set contradicts it.
    pub offsets: Option<OffsetReading>,
}

/// What a part of the layout rests on. It displays as a phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The user said so.
    Given,
    /// The seams between sampled tiles show it.
    #[non_exhaustive]
    Pixels {
        /// Seams that show it.
        agreeing: u32,
        /// Seams that had enough detail to tell.
        seams: u32,
    },
    /// The pixels are silent, but it is the only value that fits the images in the index.
    Index,
    /// Nothing settles it; this is the likeliest value.
    Assumed,
}

impl Basis {
    pub(super) fn code(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Pixels { .. } => "pixels",
            Self::Index => "index",
            Self::Assumed => "assumed",
        }
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given => f.write_str("as given"),
            Self::Pixels { agreeing, seams } => {
                write!(f, "clear from the pixels: {agreeing} of {}", count(seams, "sampled seam"))
            }
            Self::Index => f.write_str("likely: the pixels do not tell, but nothing else fits the index"),
            Self::Assumed => f.write_str("unclear, so this is a guess"),
        }
    }
}

/// The layout in use, and how sure each part of it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The layout in use.
    pub layout: Layout,
    /// What the row order rests on.
    pub order_basis: Basis,
    /// What the border rests on.
    pub border_basis: Basis,
    /// How well the images' rectangles fit the tiles under this layout.
    pub misfit: Misfit,
    /// Whether they fit most of the set. The odd images and tiles are then judged one by one.
    pub fits_most: bool,
    /// Whether the user chose the reading of `offset`.
    pub(super) offsets_given: bool,
}

impl Survey {
    pub(super) fn new(index: &Index, tally: &Tally, overrides: LayoutOverrides) -> Self {
        let fit = |order| best_reading(index, order, overrides.offsets);
        let mut verdicts = tally.verdicts();
        verdicts.retain(|verdict| overrides.order.is_none_or(|order| order == verdict.order));
        let best = verdicts[0];
        let pixels = |verdict: Verdict| Basis::Pixels { agreeing: verdict.votes, seams: verdict.seams };

        // The orders that the pixels leave open, the best first. The rectangles decide between them.
        let is_open = |verdict: &&Verdict| !best.is_supported() || best.is_rivalled_by(**verdict);
        let mut open: Vec<(RowOrder, (OffsetReading, Fit))> = Vec::new();
        for verdict in verdicts.iter().filter(is_open) {
            if open.iter().all(|&(order, _)| order != verdict.order) {
                open.push((verdict.order, fit(verdict.order)));
            }
        }
        if !best.is_supported() {
            open.sort_by_key(|&(order, _)| order as usize);
        }
        if open.iter().any(|(_, (_, fit))| fit.misfit.is_none()) {
            open.retain(|(_, (_, fit))| fit.misfit.is_none());
        } else if open.iter().any(|(_, (_, fit))| fit.fits_most) {
            open.retain(|(_, (_, fit))| fit.fits_most);
            let fewest = open.iter().map(|(_, (_, fit))| fit.contradictions).fold(f64::MAX, f64::min);
            open.retain(|(_, (_, fit))| fit.contradictions <= 1.25 * fewest);
        }
        let (order, (offsets, ref fit)) = open[0];
        verdicts.retain(|verdict| verdict.order == order);
        let (best, second) = (verdicts[0], verdicts[1]);

        let order_basis = match overrides.order {
            Some(_) => Basis::Given,
            None if open[1..].iter().any(|&(other, _)| !place_alike(index, order, other)) => Basis::Assumed,
            None if best.is_supported() => pixels(best),
            None if fit.fits_most => Basis::Index,
            None => Basis::Assumed,
        };
        let (border, border_basis) = match overrides.border {
            Some(border) => (border, Basis::Given),
            None if best.is_supported() && !best.is_rivalled_by(second) => (best.border, pixels(best)),
            None => match border_from_sizes(index, fit, offsets, best.seams > 0) {
                Some(border) if pixels_allow(&verdicts, border) => (border, Basis::Index),
                _ if best.is_supported() => (best.border, Basis::Assumed),
                _ => (Layout::USUAL.border, Basis::Assumed),
            },
        };
        Self {
            layout: Layout { order, border, offsets },
            order_basis,
            border_basis,
            misfit: fit.misfit,
            fits_most: fit.fits_most,
            offsets_given: overrides.offsets.is_some(),
        }
    }

    /// Whether the evidence is good enough to cut an asset out, or to put one in.
    pub fn allows_assets(&self) -> bool {
        self.locates_assets() && self.border_basis != Basis::Assumed
    }

    /// Whether the evidence is good enough to say which assets a tile belongs to.
    pub(super) fn locates_assets(&self) -> bool {
        self.order_basis != Basis::Assumed && (self.offsets_given || self.fits_most)
    }

    /// The parts that are guessed, each as a phrase with the flag that settles it.
    pub(super) fn guesses(&self) -> Vec<String> {
        let order = (self.order_basis == Basis::Assumed)
            .then(|| format!("the row order is unclear (taken as {}; --order sets it)", self.layout.order));
        let border = (self.border_basis == Basis::Assumed)
            .then(|| format!("the border is unclear (taken as {}; --border sets it)", self.layout.border));
        order.into_iter().chain(border).collect()
    }

    /// What speaks against the reading of `offset`, as a phrase with the flag that overrules it.
    pub(super) fn objection(&self) -> Option<String> {
        (!self.fits_most && !self.offsets_given).then(|| {
            format!("the images' places do not fit the tiles ({}; --offsets size uses them anyway)", self.misfit)
        })
    }
}

/// Whether seams that settle nothing leave room for this border. `verdicts` are those of one order, the best first.
fn pixels_allow(verdicts: &[Verdict], border: u32) -> bool {
    let best = verdicts[0];
    let is_contender = verdicts.iter().any(|&verdict| verdict.border == border && best.is_rivalled_by(verdict));
    // Seams that show no repeat speak against every border but 0.
    if best.is_supported() { is_contender } else { best.seams == 0 || border == 0 }
}

/// The reading of `offset` that the fewest records and tiles contradict; among equals, the likeliest.
fn best_reading(index: &Index, order: RowOrder, given: Option<OffsetReading>) -> (OffsetReading, Fit) {
    let measure = |reading| (reading, Fit::measure(index, order, reading));
    let first = measure(given.unwrap_or_default());
    if given.is_some() || first.1.contradictions == 0.0 {
        return first;
    }
    let is_better = |(_, a): &(_, Fit), (_, b): &(_, Fit)| (!a.fits_most, a.contradictions) < (!b.fits_most, b.contradictions);
    OffsetReading::ALL[1..].iter().copied().map(measure).fold(first, |best, next| if is_better(&next, &best) { next } else { best })
}

/// Whether two orders put every tile in the same place, as they do in a very small set.
fn place_alike(index: &Index, first: RowOrder, second: RowOrder) -> bool {
    index.readable_tables().all(|(_, table)| {
        table.tiles().all(|(row, _)| first.position(row, table.side()) == second.position(row, table.side()))
    })
}

/// The border under which the `bounds` of most images fill their tiles exactly, if there is one.
///
/// A source of a power of two makes border 0 look right, whatever it was scaled to, so that counts only `with_seams`.
fn border_from_sizes(index: &Index, fit: &Fit, offsets: OffsetReading, with_seams: bool) -> Option<u32> {
    let images = || index.images.iter().zip(&fit.standings).filter(|(_, standing)| standing.is_usable());
    let votes = |border: u32| {
        let fills = images().filter(|(image, _)| {
            let (region, size) = (offsets.region(image.offset), image.source_size());
            let proves_nothing = border == 0 && !with_seams && size.iter().all(|side| side.is_power_of_two());
            [region.width, region.height].map(|tiles| tiles * (TILE_SIDE - 2 * border)) == size && !proves_nothing
        });
        fills.count()
    };
    let enough = images().count().div_ceil(2).max(1);
    let mut borders = (0..=WIDEST_BORDER).filter(|&border| votes(border) >= enough);
    borders.next().filter(|_| borders.next().is_none())
}
