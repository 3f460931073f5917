//! From a castle to frames.

use super::{AivJsonFile, Content, Extra, Frame, MiscItem};
use crate::stronghold::{Castle, Step, Tile};

impl AivJsonFile {
    /// The file for a castle that has been fitted to the Definitive Edition. `base` gives its unknown top-level keys.
    pub(in crate::stronghold) fn from_castle(castle: &Castle, base: Option<&Self>) -> Self {
        let mut markers = castle.markers.clone();
        markers.sort_by_key(|marker| marker.kind);
        let numbered = markers.chunk_by(|a, b| a.kind == b.kind).flat_map(|kind| (0..).zip(kind));
        let content = Content {
            pause_length: castle.pause_length,
            frames: castle.steps.iter().map(frame).collect(),
            markers: numbered
                .map(|(number, marker)| MiscItem {
                    position: position(marker.tile),
                    kind: marker.kind.json_id(),
                    number,
                    extra: Extra::new(),
                })
                .collect(),
            extra: base.map(|base| base.content.extra.clone()).unwrap_or_default(),
        };
        Self { content, original: None }
    }
}

fn frame(step: &Step) -> Frame {
    match step.placements.first() {
        None => Frame { pause: step.pause.then_some(true), ..Frame::default() },
        Some(first) => Frame {
            item: first.item.json_id(),
            positions: Some(step.placements.iter().map(|placed| position(placed.tile)).collect()),
            pause: Some(step.pause),
            extra: Extra::new(),
        },
    }
}

/// Fitting has dropped every tile that has no position.
fn position(tile: Tile) -> i32 {
    tile.position().unwrap_or(-1)
}
