//! LZMA's range decoder.
//!
//! Texture data is close to noise, so a branch on a decoded bit is mispredicted about half the
//! time. Bits that only build a number are therefore decoded with conditional moves, and both
//! possible next probabilities are loaded before the bit is known.

use std::hint::select_unpredictable as select;

use super::LzmaError;

/// The chance that a bit is 0, in 2048ths.
pub(super) type Probability = u16;
pub(super) const EVEN_CHANCE: Probability = 1 << (PROBABILITY_BITS - 1);
/// One tree for plain literals and two for literals that follow a match.
pub(super) type LiteralTrees = [Probability; 0x300];
pub(super) const FRESH_TREES: LiteralTrees = [EVEN_CHANCE; 0x300];

pub(super) const PROBABILITY_BITS: u32 = 11;
const ADAPT_SHIFT: u32 = 5;
pub(super) const REFILL_BELOW: u32 = 1 << 24;
const PREAMBLE_LEN: usize = 5;

/// Moves a probability towards the bit just seen.
#[inline(always)]
pub(super) fn adapt(probability: u32, zero: bool) -> u32 {
    // One formula for both directions: the bias turns the rounding of the shift around.
    const BIAS: u32 = (1 << PROBABILITY_BITS) - (1 << ADAPT_SHIFT) + 1;
    probability.wrapping_sub(select(zero, probability.wrapping_sub(BIAS), probability) >> ADAPT_SHIFT)
}

#[derive(Clone, Copy)]
pub(super) struct RangeDecoder<'a> {
    input: &'a [u8],
    pub(super) position: usize,
    pub(super) range: u32,
    pub(super) code: u32,
}

impl<'a> RangeDecoder<'a> {
    /// Every stream starts with a zero and the first four bytes of its code.
    pub(super) fn new(input: &'a [u8]) -> Result<Self, LzmaError> {
        let [0, code @ ..] = *input.first_chunk::<PREAMBLE_LEN>().ok_or(LzmaError::CutOff)? else {
            return Err(LzmaError::Corrupt);
        };
        Ok(Self { input, position: PREAMBLE_LEN, range: u32::MAX, code: u32::from_be_bytes(code) })
    }

    /// Reads past the end give zeros and are counted, so that the hot loop need not stop for them.
    pub(super) fn has_overrun(&self) -> bool {
        self.position > self.input.len()
    }

    /// The next eight bytes, the first one highest: more than a literal can use.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn upcoming(&self) -> u64 {
        let rest = self.input.get(self.position..).unwrap_or_default();
        u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
            std::hint::cold_path();
            std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0))
        }))
    }

    /// Whether an encoder's final flush would leave the decoder in this state.
    pub(super) fn is_drained(&self) -> bool {
        self.code == 0
    }

    #[inline(always)]
    fn next_byte(&self) -> u32 {
        match self.input.get(self.position) {
            Some(&byte) => byte.into(),
            None => {
                std::hint::cold_path();
                0
            }
        }
    }

    #[inline(always)]
    fn refill(&mut self) {
        let low = self.range < REFILL_BELOW;
        self.code = select(low, self.code << 8 | self.next_byte(), self.code);
        self.range = select(low, self.range << 8, self.range);
        self.position += usize::from(low);
    }

    /// Decodes a bit that the caller branches on anyway.
    #[inline(always)]
    pub(super) fn flag(&mut self, probability: &mut Probability) -> bool {
        let bound = (self.range >> PROBABILITY_BITS) * u32::from(*probability);
        let bit = self.code >= bound;
        if bit {
            self.range -= bound;
            self.code -= bound;
            *probability -= *probability >> ADAPT_SHIFT;
        } else {
            self.range = bound;
            *probability += ((1 << PROBABILITY_BITS) - *probability) >> ADAPT_SHIFT;
        }
        self.refill();
        bit
    }

    /// Decodes a bit without branching. Returns whether it is 0, and the adapted probability.
    #[inline(always)]
    fn zero_bit(&mut self, probability: u32) -> (bool, Probability) {
        let bound = (self.range >> PROBABILITY_BITS) * probability;
        let (rest, zero) = self.code.overflowing_sub(bound);
        self.range = select(zero, bound, self.range.wrapping_sub(bound));
        self.code = select(zero, self.code, rest);
        (zero, adapt(probability, zero) as Probability)
    }

    /// Decodes log2(`N`) bits, the highest first, from a tree whose root is at index 1.
    #[inline(always)]
    pub(super) fn tree<const N: usize>(&mut self, tree: &mut [Probability; N]) -> usize {
        let mut node = 1;
        let mut probability = u32::from(tree[1]);
        for _ in 0..N.ilog2() {
            // As one word, or the compiler would choose the address first and load afterwards.
            let pair = tree.as_chunks::<2>().0[node % (N / 2)];
            let children = u32::from_le(zerocopy::transmute!(pair.map(u16::to_le)));
            let (zero, adapted) = self.zero_bit(probability);
            tree[node % N] = adapted;
            probability = select(zero, children & 0xFFFF, children >> 16);
            node = node * 2 + 1 - usize::from(zero);
            self.refill();
        }
        node % N
    }

    /// Decodes `bits` bits, the lowest first, from a tree whose root is at index 1.
    #[inline(always)]
    pub(super) fn reverse_tree(&mut self, tree: &mut [Probability], bits: u32) -> u32 {
        let (mut node, mut value) = (1, 0);
        for place in 0..bits {
            let (zero, adapted) = self.zero_bit(tree[node].into());
            tree[node] = adapted;
            node = node * 2 + 1 - usize::from(zero);
            value |= u32::from(!zero) << place;
            self.refill();
        }
        value
    }

    /// Decodes a literal whose bits are predicted by those of `predicted` until the first one differs.
    #[inline(always)]
    pub(super) fn predicted_literal(&mut self, trees: &mut LiteralTrees, predicted: u8) -> u8 {
        let mut predicted = usize::from(predicted) << 1;
        // 0x100 while every bit has been as predicted, then 0.
        let mut agreeing = 0x100;
        let mut node = 1;
        let mut index = agreeing + (predicted & agreeing) + node;
        for _ in 0..8 {
            let (zero, adapted) = self.zero_bit(trees[index].into());
            trees[index] = adapted;
            agreeing &= select(zero, !predicted, predicted);
            node = node * 2 + 1 - usize::from(zero);
            predicted <<= 1;
            index = agreeing + (predicted & agreeing) + node;
            self.refill();
        }
        node as u8
    }

    /// Decodes bits that are as likely 0 as 1.
    #[inline(always)]
    pub(super) fn direct_bits(&mut self, bits: u32) -> u32 {
        let mut value = 0;
        for _ in 0..bits {
            self.range >>= 1;
            let (rest, zero) = self.code.overflowing_sub(self.range);
            self.code = select(zero, self.code, rest);
            value = value << 1 | u32::from(!zero);
            self.refill();
        }
        value
    }
}
