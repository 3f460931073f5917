//! Unpacking, in both modes and with all three dictionary sizes.

use super::codes::{DISTANCE_TABLE, END, LENGTH_BASES, LENGTH_EXTRA_BITS, LENGTH_TABLE, LITERAL_TABLE};
use crate::codec::matches::copy_match;
use crate::report::count;
use crate::{Error, Result};

/// Matches are written in whole chunks, which may run this far past their end.
const CHUNK: usize = 32;
/// The longest match takes 22 bits, so no stream grows more than this.
const MOST_GROWTH: usize = 190;

/// Unpacks a stream of at most `limit` bytes. Bytes after its end mark are ignored.
pub(crate) fn explode(stream: &[u8], limit: usize) -> Result<Vec<u8>> {
    let &[mode @ (0 | 1), dictionary_bits @ 4..=6, ..] = stream else {
        return Err(Error::malformed("the stream does not start like PKWARE DCL data"));
    };
    let room = limit.min(stream.len().saturating_mul(MOST_GROWTH));
    let mut out = vec![0; room + CHUNK];
    let (mut written, mut position) = (0, 16);
    let too_long = || Error::malformed(format!("the stream unpacks to more than {}", count(limit, "byte")));
    loop {
        let mut bits = Bits::at(stream, position);
        let (length, distance) = if bits.take(1) == 0 {
            out[written] = if mode == 1 { bits.symbol(&LITERAL_TABLE) } else { bits.take(8) } as u8;
            (1, 0)
        } else {
            let symbol = bits.symbol(&LENGTH_TABLE) % LENGTH_BASES.len();
            let length = usize::from(LENGTH_BASES[symbol]) + bits.take(LENGTH_EXTRA_BITS[symbol]);
            let low_bits = if length == 2 { 2 } else { dictionary_bits };
            (
                length,
                if length == END { 0 } else { (bits.symbol(&DISTANCE_TABLE) << low_bits | bits.take(low_bits)) + 1 },
            )
        };
        position += bits.taken;
        if position.div_ceil(8) > stream.len() {
            return Err(Error::malformed("the stream stops before its end mark"));
        } else if length == END {
            out.truncate(written);
            return Ok(out);
        } else if written + length > room {
            return Err(too_long());
        } else if distance > written {
            return Err(Error::malformed("the stream refers to bytes before its start"));
        } else if distance > 0 {
            repeat(&mut out, written, distance, length);
        }
        written += length;
    }
}

fn repeat(out: &mut [u8], start: usize, distance: usize, length: usize) {
    let chunks = (start..start + length).step_by(CHUNK);
    // Most of a grid is runs of one tile, which has up to four bytes, or repeats the row above.
    if matches!(distance, 1 | 2 | 4) {
        let tile: [u8; 4] = std::array::from_fn(|at| out[start - distance + (at & (distance - 1))]);
        chunks.for_each(|to| out[to..to + CHUNK].copy_from_slice([tile; CHUNK / 4].as_flattened()));
    } else if distance >= CHUNK {
        chunks.for_each(|to| out.copy_within(to - distance..to - distance + CHUNK, to));
    } else {
        copy_match(out, start, distance, length);
    }
}

/// Enough of the stream for one literal or match. Past the stream's end it holds zeros.
struct Bits {
    word: u64,
    taken: usize,
}

impl Bits {
    fn at(stream: &[u8], position: usize) -> Self {
        let rest = &stream[position / 8..];
        let bytes =
            rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *rest.get(at).unwrap_or(&0)));
        Self { word: u64::from_le_bytes(bytes) >> (position % 8), taken: 0 }
    }

    fn take(&mut self, number: u8) -> usize {
        let value = self.word & ((1 << number) - 1);
        (self.word, self.taken) = (self.word >> number, self.taken + usize::from(number));
        value as usize
    }

    fn symbol<const SIZE: usize>(&mut self, table: &[(u8, u8); SIZE]) -> usize {
        let (symbol, length) = table[self.word as usize % SIZE];
        self.take(length);
        symbol.into()
    }
}
