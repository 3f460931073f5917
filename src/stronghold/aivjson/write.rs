//! From a castle to the one line of an official file.

use super::AivJsonFile;
use crate::stronghold::{Castle, GRID, Step, Tile};

static TWO_DIGITS: [[u8; 2]; GRID as usize] = {
    let (mut all, mut number) = ([[0; 2]; _], 0);
    while number < GRID as u8 {
        all[number as usize] = [b'0' + number / 10, b'0' + number % 10];
        number += 1;
    }
    all
};

impl AivJsonFile {
    /// The file for a castle that has been adapted to the Definitive Edition.
    ///
    /// Building frames for serde to write would take a fifth of a whole conversion's time.
    pub(in crate::stronghold) fn bytes_of(castle: &Castle) -> Vec<u8> {
        let mut line = Line(Vec::with_capacity(32 << 10));
        line.text(r#"{"pauseDelayAmount":"#).number(castle.pause_length).text(r#","frames":"#);
        line.list(&castle.steps, Line::frame).text(r#","miscItems":"#);

        let mut markers = castle.markers.clone();
        markers.sort_by_key(|marker| marker.kind);
        let numbered = markers.chunk_by(|a, b| a.kind == b.kind).flat_map(|kind| (0..).zip(kind));
        line.list(numbered, |line, (number, marker)| {
            line.text(r#"{"positionOfset":"#).position_and_comma(marker.tile).text(r#""itemType":"#);
            line.number(marker.kind.json_id()).text(r#","number":"#).number(number).text("}")
        });
        line.text("}");
        line.0
    }
}

struct Line(Vec<u8>);

impl Line {
    fn frame(&mut self, step: &Step) -> &mut Self {
        let Some(item) = step.placements.first().and_then(|first| first.item.json_id()) else {
            return self.text(if step.pause { r#"{"shouldPause":true}"# } else { "{}" });
        };
        self.text(r#"{"itemType":"#).number(item).text(r#","tilePositionOfsets":["#);
        for placed in &step.placements {
            self.position_and_comma(placed.tile);
        }
        self.0.pop();
        if step.pause { self.text(r#"],"shouldPause":true}"#) } else { self.text(r#"],"shouldPause":false}"#) }
    }

    fn list<T>(
        &mut self,
        entries: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.text("[");
        for entry in entries {
            write(self, entry).text(",");
        }
        self.0.pop_if(|last| *last == b',');
        self.text("]")
    }

    /// Adapting has dropped every tile that has no position.
    #[inline]
    fn position_and_comma(&mut self, tile: Tile) -> &mut Self {
        // Most of a file is numbers of four digits: two for the row from the bottom, and two for the column.
        let digits = |number: i32| TWO_DIGITS.get(number as usize).copied();
        match (digits((GRID - 1).wrapping_sub(tile.y)), digits(tile.x)) {
            (Some([a @ b'1'..=b'9', b]), Some([c, d])) => {
                self.0.extend_from_slice(&[a, b, c, d, b',']);
                self
            }
            _ => self.number(tile.position().unwrap_or(-1)).text(","),
        }
    }

    fn number(&mut self, number: i32) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }
}
