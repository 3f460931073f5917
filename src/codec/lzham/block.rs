//! The literals and matches of a packed block.

use super::Fault;
use super::bits::Bits;
use super::symbols::{Form, SymbolModels};
use crate::codec::matches::copy_match;

const STATES: usize = 12;
/// From this state on, the previous step was a match.
const AFTER_MATCH: usize = 7;
const AFTER_LITERAL: [u8; STATES] = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5];
/// The length that stands for all from here on.
const HUGE_LENGTH: usize = 258;

/// The chance of a no, out of 2,048.
type Chance = u16;

struct Decisions {
    is_match: [[Chance; 64]; STATES],
    is_recent: [Chance; STATES],
    is_latest: [Chance; STATES],
    is_one_byte: [Chance; STATES],
    is_second: [Chance; STATES],
    is_third: [Chance; STATES],
}

impl Decisions {
    const EVEN: Self = Self {
        is_match: [[1024; _]; _],
        is_recent: [1024; _],
        is_latest: [1024; _],
        is_one_byte: [1024; _],
        is_second: [1024; _],
        is_third: [1024; _],
    };
}

/// A binary range decoder that shares its bits with the prefix codes.
struct Coder<'a> {
    bits: Bits<'a>,
    value: u32,
    range: u32,
}

impl Coder<'_> {
    /// Takes up to 8 of the available bits: no chance falls so low that one byte would not fill the range again.
    #[inline(always)]
    fn decide(&mut self, chance: &mut Chance) -> bool {
        if self.range < 1 << 24 {
            self.value = self.value << 8 | self.bits.take(8);
            self.range <<= 8;
        }
        let split = u32::from(*chance) * (self.range >> 11);
        if self.value < split {
            self.range = split;
            *chance += (2048 - *chance) >> 5;
            false
        } else {
            self.value -= split;
            self.range -= split;
            *chance -= *chance >> 5;
            true
        }
    }

    /// Leaves at least 32 bits available.
    #[inline(always)]
    fn extend(&mut self, length: usize) -> usize {
        self.bits.refill();
        if length < HUGE_LENGTH {
            return length;
        }
        let class = (0..3).take_while(|_| self.bits.take(1) == 1).count();
        let (base, bits) = [(HUGE_LENGTH, 8), (514, 10), (1538, 12), (5634, 16)][class];
        base + self.bits.take(bits) as usize
    }
}

/// All that a stream has learnt. It lives on from block to block.
pub(super) struct Models {
    decisions: Decisions,
    literal: SymbolModels<64>,
    /// A literal after a match, as its difference from the byte at which the match failed.
    delta: SymbolModels<64>,
    /// The end, a restart, or a length with the class of a distance.
    main: SymbolModels<1>,
    recent_length: SymbolModels<2>,
    long_length: SymbolModels<2>,
    low_bits: SymbolModels<1>,
}

impl Models {
    pub(super) fn new(form: Form) -> Self {
        Self {
            decisions: Decisions::EVEN,
            literal: SymbolModels::new(256, form),
            delta: SymbolModels::new(256, form),
            main: SymbolModels::new(314, form),
            recent_length: SymbolModels::new(257, form),
            long_length: SymbolModels::new(250, form),
            low_bits: SymbolModels::new(16, form),
        }
    }

    /// Reads the two bits by which a block hurries the models or starts them anew.
    pub(super) fn flush(&mut self, bits: &mut Bits<'_>) {
        macro_rules! each {
            ($action:ident) => {{
                self.literal.$action();
                self.delta.$action();
                self.main.$action();
                self.recent_length.$action();
                self.long_length.$action();
                self.low_bits.$action();
            }};
        }
        match bits.read(2) {
            1 => each!(hurry),
            2 => {
                each!(reset);
                self.decisions = Decisions::EVEN;
            }
            _ => {}
        }
    }

