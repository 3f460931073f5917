//! What can be wrong with a directory and its tiles.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::codes;
use super::directory::{ENTRY_LAYER, Offsets};
use super::quadtree::{self, FACES, FINEST_ZOOM, Frame};
use super::zone::earlier_twins;
use super::{Layer, Options, TILE_FOLDER, TextureOverride, WorldDir, WorldMap, Zone};
use crate::lock::locked;
use crate::report::{count, grouped, list};
use crate::{Code, Context, Error, ErrorKind, Finding, Format, Remedy, Result};

/// The findings of payloads that were unpacked before. A check of a game's folder meets every tile twice.
#[derive(Debug, Clone, Default)]
pub(super) struct Memory(Arc<Mutex<HashMap<Fingerprint, Vec<Finding>>>>);

/// A tile's length, CRC-32, entry id and zoom, and how its textures are read.
type Fingerprint = (usize, u32, u32, u32, TextureOverride);

impl Memory {
    const MOST_TILES: usize = 1 << 14;

    fn payload_findings(&self, tile: &WorldMap, overrides: &TextureOverride) -> Vec<Finding> {
        let Frame { entry_id, zoom, .. } = tile.shell.frame;
        let key = (tile.bytes.len(), crc32fast::hash(&tile.bytes), entry_id, zoom, *overrides);
        let known = || locked(&self.0);
        let remembered = known().get(&key).cloned();
        remembered.unwrap_or_else(|| {
            let findings = check_payload(tile, overrides);
            let mut known = known();
            if known.len() < Self::MOST_TILES {
                known.insert(key, findings.clone());
            }
            findings
        })
    }
}

/// An error as a finding of another code.
pub(super) fn recoded(code: Code, error: &Error) -> Finding {
    Finding { code: code.name, severity: code.severity, ..Finding::from(error) }
}

/// Makes a finding say which tile it is about.
pub(super) fn about_tile(name: &str, finding: Finding) -> Finding {
    Finding { message: format!("{name}: {}", finding.message), ..finding }.with("tile", name)
}

fn extra_bytes(number: usize) -> Option<Finding> {
    let message = || format!("nothing explains {}; they are kept", count(number, "byte"));
    (number > 0).then(|| codes::EXTRA_BYTES.finding(message()).with("bytes", number))
}

fn unknown_layers(ids: Vec<u32>) -> Option<Finding> {
    let message = format!("no source describes a layer {} in this place; it is kept", list(&ids, 8));
    (!ids.is_empty()).then(|| codes::UNKNOWN_LAYER.finding(message).with("layers", ids))
}

fn check_payload(tile: &WorldMap, overrides: &TextureOverride) -> Vec<Finding> {
    let payload = match tile.payload() {
        Ok(payload) => payload,
        Err(error) => {
            return vec![recoded(
                if tile.is_compressed() { codes::DAMAGED_STREAM } else { codes::DAMAGED_TILE },
                &error,
            )];
        }
    };
    let mut findings = Vec::new();
    for layer in Layer::ALL {
        match payload.reading(layer, overrides) {
            Err(error) if error.kind() != ErrorKind::Refused => {
                findings.push(recoded(codes::UNREADABLE_TEXTURE, &error))
            }
            Err(error) if layer == Layer::Diffuse => findings.push(codes::NO_TEXTURE.finding(error.message())),
            _ => {}
        }
    }
    findings.extend(payload.roads().err().map(|error| codes::UNREADABLE_ROADS.finding(error.message())));
    let shell = &tile.shell;
    findings.extend(unknown_layers(shell.layers_before.iter().map(|layer| layer.id).collect()));
    let extras = [&shell.header_extra[..], &shell.packed_extra, &shell.trailing, payload.stream_extra, payload.extra()];
    findings.extend(extra_bytes(extras.iter().map(|bytes| bytes.len()).sum()));
    findings
}

