//! Decodes a raw LZMA1 stream of known size straight into its output, which doubles as the dictionary.

use std::hint::select_unpredictable as select;

use super::model::{
    self, ALIGN_BITS, FIRST_CODED_SLOT, FIRST_DIRECT_SLOT, FIRST_MATCH_STATE, FLAGS_BY_POSITION, FLAGS_BY_STATE,
    LITERALS, LOW_BITS, MATCH_LENGTH, POSITION_STATES, REPEAT_LENGTH, SHORTEST_MATCH, SLOTS, TWO_TIERS, length,
    literal,
};
use super::range::{Block, RangeDecoder};
use super::stream::{LzmaError, Outcome, Properties, StreamEnd};
use crate::codec::matches::copy_match;

const STATE_AFTER_LITERAL: [u8; 16] = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5, 0, 0, 0, 0];
const END_MARKER: u32 = u32::MAX;

/// What the flags before a symbol announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbol {
    Literal,
    /// A literal after a match, which is coded against the byte that would have continued the match.
    PredictedLiteral,
    /// A match at a new distance.
    Match,
    /// A match at one of the last four distances.
    Repeat,
}

/// A stream being decoded. Its probabilities are kept apart, so that those of many streams can lie in one array.
pub(super) struct Stream<'a> {
    pub(super) properties: Properties,
    pub(super) coder: RangeDecoder<'a>,
    pub(super) output: &'a mut [u8],
    /// It passes the output's length if the last match was too long.
    pub(super) written: usize,
    pub(super) previous: u8,
    pub(super) state: usize,
    /// The last four distances, each less one.
    pub(super) recent: [u32; 4],
}

impl<'a> Stream<'a> {
    #[inline(always)]
    pub(super) fn new(properties: Properties, input: &'a [u8], output: &'a mut [u8]) -> Result<Self, LzmaError> {
        let coder = RangeDecoder::new(input)?;
        Ok(Self { properties, coder, output, written: 0, previous: 0, state: 0, recent: [0; 4] })
    }

    #[inline(always)]
    fn position_state(&self) -> usize {
        self.written & ((1 << self.properties.pb) - 1)
    }

    #[inline(always)]
    fn flags_by_position(&self) -> usize {
        FLAGS_BY_POSITION + self.state * POSITION_STATES + self.position_state()
    }

    /// Decodes the flags before the next symbol.
    #[inline(always)]
    pub(super) fn next_symbol(&mut self, model: &mut [Block]) -> Symbol {
        if !self.coder.flag(&mut model[self.flags_by_position()][1]) {
            if self.state < FIRST_MATCH_STATE { Symbol::Literal } else { Symbol::PredictedLiteral }
        } else if !self.coder.flag(&mut model[FLAGS_BY_STATE + self.state][0]) {
            Symbol::Match
        } else {
            Symbol::Repeat
        }
    }

    #[inline(always)]
    fn literal(&mut self, model: &mut [Block], is_predicted: bool) {
        let Properties { lc, lp, .. } = self.properties;
        let context = ((self.written & ((1 << lp) - 1)) << 8 | usize::from(self.previous)) >> (8 - lc);
        let blocks = &mut model[LITERALS + context * literal::LEN..][..literal::LEN];
        let mut byte = 0;
        if is_predicted {
            let predicted = usize::from(self.output[self.written - self.recent[0] as usize - 1]);
            let (probabilities, mut agreeing, mut left) = (blocks.as_flattened_mut(), true, 8);
            for tier in 0..3 {
                let blocks = [literal::PREDICTED[tier] + (predicted >> (left - 1)), literal::PLAIN[tier] + byte];
                for level in 0..literal::BITS[tier] {
                    left -= 1;
                    let place = |block: usize, path: usize| block * 8 + (1 << level) + (path & ((1 << level) - 1));
                    let place = select(agreeing, place(blocks[0], predicted >> left), place(blocks[1], byte));
                    byte = byte * 2 + self.coder.bit(&mut probabilities[place]);
                    agreeing = byte == predicted >> left;
                }
            }
        } else {
            for (start, bits) in literal::PLAIN.into_iter().zip(literal::BITS) {
                byte = byte << bits | self.coder.block(&mut blocks[start + byte], bits);
            }
        }
        self.previous = byte as u8;
        self.output[self.written] = self.previous;
        self.written += 1;
        self.state = STATE_AFTER_LITERAL[self.state % 16].into();
    }

    /// Decodes a match's length, less the shortest possible.
    #[inline(always)]
    fn length(&mut self, blocks: &mut [Block]) -> usize {
        let position_state = self.position_state();
        if !self.coder.flag(&mut blocks[length::CHOICE][1]) {
            self.coder.block(&mut blocks[length::SHORT + position_state], 3)
        } else if !self.coder.flag(&mut blocks[length::CHOICE][3]) {
            8 + self.coder.block(&mut blocks[length::MEDIUM + position_state], 3)
        } else {
            16 + self.coder.tree(&mut blocks[length::LONG..], 8)
        }
    }

