//! A directory together with the tiles that were found for it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::codes;
use super::directory::{Offsets, Spans, in_file_order};
use super::limits::TILE_BYTES;
use super::quadtree::{self, Cell};
use super::seams::Seams;
use super::texture::TextureOverride;
use super::zone_file::{self, Origin};
use super::{WorldDir, WorldMap};
use crate::report::{Table, Value, list};
use crate::{Context, Error, Finding, Folder, Remedy, Result};

/// The folder beside a directory in which the game keeps loose tiles.
pub const TILE_FOLDER: &str = "worldmapchunks";

/// Where a tile was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Location {
    /// Inside the directory's file.
    Embedded,
    /// In the directory's folder.
    Beside,
    /// In [`TILE_FOLDER`].
    TileFolder,
}

impl Location {
    /// The name in tables and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Embedded => "embedded",
            Self::Beside => "beside",
            Self::TileFolder => TILE_FOLDER,
        }
    }

    /// Looks for the loose tile `name`, and gives its place and its path in `folder`.
    ///
    /// A name that could lead out of the folder is never looked for.
    pub fn find(folder: &dyn Folder, name: &str) -> Option<(Self, String)> {
        let places = [Self::Beside, Self::TileFolder].into_iter().filter(|_| quadtree::is_plain_name(name));
        // A file that cannot be opened is there all the same, and says why when it is read.
        places.map(|place| (place, place.path(name))).find(|(_, path)| !matches!(folder.open(path), Ok(None)))
    }

    fn path(self, name: &str) -> String {
        if self == Self::TileFolder { format!("{TILE_FOLDER}/{name}") } else { name.to_owned() }
    }
}

/// One entry of a directory.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The name of its file.
    pub name: String,
    /// The face of the world's cube.
    pub face: u32,
    /// The depth in the face's quadtree. Higher is finer.
    pub zoom: u32,
    /// The path through the quadtree.
    pub entry_id: u32,
    /// x and y among the tiles of its zoom, from the entry id. A zoom past 16 has none.
    pub position: Option<[u32; 2]>,
    /// The side in world units.
    pub size: f32,
    /// The bytes in its file, as the entry states them.
    pub length: u32,
    /// Where it was found, or `None` if it is missing.
    pub location: Option<Location>,
}

impl Tile {
    pub(super) fn cell(&self) -> Option<Cell> {
        self.position.map(|[x, y]| Cell { zoom: self.zoom, x, y })
    }
}

/// A directory together with the tiles that were found for it. Tiles are read when needed, and not kept.
#[derive(Debug)]
pub struct Zone<'a> {
    pub(super) directory: &'a WorldDir,
    pub(super) context: Context<'a>,
    pub(super) tiles: Vec<Tile>,
    pub(super) offsets: Offsets,
    pub(super) spans: Spans,
    /// For each entry, the first one of the same name, if that is another.
    pub(super) namesakes: Vec<Option<usize>>,
    /// From the `.zone` file, which is read when it is first needed.
    origin: OnceLock<Result<Option<Origin>>>,
}

impl WorldDir {
    /// Looks for each tile: inside this file, then beside it, then in [`TILE_FOLDER`].
    pub fn zone<'a>(&'a self, context: &Context<'a>) -> Result<Zone<'a>> {
        let (offsets, spans) = self.embedded_spans();
        // Otherwise a small file could ask for the same bytes to be unpacked without end.
        if spans.iter().flatten().map(|span| span.len() as u64).sum::<u64>() > 16 * self.data.len() as u64 {
            return Err(Error::malformed("the embedded tiles overlap many times over")
                .with_hint("their offsets or lengths are wrong")
                .with_remedy(Remedy::job("inspect"), "shows them"));
        }
        let tiles = self.entries.iter().zip(&spans).map(|(entry, span)| {
            let (name, frame) = (entry.name.text(), entry.frame);
            let loose = || Location::find(context.folder, &name).map(|(location, _)| location);
            Tile {
                location: span.as_ref().map(|_| Location::Embedded).or_else(loose),
                name,
                face: entry.face,
                zoom: frame.zoom,
                entry_id: frame.entry_id,
                position: frame.cell().map(|cell| [cell.x, cell.y]),
                size: frame.size,
                length: entry.length,
            }
        });
        let tiles: Vec<Tile> = tiles.collect();
        let namesakes = earlier_twins(tiles.iter().map(|tile| tile.name.to_lowercase()));
        Ok(Zone { directory: self, context: *context, tiles, offsets, spans, namesakes, origin: OnceLock::new() })
    }
}

/// For each key, the index of the first equal one before it.
pub(super) fn earlier_twins<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<Option<usize>> {
    let mut firsts = HashMap::new();
    keys.enumerate()
        .map(|(index, key)| Some(*firsts.entry(key).or_insert(index)).filter(|&first| first != index))
        .collect()
}

