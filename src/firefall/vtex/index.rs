//! `static.vtex_idx`: the images, and a tile table for each level.

use std::sync::Arc;

use super::grid::{LAYERS, LEVELS, check_level};
use super::limits::IMAGES;
use super::table::{PackedTable, TileRow, TileTable};
use crate::binary::Cursor;
use crate::firefall::AssetId;
use crate::report::{count, grouped, list};
use crate::{Error, Inspection, Result};

const VERSION: u32 = 1;
const IMAGE_LEN: u64 = 76;

/// Three source textures that share a place in the atlas, as the index stores them.
///
/// What the fields mean is open; each says what is likely.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct ImageRecord {
    /// The path hashes of three assets, probably one a layer, in order.
    pub hashes: [u32; LAYERS],
    /// Probably a 3 x 3 matrix for texture coordinates.
    pub transform: [f32; 9],
    /// Perhaps a rectangle of the source, in texels. It need not be the size of the image's tiles.
    pub bounds: [u16; 4],
    /// Probably x, y, width and height in level-0 tiles.
    pub offset: [u32; 4],
    /// A checksum of something unknown.
    pub crc: u32,
}

impl ImageRecord {
    /// The asset behind each hash, where there is one.
    pub fn assets(&self) -> [Option<AssetId>; LAYERS] {
        self.hashes.map(AssetId::from_path_hash)
    }

    /// `image 3 (assets 10, 11 and 12)`, for the record of this `number`.
    pub(super) fn name(&self, number: usize) -> String {
        match self.assets().into_iter().flatten().collect::<Vec<_>>()[..] {
            [] => format!("image {number}"),
            [only] => format!("image {number} (asset {only})"),
            ref assets => format!("image {number} (assets {})", list(assets, LAYERS)),
        }
    }

    /// The width and height that `bounds` seems to give.
    pub(super) fn source_size(&self) -> [u32; 2] {
        let [left, top, right, bottom] = self.bounds;
        [right.saturating_sub(left), bottom.saturating_sub(top)].map(u32::from)
    }

    fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        let hashes = cursor.array("hashes", u32::from_le_bytes)?;
        if cursor.is_inspecting() {
            let name = |hash| AssetId::from_path_hash(hash).map_or("none".to_owned(), |asset| asset.to_string());
            cursor.note("assets", hashes.map(name).join(", "));
        }
        Ok(Self {
            hashes,
            transform: cursor.array("transform", f32::from_le_bytes)?,
            bounds: cursor.array("bounds", u16::from_le_bytes)?,
            offset: cursor.array("offset", u32::from_le_bytes)?,
            crc: cursor.u32("crc")?,
        })
    }

    pub(super) fn to_bytes(self) -> Vec<u8> {
        [
            self.hashes.map(u32::to_le_bytes).as_flattened(),
            self.transform.map(f32::to_le_bytes).as_flattened(),
            self.bounds.map(u16::to_le_bytes).as_flattened(),
            self.offset.map(u32::to_le_bytes).as_flattened(),
            &self.crc.to_le_bytes(),
        ]
        .concat()
    }
}

/// The index of a virtual texture. Read and written unchanged, it is the same bytes.
#[derive(Clone)]
pub struct Index {
    /// The images, in the file's order.
    pub images: Vec<ImageRecord>,
    /// One a level. Clones share them, and the work of unpacking them.
    pub(super) tables: Vec<Arc<PackedTable>>,
    /// Bytes after the last table.
    pub(super) trailing: Vec<u8>,
}

impl Index {
    /// An index has no magic number. It starts with its version, a count, and the hashes of real paths.
    pub(crate) fn recognise(head: &[u8]) -> bool {
        let words: Vec<u32> = head.as_chunks().0.iter().take(5).copied().map(u32::from_le_bytes).collect();
        let named = |hashes: &[u32]| hashes.iter().filter(|&&hash| AssetId::from_path_hash(hash).is_some()).count();
        match words[..] {
            [VERSION, images, ..] if u64::from(images) <= IMAGES.max => true,
            [..=0xFF, _, ref hashes @ ..] => named(hashes) == LAYERS,
            _ => false,
        }
    }