fn check_frame(frame: &Frame) -> Vec<Finding> {
    let Frame { entry_id, zoom, size, .. } = *frame;
    let Some(cell) = frame.cell() else {
        let message = format!("its zoom is {zoom}, but an entry id can place a tile only up to zoom {FINEST_ZOOM}");
        return vec![codes::BAD_ZOOM.finding(message)];
    };
    let mut findings = Vec::new();
    if cell.entry_id() != entry_id {
        let message = format!("its entry id, {entry_id}, is a longer path than zoom {zoom} has; the rest is ignored");
        findings.push(codes::BAD_ENTRY_ID.finding(message));
    }
    if size != cell.side() {
        let message = format!("its size is {size}, but a tile of zoom {zoom} is {} units wide", cell.side());
        findings.push(codes::ODD_SIZE.finding(message));
    }
    findings
}

/// Compares a name with the fields. A tile's own file does not hold its face.
pub(super) fn check_name(name: &str, face: Option<u32>, frame: &Frame) -> Option<Finding> {
    let Some(named) = quadtree::parse_name(name) else {
        let expected = quadtree::name_for(face?, frame.zoom, frame.entry_id);
        return Some(codes::ODD_NAME.finding(format!("the game's files would name this tile {expected}")));
    };
    let fields = [face.unwrap_or(named[0]), frame.zoom, frame.entry_id];
    let clashes = ["face", "zoom", "entry id"].into_iter().zip(named.into_iter().zip(fields));
    let clashes = clashes.filter(|(_, (named, actual))| named != actual);
    let clashes: Vec<_> =
        clashes.map(|(what, (named, actual))| format!("{what} {named} where the field is {actual}")).collect();
    let expected = quadtree::name_for(fields[0], frame.zoom, frame.entry_id);
    (!clashes.is_empty()).then(|| {
        codes::NAME_MISMATCH
            .finding(format!("the name says {}", list(clashes, 3)))
            .with_fix(format!("if the fields are right, the name is {expected}"))
    })
}

impl WorldMap {
    /// What is wrong with the tile: its name, its fields, its stream and its textures.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        let mut findings = check_frame(&self.shell.frame);
        if Format::split_name(context.name).is_some_and(|(_, format)| format == Format::WorldMap) {
            findings.extend(check_name(context.name, None, &self.shell.frame));
        }
        findings.extend(options.checked.payload_findings(self, &options.texture));
        Ok(findings)
    }
}

impl WorldDir {
    /// What is wrong with the directory and with every tile that it lists.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        let zone = self.zone(context)?;
        let places = zone.tiles.iter().map(|tile| (tile.face, tile.cell().ok_or([tile.zoom, tile.entry_id])));
        let neighbours = earlier_twins(places);
        let of_tiles = zone.map_tiles(|index| {
            let mut findings = zone.check_entry(index, neighbours[index]);
            findings.extend(zone.check_file(index, options));
            let name = &zone.tiles[index].name;
            findings.into_iter().map(|finding| about_tile(name, finding).with("entry", index)).collect::<Vec<_>>()
        })?;
        Ok(zone.check_directory().into_iter().chain(of_tiles.into_iter().flatten()).collect())
    }
}

