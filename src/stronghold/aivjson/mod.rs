//! The Definitive Edition's `.aivjson`: a list of frames, one a step.

mod locate;
mod numbers;
mod patch;
mod read;
mod splice;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use locate::Lines;
pub(super) use patch::Origin;

use super::{Castle, Item, Marker, MarkerKind, Step, Tile, limits};
use crate::{Format, Result, json, text};

/// Keys that the format is not known to have, with their values.
type Extra = BTreeMap<String, serde_json::Value>;

/// An `.aivjson` file. One that was read is written back as the same bytes.
#[derive(Debug, Clone)]
pub struct AivJsonFile {
    content: Content,
    original: Option<Vec<u8>>,
}

/// The `Serialize` of these three gives the official keys in the official order. Reading is more lenient: see `read`.
#[derive(Debug, Clone, Default, Serialize)]
struct Content {
    #[serde(rename = "pauseDelayAmount")]
    pause_length: i32,
    frames: Vec<Frame>,
    #[serde(rename = "miscItems")]
    markers: Vec<MiscItem>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Debug, Clone, Default, Serialize)]
struct Frame {
    #[serde(rename = "itemType", skip_serializing_if = "Option::is_none")]
    item: Option<i32>,
    #[serde(rename = "tilePositionOfsets", skip_serializing_if = "Option::is_none")]
    positions: Option<Vec<i32>>,
    #[serde(rename = "shouldPause", skip_serializing_if = "Option::is_none")]
    pause: Option<bool>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Debug, Clone, Default, Serialize)]
struct MiscItem {
    #[serde(rename = "positionOfset")]
    position: i32,
    #[serde(rename = "itemType")]
    kind: i32,
    number: i32,
    #[serde(flatten)]
    extra: Extra,
}

/// worldkiln's document has the same records, one a line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    pause_length: i32,
    #[serde(serialize_with = "json::lines")]
    frames: Vec<Frame>,
    #[serde(serialize_with = "json::lines")]
    markers: Vec<MiscItem>,
    #[serde(default, skip_serializing_if = "Extra::is_empty", serialize_with = "json::inline")]
    other_keys: Extra,
}

impl AivJsonFile {
    /// Whether JSON text is a castle, as opposed to one of worldkiln's documents or another program's file.
    pub(crate) fn recognise(bytes: &[u8]) -> bool {
        if bytes.starts_with(b"{\"pauseDelayAmount\"") {
            return true;
        }
        let text = text::decode_lossy(&bytes[..bytes.len().min(limits::FILE_BYTES.max as usize)]);
        let text = text.to_ascii_lowercase();
        let has = |key: &str| text.contains(key);
        let is_document =
            has("\"format\"") && has("\"version\"") && !has("\"pausedelayamount\"") && !has("\"miscitems\"");
        let is_bare = || text.split_whitespace().collect::<String>().starts_with("{\"frames\":[]");
        !is_document && (["\"pausedelayamount\"", "\"miscitems\"", "\"tileposition"].into_iter().any(has) || is_bare())
    }

    /// Reads the file, in any layout, key order and letter case.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        limits::FILE_BYTES.check(bytes.len())?;
        // Every value that is used is a number, so a stray byte in a file that parses is in a remark.
        let content = json::parse(&text::decode_lossy(bytes))
            .or_else(|error| text::decode(bytes).and(Err(locate::name_the_frame(error))))?;
        Self::bounded(content, Some(bytes.to_vec()))
    }

    fn bounded(content: Content, original: Option<Vec<u8>>) -> Result<Self> {
        limits::STEPS.check(content.frames.len())?;
        limits::PLACEMENTS
            .check(content.frames.iter().map(|frame| frame.positions.as_ref().map_or(0, Vec::len)).sum::<usize>())?;
        limits::MARKERS.check(content.markers.len())?;
        Ok(Self { content, original })
    }

    /// The file's bytes: those that it was read from, or else one line as in the official files.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match &self.original {
            Some(original) => Ok(original.clone()),
            None => serde_json::to_vec(&self.content).map_err(|error| crate::Error::malformed(error.to_string())),
        }
    }

    pub(super) fn to_json(&self) -> Result<String> {
        // The document would have other letters in place of stray bytes.
        self.original.as_deref().map(text::decode).transpose()?;
        let Content { pause_length, frames, markers, extra } = self.content.clone();
        json::write_document(Format::AivJson, &Document { pause_length, frames, markers, other_keys: extra })
    }

    pub(super) fn from_json(text: &str) -> Result<Self> {
        limits::FILE_BYTES.check(text.len())?;
        let document = json::read_document(Format::AivJson, text).map_err(locate::name_the_frame)?;
        let Document { pause_length, frames, markers, other_keys } = document;
        Self::bounded(Content { pause_length, frames, markers, extra: other_keys }, None)
    }

    pub(super) fn castle(&self) -> Castle {
        let step = |frame: &Frame| {
            let tiles = frame.positions.iter().flatten().map(|&position| Tile::from_position(position));
            Step { pause: frame.pause == Some(true), ..Step::new(Item::from_json_id(frame.item.unwrap_or(0)), tiles) }
        };
        let marker =
            |item: &MiscItem| Marker { kind: MarkerKind::from_id(item.kind), tile: Tile::from_position(item.position) };
        let mut markers: Vec<(Marker, i32)> =
            self.content.markers.iter().map(|item| (marker(item), item.number)).collect();
        markers.sort_by_key(|(marker, number)| (marker.kind, *number));
        Castle {
            steps: self.content.frames.iter().map(step).collect(),
            markers: markers.into_iter().map(|(marker, _)| marker).collect(),
            pause_length: self.content.pause_length,
        }
    }

    /// The unknown keys of the file, its frames and its markers.
    pub(super) fn unknown_keys(&self) -> std::collections::BTreeSet<&str> {
        let frames = self.content.frames.iter().map(|frame| &frame.extra);
        let markers = self.content.markers.iter().map(|marker| &marker.extra);
        let extras = [&self.content.extra].into_iter().chain(frames).chain(markers);
        extras.flat_map(Extra::keys).map(String::as_str).collect()
    }
}
