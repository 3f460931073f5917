//! Unpacking, in both modes and with all three dictionary sizes.

use super::codes::{DISTANCE_TABLE, END, LITERAL_TABLE, MATCH_TABLE};
use crate::codec::matches::copy_match;
use crate::report::count;
use crate::{Error, Result};

/// Matches are written in whole chunks, which may run this far past their end. Most of a grid's matches fit in one,
/// and bytes copied in vain cost less than a loop whose length cannot be predicted.
const CHUNK: usize = 96;
/// The room that any one literal or match can be written in.
const SLACK: usize = END + CHUNK;
/// How far back a match can reach.
const HISTORY: usize = 4096;
/// How much [`explode_in_pieces`] unpacks at a time: little enough to stay in the processor's cache.
const PIECE: usize = 64 << 10;
/// The longest match takes 22 bits, so no stream grows more than this.
pub(crate) const MOST_GROWTH: usize = 190;

/// Unpacks a stream of at most `limit` bytes. Bytes after its end mark are ignored.
pub(crate) fn explode(stream: &[u8], limit: usize) -> Result<Vec<u8>> {
    let mut decoder = Decoder::new(stream)?;
    let room = limit.min(stream.len().saturating_mul(MOST_GROWTH));
    let mut out = vec![0; room + SLACK];
    let written = decoder.fill(&mut out, 0)?;
    if !decoder.has_ended {
        return Err(too_long(limit));
    }
    out.truncate(written);
    Ok(out)
}

/// As [`explode`], but hands the bytes to `take` a piece at a time and keeps none. Gives their number.
pub(crate) fn explode_in_pieces(stream: &[u8], limit: usize, mut take: impl FnMut(&[u8])) -> Result<usize> {
    let mut decoder = Decoder::new(stream)?;
    let mut window = vec![0; HISTORY + limit.min(PIECE) + SLACK];
    let (mut start, mut total) = (0, 0);
    loop {
        let end = decoder.fill(&mut window, start)?;
        total += end - start;
        if total > limit {
            return Err(too_long(limit));
        }
        take(&window[start..end]);
        if decoder.has_ended {
            return Ok(total);
        }
        window.copy_within(end - HISTORY..end, 0);
        start = HISTORY;
    }
}

fn too_long(limit: usize) -> Error {
    Error::malformed(format!("the stream unpacks to more than {}", count(limit, "byte")))
}

struct Decoder<'a> {
    bits: Bits<'a>,
    has_coded_literals: bool,
    dictionary_bits: u8,
    has_ended: bool,
}

impl<'a> Decoder<'a> {
    fn new(stream: &'a [u8]) -> Result<Self> {
        let &[mode @ (0 | 1), dictionary_bits @ 4..=6, ..] = stream else {
            return Err(Error::malformed("the stream does not start like PKWARE DCL data"));
        };
        let bits = Bits { stream, next: 2, word: 0, filled: 0 };
        Ok(Self { bits, has_coded_literals: mode == 1, dictionary_bits, has_ended: false })
    }

    /// Writes on from `written` until the stream ends or less than [`SLACK`] is left of `out`. Gives the new end.
    fn fill(&mut self, out: &mut [u8], mut written: usize) -> Result<usize> {
        // A copy stays in registers.
        let mut bits = self.bits;
        let mut is_before_start = false;
        while written + SLACK <= out.len() && bits.refill() {
            if bits.word & 1 == 0 {
                bits.take(1);
                out[written] = if self.has_coded_literals { bits.symbol(&LITERAL_TABLE) } else { bits.take(8) } as u8;
                written += 1;
                continue;
            }
            let entry = MATCH_TABLE[(bits.word >> 1) as usize % MATCH_TABLE.len()];
            let length = usize::from(entry.base) + (bits.take(entry.all_bits) >> entry.code_bits);
            if length == END {
                self.has_ended = true;
                break;
            }
            let low_bits = if length == 2 { 2 } else { self.dictionary_bits };
            let distance = (bits.symbol(&DISTANCE_TABLE) << low_bits | bits.take(low_bits)) + 1;
            if distance > written {
                is_before_start = true;
                break;
            }
            repeat(out, written, distance, length);
            written += length;
        }
        self.bits = bits;
        if bits.is_past_end() {
            Err(Error::malformed("the stream stops before its end mark"))
        } else if is_before_start {
            Err(Error::malformed("the stream refers to bytes before its start"))
        } else {
            Ok(written)
        }
    }
}

#[inline(always)]
fn repeat(out: &mut [u8], start: usize, distance: usize, length: usize) {
    let from = start - distance;
    if distance >= length.min(CHUNK) {
        let mut done = 0;
        loop {
            out.copy_within(from + done..from + done + CHUNK, start + done);
            done += CHUNK;
            if done >= length {
                break;
            }
        }
    } else if matches!(distance, 1 | 2 | 4) {
        // Most of a grid is runs of one tile, which has up to four bytes.
        let tile: [u8; 4] = std::array::from_fn(|at| out[from + (at & (distance - 1))]);
        let chunks = out[start..start + length + CHUNK - 1].as_chunks_mut::<CHUNK>().0;
        chunks.iter_mut().for_each(|chunk| chunk.copy_from_slice([tile; CHUNK / 4].as_flattened()));
    } else {
        copy_match(out, start, distance, length);
    }
}

/// The stream, lowest bit first. Past its end it holds zeros.
#[derive(Clone, Copy)]
struct Bits<'a> {
    stream: &'a [u8],
    /// The first byte that is not counted in `filled`.
    next: usize,
    word: u64,
    filled: usize,
}

impl Bits<'_> {
    /// Loads at least 56 bits, unless more have been taken than the stream has.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        let bytes = match self.stream.get(self.next..self.next + 8).and_then(<[u8]>::first_chunk) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None if self.is_past_end() => return false,
            None => u64::from_le_bytes(crate::codec::last_bytes(self.stream, self.next)),
        };
        self.word |= bytes << self.filled;
        self.next += (63 - self.filled) / 8;
        self.filled |= 56;
        true
    }

    fn is_past_end(&self) -> bool {
        self.next - self.filled / 8 > self.stream.len()
    }

    #[inline(always)]
    fn take(&mut self, number: u8) -> usize {
        let value = self.word & ((1 << number) - 1);
        (self.word, self.filled) = (self.word >> number, self.filled - usize::from(number));
        value as usize
    }

    #[inline(always)]
    fn symbol<const SIZE: usize>(&mut self, table: &[(u8, u8); SIZE]) -> usize {
        let (symbol, length) = table[self.word as usize % SIZE];
        self.take(length);
        symbol.into()
    }
}
