//! A level from above: an image with axes in world units, a heading and a legend.

use crate::Result;
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::report::grouped;

/// The most pixels along a side of the plot, and of one cell.
pub(super) const PLOT_SIDE: u32 = 1100;
const CELL_SIDE: u32 = 40;
/// The room around the plot, for the heading and the axes.
const LEFT: f32 = 84.0;
const TOP: f32 = 84.0;
const BOTTOM: f32 = 58.0;
const GAP: f32 = 28.0;
const LABEL_SIZE: f32 = 12.0;
const LEAST_TICK_SPACING: f64 = 70.0;
const BAR_HEIGHT: f32 = 220.0;
const LONGEST_LABEL: usize = 64;
const NO_DATA: Colour = Colour::hex(0xE9E6DF);

/// What the colours of a [`HeatMap`](super::stbsp::HeatMap) mean.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Legend {
    /// What is shown, with its unit.
    pub title: String,
    /// Colours and their labels, from top to bottom.
    pub rows: Vec<(Colour, String)>,
    /// Whether the rows are evenly spaced stops of a gradient, the highest first, and not separate classes.
    pub is_gradient: bool,
}

pub(super) struct Chart<'a> {
    pub(super) title: &'a str,
    pub(super) subtitle: String,
    /// North is up. It is clear where there is nothing to show.
    pub(super) image: &'a Image,
    /// The image's lowest and highest corner in world units.
    pub(super) bounds: [[f64; 2]; 2],
    pub(super) legend: &'a Legend,
    /// Further colours, listed under the legend.
    pub(super) keys: Vec<(Colour, &'a str)>,
    /// What the clear parts of the image mean.
    pub(super) empty: &'a str,
    pub(super) outline: &'a [[[f32; 2]; 2]],
}

/// Where the world lies in the picture.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    place: Rect,
    bounds: [[f64; 2]; 2],
}

impl Chart<'_> {
    pub(super) fn draw(&self) -> Result<(Picture, Plot)> {
        let Self { image, legend, subtitle, .. } = self;
        let zoom = (PLOT_SIDE / image.width().max(image.height())).clamp(1, CELL_SIDE);
        let place = Rect::new(LEFT, TOP, (image.width() * zoom) as f32, (image.height() * zoom) as f32);
        let (plot, title) = (Plot { place, bounds: self.bounds }, shortened(self.title));

        let legend_left = LEFT + place.width + GAP;
        let labels = legend.rows.iter().map(|(_, label)| label.as_str()).chain(self.keys.iter().map(|key| key.1));
        let widths = labels.map(|label| text_width(&shortened(label), 13.0));
        let right = (legend_left + 30.0 + widths.fold(80.0, f32::max))
            .max(LEFT + text_width(subtitle, 13.0))
            .max(LEFT + text_width(&title, 20.0));
        let height = TOP + place.height.max(key_height(legend) + (self.keys.len() + 2) as f32 * LEGEND_ROW) + BOTTOM;
        let mut picture = Picture::new((right + GAP).ceil() as u32, height.ceil() as u32, Colour::PAPER);
        picture.heading(LEFT, &title, subtitle);
        picture.rect(place, Style::fill(NO_DATA));
        // Dark under the image and light over it, so that the outline shows on bare ground and on every colour.
        let outline: Vec<_> = self.outline.iter().filter_map(|&segment| plot.clipped(segment)).collect();
        let has_outline = !outline.is_empty();
        if has_outline {
            picture.paths(outline.clone(), Style::stroke(Colour::INK, 1.0));
        }
        picture.image(place, (*image).clone());
        if has_outline {
            picture.paths(outline, Style::stroke(Colour::WHITE.with_alpha(120), 1.0));
        }
        plot.draw_axes(&mut picture);
        self.draw_legend(&mut picture, legend_left, has_outline)?;
        Ok((picture, plot))
    }

    fn draw_legend(&self, picture: &mut Picture, left: f32, has_outline: bool) -> Result<()> {
        let (legend, rows) = (self.legend, self.legend.rows.iter().enumerate());
        if legend.is_gradient {
            let last = (legend.rows.len() - 1) as f64;
            let ticks: Vec<_> = rows.map(|(row, (_, label))| (1.0 - row as f64 / last, label.clone())).collect();
            picture.scale_bar(Rect::new(left, TOP, 14.0, BAR_HEIGHT), &ticks)?;
        } else {
            rows.for_each(|(row, (colour, label))| {
                picture.legend_row([left, TOP + row as f32 * LEGEND_ROW], *colour, &shortened(label));
            });
        }
        let mut y = TOP + key_height(legend);
        for &(colour, label) in self.keys.iter().chain(&[(NO_DATA, self.empty)]) {
            picture.legend_row([left, y], colour, label);
            y += LEGEND_ROW;
        }
        if has_outline {
            let middle = y + 0.5 * LEGEND_ROW + 0.5;
            picture.line([left, middle], [left + 14.0, middle], Colour::FAINT_INK, 1.0);
            picture.legend_label([left, y], "the level");
        }
        Ok(())
    }
}