    /// Decodes a match, leaves its distance first in `recent` and returns its length.
    #[inline(always)]
    fn new_match(&mut self, model: &mut [Block]) -> usize {
        let length = self.length(&mut model[MATCH_LENGTH..]);
        let slot = self.coder.tree(&mut model[SLOTS + length.min(3) * TWO_TIERS..], 6) as u32;
        let mut distance = slot;
        if slot >= FIRST_CODED_SLOT {
            let bits = slot / 2 - 1;
            let tree = &mut model[LOW_BITS + (slot.min(FIRST_DIRECT_SLOT) - FIRST_CODED_SLOT) as usize * TWO_TIERS..];
            let reversed = |value: usize, bits: u32| u32::from((value as u8).reverse_bits()) >> (8 - bits);
            distance = (2 | slot & 1) << bits;
            if slot < FIRST_DIRECT_SLOT {
                distance += reversed(self.coder.tree(tree, bits as usize), bits);
            } else {
                distance += self.coder.direct_bits(bits - ALIGN_BITS) << ALIGN_BITS;
                distance += reversed(self.coder.tree(tree, ALIGN_BITS as usize), ALIGN_BITS);
            }
        }
        let [first, second, third, _] = self.recent;
        self.recent = [distance, first, second, third];
        self.state = if self.state < FIRST_MATCH_STATE { 7 } else { 10 };
        length + SHORTEST_MATCH
    }

    /// Like [`Self::new_match`], for a repeat.
    #[inline(always)]
    fn repeat(&mut self, model: &mut [Block]) -> usize {
        let (after_literal, flags) = (self.state < FIRST_MATCH_STATE, &mut model[FLAGS_BY_STATE + self.state]);
        let [first, second, third, fourth] = self.recent;
        if self.coder.flag(&mut flags[1]) {
            self.recent = if !self.coder.flag(&mut flags[3]) {
                [second, first, third, fourth]
            } else if !self.coder.flag(&mut flags[7]) {
                [third, first, second, fourth]
            } else {
                [fourth, first, second, third]
            };
        } else if !self.coder.flag(&mut model[self.flags_by_position()][2]) {
            self.state = if after_literal { 9 } else { 11 };
            return 1;
        }
        self.state = if after_literal { 8 } else { 11 };
        self.length(&mut model[REPEAT_LENGTH..]) + SHORTEST_MATCH
    }

    /// Copies from the latest distance. Returns false if that lies before the start.
    #[inline(always)]
    fn copy(&mut self, length: usize) -> bool {
        let distance = self.recent[0] as usize;
        if distance >= self.written {
            return false;
        }
        let fitting = length.min(self.output.len() - self.written);
        copy_match(self.output, self.written, distance + 1, fitting);
        self.previous = self.output[self.written + fitting - 1];
        self.written += length;
        true
    }

    /// Decodes the rest, from `symbol`, whose flags have been read.
    #[inline(always)]
    pub(super) fn run(mut self, mut symbol: Symbol, model: &mut [Block]) -> Outcome {
        loop {
            let mut length = None;
            match symbol {
                Symbol::Literal => self.literal(model, false),
                Symbol::PredictedLiteral => self.literal(model, true),
                Symbol::Match => length = Some(self.new_match(model)),
                Symbol::Repeat => length = Some(self.repeat(model)),
            }
            if length.is_some_and(|length| !self.copy(length)) || self.written >= self.output.len() {
                return self.finish(model);
            }
            symbol = self.next_symbol(model);
        }
    }

    /// Judges a stream whose output is full, or whose last symbol made no sense.
    #[inline(never)]
    pub(super) fn finish(mut self, model: &mut [Block]) -> Outcome {
        if self.coder.has_overrun() {
            return Err(LzmaError::CutOff);
        }
        if self.written < self.output.len() {
            return Err(LzmaError::Corrupt);
        }
        let mut coder = self.coder;
        if !coder.is_drained() && self.next_symbol(model) == Symbol::Match {
            self.new_match(model);
            if self.recent[0] == END_MARKER && !self.coder.has_overrun() {
                coder = self.coder;
            }
        }
        Ok(StreamEnd { consumed: coder.position, clean: coder.is_drained() && self.written == self.output.len() })
    }
}

/// Fills `output` from the stream at the start of `input`, and says where that stream ended.
///
/// An end marker is accepted but not needed, and bytes after the stream are left alone.
pub(crate) fn decompress(properties: Properties, input: &[u8], output: &mut [u8]) -> Outcome {
    let (mut stream, mut model) = (Stream::new(properties, input, output)?, model::fresh(properties));
    if stream.output.is_empty() {
        return stream.finish(&mut model);
    }
    let first = stream.next_symbol(&mut model);
    stream.run(first, &mut model)
}
