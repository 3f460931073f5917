//! Prefix codes that are rebuilt, ever more seldom, from the counts of the symbols read so far.

use super::bits::Bits;
use super::lengths::{LONGEST_CODE, MOST_SYMBOLS, Method};

/// Codes up to this long take one look-up. A stream uses up to 134 tables at once, so they are kept small.
const TABLE_BITS: usize = 9;
/// A table entry is a symbol above the length of its code, or 0 for a longer code.
const LENGTH_BITS: u32 = 4;
/// More than there are lengths, so that a remainder stands in for a check of each index.
const PLACES: usize = 2 * LONGEST_CODE;
const FIRST_PERIOD: u32 = 8;
const MOST_COUNTED: u32 = 1 << 15;

/// What the first two bits of a stream choose.
#[derive(Clone, Copy)]
pub(super) struct Form {
    /// Whether the periods between rebuilds grow quickly.
    pub(super) fast: bool,
    pub(super) method: Method,
}

#[derive(Clone)]
pub(super) struct SymbolModel {
    until_rebuild: u32,
    period: u32,
    form: Form,
    size: usize,
    /// For each length, the 16 bits at which longer codes start.
    ends: [u32; LONGEST_CODE + 1],
    /// For each length, what to add to a code to get its place in `by_code`.
    offsets: [u32; LONGEST_CODE + 1],
    counts: [u16; MOST_SYMBOLS],
    by_code: [u16; MOST_SYMBOLS],
    table: [u16; 1 << TABLE_BITS],
}

impl SymbolModel {
    pub(super) fn new(size: usize, form: Form) -> Box<Self> {
        let mut model = Box::new(Self {
            until_rebuild: FIRST_PERIOD,
            period: FIRST_PERIOD,
            form,
            size,
            ends: [0; _],
            offsets: [0; _],
            counts: [1; _],
            by_code: [0; _],
            table: [0; _],
        });
        model.build_code();
        model
    }

    /// Takes up to 16 of the available bits.
    #[inline(always)]
    pub(super) fn read(&mut self, bits: &mut Bits<'_>) -> usize {
        self.until_rebuild -= 1;
        let (is_due, next) = (self.until_rebuild == 0, bits.peek_16());
        let (symbol, length) = match self.table[next as usize >> (LONGEST_CODE - TABLE_BITS)] {
            0 => self.long_code(next),
            entry => (usize::from(entry >> LENGTH_BITS), u32::from(entry) % (1 << LENGTH_BITS)),
        };
        bits.skip(length);
        self.counts[symbol] += 1;
        if is_due {
            self.rebuild();
        }
        symbol
    }

    #[inline(always)]
    fn long_code(&self, next: u32) -> (usize, u32) {
        let length =
            TABLE_BITS + 1 + self.ends[TABLE_BITS + 1..LONGEST_CODE].iter().filter(|&&end| next >= end).count();
        let place = (next >> (LONGEST_CODE - length)).wrapping_add(self.offsets[length]);
        (self.by_code[place as usize].into(), length as u32)
    }

    /// Forgets half of the past, and adapts quickly again. The code stays until the next rebuild.
    pub(super) fn hurry(&mut self) {
        self.halve();
        (self.period, self.until_rebuild) = (FIRST_PERIOD, FIRST_PERIOD);
    }

    fn halve(&mut self) {
        self.counts.iter_mut().for_each(|count| *count = count.div_ceil(2));
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        while self.counts[..self.size].iter().map(|&count| u32::from(count)).sum::<u32>() >= MOST_COUNTED {
            self.halve();
        }
        self.build_code();
        let size = self.size as u32;
        self.period = match self.form.fast {
            true => (self.period * 2).min((size.max(64) + 6) * 32),
            false => (self.period * 5 / 4).min((size.max(24) + 6) * 12),
        };
        self.until_rebuild = self.period;
    }

    /// The canonical code of Deflate: by length, then by symbol.
    fn build_code(&mut self) {
        let mut lengths = [0; MOST_SYMBOLS];
        let lengths = &mut lengths[..self.size];
        let of_length = self.form.method.fill(&self.counts[..self.size], lengths);

        // Where the codes of each length start in `by_code`.
        let mut places = [0; PLACES];
        for length in 1..=LONGEST_CODE {
            let (start, unused_bits) = (self.ends[length - 1], LONGEST_CODE - length);
            places[length + 1] = places[length] + of_length[length];
            self.offsets[length] = (places[length] as u32).wrapping_sub(start >> unused_bits);
            self.ends[length] = start + ((of_length[length] as u32) << unused_bits);
        }
        // From both ends at once, since adding to one number again and again is slow.
        let (mut fronts, mut backs) = (places, places);
        for first in 0..self.size.div_ceil(2) {
            let last = self.size - 1 - first;
            let [first_length, last_length] = [first, last].map(|symbol| usize::from(lengths[symbol]) % PLACES);
            let (front, back) = (fronts[first_length], backs[(last_length + 1) % PLACES] - 1);
            (self.by_code[front], self.by_code[back]) = (first as u16, last as u16);
            (fronts[first_length], backs[(last_length + 1) % PLACES]) = (front + 1, back);
        }

        let mut table = &mut self.table[..];
        for length in 1..=TABLE_BITS {
            let symbols = &self.by_code[places[length]..places[length + 1]];
            let entries = symbols.iter().map(|symbol| symbol << LENGTH_BITS | length as u16);
            let (part, rest) = table.split_at_mut(symbols.len() << (TABLE_BITS - length));
            match TABLE_BITS - length {
                0 => repeat_each::<1>(entries, part),
                1 => repeat_each::<2>(entries, part),
                2 => repeat_each::<4>(entries, part),
                3 => repeat_each::<8>(entries, part),
                bits => part.chunks_exact_mut(1 << bits).zip(entries).for_each(|(run, entry)| run.fill(entry)),
            }
            table = rest;
        }
        table.fill(0);
    }
}

/// Most runs are short, and one of a known size is a single store.
fn repeat_each<const TIMES: usize>(entries: impl Iterator<Item = u16>, part: &mut [u16]) {
    part.as_chunks_mut().0.iter_mut().zip(entries).for_each(|(run, entry)| *run = [entry; TIMES]);
}

/// Models of one size, of which a context picks one. A small stream uses few, so each is made when first needed.
pub(super) struct SymbolModels<const CONTEXTS: usize> {
    used: [Option<Box<SymbolModel>>; CONTEXTS],
    unused: Option<Box<SymbolModel>>,
    size: usize,
    form: Form,
}

impl<const CONTEXTS: usize> SymbolModels<CONTEXTS> {
    pub(super) fn new(size: usize, form: Form) -> Self {
        Self { used: [const { None }; CONTEXTS], unused: None, size, form }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, context: usize, bits: &mut Bits<'_>) -> usize {
        let Self { used, unused, size, form } = self;
        used[context].get_or_insert_with(|| copy_of(unused, *size, *form)).read(bits)
    }

    /// Hurrying changes nothing in a model that has not been used.
    pub(super) fn hurry(&mut self) {
        self.used.iter_mut().flatten().for_each(|model| model.hurry());
    }

    pub(super) fn reset(&mut self) {
        self.used.fill(None);
    }
}

#[cold]
fn copy_of(unused: &mut Option<Box<SymbolModel>>, size: usize, form: Form) -> Box<SymbolModel> {
    unused.get_or_insert_with(|| SymbolModel::new(size, form)).clone()
}
