//! Castles on a map, with the tiles that are blocked.

use std::collections::BTreeMap;

use super::page::{Page, badge};
use super::relief::Relief;
use super::view::View;
use crate::picture::{Align, Colour, Picture, Rect, Style, text_width};
use crate::report::count;
use crate::stronghold::map::blocked::Blocked;
use crate::stronghold::map::fit_report::{FitReport, Keep, RULE_NOTICE, file_name, verdict};
use crate::stronghold::map::footprint::{Footprint, Piece};
use crate::stronghold::map::players::KEEP_SIDE;
use crate::stronghold::map::site::{Fit, Site};
use crate::stronghold::{Item, ItemKind, Placement, Tile};
use crate::{Error, Result};

const BLOCKED: Colour = Colour::hex(0xF0000F);
const COLUMN_WIDTH: f32 = 330.0;

/// One castle at one keep.
struct Shown<'a> {
    name: &'a str,
    castle: &'a Footprint,
    site: &'a Site,
    fit: Fit,
}

impl FitReport<'_> {
    /// The map with the best castle at each keep, turned as the game turns it. One keep is shown from close up.
    pub fn picture(&self) -> Result<Picture> {
        let shown: Vec<Shown<'_>> = self.keeps.iter().filter_map(|keep| self.best_at(keep)).collect();
        let view = match shown.as_slice() {
            [] => return Err(Error::refused("there is nothing to draw without a castle and a keep")),
            [only] => {
                let (start, tiles) = (only.site.start(), only.castle.spots.iter().map(|spot| spot.tile()));
                View::around(self.terrain, tiles.map(|tile| start.map_tile(tile)).chain([start.tile]))
            }
            _ => View::whole(self.terrain),
        };
        let relief = Relief::draw(self.terrain, view, true)?;
        let mut page = Page::new(view, relief.image.clone(), COLUMN_WIDTH);
        let is_close = shown.len() == 1;
        shown.iter().for_each(|shown| shown.draw(&mut page, is_close));
        shown.iter().for_each(|shown| shown.mark_blocked(&mut page, is_close));
        shown.iter().for_each(|shown| shown.label(&mut page, is_close));

        let map = file_name(&self.map);
        let title = match self.set.castles.as_slice() {
            [(name, _)] => format!("{} on {map}", file_name(name)),
            castles => format!("The best of {} on {map}", count(castles.len(), "castle")),
        };
        page.frame(&title, RULE_NOTICE);
        page.caption("FIT");
        shown.iter().for_each(|shown| shown.describe(&mut page, 20 / self.keeps.len()));
        page.caption("CASTLE");
        let pieces = shown.iter().flat_map(|shown| &shown.castle.pieces);
        let kinds: BTreeMap<_, _> = pieces.map(|piece| legend_entry(piece.placed.item)).collect();
        let entries = kinds.into_iter().map(|((_, name), colour)| (colour, name));
        page.swatches(&[(BLOCKED, "blocked".to_owned())].into_iter().chain(entries).collect::<Vec<_>>(), false);
        page.ground_legend(&relief)?;
        Ok(page.picture)
    }

    /// The first whole castle, or else the one with the best score and then the fewest tiles blocked.
    fn best_at<'a>(&'a self, keep: &'a Keep) -> Option<Shown<'a>> {
        let castles = self.set.castles.iter().zip(&keep.fits);
        let ((name, castle), &fit) = castles.min_by_key(|(_, fit)| (fit.score.map(|score| -score), fit.blocked))?;
        Some(Shown { name, castle, site: &keep.site, fit })
    }
}

fn is_building(piece: &Piece) -> bool {
    !piece.is_yard && piece.placed.item.side() > 1
}

/// Walls differ only in height, which a map's picture is too small to tell.
fn colour_of(item: Item) -> Colour {
    if item.kind() == ItemKind::Wall { Colour::hex(0x6A7078) } else { item.colour() }
}

/// Items whose colour is not their family's have a line of their own.
fn legend_entry(item: Item) -> ((ItemKind, String), Colour) {
    let is_apart = [Item::PITCH_DITCH, Item::DRAWBRIDGE].contains(&item);
    ((item.kind(), if is_apart { item.to_string() } else { item.kind().name().to_owned() }), colour_of(item))
}

