//! Pictures of a zone and of a tile, with their outlines, labels and legend.

use std::collections::{HashMap, HashSet};

use super::axes;
use super::check::recoded;
use super::codes;
use super::mosaic::{GameArea, Mosaic, Placement};
use super::quadtree::Cell;
use super::summary::tally;
use super::{Options, WorldDir, WorldMap, Zone};
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::report::{count, list};
use crate::{Context, Finding, Result};

const MARGIN: f32 = 24.0;
/// The heading, and the label of the first row of parts.
const TOP: f32 = 88.0;
const LABEL: f32 = 11.0;
const CAPTION: f32 = 13.0;
const LEGEND_WIDTH: f32 = 270.0;
/// Up to this many outlines are named one by one in the legend.
const MOST_NAMED: usize = 24;
const MISSING: Colour = Colour::hex(0xCC3311);

/// A picture with room for `size` pixels of content, and where that content's top left is.
fn sheet(
    size: [u32; 2],
    heading: [&str; 2],
    legend: &[(Colour, String)],
    axes: Option<&GameArea>,
    bare: bool,
) -> (Picture, [f32; 2]) {
    if bare {
        return (Picture::new(size[0], size[1], Colour::PAPER), [0.0; 2]);
    }
    let [left, below] = axes.map_or([0.0; 2], |_| axes::ROOM);
    let legend_left = left + size[0] as f32 + 2.0 * MARGIN;
    let words = text_width(heading[0], 20.0).max(text_width(heading[1], CAPTION)).min(1400.0) + 2.0 * MARGIN;
    let width = words.max(legend_left + if legend.is_empty() { 0.0 } else { LEGEND_WIDTH });
    let height = TOP + (size[1] as f32 + below).max(legend.len() as f32 * LEGEND_ROW) + MARGIN;
    let mut picture = Picture::new(width as u32, height as u32, Colour::PAPER);
    picture.heading(MARGIN, heading[0], heading[1]);
    for (row, (colour, label)) in legend.iter().enumerate() {
        picture.legend_row([legend_left, TOP + row as f32 * LEGEND_ROW], *colour, label);
    }
    let corner = [MARGIN + left, TOP];
    axes.into_iter().for_each(|area| axes::draw(&mut picture, area, corner));
    (picture, corner)
}

/// The axes of a picture that is all one place. Between several parts there is no room for them.
fn axes_of(mosaic: &Mosaic) -> Option<&GameArea> {
    mosaic.game_areas.first().filter(|_| mosaic.parts.len() == 1)
}

/// The textures and, if they are wanted, the roads, under a heading unless the picture is bare.
fn map_sheet(
    image: Image,
    mosaic: &Mosaic,
    heading: [&str; 2],
    legend: &[(Colour, String)],
    options: &Options,
) -> (Picture, [f32; 2]) {
    let (mut picture, [left, top]) = if options.bare {
        (Picture::from(image), [0.0; 2])
    } else {
        let (mut picture, [x, y]) = sheet([mosaic.width, mosaic.height], heading, legend, axes_of(mosaic), false);
        picture.image(Rect::new(x, y, mosaic.width as f32, mosaic.height as f32), image);
        (picture, [x, y])
    };
    if options.draws_roads() && !mosaic.roads.is_empty() {
        let polygons = mosaic.roads.iter().map(|polygon| polygon.iter().map(|[x, y]| [left + x, top + y]).collect());
        picture.paths(polygons.collect(), Style::fill(Colour::WHITE));
    }
    (picture, [left, top])
}

fn zoom_colour(zoom: u32) -> Colour {
    Colour::category(zoom as usize + 2)
}

fn title(context: &Context<'_>, kind: &str) -> String {
    if context.name.is_empty() { format!("Mini-map {kind}") } else { context.name.to_owned() }
}

fn orientation(options: &Options, axes: Option<&GameArea>) -> String {
    let direction = if options.y_down { "mirrored, so that south is up" } else { "north is up" };
    format!("{direction}{}", axes.map_or("", |_| "; the axes are the game's x and y"))
}

fn rect_of(placement: &Placement, [left, top]: [f32; 2]) -> Rect {
    Rect::new(left + placement.x as f32, top + placement.y as f32, placement.width as f32, placement.height as f32)
}

