//! The paper around a view of a map: a title, and a column that explains it.

use super::relief::{Relief, raised};
use super::view::View;
use crate::Result;
use crate::picture::{Align, Colour, Image, LEGEND_ROW, Picture, Rect, Style, text_width};
use crate::stronghold::map::ground::Ground;

const MARGIN: f32 = 28.0;
const TOP: f32 = 68.0;
const TEXT_SIZE: f32 = 13.0;
/// No column is longer than this.
const LEAST_HEIGHT: f32 = 1100.0;

pub(super) struct Page {
    pub(super) picture: Picture,
    pub(super) view: View,
    column_width: f32,
    /// The top left of the column's next line.
    at: [f32; 2],
}

impl Page {
    /// Paper with the ground on it.
    pub(super) fn new(view: View, ground: Image, column_width: f32) -> Self {
        let (view, side) = (view.placed_at([MARGIN, TOP]), view.side as f32);
        let (width, height) = (side + column_width + 3.0 * MARGIN, TOP + side.max(LEAST_HEIGHT) + MARGIN);
        let mut picture = Picture::new(width as u32, height as u32, Colour::PAPER);
        picture.image(Rect::new(MARGIN, TOP, side, side), ground);
        Self { picture, view, column_width, at: [side + 2.0 * MARGIN, TOP - 4.0] }
    }

    /// Hides whatever was drawn past the view's edge, and writes the title.
    pub(super) fn frame(&mut self, title: &str, subtitle: &str) {
        let (side, Rect { width, height, .. }) = (self.view.side as f32, self.picture.bounds());
        let (right, bottom) = (MARGIN + side, TOP + side);
        let margins = [
            [0.0, 0.0, width, TOP],
            [0.0, 0.0, MARGIN, height],
            [right, 0.0, width - right, height],
            [0.0, bottom, width, height - bottom],
        ];
        for [x, y, width, height] in margins {
            self.picture.rect(Rect::new(x, y, width, height), Style::fill(Colour::PAPER));
        }
        self.picture.rect(Rect::new(MARGIN, TOP, side, side).inset(-0.5), Style::stroke(Colour::INK, 1.0));
        self.picture.heading(MARGIN, title, subtitle);
    }

    /// Where the next line of the column goes, if it has room for one that is so high.
    pub(super) fn next_line(&mut self, height: f32) -> Option<[f32; 2]> {
        let at = self.at;
        self.at[1] += height;
        (self.at[1] <= self.picture.bounds().height - MARGIN / 2.0).then_some(at)
    }

    pub(super) fn caption(&mut self, text: &str) {
        if self.at[1] > TOP {
            self.at[1] += LEGEND_ROW * 0.7;
        }
        if let Some([x, y]) = self.next_line(LEGEND_ROW) {
            self.picture.text([x, y + LEGEND_ROW / 2.0], 11.0, Align::Left, Colour::FAINT_INK, text);
        }
    }

