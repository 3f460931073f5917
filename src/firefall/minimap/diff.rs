//! Differences in meaning. Compression, the order of entries and where tiles are stored have none.

use std::collections::BTreeMap;

use super::quadtree::Frame;
use super::tile::{Payload, layer_name};
use super::{Location, WorldDir, WorldMap, Zone};
use crate::report::{Change, count};
use crate::{Context, Result};

/// Pairs the items of two lists by key. Those of one key pair up in order.
fn paired<K: Ord, T>(lists: [Vec<(K, T)>; 2]) -> Vec<(Option<T>, Option<T>)> {
    let mut groups = BTreeMap::<K, [Vec<T>; 2]>::new();
    for (side, list) in lists.into_iter().enumerate() {
        list.into_iter().for_each(|(key, item)| groups.entry(key).or_default()[side].push(item));
    }
    let pairs = groups.into_values().flat_map(|group| {
        let [mut old, mut new] = group.map(Vec::into_iter);
        std::iter::from_fn(move || Some((old.next(), new.next())).filter(|(old, new)| old.is_some() || new.is_some()))
    });
    pairs.collect()
}

fn field_change(code: &'static str, owner: &str, (field, old, new): (&'static str, String, String)) -> Change {
    let message = format!("{owner}{} changed from {old} to {new}", field.replace('_', " "));
    Change::new(code, message).with("field", field).with("old", old).with("new", new)
}

fn frame_changes(code: &'static str, owner: &str, old: &Frame, new: &Frame) -> Vec<Change> {
    old.differences(new).into_iter().map(|difference| field_change(code, owner, difference)).collect()
}

fn extra_change(differs: bool) -> Option<Change> {
    differs.then(|| Change::new("extra-changed", "bytes or layers that nothing explains changed"))
}

impl WorldMap {
    /// What changed from this tile to `other`.
    pub fn diff(&self, other: &Self) -> Result<Vec<Change>> {
        let mut changes = frame_changes("field-changed", "", &self.shell.frame, &other.shell.frame);
        let payloads = [self.payload()?, other.payload()?];
        let layers = payloads.each_ref().map(|payload| payload.layers().map(|layer| (layer.0, layer)).collect());
        for pair in paired(layers) {
            let size = |data: &[u8]| count(data.len(), "byte");
            let (id, code, what) = match pair {
                (Some((id, old)), Some((_, new))) if old != new => {
                    let how = match old.len() == new.len() {
                        true => {
                            format!("in {} of its {}", old.iter().zip(new).filter(|(a, b)| a != b).count(), size(new))
                        }
                        false => format!("from {} to {}", size(old), size(new)),
                    };
                    (id, "layer-changed", format!("changed {how}"))
                }
                (Some((id, old)), None) => (id, "layer-removed", format!("of {} was removed", size(old))),
                (None, Some((id, new))) => (id, "layer-added", format!("of {} was added", size(new))),
                _ => continue,
            };
            changes.push(Change::new(code, format!("layer {id} ({}) {what}", layer_name(id))).with("layer", id));
        }
        let extras = |tile: &Self, payload: &Payload<'_>| {
            let shell = &tile.shell;
            let bytes =
                [&shell.header_extra[..], payload.extra(), payload.stream_extra, &shell.packed_extra, &shell.trailing];
            (bytes.concat(), shell.layers_before.clone())
        };
        changes.extend(extra_change(extras(self, &payloads[0]) != extras(other, &payloads[1])));
        Ok(changes)
    }
}

impl WorldDir {
    /// What changed from this directory to `other`, and in the tiles that both have at hand.
    pub fn diff(&self, other: &Self, contexts: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        let zones = [self.zone(contexts[0])?, other.zone(contexts[1])?];
        let mut changes = Vec::new();
        if self.path != other.path {
            changes.push(field_change("field-changed", "", ("path", self.path.text(), other.path.text())));
        }
        let extras = |zone: &Zone<'_>| {
            let directory = zone.directory;
            let bytes = [&directory.header_extra[..], &directory.padding, &zone.leftovers().0.concat()].concat();
            (bytes, directory.layers_after.clone())
        };
        changes.extend(extra_change(extras(&zones[0]) != extras(&zones[1])));
        let places = zones.each_ref().map(|zone| {
            zone.tiles.iter().enumerate().map(|(index, tile)| ((tile.face, tile.zoom, tile.entry_id), index)).collect()
        });
        for pair in paired(places) {
            contexts[0].check_cancelled()?;
            let (tile, found) = match pair {
                (Some(old), Some(new)) => (&zones[1].tiles[new], tile_changes(&zones, [old, new])),
                (Some(old), None) => (&zones[0].tiles[old], vec![Change::new("tile-removed", "removed")]),
                (None, Some(new)) => (&zones[1].tiles[new], vec![Change::new("tile-added", "added")]),
                (None, None) => continue,
            };
            let name = tile.name.as_str();
            let named =
                |change: Change| Change { message: format!("{name}: {}", change.message), ..change }.with("tile", name);
            changes.extend(found.into_iter().map(named));
        }
        Ok(changes)
    }
}

fn tile_changes(zones: &[Zone<'_>; 2], indices: [usize; 2]) -> Vec<Change> {
    const OWNER: &str = "the entry's ";
    let [old, new] = [0, 1].map(|side| &zones[side].directory.entries[indices[side]]);
    let mut changes = frame_changes("entry-changed", OWNER, &old.frame, &new.frame);
    if old.name != new.name {
        changes.push(field_change("entry-changed", OWNER, ("name", old.name.text(), new.name.text())));
    }
    changes.extend(extra_change((&old.extra, &old.layers_before) != (&new.extra, &new.layers_before)));
    let files = [0, 1]
        .map(|side| zones[side].has_own_file(indices[side]).then(|| zones[side].bytes(indices[side]).ok()).flatten());
    let is_true =
        |file: &Option<Vec<u8>>, length: u32| file.as_ref().is_some_and(|bytes| bytes.len() == length as usize);
    if old.length != new.length && !(is_true(&files[0], old.length) && is_true(&files[1], new.length)) {
        changes.push(field_change("entry-changed", OWNER, ("length", old.length.to_string(), new.length.to_string())));
    }
    let locations = [0, 1].map(|side| zones[side].tiles[indices[side]].location);
    match (files, locations) {
        ([Some(old), Some(new)], _) if old != new => {
            let compared = WorldMap::from_vec(old).and_then(|old| old.diff(&WorldMap::from_vec(new)?));
            changes.extend(compared.unwrap_or_else(|error| {
                vec![Change::new(
                    "tile-changed",
                    format!("its bytes changed, and one side is damaged: {}", error.message()),
                )]
            }));
        }
        // A loose tile that is not at hand says nothing about the directory, as with a document in another folder.
        (_, [Some(Location::Embedded), None]) => {
            changes.push(Change::new("tile-lost", "was embedded, and is now missing"))
        }
        (_, [None, Some(Location::Embedded)]) => {
            changes.push(Change::new("tile-found", "was missing, and is now embedded"))
        }
        _ => {}
    }
    changes
}