    /// Unpacks one block to `output[at..]`, and gives the place after it.
    pub(super) fn unpack(&mut self, bits: &mut Bits<'_>, output: &mut [u8], at: usize) -> Result<usize, Fault> {
        let value = bits.read(32);
        self.flush(bits);
        // A copy of the reader, so that it can stay in registers.
        let mut coder = Coder { bits: *bits, value, range: u32::MAX };
        let end = self.steps(&mut coder, output, at);
        *bits = coder.bits;
        bits.align();
        end
    }

    #[inline(always)]
    fn steps(&mut self, coder: &mut Coder<'_>, output: &mut [u8], mut at: usize) -> Result<usize, Fault> {
        let context = |last: u8, before: u8| usize::from(last >> 5 | before >> 5 << 3);
        let (mut state, mut recent) = (0, [1_usize; 4]);
        // The last two bytes of this block; it does not see those of earlier ones.
        let (mut last, mut before) = (0_u8, 0_u8);
        loop {
            coder.bits.refill();
            let after_match = state >= AFTER_MATCH;
            let decisions = &mut self.decisions;
            if !coder.decide(&mut decisions.is_match[state][usize::from(last >> 2)]) {
                if at >= output.len() {
                    return Err(Fault::TooLong);
                }
                let byte = if after_match {
                    let (expected, its_before) = (output[at - recent[0]], output[at - recent[0] - 1]);
                    self.delta.read(context(expected, its_before), &mut coder.bits) as u8 ^ expected
                } else {
                    self.literal.read(context(last, before), &mut coder.bits) as u8
                };
                output[at] = byte;
                (at, last, before, state) = (at + 1, byte, last, AFTER_LITERAL[state].into());
                continue;
            }

            let length;
            let [r0, r1, r2, r3] = recent;
            if coder.decide(&mut decisions.is_recent[state]) {
                let is_latest = coder.decide(&mut decisions.is_latest[state]);
                if is_latest && coder.decide(&mut decisions.is_one_byte[state]) {
                    (length, state) = (1, if after_match { 11 } else { 9 });
                } else {
                    let symbol = self.recent_length.read(after_match.into(), &mut coder.bits);
                    length = coder.extend(symbol + 2);
                    recent = match () {
                        () if is_latest => recent,
                        () if coder.decide(&mut decisions.is_second[state]) => [r1, r0, r2, r3],
                        () if coder.decide(&mut decisions.is_third[state]) => [r2, r0, r1, r3],
                        () => [r3, r0, r1, r2],
                    };
                    state = if after_match { 11 } else { 8 };
                }
            } else {
                let symbol = match self.main.read(0, &mut coder.bits) {
                    0 => return Ok(at),
                    // A restart puts out nothing, so only the input's end stops a run of them.
                    1 if coder.bits.is_overrun() => return Err(Fault::CutOff),
                    1 => {
                        (state, recent) = (0, [1; 4]);
                        continue;
                    }
                    symbol => symbol - 2,
                };
                let mut short = symbol % 8 + 2;
                if short == 9 {
                    short += self.long_length.read(after_match.into(), &mut coder.bits);
                }
                length = coder.extend(short);
                recent = [self.distance(symbol / 8 + 1, &mut coder.bits), r0, r1, r2];
                state = if after_match { 10 } else { 7 };
            }

            if recent[0] > at {
                return Err(Fault::FarMatch);
            } else if length > output.len() - at {
                return Err(Fault::TooLong);
            }
            copy_match(output, at, recent[0], length);
            at += length;
            (last, before) = (output[at - 1], if length > 1 { output[at - 2] } else { last });
        }
    }

    /// Takes up to 30 of the available bits.
    #[inline(always)]
    fn distance(&mut self, class: usize, bits: &mut Bits<'_>) -> usize {
        if class < 4 {
            return class;
        }
        let extra = class as u32 / 2 - 1;
        let base = (2 + class % 2) << extra;
        if extra < 3 {
            return base + bits.take(extra) as usize;
        }
        let high = bits.take(extra.saturating_sub(4)) as usize;
        base + (high << 4) + self.low_bits.read(0, bits)
    }
}