impl Shown<'_> {
    fn buildings(&self) -> impl Iterator<Item = Placement> {
        self.castle.pieces.iter().filter(|piece| is_building(piece)).map(|piece| piece.placed)
    }

    /// The outline of the rectangle of the castle's grid that has these two tiles in opposite corners.
    fn corners(&self, view: View, first: Tile, last: Tile) -> Vec<[f32; 2]> {
        view.corners(self.site.start().map_tile(first), self.site.start().map_tile(last))
    }

    fn square(&self, view: View, tile: Tile, side: i32) -> Vec<[f32; 2]> {
        self.corners(view, tile, tile.offset(side - 1, side - 1))
    }

    /// Tiles in the order of the grid, as one outline for each run of them.
    fn runs(&self, view: View, tiles: &[Tile]) -> Vec<Vec<[f32; 2]>> {
        tiles.chunk_by(|a, b| a.offset(1, 0) == *b).map(|run| self.corners(view, run[0], run[run.len() - 1])).collect()
    }

    fn draw(&self, Page { picture, view, .. }: &mut Page, is_close: bool) {
        let mut areas: BTreeMap<[u8; 4], Vec<Tile>> = BTreeMap::new();
        for (spot, piece) in self.castle.spots.iter().map(|&spot| (spot, self.castle.piece(spot))) {
            let colour = colour_of(piece.placed.item);
            if !is_building(&piece) {
                areas
                    .entry(if piece.is_yard { colour.with_alpha(80) } else { colour }.0)
                    .or_default()
                    .push(spot.tile());
            }
        }
        areas.iter().for_each(|(&colour, tiles)| picture.paths(self.runs(*view, tiles), Style::fill(Colour(colour))));
        for Placement { item, tile } in self.buildings() {
            let edge = item.colour().mix(Colour::hex(0), 0.5);
            let style = Style::fill(item.colour()).outlined(edge, if is_close { 1.1 } else { 0.6 });
            picture.paths(vec![self.square(*view, tile, item.side())], style);
        }
    }

    fn mark_blocked(&self, Page { picture, view, .. }: &mut Page, is_close: bool) {
        let items = self.site.blocked_items(self.castle);
        for Blocked { item, tile, .. } in items.iter().filter(|blocked| blocked.item.side() > 1 && !blocked.yard_only) {
            let outline = Style::fill(Colour::CLEAR).outlined(BLOCKED, if is_close { 2.5 } else { 1.2 });
            picture.paths(vec![self.square(*view, *tile, item.side())], outline);
        }
        let tiles: Vec<Tile> = self.site.blocked_tiles(self.castle).into_iter().map(|(tile, _)| tile).collect();
        // The white rim keeps them apart from a castle's own reds, also for colour-blind readers.
        if is_close {
            let style = Style::fill(BLOCKED).outlined(Colour::WHITE, 1.1);
            let centres = tiles.iter().map(|&tile| view.middle(self.site.start().map_tile(tile), 1));
            centres.for_each(|centre| picture.circle(centre, 0.55 * view.unit, style));
        } else if !tiles.is_empty() {
            picture.paths(self.runs(*view, &tiles), Style::fill(Colour::WHITE).outlined(Colour::WHITE, 2.0));
            picture.paths(self.runs(*view, &tiles), Style::fill(BLOCKED));
        }
    }

    /// From close up each building's name, and from afar the player's number on the keep.
    fn label(&self, Page { picture, view, .. }: &mut Page, is_close: bool) {
        let middle = |Placement { item, tile }| {
            let square = self.square(*view, tile, item.side());
            [0, 1].map(|axis| (square[0][axis] + square[2][axis]) / 2.0)
        };
        if !is_close {
            let (start, keep) = (self.site.start(), self.buildings().find(|placed| placed.item == Item::KEEP));
            return badge(picture, keep.map_or(view.middle(start.tile, KEEP_SIDE), middle), 11.0, start.player);
        }
        for placed in self.buildings() {
            let (item, [x, y]) = (placed.item, middle(placed));
            let room = 2.0 * view.unit * item.side() as f32 - 14.0;
            let size = (13.0 * room / text_width(item.label(), 13.0)).min(13.0);
            let width = text_width(item.label(), size) + 4.0;
            if size >= 7.0 && placed.footprint().any(|tile| self.site.obstacle(tile).is_some()) {
                picture.rect(Rect::new(x - width / 2.0, y - size / 2.0, width, size + 1.0), Style::fill(item.colour()));
            }
            if size >= 7.0 {
                picture.text([x, y], size, Align::Centre, item.colour().contrast(), item.label());
            }
        }
    }

    /// Its lines in the column, with at most `lines` for what is blocked.
    fn describe(&self, page: &mut Page, lines: usize) {
        const INDENT: f32 = 26.0;
        if let Some([x, y]) = page.next_line(4.0) {
            badge(&mut page.picture, [x + 9.0, y + 14.0], 9.0, self.site.start().player);
        }
        page.paragraph(file_name(self.name), INDENT, Colour::INK, 1);
        let colour = if self.fit.is_full() { Colour::hex(0x1B7837) } else { BLOCKED.mix(Colour::INK, 0.25) };
        page.paragraph(&verdict(self.fit), INDENT, colour, 1);
        let mut all = Blocked::describe_all(&self.site.blocked_items(self.castle));
        if all.len() > lines {
            let more = all.split_off(lines - 1).len();
            all.push(format!("and {more} more"));
        }
        all.iter().for_each(|line| page.paragraph(line, INDENT, Colour::FAINT_INK, 1));
    }
}
