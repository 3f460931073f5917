//! Works out a set's layout, and keeps the evidence.

use std::fmt;

use super::grid::{Layout, OffsetReading, RowOrder, TILE_SIDE, WIDEST_BORDER};
use super::index::Index;
use super::places::{Fit, Misfit};
use super::seams::{Tally, Verdict};
use crate::Remedy;
use crate::evidence::{Margin, Ranking};
use crate::report::count;

/// An order is ruled out by one that a fifth fewer records contradict.
const CLEARLY_FEWER: Margin = Margin { ratio: 1.25, gap: 0.0 };

/// The parts of a [`Layout`] that the user knows better. The rest is worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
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
        let pixels = |verdict: Verdict| Basis::Pixels { agreeing: verdict.votes, seams: verdict.seams };
        // The orders that the pixels leave open, the best first. The rectangles decide between them.
        let seen = tally.contenders(overrides.order);
        let mut open = RowOrder::ALL.to_vec();
        open.retain(|&order| overrides.order.is_none_or(|given| given == order));
        if seen[0].is_supported() {
            let rank = |&order: &RowOrder| seen.iter().position(|verdict| verdict.order == order);
            open.retain(|order| rank(order).is_some());
            open.sort_by_key(rank);
        }
        let fits: Vec<_> = open.iter().map(|&order| best_reading(index, order, overrides.offsets)).collect();
        let faults = |fit: &Fit| match fit.fits_most {
            _ if fit.misfit.is_none() => 0.0,
            true => fit.faults(),
            false => f64::INFINITY,
        };
        let ranking = Ranking::by_faults(fits.iter().map(|(_, fit)| faults(fit)).enumerate());
        let left: Vec<usize> = ranking.contenders(CLEARLY_FEWER).collect();
        let (order, offsets, fit) = (open[left[0]], fits[left[0]].0, &fits[left[0]].1);
        let borders = tally.contenders(Some(order));
        let best = borders[0];

        let order_basis = match overrides.order {
            Some(_) => Basis::Given,
            None if left[1..].iter().any(|&other| !place_alike(index, order, open[other])) => Basis::Assumed,
            None if best.is_supported() => pixels(best),
            None if fit.fits_most => Basis::Index,
            None => Basis::Assumed,
        };
        let (border, border_basis) = match overrides.border {
            Some(border) => (border, Basis::Given),
            None if best.is_supported() && borders.len() == 1 => (best.border, pixels(best)),
            None => match border_from_sizes(index, fit, offsets, best.seams > 0) {
                Some(border) if pixels_allow(&borders, border) => (border, Basis::Index),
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

    /// The parts that are guessed, each as a phrase and the option that settles it.
    pub(super) fn guesses(&self) -> impl Iterator<Item = (String, Remedy)> + use<> {
        let parts = [
            ("row order", self.order_basis, self.layout.order.to_string(), Remedy::option("order")),
            ("border", self.border_basis, self.layout.border.to_string(), Remedy::option("border")),
        ];
        let guessed = parts.into_iter().filter(|(_, basis, ..)| *basis == Basis::Assumed);
        guessed.map(|(part, _, value, remedy)| {
            (format!("the {part} is unclear (taken as {value}; {remedy} sets it)"), remedy)
        })
    }

    /// What speaks against the reading of `offset`, as a phrase and the option that overrules it.
    pub(super) fn objection(&self) -> Option<(String, Remedy)> {
        let (misfit, remedy) = (self.misfit, Remedy::option("offsets").with_value("size"));
        let words = format!("the images' places do not fit the tiles ({misfit}; {remedy} uses them anyway)");
        (!self.fits_most && !self.offsets_given).then_some((words, remedy))
    }
}

/// Whether seams that settle nothing leave room for this border. `contenders` are those of one order.
fn pixels_allow(contenders: &[Verdict], border: u32) -> bool {
    match contenders[0] {
        best if best.is_supported() => contenders.iter().any(|verdict| verdict.border == border),
        // Seams that show no repeat speak against every border but 0.
        best => best.seams == 0 || border == 0,
    }
}

/// The reading of `offset` that the fewest records and tiles contradict; among equals, the likeliest.
fn best_reading(index: &Index, order: RowOrder, given: Option<OffsetReading>) -> (OffsetReading, Fit) {
    let measure = |reading| (reading, Fit::measure(index, order, reading));
    let mut fits = vec![measure(given.unwrap_or_default())];
    if given.is_none() && fits[0].1.faults() > 0.0 {
        fits.extend(OffsetReading::ALL[1..].iter().copied().map(measure));
    }
    let ranking = Ranking::by_faults(fits.iter().map(|(_, fit)| fit.faults()).enumerate());
    fits.swap_remove(ranking.contenders(Margin::ANY).next().unwrap_or(0))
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
    let ranking = Ranking::by_support((0..=WIDEST_BORDER).map(|border| (border, votes(border) as f64)));
    ranking.winner(Margin::ANY).filter(|&border| votes(border) >= enough)
}