impl Zone<'_> {
    fn check_directory(&self) -> Vec<Finding> {
        let directory = self.directory;
        let mut findings = Vec::new();
        if let Some(stated) = directory.stated_size {
            let real = directory.size();
            let message =
                format!("the header gives the directory {}, but it has {}", count(stated, "byte"), grouped(real));
            let fix = "convert it to json, remove \"stated_size\" and convert it back";
            findings.push(codes::WRONG_SIZE.finding(message).with_fix(fix).with("stated", stated).with("actual", real));
        }
        let unknown = directory.entries.iter().flat_map(|entry| &entry.layers_before).chain(&directory.layers_after);
        let (uncounted, unknown): (Vec<u32>, _) = unknown.map(|layer| layer.id).partition(|&id| id == ENTRY_LAYER);
        if !uncounted.is_empty() {
            let (counted, actual) = (count(self.tiles.len(), "tile"), self.tiles.len() + uncounted.len());
            findings.push(
                codes::WRONG_COUNT.finding(format!("the header counts {counted}, but there are {actual} entries")),
            );
        } else if self.tiles.is_empty() {
            findings.push(codes::NO_TILES.finding("the directory lists no tiles"));
        }
        if self.offsets != Offsets::FileStart {
            let (name, words) = self.offsets.spelling();
            findings.push(codes::OFFSET_READING.finding(format!("in this file, {words}")).with("offsets", name));
        }
        findings.extend(unknown_layers(unknown));
        findings.extend(self.caveats());
        let (unclaimed, overlapping) = self.leftovers();
        let overlap = || codes::OVERLAPPING_TILES.finding("its bytes overlap those of another embedded tile");
        findings.extend(overlapping.into_iter().map(|tile| about_tile(&tile.name, overlap())));
        let extras =
            directory.entries.iter().map(|entry| &entry.extra).chain([&directory.header_extra, &directory.padding]);
        findings.extend(extra_bytes(extras.map(Vec::as_slice).chain(unclaimed).map(<[u8]>::len).sum()));
        findings
    }

    /// `neighbour` is an earlier entry of the same place.
    fn check_entry(&self, index: usize, neighbour: Option<usize>) -> Vec<Finding> {
        let (tile, frame) = (&self.tiles[index], &self.directory.entries[index].frame);
        let mut findings = check_frame(frame);
        if tile.face >= FACES {
            findings.push(codes::BAD_FACE.finding(format!("its face is {}, but a cube has faces 0 to 5", tile.face)));
        }
        if quadtree::is_plain_name(&tile.name) {
            findings.extend(check_name(&tile.name, Some(tile.face), frame));
        } else {
            findings.push(codes::UNSAFE_NAME.finding("the name is no plain file name, so no file is looked for"));
        }
        let twin = self.namesakes[index].map(|first| (first, "name")).or(neighbour.map(|first| (first, "place")));
        if let Some((first, shared)) = twin {
            let message = format!("entry {index} has the same {shared} as entry {first}");
            findings
                .push(codes::DUPLICATE_TILE.finding(message).with_fix("remove one of them").with("first_entry", first));
        }
        let is_embedded = self.directory.is_embedded();
        if tile.location.is_none() {
            let finding = codes::MISSING_TILE.finding("the tile is missing");
            findings.push(finding.with_fix(match is_embedded {
                true => "it should be embedded, so the file is cut off or the entry's offset is wrong".to_owned(),
                false => format!("put it beside the directory, or in {TILE_FOLDER}/ there"),
            }));
        } else if is_embedded && self.spans[index].is_none() {
            findings.push(codes::NOT_EMBEDDED.finding("it should be embedded, but is found only as a loose file"));
        }
        findings
    }

    fn check_file(&self, index: usize, options: &Options) -> Vec<Finding> {
        if !self.has_own_file(index) {
            return Vec::new();
        }
        let entry = &self.directory.entries[index];
        let mut findings = Vec::new();
        let tile = self.bytes(index).and_then(|bytes| {
            if bytes.len() != entry.length as usize {
                let message = format!(
                    "the entry says {}, but the tile has {}",
                    count(entry.length, "byte"),
                    grouped(bytes.len())
                );
                let rebuild = Remedy::job("minimap build").with_option("like");
                let effect = "brings the directory up to date, if the tile was changed on purpose";
                let finding = codes::WRONG_LENGTH.finding(message).with_remedy(rebuild, effect);
                findings.push(finding.with("stated", entry.length).with("actual", bytes.len()));
            }
            WorldMap::from_vec(bytes)
        });
        match tile {
            Ok(tile) => {
                let differences = tile.shell.frame.differences(&entry.frame);
                let fields: Vec<_> = differences.iter().map(|(field, ..)| *field).collect();
                let words = differences.iter().map(|(field, own, listed)| {
                    format!("{} {own} where its entry has {listed}", field.replace('_', " "))
                });
                if !fields.is_empty() {
                    let message = format!("the tile has {}", list(words, 6));
                    findings.push(codes::ENTRY_MISMATCH.finding(message).with("fields", fields));
                }
                findings.extend(options.checked.payload_findings(&tile, &options.texture));
            }
            Err(error) => findings.push(recoded(codes::DAMAGED_TILE, &error)),
        }
        findings
    }
}
