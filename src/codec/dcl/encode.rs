//! Packing, with the very choices of PKWARE's own compressor, so that a castle is rebuilt byte for byte.

use super::codes::{DISTANCE_CODES, END, LENGTH_BASES, LENGTH_CODES, LENGTH_EXTRA_BITS};
use super::matcher::{LONGEST, Match, Matcher, WINDOW};

const DICTIONARY_BITS: u8 = 6;

/// Packs in binary mode with a dictionary of 4,096 bytes.
pub(crate) fn implode(data: &[u8]) -> Vec<u8> {
    let mut matcher = Matcher::new(data);
    let mut out = Bits { bytes: vec![0, DICTIONARY_BITS], word: 0, filled: 0 };
    let mut position = 0;
    // PKWARE's compressor reads a window at a time, and holds back a longest match's worth of each but the last.
    let last_block = data.len() / WINDOW;
    for block in 0..=last_block {
        let end = if block == last_block { data.len() } else { (block + 1) * WINDOW - LONGEST };
        // In its second block it indexes that much less of the past.
        let floor = if block == 1 { position + LONGEST - WINDOW } else { 0 };
        let mut put_off = None;
        while position < end {
            let mut found = put_off.take().unwrap_or_else(|| matcher.longest(position, floor));
            if found.is_worthwhile() && position + found.length > data.len() {
                found.length = data.len() - position;
            } else if found.is_worthwhile() && found.length < 8 && position + 1 < end {
                let next = matcher.longest(position + 1, floor);
                put_off = Some(next).filter(|next| next.length > found.length + usize::from(found.distance <= 129));
            }
            if found.is_worthwhile() && put_off.is_none() {
                out.matched(found);
                position += found.length;
            } else {
                out.put(usize::from(data[position]) << 1, 9);
                position += 1;
            }
        }
    }
    out.length(END);
    out.finish()
}

struct Bits {
    bytes: Vec<u8>,
    word: u64,
    filled: u8,
}

impl Bits {
    fn put(&mut self, value: usize, length: u8) {
        self.word |= (value as u64) << self.filled;
        self.filled += length;
        if self.filled >= 32 {
            self.bytes.extend((self.word as u32).to_le_bytes());
            (self.word, self.filled) = (self.word >> 32, self.filled - 32);
        }
    }

    fn length(&mut self, length: usize) {
        let symbol = match length {
            2 => 1,
            3 => 0,
            4..=9 => length - 2,
            _ => 7 + (length - 8).ilog2() as usize,
        };
        let code = LENGTH_CODES[symbol];
        let extra = length - usize::from(LENGTH_BASES[symbol]);
        self.put((extra << code.length | usize::from(code.bits)) << 1 | 1, 1 + code.length + LENGTH_EXTRA_BITS[symbol]);
    }

    fn matched(&mut self, Match { length, distance }: Match) {
        self.length(length);
        let low_bits = if length == 2 { 2 } else { DICTIONARY_BITS };
        let code = DISTANCE_CODES[(distance - 1) >> low_bits];
        let low = (distance - 1) & ((1 << low_bits) - 1);
        self.put(low << code.length | usize::from(code.bits), code.length + low_bits);
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.word.to_le_bytes()[..usize::from(self.filled.div_ceil(8))]);
        self.bytes
    }
}
