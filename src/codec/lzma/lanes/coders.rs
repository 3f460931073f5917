//! Sixteen range decoders in step. A bit that only some of them decode is masked.

use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16};

use super::rows::{LANES, Rows, Wide, lane_of, prefetch};
use crate::codec::lzma::range::{ADAPT_SHIFT, PROBABILITY_BITS, REFILL_BELOW};

/// A bit takes at most 6.05 bits of input, so this many fit in the four bytes of a window.
const BITS_A_WINDOW: u32 = 5;

/// A place in each lane's block of probabilities.
#[derive(Clone, Copy)]
pub(super) enum Node<S: Wide> {
    /// The same index in every lane.
    At(usize),
    /// The child of the root that a bit leads to.
    Child(mask32x16<S>),
    /// The grandchild that two bits lead to.
    Grandchild(mask32x16<S>, mask32x16<S>),
}

impl<S: Wide> Node<S> {
    /// The node on `level` of the way that `bits` take.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn along(level: usize, bits: &[mask32x16<S>]) -> Self {
        match level {
            0 => Self::At(1),
            1 => Self::Child(bits[0]),
            _ => Self::Grandchild(bits[0], bits[1]),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn probability(self, block: &Rows<S>) -> u32x16<S> {
        let (pair, is_second) = match self {
            Self::At(index) => return block.words[index / 2] >> (index as u32 % 2 * 16) & 0xFFFF,
            Self::Child(bit) => (block.words[1], bit),
            Self::Grandchild(first, second) => (first.select(block.words[3], block.words[2]), second),
        };
        is_second.select(pair >> 16, pair & 0xFFFF)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn adapt(self, block: &mut Rows<S>, change: u32x16<S>) {
        let words = &mut block.words;
        match self {
            Self::At(index) => words[index / 2] += change << (index as u32 % 2 * 16),
            Self::Child(bit) => words[1] += bit.select(change << 16, change),
            Self::Grandchild(first, second) => {
                let change = second.select(change << 16, change);
                (words[2], words[3]) =
                    (first.select(words[2], words[2] + change), first.select(words[3] + change, words[3]));
            }
        }
    }
}

/// Each lane's input.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) seats: &'a [u32; LANES],
    pub(super) by_seat: &'a [&'a [u8]; 64],
}

impl Inputs<'_> {
    /// Each lane's next eight bytes, as two words with the first byte highest. Past the end they are zeros.
    #[cfg_attr(optimised, inline(always))]
    fn upcoming<S: Wide>(self, simd: S, positions: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
        let (positions, mut words) = (positions.to_array(), [[0; 2]; LANES]);
        for (lane, word) in words.iter_mut().enumerate() {
            let (input, position) = (self.by_seat[self.seats[lane] as usize % 64], lane_of(&positions, lane));
            let bytes = input
                .get(position..position + 8)
                .map_or_else(|| crate::codec::last_bytes(input, position), first_eight);
            prefetch(input, position + 64);
            *word = zerocopy::transmute!(bytes);
        }
        let (first, second) = words.as_flattened().split_at(LANES);
        let (window, reserve) = u32x16::from_slice(simd, first).deinterleave(u32x16::from_slice(simd, second));
        (window.swap_bytes(), reserve.swap_bytes())
    }
}

#[cfg_attr(optimised, inline(always))]
fn first_eight(bytes: &[u8]) -> [u8; 8] {
    bytes.first_chunk().copied().unwrap_or_default()
}

pub(super) struct Coders<'a, S: Wide> {
    simd: S,
    inputs: Inputs<'a>,
    pub(super) range: u32x16<S>,
    pub(super) code: u32x16<S>,
    pub(super) position: u32x16<S>,
    /// The next four bytes of input, and the four after them.
    window: u32x16<S>,
    reserve: u32x16<S>,
    /// What `position` was when the window was filled, and when the input was read.
    filled_at: u32x16<S>,
    read_at: u32x16<S>,
    /// How many more bits the window is sure to last for.
    credit: u32,
}

