//! Many castles on one page.

use std::collections::BTreeMap;

use super::board::GROUND;
use super::legend::label;
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, text_width};
use crate::report::count;
use crate::stronghold::{Castle, GRID, limits};
use crate::{Error, Result};

const GAP: f32 = 16.0;
const CAPTION: f32 = 22.0;
const TOP: f32 = 64.0;

/// Small pictures of the whole grid of each castle, with their names, in the order given.
pub fn contact_sheet(title: &str, castles: impl IntoIterator<Item = (String, Castle)>) -> Result<Picture> {
    let (mut thumbnails, mut key) = (Vec::new(), BTreeMap::new());
    for (name, castle) in castles {
        limits::SHEET_CASTLES.check(thumbnails.len() + 1)?;
        let items: std::collections::BTreeSet<_> = castle.placements().map(|(_, placed)| placed.item).collect();
        key.extend(items.into_iter().map(|item| ((item.kind(), label(item)), item.colour())));
        thumbnails.push((name, thumbnail(&castle)?));
    }
    if thumbnails.is_empty() {
        return Err(Error::refused("there is no castle to draw"));
    }
    let side = (GRID * if thumbnails.len() > 24 { 2 } else { 3 }) as f32;
    let columns = ((thumbnails.len() as f32 * 1.4).sqrt().ceil() as usize).min(thumbnails.len());
    let right = GAP + columns as f32 * (side + GAP);
    let height =
        (thumbnails.len().div_ceil(columns) as f32 * (side + CAPTION + GAP)).max(key.len() as f32 * LEGEND_ROW + GAP);
    let mut picture = Picture::new(right as u32 + 200, (TOP + height) as u32, Colour::PAPER);
    picture.heading(GAP, title, &count(thumbnails.len(), "castle"));
    for (index, (name, image)) in thumbnails.into_iter().enumerate() {
        let (x, y) =
            (GAP + (index % columns) as f32 * (side + GAP), TOP + (index / columns) as f32 * (side + CAPTION + GAP));
        picture.image(Rect::new(x, y, side, side), image);
        picture.text([x + side / 2.0, y + side + CAPTION / 2.0], 12.0, Align::Centre, Colour::INK, &tail(&name, side));
    }
    for (row, ((_, label), colour)) in key.into_iter().enumerate() {
        picture.legend_row([right, TOP + row as f32 * LEGEND_ROW], colour, &label);
    }
    Ok(picture)
}

/// The end of a path says most, so that is what is kept of one that is too wide.
fn tail(name: &str, width: f32) -> String {
    let fits = |(start, _): &(usize, char)| text_width(&name[*start..], 12.0) <= width - 12.0;
    match name.char_indices().find(fits) {
        Some((0, _)) | None => name.to_owned(),
        Some((start, _)) => format!("…{}", &name[start..]),
    }
}

fn thumbnail(castle: &Castle) -> Result<Image> {
    let mut image = Image::filled(GRID as u32, GRID as u32, GROUND)?;
    let placed = || castle.placements().map(|(_, placed)| placed);
    let yards =
        placed().flat_map(|placed| placed.yard().map(move |tile| (tile, placed.item.colour().mix(GROUND, 0.72))));
    let items = placed().flat_map(|placed| placed.footprint().map(move |tile| (tile, placed.item.colour())));
    for (tile, colour) in yards.chain(items).filter(|(tile, _)| tile.is_on_grid()) {
        image.row_mut(tile.y as u32)[tile.x as usize] = colour.0;
    }
    Ok(image)
}
