//! Compression, with a bound on every output.

pub(crate) mod blocks;
pub(crate) mod dcl;
pub(crate) mod fastlz;
pub(crate) mod lzham;
pub(crate) mod lzma;
mod matches;
pub(crate) mod zlib;
