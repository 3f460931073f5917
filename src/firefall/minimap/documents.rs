//! The JSON documents of both formats.

use serde::{Deserialize, Serialize};

use super::directory::{ENTRY_LAYER, Entry, Offsets, Spans, in_file_order};
use super::layers::{self, RawLayer, RawString};
use super::limits::ENTRIES;
use super::quadtree::Frame;
use super::tile::{PACKED_LAYER, Shell};
use super::{WorldDir, WorldMap};
use crate::json::{self, Float, Hex, Text, inline, lines};
use crate::{Error, Format, Result};

/// A byte that is nearly always 0 or 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged, expecting = "this must be true, false or a number up to 255")]
enum Flag {
    Plain(bool),
    Other(u8),
}

impl Flag {
    fn new(byte: u8) -> Self {
        if byte > 1 { Self::Other(byte) } else { Self::Plain(byte == 1) }
    }

    fn byte(self) -> u8 {
        match self {
            Self::Plain(set) => set.into(),
            Self::Other(byte) => byte,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DirectoryDocument {
    embedded: Flag,
    #[serde(default, skip_serializing_if = "is_default")]
    offsets: Offsets,
    path: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    path_unterminated: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    stated_size: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    header_extra: Hex,
    #[serde(serialize_with = "lines")]
    tiles: Vec<EntryDocument>,
    #[serde(default, skip_serializing_if = "is_default", serialize_with = "lines")]
    layers_after: Vec<RawLayer>,
    #[serde(default, skip_serializing_if = "is_default")]
    padding: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    trailing: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryDocument {
    name: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    name_unterminated: bool,
    face: u32,
    zoom: u32,
    entry_id: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    length: Option<u32>,
    size: Float,
    origin: [Float; 2],
    bounds_min: [Float; 3],
    bounds_max: [Float; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    extra: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    layers_before: Vec<RawLayer>,
    /// The tile's rank in the file, where that is not the entry's.
    #[serde(default, skip_serializing_if = "is_default")]
    data_order: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    gap: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    data: Option<Hex>,
}

impl EntryDocument {
    fn new(entry: &Entry) -> Self {
        let Frame { entry_id, zoom, origin, size, bounds_min, bounds_max } = entry.frame;
        Self {
            name: Text(entry.name.bytes.clone()),
            name_unterminated: entry.name.unterminated,
            face: entry.face,
            zoom,
            entry_id,
            offset: entry.offset,
            length: Some(entry.length),
            size: Float(size),
            origin: origin.map(Float),
            bounds_min: bounds_min.map(Float),
            bounds_max: bounds_max.map(Float),
            extra: Hex(entry.extra.clone()),
            layers_before: entry.layers_before.clone(),
            data_order: None,
            gap: Hex::default(),
            data: None,
        }
    }

    fn entry(&self, is_embedded: bool) -> Result<Entry> {
        let name = RawString { bytes: self.name.0.clone(), unterminated: self.name_unterminated };
        let fault = |what: &str, hint: &str| Err(Error::malformed(format!("{} {what}", name.text())).with_hint(hint));
        if self.data.is_some() && !is_embedded {
            let refusal = fault("has \"data\", but the directory is not embedded", "set \"embedded\" to true");
            let extract = crate::Remedy::job("minimap extract");
            return refusal.map_err(|error: Error| error.with_remedy(extract, "writes embedded tiles out"));
        }
        if self.data.is_none() && (self.length.is_none() || !self.gap.is_empty()) {
            return fault("has no \"data\"", "an entry without \"data\" needs \"length\", and can have no \"gap\"");
        }
        if self.layers_before.iter().any(|layer| layer.id == ENTRY_LAYER) {
            return fault("has a layer 100 in \"layers_before\"", "that id means an entry; list it under \"tiles\"");
        }
        Ok(Entry {
            layers_before: self.layers_before.clone(),
            name,
            offset: self.offset,
            length: self.length.unwrap_or(0),
            face: self.face,
            frame: frame(self.entry_id, self.zoom, self.origin, self.size, [self.bounds_min, self.bounds_max]),
            extra: self.extra.0.clone(),
        })
    }
}

fn frame(entry_id: u32, zoom: u32, origin: [Float; 2], size: Float, bounds: [[Float; 3]; 2]) -> Frame {
    let [bounds_min, bounds_max] = bounds.map(|corner| corner.map(|value| value.0));
    Frame { entry_id, zoom, origin: origin.map(|value| value.0), size: size.0, bounds_min, bounds_max }
}

impl WorldDir {
    /// The directory as a document, which [`WorldDir::from_json`] turns back into the same bytes.
    pub fn to_json(&self) -> Result<String> {
        let (offsets, spans) = self.embedded_spans();
        let mut tiles: Vec<_> = self.entries.iter().map(EntryDocument::new).collect();
        let used = self.share_out(&spans, offsets, &mut tiles);
        let document = DirectoryDocument {
            embedded: Flag::new(self.embedded_flag),
            offsets,
            path: Text(self.path.bytes.clone()),
            path_unterminated: self.path.unterminated,
            stated_size: self.stated_size,
            header_extra: Hex(self.header_extra.clone()),
            tiles,
            layers_after: self.layers_after.clone(),
            padding: Hex(self.padding.clone()),
            trailing: Hex(self.data[used..].to_vec()),
        };
        json::write_document(Format::WorldDir, &document)
    }

    /// Gives each whole tile that overlaps no earlier one to its entry, and says how much of the data that used.
    fn share_out(&self, spans: &Spans, offsets: Offsets, tiles: &mut [EntryDocument]) -> usize {
        let spans = in_file_order(spans);
        let is_in_order = spans.is_sorted_by_key(|(index, _)| *index);
        let mut used = 0;
        for (rank, (index, span)) in spans.into_iter().enumerate() {
            if span.start >= used && span.len() == self.entries[index].length as usize {
                let tile = &mut tiles[index];
                tile.offset = if offsets == Offsets::Unused { tile.offset } else { 0 };
                tile.length = None;
                tile.data_order = (!is_in_order).then_some(rank);
                tile.gap = Hex(self.data[used..span.start].to_vec());
                used = span.end;
                tile.data = Some(Hex(self.data[span].to_vec()));
            }
        }
        used
    }

    /// Reads a document. The count, the size, and the offsets and lengths of embedded tiles are worked out.
    pub fn from_json(text: &str) -> Result<Self> {
        let document: DirectoryDocument = json::read_document(Format::WorldDir, text)?;
        ENTRIES.check(document.tiles.len())?;
        let embedded_flag = document.embedded.byte();
        let mut directory = Self {
            embedded_flag,
            path: RawString { bytes: document.path.0, unterminated: document.path_unterminated },
            stated_size: document.stated_size,
            header_extra: document.header_extra.0,
            entries: document.tiles.iter().map(|tile| tile.entry(embedded_flag != 0)).collect::<Result<_>>()?,
            layers_after: document.layers_after,
            padding: document.padding.0,
            data: Vec::new(),
        };
        let size = directory.size();
        let mut tiles: Vec<_> = document.tiles.into_iter().enumerate().collect();
        tiles.sort_by_key(|(_, tile)| tile.data_order.unwrap_or(usize::MAX));
        for (index, tile) in tiles {
            directory.data.extend(tile.gap.0);
            if let Some(data) = tile.data {
                directory.embed(index, &data.0, document.offsets, size)?;
            }
        }
        directory.data.extend(document.trailing.0);
        Ok(directory)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TileDocument {
    entry_id: u32,
    zoom: u32,
    #[serde(serialize_with = "inline")]
    origin: [Float; 2],
    size: Float,
    #[serde(serialize_with = "inline")]
    bounds_min: [Float; 3],
    #[serde(serialize_with = "inline")]
    bounds_max: [Float; 3],
    compressed: Flag,
    #[serde(default, skip_serializing_if = "is_default")]
    header_extra: Hex,
    #[serde(default, skip_serializing_if = "is_default", serialize_with = "lines")]
    layers_before: Vec<RawLayer>,
    #[serde(serialize_with = "lines")]
    layers: Vec<RawLayer>,
    #[serde(default, skip_serializing_if = "is_default")]
    payload_extra: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    stream_extra: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    packed_extra: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    trailing: Hex,
}

impl WorldMap {
    /// The tile as a document, with its payload unpacked.
    pub fn to_json(&self) -> Result<String> {
        let (payload, shell) = (self.payload()?, self.shell.clone());
        let document = TileDocument {
            entry_id: shell.frame.entry_id,
            zoom: shell.frame.zoom,
            origin: shell.frame.origin.map(Float),
            size: Float(shell.frame.size),
            bounds_min: shell.frame.bounds_min.map(Float),
            bounds_max: shell.frame.bounds_max.map(Float),
            compressed: Flag::new(shell.compressed_flag),
            header_extra: Hex(shell.header_extra),
            layers_before: shell.layers_before,
            layers: payload.layers().map(|(id, data)| RawLayer { id, data: Hex(data.to_vec()) }).collect(),
            payload_extra: Hex(payload.extra().to_vec()),
            stream_extra: Hex(payload.stream_extra.to_vec()),
            packed_extra: Hex(shell.packed_extra),
            trailing: Hex(shell.trailing),
        };
        json::write_document(Format::WorldMap, &document)
    }

    /// Reads a document. A compressed payload is packed anew, so its bytes may differ from the original's.
    pub fn from_json(text: &str) -> Result<Self> {
        let tile: TileDocument = json::read_document(Format::WorldMap, text)?;
        let compressed_flag = tile.compressed.byte();
        if compressed_flag == 0 && !(tile.stream_extra.is_empty() && tile.packed_extra.is_empty()) {
            return Err(Error::malformed(
                "\"stream_extra\" and \"packed_extra\" have no place in an uncompressed tile",
            )
            .with_hint("remove them, or set \"compressed\" to true"));
        }
        if tile.layers_before.iter().any(|layer| layer.id == PACKED_LAYER) {
            return Err(Error::malformed("\"layers_before\" has a layer 100, which means the packed payload"));
        }
        let mut payload = Vec::new();
        layers::write_all(&mut payload, &tile.layers);
        payload.extend(tile.payload_extra.0);
        let shell = Shell {
            frame: frame(tile.entry_id, tile.zoom, tile.origin, tile.size, [tile.bounds_min, tile.bounds_max]),
            compressed_flag,
            header_extra: tile.header_extra.0,
            layers_before: tile.layers_before,
            packed_extra: tile.packed_extra.0,
            trailing: tile.trailing.0,
        };
        Self::assemble(&shell, &payload, &tile.stream_extra.0)
    }
}
