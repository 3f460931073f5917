//! Telling on which line of an `.aivjson` a value stands.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::AivJsonFile;
use super::read::{FRAMES, ITEM, MARKERS, POSITION, POSITIONS, official};
use crate::report::Value;
use crate::stronghold::Tile;
use crate::stronghold::findings::tile_of;
use crate::{Error, Finding, text};

/// Adds the frame, counted from 1 as steps are, to an error whose path counts from 0.
pub(super) fn name_the_frame(error: Error) -> Error {
    let index = || {
        let (list, rest) = error.field()?.split_once('[')?;
        official(list, &[FRAMES]).and(rest.split_once(']')?.0.parse::<usize>().ok())
    };
    match index() {
        Some(index) => error.with_detail(format!("this is frame {}, counted from 1", index + 1)),
        None => error,
    }
}

/// The lines of a file's values. Finding them takes a second reading, so it is done only when there is something to say.
#[derive(Default)]
pub(in crate::stronghold) struct Lines {
    /// For each frame: the line of its item, and of each of its tiles.
    frames: Vec<(u64, BTreeMap<Tile, u64>)>,
    markers: BTreeMap<Tile, u64>,
}

impl Lines {
    pub(in crate::stronghold) fn of(file: &AivJsonFile) -> Self {
        let text = text::decode_lossy(file.original.as_deref().unwrap_or_default());
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| text.as_ptr().addr() + at).collect();
        let line = |value: &RawValue| breaks.partition_point(|&at| at < value.get().as_ptr().addr()) as u64 + 1;
        let tile = |value: &RawValue| Some((Tile::from_position(value.get().parse::<f64>().ok()? as i32), line(value)));
        let Ok(root) = serde_json::from_str(&text) else { return Self::default() };
        let frame =
            |frame| (line(member(frame, ITEM).unwrap_or(frame)), elements(frame, POSITIONS).filter_map(tile).collect());
        Self {
            frames: elements(root, FRAMES).map(frame).collect(),
            markers: elements(root, MARKERS).filter_map(|marker| tile(member(marker, POSITION)?)).collect(),
        }
    }

    /// Adds the line, and the frame, of the step and tile that a finding is about.
    pub(in crate::stronghold) fn add_to(&self, finding: &mut Finding) {
        let Some(tile) = tile_of(finding) else { return };
        let step = match finding.detail("step") {
            Some(&Value::Int(number)) => Some(number),
            _ => None,
        };
        let line = match step {
            None => self.markers.get(&tile),
            Some(step) => self.frames.get((step as usize).wrapping_sub(1)).map(|(item, tiles)| {
                tiles.get(&tile).filter(|_| ["off-grid", "overlap"].contains(&finding.code)).unwrap_or(item)
            }),
        };
        if let Some(&line) = line {
            let frame = step.map(|step| format!(", frame {step}")).unwrap_or_default();
            finding.message = format!("line {line}{frame}: {}", finding.message);
            finding.details.push(("line", line.into()));
        }
    }
}

fn member<'a>(object: &'a RawValue, name: &'static str) -> Option<&'a RawValue> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
    members.into_iter().find(|(key, _)| official(key, &[name]).is_some()).map(|(_, value)| value)
}

fn elements<'a>(object: &'a RawValue, name: &'static str) -> impl Iterator<Item = &'a RawValue> {
    let elements: Option<Vec<&RawValue>> = member(object, name).and_then(|list| serde_json::from_str(list.get()).ok());
    elements.into_iter().flatten()
}
