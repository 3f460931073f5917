//! Decodes one symbol of each of sixteen streams, all of one kind, and the flags of the symbol after it.

use std::mem::MaybeUninit;

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::coders::{Coders, Inputs, Node, append};
use super::rows::{Arena, LANES, Rows, Wide, lane_of, prefetch, spill};
use crate::codec::lzma::decode::{Stream, Symbol};
use crate::codec::lzma::model::{
    ALIGN_BITS, FIRST_CODED_SLOT, FIRST_DIRECT_SLOT, FIRST_MATCH_STATE, FLAGS_BY_POSITION, FLAGS_BY_STATE, LITERALS,
    LOW_BITS, MATCH_LENGTH, POSITION_STATES, REPEAT_LENGTH, SHORTEST_MATCH, SLOTS, TWO_TIERS, length, literal,
};
use crate::codec::lzma::range::Block;

/// A stream's seat in the arena holds its [`Registers`] in one cache line, then its model.
pub(super) const MODEL_START: usize = 4;
/// It has room for 16 literal contexts. Streams with more (lc + lp > 4) are rare, and are decoded alone.
pub(super) const SEAT_LEN: usize = (MODEL_START + LITERALS + 16 * literal::LEN).next_multiple_of(4);
/// In [`Decoded::next`]: the output is full, or the stream makes no sense.
pub(super) const NO_SYMBOL: u32 = 4;

/// A [`Stream`] as three blocks of four words: the coder with the bytes written, the context, the recent distances.
type Registers = [[u32; 4]; 3];

pub(super) fn save_registers(stream: &Stream<'_>, seat: &mut [Block]) {
    let Stream { properties, coder, .. } = stream;
    let masks = ((1 << properties.pb) - 1) | ((1 << properties.lp) - 1) << 8 | (8 - properties.lc) << 16;
    let registers: Registers = [
        [coder.range, coder.code, coder.position as u32, stream.written as u32],
        [stream.state as u32, stream.previous.into(), stream.output.len() as u32, masks],
        stream.recent,
    ];
    let blocks: [Block; 3] = zerocopy::transmute!(registers);
    seat[..3].copy_from_slice(&blocks);
}

pub(super) fn restore_registers(stream: &mut Stream<'_>, seat: &[Block]) {
    let registers: Registers = zerocopy::transmute!([seat[0], seat[1], seat[2]]);
    let [[range, code, position, written], [state, ..], recent] = registers;
    (stream.coder.range, stream.coder.code, stream.coder.position) = (range, code, position as usize);
    (stream.written, stream.state, stream.recent) = (written as usize, state as usize, recent);
    stream.previous = stream.output.get(stream.written.wrapping_sub(1)).copied().unwrap_or(0);
}

/// What to write to each lane's output, and what comes then.
pub(super) struct Decoded {
    pub(super) at: [u32; LANES],
    /// The byte of a literal, or the distance of a match.
    pub(super) value: [u32; LANES],
    /// As far as it fits the output; 0 for a match that starts before it.
    pub(super) length: [u32; LANES],
    /// A [`Symbol`] as a number, or [`NO_SYMBOL`].
    pub(super) next: [u32; LANES],
}

/// Sixteen streams that are at the same kind of symbol.
pub(super) struct Group<'a, S: Wide> {
    simd: S,
    arena: &'a mut Arena,
    seats: &'a [u32; LANES],
    outputs: &'a [&'a mut [u8]; 64],
    /// Where each lane's seat starts.
    start: u32x16<S>,
    coder_rows: Rows<S>,
    context_rows: Rows<S>,
    coders: Coders<'a, S>,
}