impl Zone<'_> {
    /// The tiles, in the directory's order. Other methods name a tile by its index here.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The zooms that have a tile, from coarse to fine.
    pub fn zooms(&self) -> Vec<u32> {
        self.distinct(|tile| tile.zoom)
    }

    pub(super) fn distinct(&self, field: impl Fn(&Tile) -> u32) -> Vec<u32> {
        self.tiles.iter().map(field).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn require_zoom(&self, zoom: Option<u32>) -> Result<()> {
        let zooms = self.zooms();
        match zoom.filter(|zoom| !zooms.contains(zoom) && !zooms.is_empty()) {
            Some(zoom) => Err(Error::refused(format!("the zone has no tile of zoom {zoom}"))
                .with_hint(format!("it has zoom {}", list(zooms, 17)))),
            None => Ok(()),
        }
    }

    fn read_origin(&self) -> &Result<Option<Origin>> {
        self.origin.get_or_init(|| {
            let origin = zone_file::origin_beside(&self.context)?;
            match origin.filter(|origin| self.tiles.iter().all(|tile| tile.face != origin.face)) {
                Some(Origin { face, .. }) => {
                    Err(Error::refused(format!("it lies on cube face {face}, and no tile does")))
                }
                None => Ok(origin),
            }
        })
    }

    pub(super) fn origin(&self) -> Option<Origin> {
        self.read_origin().as_ref().ok().copied().flatten()
    }

    /// Why the `.zone` file beside the directory gives no coordinates, if there is one and it does not.
    pub fn caveats(&self) -> Vec<Finding> {
        let finding = |error: &Error| {
            let (name, reason) = (zone_file::name_beside(self.context.name, "zone"), error.message());
            codes::ZONE_FILE_UNUSED.finding(format!("{name} does not give the game's coordinates: {reason}"))
        };
        self.read_origin().as_ref().err().map(finding).into_iter().collect()
    }

    /// The game's x and y at the centre of the tile at `index`, if a `.zone` file lies beside the directory.
    pub fn game_position(&self, index: usize) -> Option<[f64; 2]> {
        let tile = self.tiles.get(index)?;
        self.origin()?.locate(tile.face, tile.cell()?.centre())
    }

    pub(super) fn seams(&self, overrides: &TextureOverride) -> Seams {
        let at_hand = self.tiles.iter().enumerate().filter(|&(index, _)| self.has_own_file(index));
        let places = at_hand.filter_map(|(index, tile)| Some(((tile.face, tile.cell()?), index)));
        let places: std::collections::BTreeMap<_, _> = places.collect();
        Seams::measure(&places.keys().rev().copied().collect::<Vec<_>>(), |face, cell| {
            self.open(places[&(face, cell)]).ok()?.stored_diffuse(overrides)
        })
    }

    /// One row a tile. With a `.zone` file it ends in `game_x` and `game_y`, the tile's centre.
    pub fn table(&self) -> Table {
        let mut columns = vec![
            "name",
            "face",
            "zoom",
            "entry_id",
            "x",
            "y",
            "size",
            "length",
            "first_chunk",
            "last_chunk",
            "present",
            "location",
        ];
        columns.extend(self.origin().map(|_| ["game_x", "game_y"]).into_iter().flatten());
        let mut table = Table::new(&columns);
        for (index, tile) in self.tiles.iter().enumerate() {
            let [x, y] = [0, 1].map(|axis| Value::from(tile.position.map(|position| position[axis])));
            let chunks = tile.cell().map(|cell| cell.chunks(tile.face).map(Value::from));
            let [first_chunk, last_chunk] = chunks.unwrap_or([Value::Null, Value::Null]);
            let mut row = vec![
                tile.name.as_str().into(),
                tile.face.into(),
                tile.zoom.into(),
                tile.entry_id.into(),
                x,
                y,
                tile.size.into(),
                tile.length.into(),
                first_chunk,
                last_chunk,
                tile.location.is_some().into(),
                tile.location.map(Location::name).into(),
            ];
            row.extend([0, 1].map(|axis| self.game_position(index).map(|centre| centre[axis] as i64).into()));
            row.truncate(columns.len());
            table.push(row);
        }
        table
    }

    /// Reads the tile at `index`.
    pub fn open(&self, index: usize) -> Result<WorldMap> {
        WorldMap::from_vec(self.bytes(index)?)
    }

    pub(super) fn tile(&self, index: usize) -> Result<&Tile> {
        self.tiles.get(index).ok_or_else(|| Error::refused(format!("the zone has no tile {index}")))
    }

    pub(super) fn bytes(&self, index: usize) -> Result<Vec<u8>> {
        let tile = self.tile(index)?;
        if let Some(span) = self.spans[index].clone() {
            return Ok(self.directory.data[span].to_vec());
        }
        let source = tile.location.map(|place| self.context.folder.open(&place.path(&tile.name))).transpose()?;
        source.flatten().ok_or_else(|| Error::refused(format!("{} is missing", tile.name)))?.read_all(TILE_BYTES)
    }

    /// Whether the tile is there, and is not a file that an earlier entry names too.
    pub(super) fn has_own_file(&self, index: usize) -> bool {
        self.spans[index].is_some() || (self.tiles[index].location.is_some() && self.namesakes[index].is_none())
    }

    /// The bytes after the directory that belong to no embedded tile, and the tiles that overlap one before them.
    pub(super) fn leftovers(&self) -> (Vec<&[u8]>, Vec<&Tile>) {
        let data = &self.directory.data;
        let (mut end, mut unclaimed, mut overlapping) = (0, Vec::new(), Vec::new());
        for (index, span) in in_file_order(&self.spans) {
            match data.get(end..span.start) {
                Some(gap) => unclaimed.push(gap),
                None => overlapping.push(&self.tiles[index]),
            }
            end = end.max(span.end);
        }
        unclaimed.push(&data[end..]);
        (unclaimed, overlapping)
    }

    /// Calls `work` with the index of each tile, in parallel, until it is cancelled.
    pub(super) fn map_tiles<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        let done = AtomicU64::new(0);
        let tracked = |index| {
            let result = work(index);
            self.context.report_progress(done.fetch_add(1, Ordering::Relaxed) + 1, self.tiles.len() as u64)?;
            Ok(result)
        };
        (0..self.tiles.len()).into_par_iter().map(tracked).collect()
    }
}
