//! One level at hand: its table together with its file.

use rayon::prelude::*;

use super::stored::{LONGEST_TILE, TileFault, Unpacked, Unpacker};
use super::table::{TileRow, TileTable};
use crate::Source;

/// Tiles unpacked together: enough to keep the decoder's lanes busy, in about 8 MB.
pub(super) const BATCH: usize = 128;

/// The memory that one thread uses for batch after batch.
#[derive(Default)]
pub(super) struct Scratch {
    bytes: Vec<u8>,
    unpacker: Unpacker,
}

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

    /// Reads, unpacks and verifies about a [`BATCH`] of tiles on this thread, and calls `visit` with each in order.
    pub(super) fn unpack_each(
        &self,
        tiles: &[TileRow],
        Scratch { bytes, unpacker }: &mut Scratch,
        mut visit: impl FnMut(usize, Result<&Unpacked, TileFault>),
    ) {
        let length = |tile: &TileRow| LONGEST_TILE.min(tile.size as usize);
        bytes.resize(tiles.iter().map(length).sum::<usize>().max(bytes.len()), 0);
        let mut rest = &mut bytes[..];
        let stored = tiles.iter().map(|tile| {
            let stored = rest.split_off_mut(..length(tile)).filter(|_| self.holds(*tile));
            let stored = stored.ok_or(TileFault::OutsideFile)?;
            self.file.read_at(tile.offset, stored).map_err(|error| TileFault::Unreadable(error.kind()))?;
            Ok(&*stored)
        });
        unpacker.unpack_each(&stored.collect::<Vec<_>>(), |number, unpacked| match unpacked {
            Ok(unpacked) if unpacked.tile.crc() != tiles[number].crc => visit(number, Err(TileFault::Checksum)),
            other => visit(number, other),
        });
    }

    fn unpack_batch(&self, tiles: &[TileRow]) -> Vec<Result<Unpacked, TileFault>> {
        let mut unpacked = Vec::new();
        self.unpack_each(tiles, &mut Scratch::default(), |_, tile| unpacked.push(tile.cloned()));
        unpacked
    }

    /// Unpacks and verifies any number of tiles, on all threads.
    pub(super) fn unpack_all(&self, tiles: &[TileRow]) -> Vec<Result<Unpacked, TileFault>> {
        let even_share = tiles.len().div_ceil(tiles.len().div_ceil(BATCH / 2).max(1)).max(1);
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