impl<'a, S: Wide> Group<'a, S> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(simd: S, arena: &'a mut Arena, inputs: Inputs<'a>, outputs: &'a [&'a mut [u8]; 64]) -> Self {
        let start = u32x16::load_array_ref(simd, inputs.seats) * SEAT_LEN as u32;
        let (coder_rows, context_rows) = (Rows::load(simd, arena, start), Rows::load(simd, arena, start + 1));
        let [range, code, position, _] = coder_rows.words;
        let coders = Coders::new(simd, inputs, range, code, position);
        Self { simd, arena, seats: inputs.seats, outputs, start, coder_rows, context_rows, coders }
    }

    #[cfg_attr(optimised, inline(always))]
    fn written(&self) -> u32x16<S> {
        self.coder_rows.words[3]
    }

    #[cfg_attr(optimised, inline(always))]
    fn state(&self) -> u32x16<S> {
        self.context_rows.words[0]
    }

    #[cfg_attr(optimised, inline(always))]
    fn position_state(&self, written: u32x16<S>) -> u32x16<S> {
        written & self.context_rows.words[3] & 0xFF
    }

    #[cfg_attr(optimised, inline(always))]
    fn all(&self, value: u32) -> u32x16<S> {
        u32x16::splat(self.simd, value)
    }

    #[cfg_attr(optimised, inline(always))]
    fn every_lane(&self) -> mask32x16<S> {
        mask32x16::splat(self.simd, true)
    }

    /// Each lane's block at `offset` in the `part` of its model.
    #[cfg_attr(optimised, inline(always))]
    fn load(&self, part: usize, offset: u32x16<S>) -> Rows<S> {
        Rows::load(self.simd, self.arena, self.start + (MODEL_START + part) as u32 + offset)
    }

    /// Starts to fetch some cache lines from the block that [`Self::load`] would.
    #[cfg_attr(optimised, inline(always))]
    fn expect<const LINES: usize>(&self, part: usize, offset: u32x16<S>) {
        let blocks = self.start + (MODEL_START + part) as u32 + offset;
        let mut place = MaybeUninit::uninit();
        let starts = spill(blocks << size_of::<Block>().ilog2(), &mut place);
        for lane in 0..LANES {
            let start = lane_of(starts, lane);
            for line in 0..LINES {
                prefetch(self.arena, start + 64 * line);
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(&mut self, rows: &Rows<S>) {
        rows.store(self.simd, self.arena);
    }

    /// Goes down a block, by one level for each mask of `active` lanes. Returns the bits, the first one highest.
    #[cfg_attr(optimised, inline(always))]
    fn block<const LEVELS: usize>(
        &mut self,
        part: usize,
        offset: u32x16<S>,
        active: [mask32x16<S>; LEVELS],
    ) -> u32x16<S> {
        let (mut block, mut bits, mut value) = (self.load(part, offset), [active[0]; 3], self.all(0));
        // Written out, so that each level's node is known when compiling.
        macro_rules! levels {
            ($($level:literal)*) => {$(
                if let Some(&active) = active.get($level) {
                    let bit = self.coders.flag(&mut block, Node::along($level, &bits), active);
                    bits[$level] = bit;
                    value = append(value + value, bits[$level]);
                }
            )*};
        }
        levels!(0 1 2);
        self.store(&block);
        value
    }

    /// One tier of a literal after a match. `predicted` has the tier's first bit at 0x80.
    #[cfg_attr(optimised, inline(always))]
    fn predicted_tier<const TIER: usize>(
        &mut self,
        context: u32x16<S>,
        predicted: u32x16<S>,
        byte: &mut u32x16<S>,
        agreeing: &mut mask32x16<S>,
    ) {
        // A lane that no longer agrees takes a block that is in the cache anyway, and leaves it as it is.
        let own = context + (predicted >> 7) + (LITERALS + literal::PREDICTED[TIER]) as u32;
        let mut own = self.load(0, agreeing.select(own, self.all(FLAGS_BY_STATE as u32)));
        let mut plain = self.load(LITERALS + literal::PLAIN[TIER], context + *byte);
        let expected = [(predicted & 0x80).simd_ne(0), (predicted & 0x40).simd_ne(0), (predicted & 0x20).simd_ne(0)];
        let mut bits = expected;
        macro_rules! levels {
            ($($level:literal)*) => {$(
                if $level < literal::BITS[TIER] {
                    let (own_node, plain_node) = (Node::along($level, &expected[1..]), Node::along($level, &bits));
                    let probability = agreeing.select(own_node.probability(&own), plain_node.probability(&plain));
                    let (bit, change) = self.coders.bit(probability, self.every_lane());
                    own_node.adapt(&mut own, agreeing.select(change, self.all(0)));
                    plain_node.adapt(&mut plain, agreeing.select(self.all(0), change));
                    *agreeing &= !(bit ^ expected[$level]);
                    bits[$level] = bit;
                    *byte = append(*byte + *byte, bits[$level]);
                }
            )*};
        }
        levels!(0 1 2);
        self.store(&own);
        self.store(&plain);
    }

    /// Where the blocks of a literal after the byte `previous` start.
    #[cfg_attr(optimised, inline(always))]
    fn literal_context(&self, written: u32x16<S>, previous: u32x16<S>) -> u32x16<S> {
        let masks = self.context_rows.words[3];
        ((written << 8 & masks & 0xFF00 | previous) >> (masks >> 16)) * literal::LEN as u32
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn literals(mut self) -> Decoded {
        let (context, all) = (self.literal_context(self.written(), self.context_rows.words[1]), self.every_lane());
        let byte = self.block(LITERALS + literal::PLAIN[0], context, [all; 2]);
        self.expect::<2>(LITERALS + literal::PLAIN[2], context + (byte << 3));
        let byte = byte << 3 | self.block(LITERALS + literal::PLAIN[1], context + byte, [all; 3]);
        let byte = byte << 3 | self.block(LITERALS + literal::PLAIN[2], context + byte, [all; 3]);
        self.expect::<2>(LITERALS + literal::PLAIN[1], self.literal_context(self.written() + 1, byte));
        let (state, one) = (self.state().max(3) - 3, self.all(1));
        self.finish(Symbol::Literal, state, byte, one)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn predicted_literals(mut self) -> Decoded {
        let (written, mut bytes) = (self.written().to_array(), [0; LANES]);
        for (lane, bytes) in bytes.iter_mut().enumerate() {
            let seat = self.seats[lane] as usize % 64;
            let recent: [u32; 4] = zerocopy::transmute!(self.arena[seat * SEAT_LEN % self.arena.len() + 2]);
            let (output, last) = (&self.outputs[seat], lane_of(&written, lane) - 1);
            *bytes = u32::from(output[last - recent[0] as usize]) << 8 | u32::from(output[last]);
        }
        let bytes = u32x16::load_array(self.simd, bytes);
        let (context, predicted) = (self.literal_context(self.written(), bytes & 0xFF), bytes >> 8);
        let (mut byte, mut agreeing) = (self.all(0), self.every_lane());
        self.expect::<1>(LITERALS + literal::PREDICTED[1], context + (predicted >> 5));
        self.expect::<1>(LITERALS + literal::PREDICTED[2], context + (predicted >> 2));
        self.predicted_tier::<0>(context, predicted, &mut byte, &mut agreeing);
        self.expect::<2>(LITERALS + literal::PLAIN[2], context + (byte << 3));
        self.predicted_tier::<1>(context, predicted << 2, &mut byte, &mut agreeing);
        self.predicted_tier::<2>(context, predicted << 5, &mut byte, &mut agreeing);
        self.expect::<2>(LITERALS + literal::PLAIN[1], self.literal_context(self.written() + 1, byte));
        let (state, one) = (self.state().simd_lt(10).select(self.state() - 3, self.state() - 6), self.all(1));
        self.finish(Symbol::Literal, state, byte, one)
    }

    /// A match's length, less the shortest possible, by the `model` of matches or that of repeats.
    #[cfg_attr(optimised, inline(always))]
    fn length(&mut self, model: usize, active: mask32x16<S>) -> u32x16<S> {
        let mut choice = self.load(model + length::CHOICE, self.all(0));
        let past_short = self.coders.flag(&mut choice, Node::At(1), active);
        let is_long = self.coders.flag(&mut choice, Node::At(3), past_short);
        self.store(&choice);
        let small = past_short.select(self.all(length::MEDIUM as u32), self.all(length::SHORT as u32));
        let first = is_long.select(self.all(length::LONG as u32), small + self.position_state(self.written()));
        let high = self.block(model, first, [active; 3]);
        let mut length = past_short.select(high + 8, high);
        if is_long.any_true() {
            let middle = high << 3 | self.block(model + length::LONG + 1, high, [is_long; 3]);
            let long = middle << 2 | self.block(model + length::LONG + TWO_TIERS, middle, [is_long; 2]);
            length = is_long.select(long + 16, length);
        }
        length
    }

    /// A new match's distance, less one.
    #[cfg_attr(optimised, inline(always))]
    fn distance(&mut self, length: u32x16<S>) -> u32x16<S> {
        let (tree, all) = (length.min(3) * TWO_TIERS as u32, self.every_lane());
        let high = self.block(SLOTS, tree, [all; 3]);
        let slot = high << 3 | self.block(SLOTS + 1, tree + high, [all; 3]);
        let bits = (slot >> 1).max(1) - 1;
        let base = slot.simd_lt(FIRST_CODED_SLOT).select(slot, (slot & 1 | 2) << bits);
        let is_far = slot.simd_ge(FIRST_DIRECT_SLOT);
        let middle = self.coders.direct_bits(is_far.select(bits - ALIGN_BITS, self.all(0)));

        let tree = (slot.min(FIRST_DIRECT_SLOT).max(FIRST_CODED_SLOT) - FIRST_CODED_SLOT) * TWO_TIERS as u32;
        let bits = is_far.select(self.all(ALIGN_BITS), bits);
        let first = self.block(LOW_BITS, tree, [bits.simd_gt(0), bits.simd_gt(1), bits.simd_gt(2)]);
        let second = self.block(LOW_BITS + 1, tree + first, [bits.simd_gt(3), bits.simd_gt(4)]);
        // These come lowest first.
        let lowest = first >> 2 | first & 2 | (first & 1) << 2 | (second & 2) << 2 | (second & 1) << 4;
        base + (middle << ALIGN_BITS) + lowest
    }

    #[cfg_attr(optimised, inline(always))]
    fn follows_literal(&self) -> mask32x16<S> {
        self.state().simd_lt(FIRST_MATCH_STATE as u32)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn matches(mut self) -> Decoded {
        let length = self.length(MATCH_LENGTH, self.every_lane());
        let distance = self.distance(length);
        self.prefetch_source(distance);
        let mut recent = Rows::load(self.simd, self.arena, self.start + 2);
        let [first, second, third, _] = recent.words;
        recent.words = [distance, first, second, third];
        self.store(&recent);
        let state = self.follows_literal().select(self.all(7), self.all(10));
        self.finish(Symbol::PredictedLiteral, state, distance, length + SHORTEST_MATCH as u32)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn repeats(mut self) -> Decoded {
        let (mut by_state, mut by_position) = self.flags(self.state(), self.written());
        let past_first = self.coders.flag(&mut by_state, Node::At(1), self.every_lane());
        // Either whether the distance is past the second, or whether a repeat of the first is long.
        let (rank_node, long_node) = (Node::At(3), Node::At(2));
        let probability = past_first.select(rank_node.probability(&by_state), long_node.probability(&by_position));
        let (second_flag, change) = self.coders.bit(probability, self.every_lane());
        rank_node.adapt(&mut by_state, past_first.select(change, self.all(0)));
        long_node.adapt(&mut by_position, past_first.select(self.all(0), change));
        let past_second = past_first & second_flag;
        let past_third = self.coders.flag(&mut by_state, Node::At(7), past_second);
        self.store(&by_state);
        self.store(&by_position);

        let mut recent = Rows::load(self.simd, self.arena, self.start + 2);
        let [first, second, third, fourth] = recent.words;
        let distance = past_third.select(fourth, past_second.select(third, past_first.select(second, first)));
        self.prefetch_source(distance);
        recent.words = [
            distance,
            past_first.select(first, second),
            past_second.select(second, third),
            past_third.select(third, fourth),
        ];
        self.store(&recent);

        let is_long = past_first | second_flag;
        let length = self.length(REPEAT_LENGTH, is_long) + SHORTEST_MATCH as u32;
        let length = is_long.select(length, self.all(1));
        let state = self.follows_literal().select(is_long.select(self.all(8), self.all(9)), self.all(11));
        self.finish(Symbol::PredictedLiteral, state, distance, length)
    }

    #[cfg_attr(optimised, inline(always))]
    fn prefetch_source(&self, distance: u32x16<S>) {
        let mut place = MaybeUninit::uninit();
        let starts = spill(self.written() - distance - 1, &mut place);
        for lane in 0..LANES {
            let (output, start) = (&self.outputs[self.seats[lane] as usize % 64], lane_of(starts, lane));
            prefetch(output, start);
            prefetch(output, start + 31);
        }
    }

    /// The flags by state, and those by state and position.
    #[cfg_attr(optimised, inline(always))]
    fn flags(&self, state: u32x16<S>, written: u32x16<S>) -> (Rows<S>, Rows<S>) {
        let by_position = (state << POSITION_STATES.ilog2()) + self.position_state(written);
        (self.load(FLAGS_BY_STATE, state), self.load(FLAGS_BY_POSITION, by_position))
    }

    /// Decodes the next symbol's flags, and saves the registers. `literal` is the kind that a literal would be next.
    #[cfg_attr(optimised, inline(always))]
    fn finish(mut self, literal: Symbol, state: u32x16<S>, value: u32x16<S>, length: u32x16<S>) -> Decoded {
        let (at, output_len) = (self.written(), self.context_rows.words[2]);
        let is_sound = if literal == Symbol::Literal { self.every_lane() } else { value.simd_lt(at) };
        let written = is_sound.select(at + length, at);
        let goes_on = written.simd_lt(output_len) & is_sound;
        let (mut by_state, mut by_position) = self.flags(state, at + length);
        let is_match = self.coders.flag(&mut by_position, Node::At(1), goes_on);
        let is_repeat = self.coders.flag(&mut by_state, Node::At(0), is_match);
        self.store(&by_position);
        self.store(&by_state);

        self.coder_rows.words = [self.coders.range, self.coders.code, self.coders.position, written];
        self.context_rows.words[..2].copy_from_slice(&[state, value]);
        self.coder_rows.store(self.simd, self.arena);
        self.context_rows.store(self.simd, self.arena);
        let next = is_match.select(self.all(Symbol::Match as u32), self.all(literal as u32));
        let next = is_repeat.select(self.all(Symbol::Repeat as u32), next);
        Decoded {
            at: at.to_array(),
            value: value.to_array(),
            length: (written.min(output_len) - at).to_array(),
            next: goes_on.select(next, self.all(NO_SYMBOL)).to_array(),
        }
    }
}
