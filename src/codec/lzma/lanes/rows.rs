//! Moves sixteen bytes of each of sixteen streams between memory and vectors.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use fearless_simd::{Avx2, Avx512, Simd, kernel, prelude::*, u32x4, u32x8, u32x16};

use crate::codec::lzma::range::Block;

pub(super) const LANES: usize = 16;
/// A power of two, so that one mask replaces sixteen bounds checks.
pub(super) const ARENA_LEN: usize = 1 << 17;
/// The probabilities and registers of all streams.
pub(super) type Arena = [Block; ARENA_LEN];

/// Vectors wide enough to gain from.
pub(super) trait Wide: Simd {
    /// Transposes each square of 4 x 4 words.
    fn transpose(self, rows: [u32x16<Self>; 4]) -> [u32x16<Self>; 4];
}

impl Wide for Avx512 {
    #[cfg_attr(optimised, inline(always))]
    fn transpose(self, rows: [u32x16<Self>; 4]) -> [u32x16<Self>; 4] {
        kernel!(
            #[cfg_attr(optimised, inline(always))]
            fn transpose(simd: Avx512, rows: [u32x16<Avx512>; 4]) -> [u32x16<Avx512>; 4] {
                let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
                let (a, b) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
                let (c, d) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
                [
                    _mm512_unpacklo_epi64(a, c).simd_into(simd),
                    _mm512_unpackhi_epi64(a, c).simd_into(simd),
                    _mm512_unpacklo_epi64(b, d).simd_into(simd),
                    _mm512_unpackhi_epi64(b, d).simd_into(simd),
                ]
            }
        );
        transpose(self, rows)
    }
}

impl Wide for Avx2 {
    #[cfg_attr(optimised, inline(always))]
    fn transpose(self, rows: [u32x16<Self>; 4]) -> [u32x16<Self>; 4] {
        kernel!(
            #[cfg_attr(optimised, inline(always))]
            fn transpose(simd: Avx2, rows: [u32x8<Avx2>; 4]) -> [u32x8<Avx2>; 4] {
                let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
                let (a, b) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (c, d) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                [
                    _mm256_unpacklo_epi64(a, c).simd_into(simd),
                    _mm256_unpackhi_epi64(a, c).simd_into(simd),
                    _mm256_unpacklo_epi64(b, d).simd_into(simd),
                    _mm256_unpackhi_epi64(b, d).simd_into(simd),
                ]
            }
        );
        let [a, b, c, d] = [rows[0].split(), rows[1].split(), rows[2].split(), rows[3].split()];
        let (low, high) = (transpose(self, [a.0, b.0, c.0, d.0]), transpose(self, [a.1, b.1, c.1, d.1]));
        [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
    }
}

/// One block of the arena for each lane, as four words of all lanes.
pub(super) struct Rows<S: Simd> {
    /// In bytes.
    offsets: u32x16<S>,
    pub(super) words: [u32x16<S>; 4],
}

/// Reads a lane through memory. Left alone, the compiler picks it out of a register, which is slower.
#[cfg_attr(optimised, inline(always))]
pub(super) fn lane_of(lanes: &[u32; LANES], lane: usize) -> usize {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(&lanes[lane]) as usize }
}

/// Starts to bring the byte `at` of `items` into the cache. The streams together outgrow it, and are too many for it to follow.
#[cfg_attr(optimised, inline(always))]
pub(super) fn prefetch<T>(items: &[T], at: usize) {
    // SAFETY: every x86-64 has the instruction, and it faults on no address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_byte_add(at).cast()) }
}

/// Puts a vector in memory, for [`lane_of`].
#[cfg_attr(optimised, inline(always))]
pub(super) fn spill<S: Simd>(vector: u32x16<S>, place: &mut MaybeUninit<u32x16<S>>) -> &[u32; LANES] {
    // SAFETY: the place is valid to write, and is initialised by that.
    unsafe {
        place.as_mut_ptr().write_volatile(vector);
        place.assume_init_ref().as_array()
    }
}

impl<S: Wide> Rows<S> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn load(simd: S, arena: &Arena, blocks: u32x16<S>) -> Self {
        let offsets = (blocks & (ARENA_LEN as u32 - 1)) << size_of::<Block>().ilog2();
        let (places, mut rows) = (offsets.to_array(), [offsets; 4]);
        for (first, row) in rows.iter_mut().enumerate() {
            let mut parts = [u32x4::splat(simd, 0); 4];
            for (quarter, part) in parts.iter_mut().enumerate() {
                let offset = lane_of(&places, first + 4 * quarter);
                // SAFETY: the mask above leaves only offsets of whole blocks in the arena.
                let words = unsafe { arena.as_ptr().byte_add(offset).cast::<[u32; 4]>().read_unaligned() };
                *part = u32x4::load_array(simd, words);
            }
            *row = parts[0].combine(parts[1]).combine(parts[2].combine(parts[3]));
        }
        Self { offsets, words: simd.transpose(rows) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn store(&self, simd: S, arena: &mut Arena) {
        let mut place = MaybeUninit::uninit();
        let places = spill(self.offsets, &mut place);
        for (first, row) in simd.transpose(self.words).into_iter().enumerate() {
            let (low, high) = (row.split().0.split(), row.split().1.split());
            for (quarter, part) in [low.0, low.1, high.0, high.1].into_iter().enumerate() {
                let offset = lane_of(places, first + 4 * quarter);
                // SAFETY: `load` masked the offsets, and nothing else can set them.
                unsafe { arena.as_mut_ptr().byte_add(offset).cast::<[u32; 4]>().write_unaligned(part.to_array()) };
            }
        }
    }
}