impl<'a, S: Wide> Coders<'a, S> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(simd: S, inputs: Inputs<'a>, range: u32x16<S>, code: u32x16<S>, position: u32x16<S>) -> Self {
        let (window, reserve) = inputs.upcoming(simd, position);
        let (filled_at, read_at) = (position, position);
        Self { simd, inputs, range, code, position, window, reserve, filled_at, read_at, credit: BITS_A_WINDOW }
    }

    #[cfg_attr(optimised, inline(always))]
    fn fill_window(&mut self) {
        // In two halves, since a shift by 32 is not defined.
        let half = (self.position - self.filled_at) << 2;
        let other_half = u32x16::splat(self.simd, 16) - half;
        self.window |= self.reserve >> other_half >> other_half;
        self.reserve = self.reserve << half << half;
        (self.filled_at, self.credit) = (self.position, BITS_A_WINDOW);
        if (self.position - self.read_at).simd_gt(4).any_true() {
            let (simd, inputs, position) = (self.simd, self.inputs, self.position);
            (self.window, self.reserve) = read_again(simd, inputs, position);
            self.read_at = position;
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn refill(&mut self) {
        let low = (self.range & !(REFILL_BELOW - 1)).simd_eq(0);
        self.range = low.select(self.range << 8, self.range);
        self.code = low.select(self.code << 8 | self.window >> 24, self.code);
        self.window = low.select(self.window << 8, self.window);
        self.position = low.select(self.position + 1, self.position);
    }

    /// Decodes a bit in the `active` lanes. Returns the 1s, and what to add to each probability.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn bit(&mut self, probability: u32x16<S>, active: mask32x16<S>) -> (mask32x16<S>, u32x16<S>) {
        if self.credit == 0 {
            self.fill_window();
        }
        self.credit -= 1;
        let bound = (self.range >> PROBABILITY_BITS) * probability;
        let one = self.code.min(bound).simd_eq(bound) & active;
        self.range = one.select(self.range - bound, active.select(bound, self.range));
        self.code = one.select(self.code - bound, self.code);
        self.refill();
        let [lowest, highest] = [(1 << ADAPT_SHIFT) - 1, 1 << PROBABILITY_BITS];
        let goal = one.select(u32x16::splat(self.simd, lowest), u32x16::splat(self.simd, highest));
        let change = (goal - probability).bitcast::<i32x16<S>>() >> ADAPT_SHIFT;
        (one, active.select(change.bitcast(), u32x16::splat(self.simd, 0)))
    }

    /// Decodes a bit by the probability at `node`, and adapts that.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn flag(&mut self, block: &mut Rows<S>, node: Node<S>, active: mask32x16<S>) -> mask32x16<S> {
        let (one, change) = self.bit(node.probability(block), active);
        node.adapt(block, change);
        one
    }

    /// Decodes each lane's number of `bits` that are as likely 0 as 1. The most, 26, fit in one window.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn direct_bits(&mut self, bits: u32x16<S>) -> u32x16<S> {
        self.fill_window();
        self.credit = 0;
        let mut value = u32x16::splat(self.simd, 0);
        for done in 0..bits.reduce_max() {
            let active = bits.bitcast::<i32x16<S>>().simd_gt(done as i32);
            self.range = active.select(self.range >> 1, self.range);
            let one = self.code.min(self.range).simd_eq(self.range) & active;
            self.code = one.select(self.code - self.range, self.code);
            value = append(active.select(value + value, value), one);
            self.refill();
        }
        value
    }
}

/// `value` plus 1 where `bit` is set.
#[cfg_attr(optimised, inline(always))]
pub(super) fn append<S: Wide>(value: u32x16<S>, bit: mask32x16<S>) -> u32x16<S> {
    value - bit.to_vector().bitcast::<u32x16<S>>()
}

#[cold]
#[inline(never)]
fn read_again<S: Wide>(simd: S, inputs: Inputs<'_>, position: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
    simd.vectorize(
        #[cfg_attr(optimised, inline(always))]
        || inputs.upcoming(simd, position),
    )
}
