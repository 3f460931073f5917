//! A picture of the atlas with its images outlined.

use super::Options;
use super::codes;
use super::faults::{self, Fault};
use super::forms::Channels;
use super::grid::{Layout, Region, check_layer};
use super::level::Level;
use super::set::TextureSet;
use super::stitch::Window;
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::report::count;
use crate::{Context, Error, Remedy, Result};

/// The longer side that a level is chosen for.
const USUAL_SIDE: u32 = 2048;
/// Past this, even a level that the user chose is shrunk.
const LONGEST_SIDE: u32 = 8192;
/// A small atlas is enlarged to this, so that its labels fit.
const SHORTEST_SIDE: f32 = 720.0;
const MARGIN: f32 = 44.0;
const HEADING: f32 = 84.0;
const LABEL_SIZE: f32 = 12.0;
const GROUND: Colour = Colour::hex(0x2B3138);
const OUTLINE: Colour = Colour::hex(0xFFD166);
const DAMAGE: Colour = Colour::hex(0xFF2E9A);

pub(super) fn draw(set: &TextureSet, options: &Options, context: &Context<'_>) -> Result<Picture> {
    let (layer, layout) = (check_layer(options.layer)?, set.layout());
    let extent =
        extent(set).ok_or_else(|| Error::refused("there is nothing to draw: the index lists no tile and no image"))?;
    let longer_side =
        |level: usize| extent.texels(layout, level).into_iter().map(|span| span.len() as u32).max().unwrap_or(1);
    let level = match options.level {
        Some(level) => Some(set.level(level)?),
        None => {
            set.levels_at_hand().find(|level| longer_side(level.number) <= USUAL_SIDE).or(set.levels_at_hand().last())
        }
    };
    let Some(level) = level else {
        if options.bare {
            set.chosen_level(None)?;
        }
        let mut picture = Frame::new(extent, USUAL_SIDE.min(extent.width.max(extent.height) * 8), options).draw(
            set,
            None,
            "no level is at hand, so only the outlines show",
            &[],
        );
        picture.note(codes::LEVEL_MISSING.finding("no level is at hand, so only the outlines are drawn"));
        return Ok(picture);
    };
    let factor = longer_side(level.number).div_ceil(if options.level.is_some() { LONGEST_SIDE } else { USUAL_SIDE });
    let window = Window { level, layout, texels: extent.texels(layout, level.number) };
    // Alpha may hold anything, such as gloss, so the overview ignores it unless it is bare.
    let channels = options.channels.unwrap_or(if options.bare { Channels::Rgba } else { Channels::Rgb });
    let (image, faults) = shrunk(&window, layer, channels, factor as usize, context)?;
    let shrinking = if factor > 1 { format!(" at 1:{factor}") } else { String::new() };
    let mut picture = if options.bare {
        Picture::from(image)
    } else {
        let source =
            format!("layer {layer} of level {}{shrinking}, {}, border {}", level.number, layout.order, layout.border);
        Frame::new(extent, image.width().max(image.height()), options).draw(
            set,
            Some(image),
            &source,
            &fault_regions(level, layout, &faults),
        )
    };
    if factor > 1 {
        let note = codes::PICTURE_SHRUNK.finding(format!("level {} is drawn{shrinking}", level.number));
        picture.note(note.with_remedy(Remedy::job("vtex export").with_option("region"), "gives every texel"));
    }
    set.caveats().into_iter().chain(faults::describe(set, level, &faults, 1)).for_each(|note| picture.note(note));
    Ok(picture)
}

/// The rectangle around every tile and every image that lies in the grid.
fn extent(set: &TextureSet) -> Option<Region> {
    let (index, layout) = (set.index(), set.layout());
    let tiles = index.readable_tables().filter(|&(level, _)| level == set.fit().level).flat_map(|(level, table)| {
        let side = table.side();
        table
            .tiles()
            .filter_map(move |(row, _)| layout.order.position(row, side))
            .map(move |position| Region::of_tile(level, position))
    });
    // A rectangle that is in doubt may lie anywhere, and its tiles are counted anyway.
    let mut tiles = tiles.peekable();
    let has_tiles = tiles.peek().is_some();
    let images = set.usable_images().filter(|&number| !has_tiles || !set.fit().is_doubtful[number]);
    let (images, side) = (images.map(|number| set.region_of(number)), index.grid_side());
    tiles.chain(images).filter(|region| region.lies_within(side)).reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        Region { x, y, width: (a.x + a.width).max(b.x + b.width) - x, height: (a.y + a.height).max(b.y + b.height) - y }
    })
}

fn fault_regions(level: Level<'_>, layout: Layout, faults: &[Fault]) -> Vec<Region> {
    let positions = faults.iter().filter_map(|&(row, _)| layout.order.position(row, level.table.side()));
    positions.map(|position| Region::of_tile(level.number, position)).collect()
}

