//! From the values of a heat map to colours, and the legend that explains them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::material::name_of;
use super::{Heat, StbspFile};
use crate::picture::Colour;
use crate::titanfall::chart::Legend;

/// The value of a cell that has data but does not see the chosen material.
pub(super) const UNSEEN: f32 = f32::INFINITY;
const UNSEEN_COLOUR: Colour = Colour::hex(0xB4B9BF);
/// The colours of a gradient, few enough for each to be a material of a model.
const SHADES: f64 = 64.0;
const GRADIENT_LABELS: u8 = 5;
/// The share of values at each end that a gradient need not reach, so that a few cells cannot flatten it.
const OUTLIERS: f64 = 0.005;

#[derive(Debug, Clone)]
pub(super) enum Palette {
    Gradient {
        low: f64,
        high: f64,
        is_clipped: [bool; 2],
        is_whole: bool,
    },
    /// The materials that get a colour of their own, and whether there are others.
    Dominant {
        named: Vec<u16>,
        has_others: bool,
    },
    Bins {
        finest: u8,
        coarsest: u8,
    },
}

impl Palette {
    pub(super) fn fitting(heat: Heat, values: impl Iterator<Item = f32>) -> Self {
        let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f32::total_cmp);
        let at =
            |share: f64| values.get((share * (values.len() as f64 - 1.0)).round() as usize).map_or(0.0, |&v| v.into());
        match heat {
            Heat::FinestBin => Self::Bins { finest: at(0.0) as u8, coarsest: at(1.0) as u8 },
            Heat::Dominant => {
                let runs = values.chunk_by(|a, b| a == b);
                let ranked: BTreeMap<_, _> =
                    runs.map(|run| ((Reverse(run.len()), run[0] as u16), run[0] as u16)).collect();
                let named = ranked.values().copied().take(Colour::CATEGORIES).collect();
                Self::Dominant { named, has_others: ranked.len() > Colour::CATEGORIES }
            }
            _ => {
                let trimmed = if at(OUTLIERS) < at(1.0 - OUTLIERS) { OUTLIERS } else { 0.0 };
                let (low, mut high, is_whole) = (at(trimmed), at(1.0 - trimmed), heat == Heat::Materials);
                if is_whole {
                    let steps = f64::from(GRADIENT_LABELS - 1);
                    high = low + ((high - low) / steps).ceil() * steps;
                }
                Self::Gradient { low, high, is_clipped: [at(0.0) < low, at(1.0) > high], is_whole }
            }
        }
    }

    /// NaN, for no data, is clear.
    pub(super) fn colour(&self, value: f32) -> Colour {
        let share = |value: f64, low: f64, high: f64| if high > low { (value - low) / (high - low) } else { 0.5 };
        match *self {
            _ if value.is_nan() => Colour::CLEAR,
            _ if value == UNSEEN => UNSEEN_COLOUR,
            Self::Gradient { low, high, .. } => {
                Colour::scale((share(value.into(), low, high) * SHADES).round() / SHADES)
            }
            Self::Dominant { ref named, .. } => {
                named.iter().position(|&material| material == value as u16).map_or(UNSEEN_COLOUR, Colour::category)
            }
            Self::Bins { finest, coarsest } => Colour::scale(1.0 - share(value.into(), finest.into(), coarsest.into())),
        }
    }

    pub(super) fn legend(&self, title: String, file: &StbspFile) -> Legend {
        let row = |value: f64, label: String| (self.colour(value as f32), label);
        let rows = match *self {
            Self::Gradient { low, high, is_clipped: [below, above], is_whole } => {
                let last = if high > low { GRADIENT_LABELS - 1 } else { 0 };
                let stops = (0..=last).rev().map(|stop| {
                    let value = low + (high - low) * f64::from(stop) / f64::from(last.max(1));
                    let beyond = match stop {
                        0 if below => " or less",
                        _ if above && stop == last => " or more",
                        _ => "",
                    };
                    row(value, if is_whole { format!("{value}{beyond}") } else { figure(value, high - low) + beyond })
                });
                stops.collect()
            }
            Self::Dominant { ref named, has_others } => {
                let materials = file.materials();
                let rows = named.iter().map(|&index| row(index.into(), name_of(&materials, index)));
                rows.chain(has_others.then(|| (UNSEEN_COLOUR, "any other".to_owned()))).collect()
            }
            Self::Bins { finest, coarsest } => {
                let label = |bin: u8| match 4096_u64 >> bin {
                    0 => format!("bin {bin}"),
                    side => format!("bin {bin} ({side} x {side})"),
                };
                let rows = (finest..=coarsest).map(|bin| row(bin.into(), label(bin)));
                rows.chain([(UNSEEN_COLOUR, "not seen".to_owned())]).collect()
            }
        };
        Legend { title, rows, is_gradient: matches!(*self, Self::Gradient { low, high, .. } if high > low) }
    }
}

/// A value with just enough digits to tell it from others that are a part of `range` away.
fn figure(value: f64, range: f64) -> String {
    let magnitude = |number: f64| number.log10().floor().clamp(-50.0, 50.0) as i32;
    let finest = magnitude(if range > 0.0 { range } else { value }) - 2;
    match value {
        0.0 => "0".to_owned(),
        1e-3..1e7 => format!("{value:.*}", (-finest).clamp(0, 8) as usize),
        _ => format!("{value:.*e}", (magnitude(value) - finest).clamp(1, 7) as usize),
    }
}
