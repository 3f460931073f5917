//! One level at hand: its table together with its file.

use rayon::prelude::*;

use super::stored::{self, LONGEST_TILE, TileFault, Unpacked};
use super::table::{TileRow, TileTable};
use crate::Source;

/// Tiles unpacked together: enough to keep the decoder's lanes busy, in under 5 MB.
pub(super) const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub(super) number: usize,
    pub(super) table: &'a TileTable,
    pub(super) file: &'a dyn Source,
    pub(super) name: &'a str,
}

impl Level<'_> {
    pub(super) fn holds(&self, tile: TileRow) -> bool {
        tile.end() <= self.file.size()
    }

    fn stored(&self, tile: TileRow) -> Result<Vec<u8>, TileFault> {
        if !self.holds(tile) {
            return Err(TileFault::OutsideFile);
        }
        let mut bytes = vec![0; LONGEST_TILE.min(tile.size as usize)];
        self.file.read_at(tile.offset, &mut bytes).map_err(|error| TileFault::Unreadable(error.kind()))?;
        Ok(bytes)
    }

    /// Reads, unpacks and verifies about a [`BATCH`] of tiles on this thread.
    pub(super) fn unpack_batch(&self, tiles: &[TileRow]) -> Vec<Result<Unpacked, TileFault>> {
        let stored: Vec<_> = tiles.iter().map(|&tile| self.stored(tile)).collect();
        let unpacked = stored::unpack_many(stored.iter().map(|bytes| bytes.as_deref().map_err(|&fault| fault)));
        let verify = |(unpacked, row): (Result<Unpacked, _>, &TileRow)| match unpacked? {
            unpacked if unpacked.tile.crc() == row.crc => Ok(unpacked),
            _ => Err(TileFault::Checksum),
        };
        unpacked.into_iter().zip(tiles).map(verify).collect()
    }

    /// Like [`Self::unpack_batch`], for any number of tiles, on all threads.
    pub(super) fn unpack_all(&self, tiles: &[TileRow]) -> Vec<Result<Unpacked, TileFault>> {
        let even_share = tiles.len().div_ceil(tiles.len().div_ceil(BATCH).max(1)).max(1);
        tiles.par_chunks(even_share).flat_map_iter(|batch| self.unpack_batch(batch)).collect()
    }

    pub(super) fn unpack(&self, tile: TileRow) -> Result<Unpacked, TileFault> {
        self.unpack_batch(&[tile]).remove(0)
    }
}

/// A few of `items`, spread over all of them, in an order of which every beginning is spread too.
pub(super) fn spread_sample<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    // Steps of the golden ratio never fall in with a grid's period.
    const GOLDEN: u64 = 0x9E37_79B9;
    let mut places: Vec<usize> = Vec::with_capacity(most);
    for step in 1..=most as u64 {
        let place = ((step * GOLDEN % (1 << 32) * items.len() as u64) >> 32) as usize;
        if !places.contains(&place) {
            places.push(place);
        }
    }
    places.into_iter().map(|place| items[place]).collect()
}