    /// Text in the column, `indent` pixels in, broken into at most `most` lines.
    pub(super) fn paragraph(&mut self, text: &str, indent: f32, colour: Colour, most: usize) {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if text_width(&format!("{line} {word}..."), TEXT_SIZE) <= self.column_width - indent => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.to_owned()),
            }
        }
        if lines.len() > most {
            lines[most - 1] += "...";
        }
        for line in lines.iter().take(most) {
            if let Some([x, y]) = self.next_line(17.0) {
                self.picture.text([x + indent, y + LEGEND_ROW / 2.0], TEXT_SIZE, Align::Left, colour, line);
            }
        }
    }

    /// Swatches with their labels, in as many columns as there is room for.
    pub(super) fn swatches(&mut self, entries: &[(Colour, String)], is_round: bool) {
        const WIDTH: f32 = 150.0;
        for row in entries.chunks((self.column_width / WIDTH).max(1.0) as usize) {
            let Some([left, y]) = self.next_line(LEGEND_ROW) else { return };
            for (column, (colour, label)) in row.iter().enumerate() {
                let x = left + column as f32 * WIDTH;
                if is_round {
                    self.picture.circle([x + 7.0, y + LEGEND_ROW / 2.0], 5.5, Style::fill(*colour));
                    self.picture.legend_label([x, y], label);
                } else {
                    self.picture.legend_row([x, y], *colour, label);
                }
            }
        }
    }

    /// The key to the ground in view.
    pub(super) fn ground_legend(&mut self, relief: &Relief) -> Result<()> {
        let is_resource = |ground: &Ground| matches!(ground, Ground::Boulders | Ground::Iron | Ground::Oil);
        for (caption, wanted) in [("GROUND", false), ("RESOURCES", true)] {
            let grounds = relief.grounds.iter().filter(|ground| is_resource(ground) == wanted);
            let entries: Vec<_> = grounds.map(|ground| (ground.colour(), ground.to_string())).collect();
            if !entries.is_empty() {
                self.caption(caption);
                self.swatches(&entries, false);
            }
        }
        if !relief.features.is_empty() {
            self.caption("PLANTS AND ANIMALS");
            let looks = relief.features.iter().map(|feature| feature.look());
            self.swatches(&looks.map(|(name, colour, _)| (colour, name.to_owned())).collect::<Vec<_>>(), true);
        }
        let [low, high] = relief.heights;
        if low < high {
            self.caption("HEIGHT: HIGHER IS PALER");
            let Some([x, y]) = self.next_line(2.0 * LEGEND_ROW) else { return Ok(()) };
            let shades = (low..=high).flat_map(|height| raised(Ground::Earth.colour(), height.into()).0);
            let bar = Rect::new(x, y + 4.0, 140.0, 12.0);
            self.picture.image(bar, Image::from_rgba(u32::from(high - low) + 1, 1, shades.collect())?);
            self.picture.rect(bar.inset(-0.5), Style::stroke(Colour::FAINT_INK, 1.0));
            for (x, align, height) in [(x, Align::Left, low), (x + bar.width, Align::Right, high)] {
                self.picture.text([x, y + 28.0], 12.0, align, Colour::INK, &height.to_string());
            }
        }
        Ok(())
    }

    /// Two arrows that show where x and y grow, each as long as some tiles.
    pub(super) fn axes(&mut self) {
        let tiles = if self.view.unit > 5.0 { 5.0 } else { 10.0 };
        let reach = tiles * self.view.unit;
        self.caption(&format!("AXES, {tiles} TILES EACH"));
        let Some([x, y]) = self.next_line(reach + 36.0) else { return };
        let steps = [[1.0, 0.0], [0.0, 1.0]].map(|axis| self.view.on_screen(axis));
        let inset = |axis: usize| if steps.iter().any(|step| step[axis] < 0.0) { reach + 16.0 } else { 8.0 };
        let (x, y) = (x + inset(0), y + inset(1));
        for ([right, down], name) in steps.into_iter().zip(["x", "y"]) {
            let tip = [x + right * reach, y + down * reach];
            let head = vec![[tip[0] - 6.0 * right, tip[1]], tip, [tip[0], tip[1] - 6.0 * down]];
            self.picture.paths(vec![vec![[x, y], tip], head], Style::stroke(Colour::INK, 1.3));
            self.picture.text([tip[0] + 8.0 * right, tip[1] + 6.0 * down], TEXT_SIZE, Align::Centre, Colour::INK, name);
        }
    }
}

/// A player's number in a disc.
pub(super) fn badge(picture: &mut Picture, centre: [f32; 2], radius: f32, player: u8) {
    picture.circle(centre, radius, Style::fill(Colour::INK).outlined(Colour::WHITE, radius / 7.0));
    picture.text(centre, radius * 1.3, Align::Centre, Colour::WHITE, &player.to_string());
}
