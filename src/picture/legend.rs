//! Titles and legends, drawn alike for every format.

use super::{Align, Colour, Image, Picture, Rect, Style};
use crate::Result;

/// The height of one line of a legend.
pub(crate) const LEGEND_ROW: f32 = 20.0;
const TEXT_SIZE: f32 = 13.0;

impl Picture {
    /// A title and a line under it, from `left`, in the top 60 pixels.
    pub(crate) fn heading(&mut self, left: f32, title: &str, subtitle: &str) {
        self.text([left, 22.0], 20.0, Align::Left, Colour::INK, title);
        self.subtitle(left, subtitle);
    }

    /// The line under the title alone. Gives the area that it can touch.
    pub(crate) fn subtitle(&mut self, left: f32, text: &str) -> Rect {
        self.text([left, 45.0], TEXT_SIZE, Align::Left, Colour::FAINT_INK, text);
        Rect::new(left - 2.0, 36.0, super::text_width(text, TEXT_SIZE).ceil() + 4.0, 20.0)
    }

    /// A swatch and its label, in a line whose top left is `at`.
    pub(crate) fn legend_row(&mut self, [x, y]: [f32; 2], colour: Colour, label: &str) {
        self.rect(
            Rect::new(x + 0.5, y + 3.5, 13.0, 13.0),
            Style::fill(colour).outlined(colour.mix(Colour::INK, 0.6), 1.0),
        );
        self.legend_label([x, y], label);
    }

    /// The label alone, beside a symbol that the caller draws.
    pub(crate) fn legend_label(&mut self, [x, y]: [f32; 2], label: &str) {
        self.text([x + 22.0, y + LEGEND_ROW / 2.0], TEXT_SIZE, Align::Left, Colour::INK, label);
    }

    /// An upright bar of [`Colour::scale`], with labels at positions from 0 (bottom) to 1.
    pub(crate) fn scale_bar(&mut self, place: Rect, ticks: &[(f64, String)]) -> Result<()> {
        let pixels = (0..=255).rev().flat_map(|step| Colour::scale(f64::from(step) / 255.0).0).collect();
        self.image(place, Image::from_rgba(1, 256, pixels)?);
        let right = place.x + place.width;
        for (position, label) in ticks {
            let y = place.y + place.height * (1.0 - *position as f32);
            self.line([right, y], [right + 4.0, y], Colour::FAINT_INK, 1.0);
            self.text([right + 8.0, y], TEXT_SIZE, Align::Left, Colour::INK, label);
        }
        Ok(())
    }
}

/// The distance between an axis's ticks: the least of 1, 2 and 5 times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}
