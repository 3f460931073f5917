//! Colours and colour scales.

use std::fmt;

/// Red, green, blue and alpha, in sRGB. It displays as CSS: `#1f2933`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub(crate) const CLEAR: Self = Self([0; 4]);
    pub(crate) const WHITE: Self = Self::hex(0xFFFFFF);
    /// The ground of every picture with a legend.
    pub(crate) const PAPER: Self = Self::hex(0xFAF8F4);
    /// Text on paper.
    pub(crate) const INK: Self = Self::hex(0x1F2933);
    /// Axes and text of the second rank.
    pub(crate) const FAINT_INK: Self = Self::hex(0x66707A);

    pub(crate) const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    pub(crate) const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// `share` of the way from this colour to `other`.
    pub(crate) fn mix(self, other: Self, share: f32) -> Self {
        let channel = |at: usize| f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share;
        Self(std::array::from_fn(|at| channel(at).round() as u8))
    }

    /// Ink or white, whichever reads better on this colour.
    pub(crate) fn contrast(self) -> Self {
        let [red, green, blue, _] = self.0.map(u32::from);
        if red * 299 + green * 587 + blue * 114 > 135_000 { Self::INK } else { Self::WHITE }
    }

    /// Viridis at `position` from 0 to 1: it keeps its order for colour-blind readers and in grey.
    pub(crate) fn scale(position: f64) -> Self {
        let colour = colorous::VIRIDIS.eval_continuous(if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) });
        Self([colour.r, colour.g, colour.b, 255])
    }

    /// How many colours [`Self::category`] has before it repeats.
    pub(crate) const CATEGORIES: usize = 9;

    /// Paul Tol's "muted" set, which colour-blind readers can tell apart.
    pub(crate) fn category(index: usize) -> Self {
        const SET: [u32; Colour::CATEGORIES] =
            [0x332288, 0x88CCEE, 0xDDCC77, 0xCC6677, 0x117733, 0xAA4499, 0x44AA99, 0x999933, 0x882255];
        Self::hex(SET[index % SET.len()])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let channels = if self.0[3] == 255 { &self.0[..3] } else { &self.0[..] };
        f.write_str("#")?;
        channels.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}