impl WorldDir {
    /// The stitched zone, or the outlines of its quadtree where no texture can be read.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        let zone = self.zone(context)?;
        let mut mosaic = zone.stitch(options)?;
        let mut picture = match mosaic.image.take() {
            Some(image) => {
                let zooms = list(tally(mosaic.parts.iter().map(|part| part.zoom)).keys(), 6);
                let subtitle = format!(
                    "The {} texture at zoom {zooms}; {}",
                    options.layer,
                    orientation(options, axes_of(&mosaic))
                );
                let is_gap =
                    |tile: &Placement| !tile.readable && zone.tiles[tile.tile].zoom == mosaic.parts[tile.part].zoom;
                let legend =
                    mosaic.placements.iter().any(is_gap).then(|| (MISSING, "missing or unreadable tile".to_owned()));
                let heading = [&title(context, "zone")[..], &subtitle];
                let (mut picture, corner) = map_sheet(image, &mosaic, heading, legend.as_slice(), options);
                if !options.bare {
                    zone.draw_grid(&mut picture, &mosaic, corner, options);
                    label_parts(&mut picture, &mosaic, corner);
                }
                picture
            }
            None => zone.draw_outlines(&mosaic, options),
        };
        mosaic.notes.into_iter().for_each(|note| picture.note(note));
        Ok(picture)
    }
}

fn label_parts(picture: &mut Picture, mosaic: &Mosaic, [left, top]: [f32; 2]) {
    for part in &mosaic.parts {
        let face = format!("face {}", part.face);
        let area = mosaic.game_areas.iter().find(|area| [area.x, area.y].map(u64::from) == part.corner);
        let placed = area.map(|area| format!("{face}; {}", axes::extent(area)));
        let fits = |label: &String| text_width(label, CAPTION) <= part.size()[0] as f32;
        if let Some(label) = placed.into_iter().chain([face]).find(fits) {
            let at = [left + part.corner[0] as f32, top + part.corner[1] as f32 - 11.0];
            picture.text(at, CAPTION, Align::Left, Colour::INK, &label);
        }
    }
}

impl Zone<'_> {
    /// The edges and the positions of the stitched zoom's tiles.
    fn draw_grid(&self, picture: &mut Picture, mosaic: &Mosaic, corner: [f32; 2], options: &Options) {
        for placement in &mosaic.placements {
            let (tile, rect) = (&self.tiles[placement.tile], rect_of(placement, corner));
            let Some(cell) = tile.cell().filter(|cell| cell.zoom == mosaic.parts[placement.part].zoom) else {
                continue;
            };
            if !placement.readable {
                picture.rect(rect.inset(1.0), Style::stroke(MISSING, 2.0));
            } else if rect.width >= 16.0 && !options.hide_outlines {
                picture.rect(rect.inset(0.5), Style::stroke(Colour::WHITE.with_alpha(48), 1.0));
            }
            let label = format!("{}, {}", cell.x, cell.y);
            let plate = Rect::new(rect.x + 3.0, rect.y + 3.0, text_width(&label, LABEL).ceil() + 8.0, 16.0);
            if plate.width + 6.0 <= rect.width && !options.hide_names {
                picture.rect(plate, Style::fill(Colour::INK.with_alpha(150)));
                picture.text(plate.centre(), LABEL, Align::Centre, Colour::WHITE, &label);
            }
        }
    }

    fn outline_legend(&self) -> Vec<(Colour, String)> {
        let mut tiles: Vec<_> = self.tiles.iter().filter(|tile| tile.position.is_some()).collect();
        tiles.sort_by_key(|tile| (tile.zoom, tile.face, tile.position));
        if tiles.len() <= MOST_NAMED {
            return tiles.iter().map(|tile| (zoom_colour(tile.zoom), tile.name.chars().take(34).collect())).collect();
        }
        let row = |(zoom, number)| (zoom_colour(zoom), format!("zoom {zoom}: {}", count(number, "tile")));
        tally(tiles.iter().map(|tile| tile.zoom)).into_iter().map(row).collect()
    }

    fn draw_outlines(&self, mosaic: &Mosaic, options: &Options) -> Picture {
        let reason = mosaic.notes.first().map_or("", |note| &note.message);
        let subtitle = format!("{}; {}", reason.replacen("only", "Only", 1), orientation(options, axes_of(mosaic)));
        let heading = [&title(&self.context, "zone")[..], &subtitle];
        let (mut picture, corner) =
            sheet([mosaic.width, mosaic.height], heading, &self.outline_legend(), axes_of(mosaic), options.bare);
        let tiles = mosaic.placements.iter().map(|placement| (&self.tiles[placement.tile], rect_of(placement, corner)));
        let tiles: Vec<_> = tiles.filter_map(|(tile, rect)| Some((tile.face, tile.cell()?, rect))).collect();
        let taken: HashSet<(u32, Cell)> = tiles
            .iter()
            .flat_map(|&(face, cell, _)| (0..=cell.zoom).map(move |zoom| (face, cell.ancestor(zoom))))
            .collect();
        let mut drawn = HashMap::new();
        for &(face, cell, rect) in &tiles {
            let holder = (0..cell.zoom).rev().find_map(|zoom| drawn.get(&(face, cell.ancestor(zoom))));
            let rect = holder.map_or(rect, |&holder| nested(rect, holder));
            drawn.insert((face, cell), rect);
            let colour = zoom_colour(cell.zoom);
            let line = (rect.width / 8.0).min(2.0);
            let style = Style::fill(Colour::PAPER.mix(colour, 0.2)).outlined(colour.mix(Colour::INK, 0.15), line);
            picture.rect(rect.inset(line / 2.0), style);
            // The label goes where no finer tile will cover it.
            let quarters = [[0, 0], [1, 0], [0, 1], [1, 1]];
            let is_free = |[x, y]: &[u32; 2]| {
                !taken.contains(&(face, Cell { zoom: cell.zoom + 1, x: 2 * cell.x + x, y: 2 * cell.y + y }))
            };
            if quarters.iter().all(is_free) {
                label_outline(&mut picture, rect, cell);
            } else if let Some([x, y]) = quarters.into_iter().find(is_free) {
                let (half, y) = (rect.width / 2.0, if options.y_down { y } else { 1 - y });
                label_outline(
                    &mut picture,
                    Rect::new(rect.x + x as f32 * half, rect.y + y as f32 * half, half, half),
                    cell,
                );
            }
        }
        if !options.bare {
            label_parts(&mut picture, mosaic, corner);
        }
        picture
    }
}

