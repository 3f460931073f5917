//! What a directory or a tile is, in a few lines.

use std::collections::BTreeMap;

use super::quadtree::CHUNK_SIDE;
use super::roads::ROAD_LAYER;
use super::tile::{Payload, layer_name};
use super::{Layer, Options, WorldDir, WorldMap};
use crate::report::{Summary, Value, byte_size, count, grouped, list};
use crate::{Context, ErrorKind, Result};

/// How often each item occurs.
pub(super) fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut tally = BTreeMap::new();
    items.into_iter().for_each(|item| *tally.entry(item).or_default() += 1);
    tally
}

/// A tally as a list of objects, and in words.
fn counted<T: Into<Value> + Clone>(key: &'static str, tally: &BTreeMap<T, usize>) -> (Value, String) {
    let rows =
        tally.iter().map(|(item, tiles)| Value::Map(vec![(key, item.clone().into()), ("tiles", (*tiles).into())]));
    let words = tally.iter().map(|(item, tiles)| format!("{} ({})", item.clone().into(), count(tiles, "tile")));
    (rows.collect(), list(words, 8))
}

/// How a texture was read or why it was not. `None` if the tile has none.
fn describe_texture(payload: &Payload<'_>, layer: Layer, options: &Options) -> Option<String> {
    match payload.reading(layer, &options.texture) {
        Ok((_, reading)) => Some(format!("{layer}: {reading}")),
        Err(error) => (error.kind() != ErrorKind::Refused).then(|| error.message().to_owned()),
    }
}

/// What is kept of each tile for a directory's summary.
struct Glance {
    is_compressed: bool,
    layers: Vec<u32>,
    textures: Vec<String>,
    /// How the roads were read: their number of triangles, or `None` if they cannot be.
    roads: Option<usize>,
}

impl Glance {
    fn of(tile: &WorldMap, payload: &Payload<'_>, options: &Options) -> Self {
        Self {
            is_compressed: tile.is_compressed(),
            layers: tally(payload.layers().map(|(id, _)| id)).into_keys().collect(),
            textures: Layer::ALL.into_iter().filter_map(|layer| describe_texture(payload, layer, options)).collect(),
            roads: payload.roads().ok().map(|roads| roads.map_or(0, |roads| roads.triangles.len())),
        }
    }
}

impl WorldDir {
    /// What the directory lists, and what the tiles at hand hold.
    pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        let zone = self.zone(context)?;
        let glance = |index| zone.open(index).and_then(|tile| Ok(Glance::of(&tile, &tile.payload()?, options)));
        let glances = zone.map_tiles(|index| zone.has_own_file(index).then(|| glance(index)))?;
        let damaged = glances.iter().flatten().filter(|glance| glance.is_err()).count();
        let sound = || glances.iter().flatten().flatten();
        let (listed, missing) = (zone.tiles.len(), zone.tiles.iter().filter(|tile| tile.location.is_none()).count());
        let bytes: u64 = zone.tiles.iter().map(|tile| u64::from(tile.length)).sum();

