//! The format's three fixed prefix codes, built at compile time from their lengths.

/// The length of each symbol's code, one hexadecimal digit a symbol.
const LITERAL_BITS: &[u8; 256] = b"\
    BCCCCCCCC87CC7CCCCCCCCCCCCDCCCCC4A8CACA87789767876777787788CB79B\
    C676657886B967667B66679899B8B9C8C566656665B756556A55558788ABBCCC\
    DDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDCCCCCCCCCCCCCCCC\
    CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCDCDDDCDDDCDDDDCDDDCCCDDDDDDDDDDD";
const LENGTH_BITS: &[u8; 16] = b"2333444555566677";
const DISTANCE_BITS: &[u8; 64] = b"2445555666666666666666777777777777777777777777778888888888888888";

/// For each length symbol: the shortest length that it stands for, and how many plain bits add to that.
pub(super) const LENGTH_BASES: [u16; 16] = [3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264];
pub(super) const LENGTH_EXTRA_BITS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8];
/// The length that ends a stream.
pub(super) const END: usize = 519;

pub(super) const LENGTH_CODES: [Code; 16] = codes(LENGTH_BITS);
pub(super) const DISTANCE_CODES: [Code; 64] = codes(DISTANCE_BITS);

/// For the next bits of a stream: the symbol that they start with, and how many of them it takes.
pub(super) static LITERAL_TABLE: [(u8, u8); 1 << 13] = table(&codes(LITERAL_BITS));
pub(super) static DISTANCE_TABLE: [(u8, u8); 1 << 8] = table(&DISTANCE_CODES);

/// Bits in stream order, lowest first.
#[derive(Clone, Copy)]
pub(super) struct Code {
    pub(super) bits: u16,
    pub(super) length: u8,
}

/// Canonical codes, which the format stores inverted and starting with their highest bit.
const fn codes<const N: usize>(lengths: &[u8; N]) -> [Code; N] {
    let mut codes = [Code { bits: 0, length: 0 }; N];
    let (mut next, mut length) = (0u16, 1);
    while length <= 13 {
        let mut symbol = 0;
        while symbol < N {
            if lengths[symbol] == b"0123456789ABCD"[length as usize] {
                codes[symbol] = Code { bits: (!next).reverse_bits() >> (16 - length), length };
                next += 1;
            }
            symbol += 1;
        }
        (next, length) = (next << 1, length + 1);
    }
    codes
}

const fn table<const N: usize, const SIZE: usize>(codes: &[Code; N]) -> [(u8, u8); SIZE] {
    let mut table = [(0, 0); SIZE];
    let mut symbol = 0;
    while symbol < N {
        let Code { bits, length } = codes[symbol];
        let mut index = bits as usize;
        while index < SIZE {
            table[index] = (symbol as u8, length);
            index += 1 << length;
        }
        symbol += 1;
    }
    table
}

/// How a match's length is read, once the 7 bits after its flag are known.
#[derive(Clone, Copy)]
pub(super) struct MatchLength {
    pub(super) base: u16,
    /// The flag and the code.
    pub(super) code_bits: u8,
    /// Those, and the plain bits that add to the base.
    pub(super) all_bits: u8,
}

pub(super) static MATCH_TABLE: [MatchLength; 1 << 7] = {
    let symbols: [(u8, u8); 1 << 7] = table(&LENGTH_CODES);
    let (mut entries, mut index) = ([MatchLength { base: 0, code_bits: 0, all_bits: 0 }; 1 << 7], 0);
    while index < entries.len() {
        let (symbol, code_bits) = (symbols[index].0 as usize, symbols[index].1 + 1);
        entries[index] =
            MatchLength { base: LENGTH_BASES[symbol], code_bits, all_bits: code_bits + LENGTH_EXTRA_BITS[symbol] };
        index += 1;
    }
    entries
};
