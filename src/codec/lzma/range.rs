//! LZMA's range decoder.
//!
//! Texture data is close to noise, so a branch on a decoded bit is mispredicted about half the
//! time. Bits that only build a number are therefore decoded with conditional moves, and both
//! possible next probabilities are loaded before the bit is known.

use std::hint::select_unpredictable as select;

use super::stream::LzmaError;

/// The chance that a bit is 0, in 2048ths.
pub(super) type Probability = u16;
/// A tree of up to three levels, with its root at index 1.
pub(super) type Block = [Probability; 8];
pub(super) const FRESH_BLOCK: Block = [1 << (PROBABILITY_BITS - 1); 8];

pub(super) const PROBABILITY_BITS: u32 = 11;
pub(super) const ADAPT_SHIFT: u32 = 5;
pub(super) const REFILL_BELOW: u32 = 1 << 24;
const PREAMBLE_LEN: usize = 5;

/// Moves a probability towards the bit just seen.
#[inline(always)]
fn adapt(probability: u32, zero: bool) -> u32 {
    // One formula for both directions: the bias turns the rounding of the shift around.
    const BIAS: u32 = (1 << PROBABILITY_BITS) - (1 << ADAPT_SHIFT) + 1;
    probability.wrapping_sub(select(zero, probability.wrapping_sub(BIAS), probability) >> ADAPT_SHIFT)
}

#[derive(Clone, Copy)]
pub(super) struct RangeDecoder<'a> {
    pub(super) input: &'a [u8],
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

    /// Decodes up to three bits, the highest first.
    #[inline(always)]
    pub(super) fn block(&mut self, block: &mut Block, bits: usize) -> usize {
        let mut node = 1;
        let mut probability = u32::from(block[1]);
        for _ in 0..bits {
            // As one word, or the compiler would choose the address first and load afterwards.
            let pair = block.as_chunks::<2>().0[node % 4];
            let children = u32::from_le(zerocopy::transmute!(pair.map(u16::to_le)));
            let (zero, adapted) = self.zero_bit(probability);
            block[node % 8] = adapted;
            probability = select(zero, children & 0xFFFF, children >> 16);
            node = node * 2 + 1 - usize::from(zero);
            self.refill();
        }
        node - (1 << bits)
    }

    /// Decodes `bits` bits, the highest first, from a heap of blocks.
    #[inline(always)]
    pub(super) fn tree(&mut self, blocks: &mut [Block], bits: usize) -> usize {
        let (mut block, mut value) = (0, 0);
        for done in (0..bits).step_by(3) {
            let count = (bits - done).min(3);
            let part = self.block(&mut blocks[block], count);
            (block, value) = (8 * block + 1 + part, value << count | part);
        }
        value
    }

    /// Decodes a bit that the caller does not branch on.
    #[inline(always)]
    pub(super) fn bit(&mut self, probability: &mut Probability) -> usize {
        let zero;
        (zero, *probability) = self.zero_bit((*probability).into());
        self.refill();
        usize::from(!zero)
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
