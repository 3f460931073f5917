//! What changed between two castles, drawn over the new one.

use super::board::Board;
use super::page::{MARGIN, page};
use crate::picture::{Colour, LEGEND_ROW, Picture, Style};
use crate::report::count;
use crate::stronghold::Castle;
use crate::stronghold::diff::{Difference, Piece, markers_only_in};

const REMOVED: Colour = Colour::hex(0xD55E00);
const ADDED: Colour = Colour::hex(0x0072B2);
const MOVED: Colour = Colour::hex(0xAA4499);
const REORDERED: Colour = Colour::hex(0xE6C200);

impl Castle {
    /// The castle `new`, faded, with what [`Castle::diff`] finds in colour.
    pub fn draw_diff(&self, new: &Self, title: &str) -> Picture {
        let (difference, board) = (Difference::new(self, new), Board::around(&[self, new]));
        let mut picture = page(&board, 0.0);
        picture.heading(board.left(), title, &count(self.diff(new).len(), "change"));
        board.draw(&mut picture, new, None);
        picture.rect(board.bounds(), Style::fill(Colour::PAPER.with_alpha(175)));

        let mut paint = |piece: &Piece, colour: Colour| {
            let tiles =
                piece.tiles.iter().flat_map(|&tile| piece.item.at(tile).footprint()).filter(|tile| tile.is_on_grid());
            board.area(&mut picture, &tiles.collect(), colour, true);
        };
        difference.reordered.iter().for_each(|(_, piece)| paint(piece, REORDERED.with_alpha(190)));
        difference.moved.iter().for_each(|(from, _)| paint(from, MOVED.with_alpha(70)));
        difference.removed.iter().for_each(|piece| paint(piece, REMOVED.with_alpha(190)));
        difference.moved.iter().for_each(|(_, to)| paint(to, MOVED.with_alpha(190)));
        difference.added.iter().for_each(|piece| paint(piece, ADDED.with_alpha(190)));
        for (from, to) in &difference.moved {
            let [from, to] = [from, to].map(|piece| board.square(piece.tiles[0], piece.item.side()).centre());
            picture.line(from, to, Colour::INK, 1.5);
            picture.circle(to, 3.5, Style::fill(Colour::INK));
        }
        for (markers, colour) in [(markers_only_in(self, new), REMOVED), (markers_only_in(new, self), ADDED)] {
            board.markers(&mut picture, &markers);
            for marker in markers.iter().filter(|marker| marker.tile.is_on_grid()) {
                picture.circle(board.square(marker.tile, 1).centre(), 11.0, Style::stroke(colour, 3.0));
            }
        }
        let key = [
            (ADDED, "added"),
            (REMOVED, "removed"),
            (MOVED, "moved, from pale to full"),
            (REORDERED, "built in another order"),
        ];
        for (row, (colour, label)) in key.into_iter().enumerate() {
            picture.legend_row([board.right() + MARGIN, board.top() + row as f32 * LEGEND_ROW], colour, label);
        }
        picture
    }
}