/// `rect` standing back from the edges of `holder`, so that the holder's outline stays in view.
fn nested(rect: Rect, holder: Rect) -> Rect {
    let room = holder.inset((rect.width / 18.0).floor().min(3.0));
    let [x, y] = [rect.x.max(room.x), rect.y.max(room.y)];
    let right = (rect.x + rect.width).min(room.x + room.width);
    let bottom = (rect.y + rect.height).min(room.y + room.height);
    if right > x && bottom > y { Rect::new(x, y, right - x, bottom - y) } else { rect }
}

fn label_outline(picture: &mut Picture, room: Rect, cell: Cell) {
    let lines = [format!("zoom {}", cell.zoom), format!("{}, {}", cell.x, cell.y)];
    let widest = lines.iter().map(|line| text_width(line, 1.0)).fold(0.0, f32::max);
    let size = ((room.width - 8.0) / widest).min(15.0).floor();
    let [x, y] = room.centre();
    for (line, shift) in lines.iter().zip([-0.65, 0.65]).filter(|_| size >= 7.0) {
        picture.text([x, y + shift * size], size, Align::Centre, Colour::INK, line);
    }
}

impl WorldMap {
    /// The tile's texture, or its labelled outline if that cannot be read.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        const OUTLINE_SIDE: u32 = 256;
        let (title, cell) = (title(context, "tile"), self.shell.frame.cell());
        self.payload()?;
        let mut mosaic = match self.stitch(context, options) {
            Ok(mosaic) => mosaic,
            Err(error) => {
                let message = format!("only the outline is drawn: {}", error.message());
                let (mut picture, [x, y]) =
                    sheet([OUTLINE_SIDE; 2], [&title, &message.replacen("only", "Only", 1)], &[], None, options.bare);
                let rect = Rect::new(x, y, OUTLINE_SIDE as f32, OUTLINE_SIDE as f32);
                picture.rect(rect.inset(1.0), Style::stroke(Colour::INK, 2.0));
                cell.into_iter().for_each(|cell| label_outline(&mut picture, rect, cell));
                picture.note(Finding { message, ..recoded(codes::OUTLINES_ONLY, &error) });
                return Ok(picture);
            }
        };
        let place = cell.map_or(String::new(), |cell| format!(" of tile {}, {} at zoom {}", cell.x, cell.y, cell.zoom));
        let subtitle = format!("The {} texture{place}; {}", options.layer, orientation(options, None));
        let image = mosaic.image.take().expect("a lone tile without a texture is an error");
        let (mut picture, _) = map_sheet(image, &mosaic, [&title, &subtitle], &[], options);
        mosaic.notes.into_iter().for_each(|note| picture.note(note));
        Ok(picture)
    }
}
