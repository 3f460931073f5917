//! The one reader that prefix codes, plain fields and the range coder all take their bits from.

/// Reads from each byte's top bit down. Past the end it gives zeros, which [`Bits::is_overrun`] then tells.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    input: &'a [u8],
    /// The first byte that `buffer` does not hold in full.
    next: usize,
    /// The coming bits, from the top.
    buffer: u64,
    available: u32,
}

impl<'a> Bits<'a> {
    pub(super) fn new(input: &'a [u8]) -> Self {
        Self { input, next: 0, buffer: 0, available: 0 }
    }

    /// Makes at least 56 bits available.
    #[inline(always)]
    pub(super) fn refill(&mut self) {
        let word = match self.input.get(self.next..self.next + 8).and_then(<[u8]>::first_chunk) {
            Some(word) => *word,
            None => crate::codec::last_bytes(self.input, self.next),
        };
        self.buffer |= u64::from_be_bytes(word) >> self.available;
        self.next += (63 - self.available as usize) >> 3;
        self.available |= 56;
    }

    #[inline(always)]
    pub(super) fn peek_16(&self) -> u32 {
        (self.buffer >> 48) as u32
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: u32) {
        self.buffer <<= count;
        self.available -= count;
    }

    /// Takes up to 32 of the bits that are available.
    #[inline(always)]
    pub(super) fn take(&mut self, count: u32) -> u32 {
        let value = (self.buffer >> 1 >> (63 - count)) as u32;
        self.skip(count);
        value
    }

    /// Takes up to 32 bits, whatever is available.
    #[inline(always)]
    pub(super) fn read(&mut self, count: u32) -> u32 {
        self.refill();
        self.take(count)
    }

    /// Drops the rest of a started byte.
    pub(super) fn align(&mut self) {
        self.skip(self.available % 8);
    }

    /// Whole bytes, from the next one that has not been started.
    pub(super) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        let start = self.next - self.available as usize / 8;
        *self = Self { next: start + count, ..Self::new(self.input) };
        self.input.get(start..start + count)
    }

    #[inline(always)]
    pub(super) fn is_overrun(&self) -> bool {
        self.next - self.available as usize / 8 > self.input.len()
    }
}
