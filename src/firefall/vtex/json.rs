//! The JSON document of an index.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::grid::{LAYERS, LEVELS};
use super::index::{ImageRecord, Index};
use super::limits::IMAGES;
use super::table::table_rows;
use super::table::{TileRow, TileTable};
use crate::json::{self, Float, Hex};
use crate::{Error, Format, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    #[serde(serialize_with = "json::lines")]
    images: Vec<ImageEntry>,
    levels: Vec<LevelEntry>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    trailing: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ImageEntry {
    hashes: [u32; LAYERS],
    transform: [Float; 9],
    bounds: [u16; 4],
    offset: [u32; 4],
    crc: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelEntry {
    rows: u32,
    /// What the rows that are not listed hold beside their "no tile" offset.
    #[serde(serialize_with = "json::inline")]
    unlisted: Unlisted,
    #[serde(serialize_with = "json::lines")]
    tiles: Vec<RowEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unlisted {
    crc: u32,
    size: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RowEntry {
    row: u32,
    #[serde(serialize_with = "write_offset")]
    offset: json::Wide,
    crc: u32,
    size: u32,
}

/// A plain number, unless `jq` would round it.
fn write_offset<S: serde::Serializer>(offset: &json::Wide, serializer: S) -> Result<S::Ok, S::Error> {
    if offset.0 <= 1 << 53 { offset.0.serialize(serializer) } else { offset.serialize(serializer) }
}

impl LevelEntry {
    fn new(table: &TileTable) -> Self {
        let mut tally = BTreeMap::new();
        for (_, row) in table.rows().filter(|(_, row)| !row.is_present()) {
            *tally.entry((row.crc, row.size)).or_insert(0_u32) += 1;
        }
        let commonest = tally.into_iter().max_by_key(|&(_, times)| times);
        let unlisted = commonest.map_or(TileRow::ABSENT, |((crc, size), _)| TileRow { crc, size, ..TileRow::ABSENT });
        let listed = table.rows().filter(|&(_, tile)| tile != unlisted);
        Self {
            rows: table.row_count(),
            unlisted: Unlisted { crc: unlisted.crc, size: unlisted.size },
            tiles: listed
                .map(|(row, TileRow { offset, crc, size })| RowEntry { row, offset: json::Wide(offset), crc, size })
                .collect(),
        }
    }

    fn into_table(mut self, level: usize) -> Result<TileTable> {
        table_rows(level).check(self.rows)?;
        self.tiles.sort_by_key(|tile| tile.row);
        if let Some(twice) = self.tiles.windows(2).find(|pair| pair[0].row == pair[1].row) {
            return Err(Error::malformed(format!("row {} is listed twice", twice[0].row)));
        }
        let Unlisted { crc, size } = self.unlisted;
        let mut table = TileTable::filled(level, self.rows, TileRow { crc, size, ..TileRow::ABSENT });
        for RowEntry { row, offset, crc, size } in self.tiles {
            table.set(row, TileRow { offset: offset.0, crc, size })?;
        }
        Ok(table)
    }
}

impl Index {
    /// The index as worldkiln's JSON document. It fails if a table cannot be unpacked.
    pub fn to_json(&self) -> Result<String> {
        let images = self.images.iter().map(|&ImageRecord { hashes, transform, bounds, offset, crc }| ImageEntry {
            hashes,
            transform: transform.map(Float),
            bounds,
            offset,
            crc,
        });
        let levels = (0..LEVELS).map(|level| self.table(level).map(LevelEntry::new)).collect::<Result<_>>()?;
        json::write_document(
            Format::VtexIndex,
            &Body { images: images.collect(), levels, trailing: Hex(self.trailing.clone()) },
        )
    }

    /// Reads what [`Self::to_json`] writes.
    pub fn from_json(text: &str) -> Result<Self> {
        let body: Body = json::read_document(Format::VtexIndex, text)?;
        IMAGES.check(body.images.len())?;
        if body.levels.len() != LEVELS {
            return Err(
                Error::malformed(format!("an index has {LEVELS} levels, not {}", body.levels.len())).within("levels")
            );
        }
        let images = body.images.into_iter().map(|ImageEntry { hashes, transform, bounds, offset, crc }| ImageRecord {
            hashes,
            transform: transform.map(|number| number.0),
            bounds,
            offset,
            crc,
        });
        let tables = body.levels.into_iter().enumerate().map(|(level, entry)| {
            entry.into_table(level).map(TileTable::pack).map_err(|error| error.within(format_args!("levels[{level}]")))
        });
        Ok(Self { images: images.collect(), tables: tables.collect::<Result<_>>()?, trailing: body.trailing.0 })
    }
}
