//! The table that says where each tile of one level lies in its file.

use std::sync::{Arc, OnceLock};

use super::grid::GRID_SIDE;
use crate::binary::Limit;
use crate::codec::fastlz::{self, FastLzError};
use crate::report::{byte_size, count, grouped};
use crate::{Error, ErrorKind, Result};

const ROW_LEN: usize = 16;
const NO_TILE: u64 = u64::MAX;

/// Where a tile lies in its level's file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TileRow {
    /// The tile's first byte in `static.vtexN`.
    pub offset: u64,
    /// The XOR of the CRC-32s of its three unpacked layers.
    pub crc: u32,
    /// Its stored size in bytes.
    pub size: u32,
}

impl TileRow {
    /// What we write where there is no tile.
    pub(super) const ABSENT: Self = Self { offset: NO_TILE, crc: u32::MAX, size: u32::MAX };

    #[inline]
    fn from_bytes(bytes: [u8; ROW_LEN]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self { offset: bits as u64, crc: (bits >> 64) as u32, size: (bits >> 96) as u32 }
    }

    fn to_bytes(self) -> [u8; ROW_LEN] {
        (u128::from(self.offset) | u128::from(self.crc) << 64 | u128::from(self.size) << 96).to_le_bytes()
    }

    #[inline]
    pub(super) fn is_present(self) -> bool {
        self.offset != NO_TILE
    }

    pub(super) fn end(self) -> u64 {
        self.offset.saturating_add(self.size.into())
    }
}

/// The unpacked table of one level.
#[derive(Clone, PartialEq, Eq)]
pub struct TileTable {
    level: usize,
    bytes: Vec<u8>,
}

impl TileTable {
    /// The number of rows that every known build has.
    pub(super) fn usual_rows(level: usize) -> u32 {
        (GRID_SIDE >> level).pow(2)
    }

    pub(super) fn filled(level: usize, rows: u32, row: TileRow) -> Self {
        Self { level, bytes: row.to_bytes().repeat(rows as usize) }
    }

    pub(super) fn empty(level: usize) -> Self {
        Self::filled(level, Self::usual_rows(level), TileRow::ABSENT)
    }

    fn unpack(level: usize, packed: &[u8]) -> Result<Self> {
        let limit = table_rows(level).max as usize * ROW_LEN;
        let damaged = || Error::malformed(format!("the tile table of level {level} is damaged"));
        match fastlz::decompress(packed, limit) {
            Ok(bytes) if bytes.len().is_multiple_of(ROW_LEN) => Ok(Self { level, bytes }),
            Ok(bytes) => Err(damaged().with_detail(format!(
                "it unpacks to {}, which is no whole number of rows",
                count(bytes.len(), "byte")
            ))),
            Err(FastLzError::Corrupt) => Err(damaged().with_detail("its FastLZ block cannot be unpacked")),
            Err(FastLzError::TooLarge) => {
                let message = format!(
                    "the tile table of level {level} unpacks to more than the limit of {}",
                    byte_size(limit as u64)
                );
                Err(Error::new(ErrorKind::Limit, message).with_detail(format!(
                    "this level should have {} rows of 16 bytes",
                    grouped(Self::usual_rows(level))
                )))
            }
        }
    }

    pub(super) fn pack(self) -> Arc<PackedTable> {
        Arc::new(PackedTable {
            level: self.level,
            packed: fastlz::compress(&self.bytes),
            unpacked: OnceLock::from(Ok(self)),
        })
    }

    /// The number of rows, with or without a tile.
    pub fn row_count(&self) -> u32 {
        (self.bytes.len() / ROW_LEN) as u32
    }

    /// Tiles along the level's side: the root of the row count, or the usual side if that is no square.
    pub fn side(&self) -> u32 {
        let root = self.row_count().isqrt();
        if root > 0 && root * root == self.row_count() { root } else { GRID_SIDE >> self.level }
    }

    /// The tile in this row, if there is one.
    pub fn get(&self, row: u32) -> Option<TileRow> {
        let bytes = self.bytes.as_chunks().0.get(row as usize)?;
        Some(TileRow::from_bytes(*bytes)).filter(|tile| tile.is_present())
    }

    /// Each row that has a tile, with its number.
    pub fn tiles(&self) -> impl Iterator<Item = (u32, TileRow)> {
        // Most of a million rows are often empty, and in a build for tests each adapter would cost a call for each.
        let (rows, mut next) = (self.bytes.as_chunks::<ROW_LEN>().0, 0);
        std::iter::from_fn(move || {
            while next < rows.len() {
                let tile = TileRow::from_bytes(rows[next]);
                next += 1;
                if tile.is_present() {
                    return Some((next as u32 - 1, tile));
                }
            }
            None
        })
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = (u32, TileRow)> {
        (0..).zip(self.bytes.as_chunks().0.iter().copied().map(TileRow::from_bytes))
    }

    /// The stored sizes of all tiles together.
    pub(super) fn stored_bytes(&self) -> u64 {
        self.tiles().map(|(_, tile)| u64::from(tile.size)).sum()
    }

    pub(super) fn check_row(&self, row: u32) -> Result<u32> {
        if row < self.row_count() {
            return Ok(row);
        }
        Err(Error::refused(format!("level {} has no row {row}: it has {}", self.level, count(self.row_count(), "row"))))
    }

    pub(super) fn set(&mut self, row: u32, tile: TileRow) -> Result<()> {
        let row = self.check_row(row)?;
        self.bytes.as_chunks_mut().0[row as usize] = tile.to_bytes();
        Ok(())
    }
}

impl std::fmt::Debug for TileTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TileTable(level {}, {} rows)", self.level, self.row_count())
    }
}

/// A table as the index stores it. It is unpacked on first use, so a damaged one spoils no other
/// level and an unchanged one is written back byte for byte.
pub(super) struct PackedTable {
    level: usize,
    pub(super) packed: Vec<u8>,
    unpacked: OnceLock<Result<TileTable>>,
}

impl PackedTable {
    pub(super) fn new(level: usize, packed: Vec<u8>) -> Self {
        Self { level, packed, unpacked: OnceLock::new() }
    }

    pub(super) fn table(&self) -> Result<&TileTable> {
        self.unpacked.get_or_init(|| TileTable::unpack(self.level, &self.packed)).as_ref().map_err(Error::clone)
    }
}

/// Enough for a grid of twice the usual side, and for one of 256 x 256 at any level.
pub(super) fn table_rows(level: usize) -> Limit {
    Limit::new("rows in a tile table", u64::from(4 * TileTable::usual_rows(level)).max(1 << 16))
}