    /// The name of the index that belongs to a level's file, such as `static.vtex3`.
    pub fn name_beside(level_name: &str) -> Option<String> {
        let (stem, extension) = level_name.rsplit_once('.')?;
        (0..LEVELS)
            .any(|level| extension.eq_ignore_ascii_case(&format!("vtex{level}")))
            .then(|| format!("{stem}.vtex_idx"))
    }

    /// Reads an index. A table is unpacked only when [`Self::table`] asks for it.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::parse(&mut Cursor::new(bytes))
    }

    /// Every field with its byte range.
    pub fn inspect(bytes: &[u8]) -> Inspection {
        Cursor::inspect(bytes, Self::parse)
    }

    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let version = cursor.u32("version")?;
        if version != VERSION {
            return Err(Error::unsupported(format!(
                "this is a version {version} texture index; only version {VERSION} is known"
            ))
            .at(0));
        }
        let image_count = cursor.u32("image count")?;
        let image_count = IMAGES.check(cursor.expect("the list of images", image_count.into(), IMAGE_LEN)?)?;
        let images = cursor.group("images", |cursor| {
            (0..image_count).map(|number| cursor.group(format_args!("image {number}"), ImageRecord::read)).collect()
        })?;
        let tables = (0..LEVELS)
            .map(|level| cursor.group(format_args!("tile table {level}"), |cursor| read_table(cursor, level)));
        let tables = tables.collect::<Result<_>>()?;
        Ok(Self { images, tables, trailing: cursor.rest().to_vec() })
    }

    /// The index as a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = [VERSION, IMAGES.check(self.images.len())? as u32].map(u32::to_le_bytes).concat();
        bytes.extend(self.images.iter().flat_map(|image| image.to_bytes()));
        for table in &self.tables {
            bytes.extend((table.packed.len() as u32).to_le_bytes());
            bytes.extend(&table.packed);
        }
        bytes.extend(&self.trailing);
        Ok(bytes)
    }

    /// The tile table of a level, or why it cannot be unpacked.
    pub fn table(&self, level: usize) -> Result<&TileTable> {
        self.tables[check_level(level)?].table()
    }

    /// Points rows of a level's table at other tiles, or at none. On an error nothing changes.
    pub fn set_tiles(&mut self, level: usize, rows: impl IntoIterator<Item = (u32, Option<TileRow>)>) -> Result<()> {
        let mut table = self.table(level)?.clone();
        rows.into_iter().try_for_each(|(row, tile)| table.set(row, tile.unwrap_or(TileRow::ABSENT)))?;
        self.tables[level] = table.pack();
        Ok(())
    }

    /// The tables that can be unpacked, with their levels, the sharpest first.
    pub(super) fn readable_tables(&self) -> impl Iterator<Item = (usize, &TileTable)> {
        (0..LEVELS).filter_map(|level| Some((level, self.table(level).ok()?)))
    }
}

fn read_table(cursor: &mut Cursor<'_>, level: usize) -> Result<Arc<PackedTable>> {
    let length = cursor.u32("packed length")?;
    let table = PackedTable::new(level, cursor.bytes("FastLZ block", length.into())?.to_vec());
    if cursor.is_inspecting() {
        if let Some(first) = table.packed.first() {
            cursor.note("FastLZ level", (first >> 5) + 1);
        }
        match table.table() {
            Ok(table) => cursor.note(
                "unpacks to",
                format_args!("{}, {} with a tile", count(table.row_count(), "row"), grouped(table.tiles().count())),
            ),
            Err(error) => cursor.note("unpacks to", format_args!("nothing: {}", error.message())),
        }
    }
    Ok(Arc::new(table))
}

/// An index with no images and no tiles.
impl Default for Index {
    fn default() -> Self {
        let tables = (0..LEVELS).map(|level| TileTable::empty(level).pack()).collect();
        Self { images: Vec::new(), tables, trailing: Vec::new() }
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").field("images", &self.images.len()).finish_non_exhaustive()
    }
}
