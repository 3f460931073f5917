//! Compression, with a bound on every output.

pub(crate) mod blocks;
pub(crate) mod dcl;
pub(crate) mod fastlz;
pub(crate) mod lzham;
pub(crate) mod lzma;
mod matches;
pub(crate) mod zlib;

/// Eight bytes from near the end of `input`, with zeros past it.
#[cold]
#[inline(never)]
fn last_bytes(input: &[u8], start: usize) -> [u8; 8] {
    std::array::from_fn(|index| input.get(start + index).copied().unwrap_or(0))
}
