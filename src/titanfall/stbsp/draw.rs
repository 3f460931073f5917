//! A heat map with its axes, legend and outline.

use super::{Grid, HeatMap, Legend, Options, StbspFile};
use crate::picture::{Align, Colour, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::report::{count, grouped};
use crate::{Context, Result};

/// The most pixels along a side of the plot, and of one cell.
const PLOT_SIDE: u32 = 1100;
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

/// Where the world lies in the picture.
#[derive(Clone, Copy)]
struct Plot {
    place: Rect,
    bounds: [[f64; 2]; 2],
}

impl StbspFile {
    /// The heat map of the part of the grid that has data, with axes in world units and a legend.
    ///
    /// With [`Options::bare`] it is the image of [`Self::heat_map`].
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        let map =
            if options.bare { self.heat_map(options) } else { self.heat_map_of(self.framed(), PLOT_SIDE, options) }?;
        let mut picture =
            if options.bare { map.image().clone().into() } else { self.draw(&map, context.name, options)? };
        map.notes().iter().for_each(|note| picture.note(note.clone()));
        Ok(picture)
    }

    /// The columns with data and a margin, since most of a retail grid is empty.
    fn framed(&self) -> Grid {
        const MARGIN: u32 = 2;
        let filled = Grid::around(self.columns().filter(|column| !column.is_empty()).map(|column| column.grid()));
        let Grid { lowest, size } = if filled.area() > 0 { filled } else { self.grid() };
        Grid { lowest: lowest.map(|cell| cell - MARGIN as i32), size: size.map(|cells| cells + 2 * MARGIN) }
    }

    fn draw(&self, map: &HeatMap, name: &str, options: &Options) -> Result<Picture> {
        let (image, legend) = (map.image(), map.legend());
        let zoom = (PLOT_SIDE / image.width().max(image.height())).clamp(1, CELL_SIDE);
        let place = Rect::new(LEFT, TOP, (image.width() * zoom) as f32, (image.height() * zoom) as f32);
        let plot = Plot { place, bounds: map.bounds() };
        let title = shortened(if name.is_empty() { "texture-streaming data" } else { name });
        let (cells, materials) = (count(self.cells().count(), "cell"), count(self.material_records.len(), "material"));
        let subtitle =
            format!("{}; {cells} with data, {materials}, version {}", shortened(&legend.title), self.version);

        let legend_left = LEFT + place.width + GAP;
        let labels = legend.rows.iter().map(|(_, label)| text_width(&shortened(label), 13.0));
        let right = (legend_left + 30.0 + labels.fold(80.0, f32::max))
            .max(LEFT + text_width(&subtitle, 13.0))
            .max(LEFT + text_width(&title, 20.0));
        let height = TOP + place.height.max(key_height(legend) + 2.0 * LEGEND_ROW) + BOTTOM;
        let mut picture = Picture::new((right + GAP).ceil() as u32, height.ceil() as u32, Colour::PAPER);
        picture.heading(LEFT, &title, &subtitle);
        picture.rect(place, Style::fill(NO_DATA));
        // Dark under the heat map and light over it, so that the outline shows on bare ground and on every colour.
        let outline: Vec<_> = options.outline.iter().filter_map(|&segment| plot.clipped(segment)).collect();
        if !outline.is_empty() {
            picture.paths(outline.clone(), Style::stroke(Colour::INK, 1.0));
        }
        picture.image(place, image.clone());
        let has_outline = !outline.is_empty();
        if has_outline {
            picture.paths(outline, Style::stroke(Colour::WHITE.with_alpha(120), 1.0));
        }
        plot.draw_axes(&mut picture);
        draw_legend(&mut picture, legend_left, legend, has_outline)?;
        Ok(picture)
    }
}

/// The end of a long name, which is the part that tells it from others.
fn shortened(text: &str) -> String {
    match text.chars().count().checked_sub(LONGEST_LABEL + 3) {
        Some(extra @ 1..) => "...".chars().chain(text.chars().skip(extra + 3)).collect(),
        _ => text.to_owned(),
    }
}

fn key_height(legend: &Legend) -> f32 {
    if legend.is_gradient { BAR_HEIGHT + LEGEND_ROW } else { legend.rows.len() as f32 * LEGEND_ROW }
}

fn draw_legend(picture: &mut Picture, left: f32, legend: &Legend, has_outline: bool) -> Result<()> {
    let rows = legend.rows.iter().enumerate();
    if legend.is_gradient {
        let last = (legend.rows.len() - 1) as f64;
        let ticks: Vec<_> = rows.map(|(row, (_, label))| (1.0 - row as f64 / last, label.clone())).collect();
        picture.scale_bar(Rect::new(left, TOP, 14.0, BAR_HEIGHT), &ticks)?;
    } else {
        rows.for_each(|(row, (colour, label))| {
            picture.legend_row([left, TOP + row as f32 * LEGEND_ROW], *colour, &shortened(label));
        });
    }
    let y = TOP + key_height(legend);
    picture.legend_row([left, y], NO_DATA, "no data");
    if has_outline {
        let middle = y + 1.5 * LEGEND_ROW + 0.5;
        picture.line([left, middle], [left + 14.0, middle], Colour::FAINT_INK, 1.0);
        picture.legend_label([left, y + LEGEND_ROW], "the level");
    }
    Ok(())
}

impl Plot {
    fn pixel(&self, [x, y]: [f64; 2]) -> [f32; 2] {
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
