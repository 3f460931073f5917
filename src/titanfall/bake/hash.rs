//! A hash that is the same on every machine and in every release of Rust.

/// Each word is stirred in with the finaliser of SplitMix64.
pub(super) fn hash_of(words: impl IntoIterator<Item = impl Into<u64>>) -> u64 {
    words.into_iter().fold(0, |hash: u64, word| {
        let value = hash.wrapping_add(0x9E37_79B9_7F4A_7C15) ^ word.into();
        let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        value ^ (value >> 31)
    })
}
