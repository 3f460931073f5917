//! Decodes a raw LZMA1 stream of known size straight into its output, which doubles as the dictionary.

use super::range::{EVEN_CHANCE, FRESH_TREES, LiteralTrees, Probability, RangeDecoder};
use super::{LzmaError, Properties, StreamEnd};
use crate::codec::matches::copy_match;

/// There are 12; a power of two spares the bounds checks.
const STATES: usize = 16;
/// States below this one follow a literal.
const FIRST_MATCH_STATE: usize = 7;
const STATE_AFTER_LITERAL: [u8; STATES] = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5, 0, 0, 0, 0];
const POSITION_STATES: usize = 16;
const SHORTEST_MATCH: usize = 2;
const END_MARKER: u32 = u32::MAX;
/// Distance slots from this one on code their middle bits directly.
const FIRST_DIRECT_SLOT: u32 = 14;
const ALIGN_BITS: u32 = 4;

struct LengthModel {
    beyond_short: Probability,
    beyond_medium: Probability,
    short: [[Probability; 8]; POSITION_STATES],
    medium: [[Probability; 8]; POSITION_STATES],
    long: [Probability; 256],
}

impl LengthModel {
    const FRESH: Self = Self {
        beyond_short: EVEN_CHANCE,
        beyond_medium: EVEN_CHANCE,
        short: [[EVEN_CHANCE; 8]; POSITION_STATES],
        medium: [[EVEN_CHANCE; 8]; POSITION_STATES],
        long: [EVEN_CHANCE; 256],
    };

    /// Decodes a match's length, less the shortest possible.
    #[inline(always)]
    fn decode(&mut self, coder: &mut RangeDecoder, position_state: usize) -> usize {
        if !coder.flag(&mut self.beyond_short) {
            coder.tree(&mut self.short[position_state])
        } else if !coder.flag(&mut self.beyond_medium) {
            8 + coder.tree(&mut self.medium[position_state])
        } else {
            16 + coder.tree(&mut self.long)
        }
    }
}

/// Every probability but the literals'.
struct Model {
    is_match: [[Probability; POSITION_STATES]; STATES],
    is_repeat: [Probability; STATES],
    beyond_repeat: [[Probability; STATES]; 3],
    is_long_repeat: [[Probability; POSITION_STATES]; STATES],
    slots: [[Probability; 64]; 4],
    near_distances: [Probability; 128],
    alignment: [Probability; 1 << ALIGN_BITS],
    match_length: LengthModel,
    repeat_length: LengthModel,
}

impl Model {
    const FRESH: Self = Self {
        is_match: [[EVEN_CHANCE; POSITION_STATES]; STATES],
        is_repeat: [EVEN_CHANCE; STATES],
        beyond_repeat: [[EVEN_CHANCE; STATES]; 3],
        is_long_repeat: [[EVEN_CHANCE; POSITION_STATES]; STATES],
        slots: [[EVEN_CHANCE; 64]; 4],
        near_distances: [EVEN_CHANCE; 128],
        alignment: [EVEN_CHANCE; 1 << ALIGN_BITS],
        match_length: LengthModel::FRESH,
        repeat_length: LengthModel::FRESH,
    };

    /// Decodes a new match's distance, less one.
    #[inline(always)]
    fn distance(&mut self, coder: &mut RangeDecoder, length: usize) -> u32 {
        let slot = coder.tree(&mut self.slots[length.min(3)]) as u32;
        if slot < 4 {
            return slot;
        }
        let bits = slot / 2 - 1;
        let base = (2 | slot & 1) << bits;
        if slot < FIRST_DIRECT_SLOT {
            base + coder.reverse_tree(&mut self.near_distances[(base - slot) as usize..], bits)
        } else {
            let middle = coder.direct_bits(bits - ALIGN_BITS) << ALIGN_BITS;
            base + middle + coder.reverse_tree(&mut self.alignment, ALIGN_BITS)
        }
    }

    /// Returns the decoder as it stands after an end marker, if one comes next.
    #[cold]
    fn skip_end_marker<'a>(
        &mut self,
        mut coder: RangeDecoder<'a>,
        state: usize,
        position_state: usize,
    ) -> Option<RangeDecoder<'a>> {
        if !coder.flag(&mut self.is_match[state][position_state]) || coder.flag(&mut self.is_repeat[state]) {
            return None;
        }
        let length = self.match_length.decode(&mut coder, position_state);
        (self.distance(&mut coder, length) == END_MARKER).then_some(coder)
    }
}

/// What decoding the next literal takes.
pub(super) struct Literal {
    /// Which of the stream's [`LiteralTrees`] codes it.
    pub(super) context: usize,
    /// After a match, the byte that would have continued it.
    pub(super) predicted: Option<u8>,
}

/// A stream being decoded. It handles matches itself and stops at each literal, so that the
/// literals of several streams can be decoded together.
pub(super) struct Stream<'a> {
    pub(super) coder: RangeDecoder<'a>,
    output: &'a mut [u8],
    written: usize,
    previous: u8,
    state: usize,
    /// The last four distances, each less one.
    recent: [usize; 4],
    position_mask: usize,
    literal_mask: usize,
    literal_shift: u32,
    overshot: bool,
    model: Box<Model>,
}