/// The window with each square of `factor` x `factor` texels averaged into a pixel.
fn shrunk(
    window: &Window<'_>,
    layer: usize,
    channels: Channels,
    factor: usize,
    context: &Context<'_>,
) -> Result<(Image, Vec<Fault>)> {
    let [across, down] = window.texels.clone().map(|span| span.len());
    let mut pixels = Vec::new();
    let mut sums = vec![([0_u32; 4], 0_u32); across.div_ceil(factor)];
    let mut lines = 0;
    let gaps = window.for_each_band(context, |band| {
        band.for_each_line(layer, |stored, present| {
            let shown = |(&texel, &present)| if present { channels.of_texel(texel) } else { [0; 4] };
            let line: Vec<_> = stored.iter().zip(present).map(shown).collect();
            for ((sum, area), texels) in sums.iter_mut().zip(line.chunks(factor)) {
                texels
                    .iter()
                    .for_each(|texel| *sum = std::array::from_fn(|channel| sum[channel] + u32::from(texel[channel])));
                *area += texels.len() as u32;
            }
            lines += 1;
            if lines % factor == 0 || lines == down {
                pixels.extend(
                    sums.iter_mut()
                        .map(std::mem::take)
                        .flat_map(|(sum, area)| sum.map(|total| ((total + area / 2) / area) as u8)),
                );
            }
            Ok(())
        })
    })?;
    Ok((Image::from_rgba(sums.len() as u32, down.div_ceil(factor) as u32, pixels)?, gaps.faults))
}

/// Where the extent lies on the page.
struct Frame {
    extent: Region,
    /// Pixels a level-0 tile.
    scale: f32,
    outlines: bool,
}

impl Frame {
    fn new(extent: Region, longer_side: u32, options: &Options) -> Self {
        let enlarged = longer_side as f32 * (SHORTEST_SIDE / longer_side as f32).ceil();
        Self { extent, scale: enlarged / extent.width.max(extent.height) as f32, outlines: !options.hide_outlines }
    }

    /// The part of `region` that lies in the extent.
    fn place(&self, region: Region) -> Rect {
        let edges = |start: u32, size: u32, origin: u32, length: u32| {
            [start, start + size].map(|at| (at.saturating_sub(origin).min(length) as f32 * self.scale).round())
        };
        let [left, right] = edges(region.x, region.width, self.extent.x, self.extent.width);
        let [top, bottom] = edges(region.y, region.height, self.extent.y, self.extent.height);
        Rect::new(MARGIN + left, HEADING + top, (right - left).max(1.0), (bottom - top).max(1.0))
    }

    fn draw(&self, set: &TextureSet, texels: Option<Image>, source: &str, damaged: &[Region]) -> Picture {
        let area = self.place(self.extent);
        let legend_top = area.y + area.height + 12.0;
        let mut picture = Picture::new(
            (area.width.max(SHORTEST_SIDE) + 2.0 * MARGIN) as u32,
            (legend_top + LEGEND_ROW + 14.0) as u32,
            Colour::PAPER,
        );
        picture.heading(
            MARGIN,
            "Firefall virtual texture",
            &format!("{}; {source}; the axes count level-0 tiles", count(set.index().images.len(), "image")),
        );
        picture.rect(area, Style::fill(GROUND));
        if let Some(texels) = texels {
            picture.image(area, texels);
        }
        self.draw_axes(&mut picture, area);
        for &region in damaged {
            picture.rect(self.place(region), Style::fill(DAMAGE));
        }
        for image in
            set.images().into_iter().filter(|image| self.outlines && image.usable && image.region.meets(self.extent))
        {
            let place = self.place(image.region);
            picture.rect(
                place.inset(0.5),
                Style::stroke(OUTLINE.with_alpha(if place.width < 24.0 { 110 } else { 255 }), 1.0),
            );
            let label = image
                .assets
                .into_iter()
                .flatten()
                .next()
                .map_or(format!("image {}", image.number), |asset| asset.to_string());
            let tag =
                Rect::new(place.x + 1.0, place.y + 1.0, text_width(&label, LABEL_SIZE).ceil() + 8.0, LABEL_SIZE + 5.0);
            if tag.width + 2.0 <= place.width && 2.0 * tag.height <= place.height {
                picture.rect(tag, Style::fill(Colour::INK.with_alpha(215)));
                picture.text(tag.centre(), LABEL_SIZE, Align::Centre, Colour::WHITE, &label);
            }
        }
        picture.legend_row([MARGIN, legend_top], GROUND, "no texels");
        if self.outlines {
            picture.legend_row([MARGIN + 120.0, legend_top], OUTLINE, "an image, with its first asset");
        }
        if !damaged.is_empty() {
            picture.legend_row([MARGIN + 350.0, legend_top], DAMAGE, &count(damaged.len(), "unusable tile"));
        }
        picture
    }

    fn draw_axes(&self, picture: &mut Picture, area: Rect) {
        let step = ((56.0 / self.scale).ceil() as u32).next_power_of_two();
        let ticks = |start: u32, size: u32| {
            (start.next_multiple_of(step)..=start + size)
                .step_by(step as usize)
                .map(move |tile| (tile.to_string(), ((tile - start) as f32 * self.scale).round() + 0.5))
        };
        for (label, along) in ticks(self.extent.x, self.extent.width) {
            picture.line([area.x + along, area.y - 4.0], [area.x + along, area.y], Colour::FAINT_INK, 1.0);
            picture.text([area.x + along, area.y - 12.0], LABEL_SIZE, Align::Centre, Colour::FAINT_INK, &label);
        }
        for (label, along) in ticks(self.extent.y, self.extent.height) {
            picture.line([area.x - 4.0, area.y + along], [area.x, area.y + along], Colour::FAINT_INK, 1.0);
            picture.text([area.x - 8.0, area.y + along], LABEL_SIZE, Align::Right, Colour::FAINT_INK, &label);
        }
    }
}