        let mut summary = Summary::new("Firefall mini-map directory");
        let state = match (missing, damaged) {
            (0, 0) if listed == 0 => String::new(),
            (0, 0) => ", all there".to_owned(),
            _ => format!(", {} missing, {} damaged", grouped(missing), grouped(damaged)),
        };
        summary.say("tiles", listed, format!("{} ({}){state}", grouped(listed), byte_size(bytes)));
        summary.say("tile_bytes", bytes, "");
        summary.say("missing", missing, "");
        summary.say("damaged", damaged, "");
        let (offsets, offsets_in_words) = zone.offsets.spelling();
        let has_embedded = zone.spans.iter().any(Option::is_some);
        let how = if has_embedded { format!("; {offsets_in_words}") } else { String::new() };
        summary.say("embedded", self.is_embedded(), format!("{}{how}", Value::from(self.is_embedded())));
        let faces = zone.distinct(|tile| tile.face);
        summary.say("faces", faces.clone(), list(faces.iter().map(|face| format!("face {face}")), 8));
        let (zooms, words) = counted("zoom", &tally(zone.tiles.iter().map(|tile| tile.zoom)));
        summary.say("zooms", zooms, words);
        let textures = tally(sound().flat_map(|glance| glance.textures.iter().cloned()));
        let words = textures.iter().take(4).map(|(reading, tiles)| format!("{reading}, for {}", count(tiles, "tile")));
        let textures = counted("reading", &textures).0;
        summary.say("textures", textures.clone(), words.collect::<Vec<_>>().join("; "));
        let seams = zone.seams(&options.texture);
        let words = if sound().any(|glance| !glance.textures.is_empty()) {
            seams.words(&options.texture)
        } else {
            String::new()
        };
        summary.say("rows", seams.first_row(&options.texture).to_string(), words);
        let with_roads = sound().filter(|glance| glance.roads > Some(0)).count();
        let words = if with_roads > 0 { format!("in {}", count(with_roads, "tile")) } else { String::new() };
        summary.say("roads", with_roads, words);
        let origin = zone.origin().map(|origin| origin.metres.map(|metres| metres / CHUNK_SIDE));
        let words = origin.map(|[x, y]| format!("{x}, {y} chunks from the face's corner, by the .zone file"));
        summary.say("game_origin", origin, words.unwrap_or_default());
        summary.add("built_in", self.path.text());

        let sizes_fit =
            zone.tiles.iter().filter(|tile| tile.cell().is_some_and(|cell| cell.side() == tile.size)).count();
        summary.say("evidence_offsets", has_embedded.then_some(offsets), "");
        summary.say("evidence_textures", textures, "");
        summary.say(
            "evidence_layers",
            counted("id", &tally(sound().flat_map(|glance| glance.layers.iter().copied()))).0,
            "",
        );
        summary.say("evidence_compressed_tiles", sound().filter(|glance| glance.is_compressed).count(), "");
        summary.say("evidence_sizes_unlike_zoom", listed - sizes_fit, "");
        summary.say("evidence_seams", seams.mean_steps(&options.texture), "");
        summary.say("evidence_rows", seams.evidence(), "");
        summary.say("evidence_unreadable_roads", sound().filter(|glance| glance.roads.is_none()).count(), "");
        Ok(summary)
    }
}

impl WorldMap {
    /// Where the tile lies and what it holds.
    pub fn summary(&self, _context: &Context<'_>, options: &Options) -> Result<Summary> {
        let (payload, frame) = (self.payload()?, self.shell.frame);
        let mut summary = Summary::new("Firefall mini-map tile");
        summary.add("zoom", frame.zoom);
        summary.say("entry_id", frame.entry_id, frame.entry_id.to_string());
        summary.add("position", frame.cell().map(|cell| [cell.x, cell.y]));
        summary.say("size", frame.size, format!("{} units", frame.size));
        summary.add("compressed", self.is_compressed());
        summary.add("payload_bytes", payload.bytes.len());
        let layers =
            payload.layers().map(|(id, data)| Value::Map(vec![("id", id.into()), ("bytes", data.len().into())]));
        let roads = payload.roads().ok().flatten();
        let words = payload.layers().map(|(id, data)| match roads.as_ref().filter(|_| id == ROAD_LAYER) {
            Some(roads) => format!("{id} (roads, {roads})"),
            None => format!("{id} ({}, {})", layer_name(id), byte_size(data.len() as u64)),
        });
        summary.say("layers", layers.collect::<Value>(), list(words, 12));
        let figures = roads.map(|roads| [("vertices", roads.vertices.len()), ("triangles", roads.triangles.len())]);
        summary.say("roads", figures.map(|pairs| Value::Map(pairs.map(|(key, n)| (key, n.into())).into())), "");
        let textures = Glance::of(self, &payload, options).textures;
        summary.say("textures", textures.clone(), textures.join("; "));
        summary.say("evidence_textures", textures, "");
        summary.say("evidence_layers", payload.layers().map(|(id, _)| id).collect::<Vec<_>>(), "");
        Ok(summary)
    }
}
