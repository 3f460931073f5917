//! FastLZ blocks, levels 1 and 2. A block has no size prefix and no terminator.

use fastlz_rs::{CompressState, CompressionLevel, DecompressError};

/// No byte of a block stands for more output than this.
const GREATEST_RATIO: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FastLzError {
    /// The block unpacks to more than the caller allows.
    TooLarge,
    Corrupt,
}

/// Unpacks at most `limit` bytes. A block cut between two instructions unpacks without error, so check the length.
pub(crate) fn decompress(block: &[u8], limit: usize) -> Result<Vec<u8>, FastLzError> {
    // Zeroed pages cost nothing until they are written.
    let mut output = vec![0; limit.min(block.len().saturating_mul(GREATEST_RATIO))];
    match fastlz_rs::decompress_to_buf(block, &mut output) {
        Ok(len) => {
            output.truncate(len);
            output.shrink_to_fit();
            Ok(output)
        }
        Err(DecompressError::OutputTooSmall) => Err(FastLzError::TooLarge),
        Err(_) => Err(FastLzError::Corrupt),
    }
}

/// Packs at the level that FastLZ itself picks: 1 below 64 KiB, otherwise 2.
pub(crate) fn compress(data: &[u8]) -> Vec<u8> {
    CompressState::new_boxed()
        .compress_to_vec(data, CompressionLevel::Default)
        .expect("a vector has room for any output")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_levels() {
        assert_eq!(decompress(b"\x01DE\xE0\x01\x01", 99).unwrap(), b"DEDEDEDEDEDE");
        assert_eq!(decompress(b"\x20a\xE0\xFF\x01\x00", 999).unwrap(), [b'a'; 1 + 9 + 255 + 1]);
    }

    #[test]
    fn stops_at_the_limit() {
        let block = compress(&vec![0xFF; 1 << 20]);
        assert_eq!(decompress(&block, 1 << 20).unwrap().len(), 1 << 20);
        assert_eq!(decompress(&block, (1 << 20) - 1), Err(FastLzError::TooLarge));
    }

    #[test]
    fn refuses_a_match_before_the_start() {
        assert_eq!(decompress(b"\x00a\x20\x05", 99), Err(FastLzError::Corrupt));
    }
}
