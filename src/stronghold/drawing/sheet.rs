//! Many castles on one page, grouped by lord.

use std::collections::{BTreeMap, BTreeSet};

use super::board::GROUND;
use super::legend::label;
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::report::count;
use crate::stronghold::slots::group_by_lord;
use crate::stronghold::{Castle, GRID, ItemKind, Placement, limits};
use crate::{Error, Result};

const GAP: f32 = 16.0;
const HEADING: f32 = 34.0;
const NAME_SIZE: f32 = 15.0;
/// Room for a name of two lines.
const CAPTION: f32 = 42.0;
const TOP: f32 = 64.0;
const KEY_WIDTH: f32 = 220.0;
const ERROR: Colour = Colour::hex(0xD7191C);

/// Small pictures of the whole grid of each castle, with their names. See [`ContactSheet`].
pub fn contact_sheet(title: &str, castles: impl IntoIterator<Item = (String, Castle)>) -> Result<Picture> {
    let mut sheet = ContactSheet::default();
    castles.into_iter().try_for_each(|(path, castle)| sheet.add(&path, &castle, 0))?;
    sheet.draw(title)
}

/// A page of small pictures of castles, grouped by the lord that their paths suggest.
#[derive(Debug, Clone, Default)]
pub struct ContactSheet {
    entries: Vec<Entry>,
    key: BTreeMap<(ItemKind, String), Colour>,
}

#[derive(Debug, Clone)]
struct Entry {
    path: String,
    image: Image,
    errors: usize,
}

impl ContactSheet {
    /// Adds a castle under its path within the pack. One with `errors` is marked.
    pub fn add(&mut self, path: &str, castle: &Castle, errors: usize) -> Result<()> {
        limits::SHEET_CASTLES.check(self.entries.len() + 1)?;
        let items: BTreeSet<_> = castle.placements().map(|(_, placed)| placed.item).collect();
        let shown = items.into_iter().filter(|item| item.takes_ground());
        self.key.extend(shown.map(|item| ((item.kind(), label(item)), item.colour())));
        self.entries.push(Entry { path: path.replace('\\', "/"), image: castle.thumbnail()?, errors });
        Ok(())
    }

    /// The page.
    pub fn draw(&self, title: &str) -> Result<Picture> {
        if self.entries.is_empty() {
            return Err(Error::refused("there is no castle to draw"));
        }
        let castles = self.entries.len();
        let lords = group_by_lord(&self.entries.iter().map(|entry| entry.path.as_str()).collect::<Vec<_>>());
        let side = (GRID * if castles > 24 { 2 } else { 3 }) as f32;
        // A lord has up to eight castles, so a row holds one lord or more.
        let widest = lords.iter().map(|(_, members)| members.len().min(8)).max().unwrap_or(1);
        let columns = match castles {
            ..=24 => widest.max(castles.min(4)),
            25..=160 => 8,
            _ => 16,
        };
        let (pitch, row_height) = (side + GAP, HEADING + side + CAPTION);
        let (mut places, mut next) = (Vec::new(), 0usize);
        for (_, members) in &lords {
            if next % columns + members.len() > columns {
                next = next.next_multiple_of(columns);
            }
            places.push(next);
            next += members.len();
        }

        let right = GAP + columns as f32 * pitch;
        let height =
            (next.div_ceil(columns) as f32 * row_height).max(HEADING + (self.key.len() + 3) as f32 * LEGEND_ROW);
        let mut picture = Picture::new((right + KEY_WIDTH) as u32, (TOP + height) as u32, Colour::PAPER);
        let faulty = self.entries.iter().filter(|entry| entry.errors > 0).count();
        let faults = if faulty == 0 { String::new() } else { format!(", {faulty} with errors") };
        picture.heading(GAP, title, &(count(castles, "castle") + &faults));
        let corner =
            |place: usize| [GAP + (place % columns) as f32 * pitch, TOP + (place / columns) as f32 * row_height];
        for ((lord, members), first) in lords.iter().zip(places) {
            let ([x, y], width) = (corner(first), members.len().min(columns) as f32 * pitch - GAP);
            let lord = if lord.is_empty() { title } else { lord };
            picture.text([x, y + 13.0], 18.0, Align::Left, Colour::INK, &tail(lord, width, 18.0));
            picture.line([x, y + 27.5], [x + width, y + 27.5], Colour::FAINT_INK, 1.0);
            for (place, &index) in (first..).zip(members) {
                let [x, y] = corner(place);
                self.entries[index].draw(&mut picture, Rect::new(x, y + HEADING, side, side));
            }
        }
        for (row, ((_, label), &colour)) in self.key.iter().enumerate() {
            picture.legend_row([right, TOP + HEADING + row as f32 * LEGEND_ROW], colour, label);
        }
        Ok(picture)
    }
}