impl Legend {
    /// [`Colour::scale`], with a label for each of five shares of it from 0 to 1.
    pub(super) fn gradient(title: &str, label: impl Fn(f64) -> String) -> Self {
        let rows = [1.0, 0.75, 0.5, 0.25, 0.0].map(|share| (Colour::scale(share), label(share)));
        Self { title: title.to_owned(), rows: rows.into(), is_gradient: true }
    }
}

/// The end of a long name, which is the part that tells it from others.
pub(super) fn shortened(text: &str) -> String {
    match text.chars().count().checked_sub(LONGEST_LABEL + 3) {
        Some(extra @ 1..) => "...".chars().chain(text.chars().skip(extra + 3)).collect(),
        _ => text.to_owned(),
    }
}

fn key_height(legend: &Legend) -> f32 {
    if legend.is_gradient { BAR_HEIGHT + LEGEND_ROW } else { legend.rows.len() as f32 * LEGEND_ROW }
}

impl Plot {
    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> [f32; 2] {
        let [[left, bottom], [right, top]] = self.bounds;
        let (across, down) = ((x - left) / (right - left), (top - y) / (top - bottom));
        [self.place.x + across as f32 * self.place.width, self.place.y + down as f32 * self.place.height]
    }

    /// The part of a segment that lies within the plot, in pixels.
    fn clipped(&self, segment: [[f32; 2]; 2]) -> Option<Vec<[f32; 2]>> {
        let [from, to] = segment.map(|point| point.map(f64::from));
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            // A segment along the other axis gives infinities here, which decide the same way.
            let [a, b] = self.bounds.map(|corner| (corner[axis] - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        let point = |share: f64| self.pixel([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
        let is_finite = segment.as_flattened().iter().all(|value| value.is_finite());
        (is_finite && enters < leaves).then(|| vec![point(enters), point(leaves)])
    }

    /// Powers of two, as a mapper's grid has.
    fn ticks(&self, axis: usize, pixels: f32) -> impl Iterator<Item = f64> + use<> {
        let [low, high] = self.bounds.map(|corner| corner[axis]);
        let spacing = ((high - low) * LEAST_TICK_SPACING / f64::from(pixels)).log2().ceil().exp2();
        ((low / spacing).ceil() as i64..=(high / spacing).floor() as i64).map(move |tick| tick as f64 * spacing)
    }

    fn draw_axes(&self, picture: &mut Picture) {
        let (place, ink) = (self.place, Colour::FAINT_INK);
        let bottom = place.y + place.height;
        let label = |value: f64| if value.fract() == 0.0 { grouped(value) } else { value.to_string() };
        picture.rect(place.inset(-0.5), Style::stroke(ink, 1.0));
        for value in self.ticks(0, place.width) {
            let x = self.pixel([value, 0.0])[0].round() - 0.5;
            picture.line([x, bottom + 1.0], [x, bottom + 5.0], ink, 1.0);
            picture.text([x, bottom + 16.0], LABEL_SIZE, Align::Centre, Colour::INK, &label(value));
        }
        for value in self.ticks(1, place.height) {
            let y = self.pixel([0.0, value])[1].round() + 0.5;
            picture.line([place.x - 5.0, y], [place.x - 1.0, y], ink, 1.0);
            picture.text([place.x - 9.0, y], LABEL_SIZE, Align::Right, Colour::INK, &label(value));
        }
        picture.text([place.centre()[0], bottom + 38.0], LABEL_SIZE, Align::Centre, ink, "x, in world units");
        picture.text([place.x - 9.0, place.y - 16.0], LABEL_SIZE, Align::Right, ink, "y");
    }
}
