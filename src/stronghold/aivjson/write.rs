//! From a castle to the one line of an official file.

use super::AivJsonFile;
use crate::stronghold::{Castle, Step, Tile};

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
            line.text(r#"{"positionOfset":"#).position(marker.tile).text(r#","itemType":"#);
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
        self.text(r#"{"itemType":"#).number(item).text(r#","tilePositionOfsets":"#);
        self.list(&step.placements, |line, placed| line.position(placed.tile));
        self.text(r#","shouldPause":"#).text(if step.pause { "true}" } else { "false}" })
    }

    fn list<T>(&mut self, entries: impl IntoIterator<Item = T>, write: fn(&mut Self, T) -> &mut Self) -> &mut Self {
        self.text("[");
        for entry in entries {
            write(self, entry).text(",");
        }
        self.0.pop_if(|last| *last == b',');
        self.text("]")
    }

    /// Adapting has dropped every tile that has no position.
    fn position(&mut self, tile: Tile) -> &mut Self {
        match tile.position().unwrap_or(-1) {
            // Most of a file is such numbers, and a copy of a fixed size needs no call.
            position @ 1000..=9999 => {
                self.0.extend_from_slice(&[1000, 100, 10, 1].map(|unit| b'0' + (position as u32 / unit % 10) as u8));
                self
            }
            position => self.number(position),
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