impl Entry {
    fn draw(&self, picture: &mut Picture, place: Rect) {
        picture.image(place, self.image.clone());
        let colour = if self.errors > 0 { ERROR } else { Colour::INK };
        if self.errors > 0 {
            let text = count(self.errors, "error");
            let flag = Rect::new(place.x, place.y, text_width(&text, 14.0) + 16.0, 22.0);
            picture.rect(place.inset(1.5), Style::stroke(ERROR, 3.0));
            picture.rect(flag, Style::fill(ERROR));
            picture.text(flag.centre(), 14.0, Align::Centre, Colour::WHITE, &text);
        }
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let fits = |end: &usize| text_width(&name[..*end], NAME_SIZE) <= place.width;
        let ends = name.char_indices().map(|(at, letter)| at + letter.len_utf8());
        let (first, rest) = name.split_at(ends.take_while(fits).last().unwrap_or(0));
        for (line, text) in [first, &tail(rest, place.width, NAME_SIZE)].into_iter().enumerate() {
            let at = [place.centre()[0], place.y + place.height + 12.0 + 17.0 * line as f32];
            if !text.is_empty() {
                picture.text(at, NAME_SIZE, Align::Centre, colour, text);
            }
        }
    }
}

/// The end of a name says most, so that is what is kept of one that is too wide.
fn tail(name: &str, width: f32, size: f32) -> String {
    let fits =
        |(start, _): &(usize, char)| text_width(&name[*start..], size) <= width - if *start > 0 { size } else { 0.0 };
    match name.char_indices().find(fits) {
        Some((0, _)) | None => name.to_owned(),
        Some((start, _)) => format!("…{}", &name[start..]),
    }
}

impl Castle {
    /// A pixel a tile. A gate has a pale line along the way through it.
    pub(crate) fn thumbnail(&self) -> Result<Image> {
        let mut image = Image::filled(GRID as u32, GRID as u32, GROUND)?;
        let placed = || self.placements().map(|(_, placed)| placed).filter(|placed| placed.item.takes_ground());
        let yards =
            placed().flat_map(|placed| placed.yard().map(move |tile| (tile, placed.item.colour().mix(GROUND, 0.72))));
        let painted = |placed: Placement| {
            let (colour, passage, half) = (placed.item.colour(), placed.item.passage(), placed.item.side() / 2);
            let middle = placed.tile.offset(half, half);
            placed.footprint().map(move |tile| match passage {
                Some([0, _]) if tile.x == middle.x => (tile, colour.mix(Colour::WHITE, 0.8)),
                Some([_, 0]) if tile.y == middle.y => (tile, colour.mix(Colour::WHITE, 0.8)),
                _ => (tile, colour),
            })
        };
        for (tile, colour) in yards.chain(placed().flat_map(painted)).filter(|(tile, _)| tile.is_on_grid()) {
            image.row_mut(tile.y as u32)[tile.x as usize] = colour.0;
        }
        Ok(image)
    }
}
