//! Copies a match with few branches, since here each match is of another stream and none can be predicted.

use fearless_simd::{Simd, prelude::*, u8x16};

use crate::codec::matches::copy_match;

const CHUNK: usize = 16;

/// For each distance below a chunk: the indices that repeat so many bytes, and the most whole repeats in a chunk.
static PATTERNS: [([u8; CHUNK], usize); CHUNK] = {
    let mut patterns = [([0; CHUNK], CHUNK); CHUNK];
    let mut at = CHUNK;
    while at < CHUNK * CHUNK {
        let (distance, index) = (at / CHUNK, at % CHUNK);
        patterns[distance].0[index] = (index % distance) as u8;
        patterns[distance].1 = CHUNK - CHUNK % distance;
        at += 1;
    }
    patterns
};

/// Does what [`copy_match`] does. A `length` of 0 copies nothing, whatever the distance.
#[cfg_attr(optimised, inline(always))]
pub(super) fn copy<S: Simd>(simd: S, output: &mut [u8], mut to: usize, distance: usize, length: usize) {
    let end = to + length;
    if length == 0 || end + 2 * CHUNK > output.len() {
        return copy_exactly(output, to, distance, length);
    }
    if distance >= length.min(CHUNK) {
        loop {
            output.copy_within(to - distance..to - distance + CHUNK, to);
            to += CHUNK;
            output.copy_within(to - distance..to - distance + CHUNK, to);
            to += CHUNK;
            if to >= end {
                return;
            }
        }
    }
    let (indices, stride) = PATTERNS[distance % CHUNK];
    let source = u8x16::from_slice(simd, &output[to - distance..][..CHUNK]);
    let pattern = source.swizzle_dyn_within_blocks(u8x16::load_array(simd, indices));
    while to < end {
        pattern.store_slice(&mut output[to..][..CHUNK]);
        pattern.store_slice(&mut output[to + stride..][..CHUNK]);
        to += 2 * stride;
    }
}

#[cold]
#[inline(never)]
fn copy_exactly(output: &mut [u8], to: usize, distance: usize, length: usize) {
    if length > 0 {
        copy_match(output, to, distance, length);
    }
}