impl<'a> Stream<'a> {
    #[inline(always)]
    pub(super) fn new(properties: Properties, input: &'a [u8], output: &'a mut [u8]) -> Result<Self, LzmaError> {
        Ok(Self {
            coder: RangeDecoder::new(input)?,
            output,
            written: 0,
            previous: 0,
            state: 0,
            recent: [0; 4],
            position_mask: (1 << properties.pb) - 1,
            literal_mask: (1 << properties.lp) - 1,
            literal_shift: 8 - properties.lc,
            overshot: false,
            model: Box::new(Model::FRESH),
        })
    }

    #[inline(always)]
    fn position_state(&self) -> usize {
        (self.written & self.position_mask) % POSITION_STATES
    }

    /// Decodes up to the next literal. Returns `None` when the output is full or the stream makes no sense.
    #[inline(always)]
    pub(super) fn next_literal(&mut self) -> Option<Literal> {
        while self.written < self.output.len() {
            let position_state = self.position_state();
            if !self.coder.flag(&mut self.model.is_match[self.state % STATES][position_state]) {
                let context =
                    ((self.written & self.literal_mask) << 8 | usize::from(self.previous)) >> self.literal_shift;
                let follows_match = self.state >= FIRST_MATCH_STATE;
                let predicted = follows_match.then(|| self.output[self.written - self.recent[0] - 1]);
                return Some(Literal { context, predicted });
            }
            let length = self.match_length(position_state);
            if self.recent[0] >= self.written {
                return None;
            }
            let room = self.output.len() - self.written;
            self.overshot = length > room;
            let length = length.min(room);
            copy_match(self.output, self.written, self.recent[0] + 1, length);
            self.written += length;
            self.previous = self.output[self.written - 1];
        }
        None
    }

    #[inline(always)]
    pub(super) fn push_literal(&mut self, byte: u8) {
        self.output[self.written] = byte;
        self.previous = byte;
        self.written += 1;
        self.state = STATE_AFTER_LITERAL[self.state % STATES].into();
    }

    /// Decodes a match, leaves its distance first in `recent` and returns its length.
    #[inline(always)]
    fn match_length(&mut self, position_state: usize) -> usize {
        // A copy stays in registers.
        let mut coder = self.coder;
        let (model, state) = (&mut *self.model, self.state % STATES);
        let after_literal = state < FIRST_MATCH_STATE;
        let [first, second, third, fourth] = self.recent;
        let length = if !coder.flag(&mut model.is_repeat[state]) {
            let length = model.match_length.decode(&mut coder, position_state);
            self.recent = [model.distance(&mut coder, length) as usize, first, second, third];
            self.state = if after_literal { 7 } else { 10 };
            length + SHORTEST_MATCH
        } else {
            let is_long = if !coder.flag(&mut model.beyond_repeat[0][state]) {
                coder.flag(&mut model.is_long_repeat[state][position_state])
            } else {
                self.recent = if !coder.flag(&mut model.beyond_repeat[1][state]) {
                    [second, first, third, fourth]
                } else if !coder.flag(&mut model.beyond_repeat[2][state]) {
                    [third, first, second, fourth]
                } else {
                    [fourth, first, second, third]
                };
                true
            };
            if is_long {
                self.state = if after_literal { 8 } else { 11 };
                model.repeat_length.decode(&mut coder, position_state) + SHORTEST_MATCH
            } else {
                self.state = if after_literal { 9 } else { 11 };
                1
            }
        };
        self.coder = coder;
        length
    }

    /// Decodes the rest one literal at a time.
    #[inline(always)]
    pub(super) fn run(mut self, literals: &mut [LiteralTrees]) -> Result<StreamEnd, LzmaError> {
        while let Some(Literal { context, predicted }) = self.next_literal() {
            let trees = &mut literals[context];
            let byte = match predicted {
                Some(predicted) => self.coder.predicted_literal(trees, predicted),
                None => self.coder.tree::<256>(trees.first_chunk_mut().expect("the plain tree comes first")) as u8,
            };
            self.push_literal(byte);
        }
        self.finish()
    }

    /// Judges the stream once [`Self::next_literal`] has returned `None`.
    #[inline(always)]
    pub(super) fn finish(mut self) -> Result<StreamEnd, LzmaError> {
        if self.coder.has_overrun() {
            return Err(LzmaError::CutOff);
        }
        if self.written < self.output.len() {
            return Err(LzmaError::Corrupt);
        }
        let mut coder = self.coder;
        if !coder.is_drained() {
            let position_state = self.position_state();
            let after_marker = self.model.skip_end_marker(coder, self.state, position_state);
            coder = after_marker.filter(|after| !after.has_overrun()).unwrap_or(coder);
        }
        Ok(StreamEnd { consumed: coder.position, clean: coder.is_drained() && !self.overshot })
    }
}

/// Fills `output` from the stream at the start of `input`, and says where that stream ended.
///
/// An end marker is accepted but not needed, and bytes after the stream are left alone.
pub(crate) fn decompress(properties: Properties, input: &[u8], output: &mut [u8]) -> Result<StreamEnd, LzmaError> {
    Stream::new(properties, input, output)?.run(&mut vec![FRESH_TREES; properties.literal_contexts()])
}
