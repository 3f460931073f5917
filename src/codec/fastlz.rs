//! FastLZ blocks, levels 1 and 2. A block has no size prefix and no terminator.

use fastlz_rs::{CompressState, CompressionLevel};

use super::matches::copy_match;

/// No byte of a block stands for more output than this.
const GREATEST_RATIO: usize = 256;
const LONGEST_LITERAL: usize = 32;
/// At level 2, this distance says that two more bytes add to it.
const FAR: usize = 0x1FFF;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FastLzError {
    /// The block unpacks to more than the caller allows.
    TooLarge,
    Corrupt,
}

/// Unpacks at most `limit` bytes. A block cut between two instructions unpacks without error, so check the length.
///
/// `fastlz-rs` copies a byte at a time, which on a texture's index takes longer than all else that a command does.
pub(crate) fn decompress(block: &[u8], limit: usize) -> Result<Vec<u8>, FastLzError> {
    let is_level_2 = match block.first().map(|first| first >> 5) {
        None | Some(0) => false,
        Some(1) => true,
        _ => return Err(FastLzError::Corrupt),
    };
    // Zeroed pages cost nothing until they are written.
    let mut output = vec![0; limit.min(block.len().saturating_mul(GREATEST_RATIO))];
    let (mut rest, mut written) = (block, 0);
    while !rest.is_empty() {
        // The first instruction is always literals, and has the level in place of its kind.
        let instruction = take(&mut rest)? & if written == 0 { 0x1F } else { 0xFF };
        let (kind, low) = (instruction >> 5, instruction & 0x1F);
        if kind == 0 {
            let (literals, after) = rest.split_at_checked(low + 1).ok_or(FastLzError::Corrupt)?;
            let room = &mut output[written..];
            match (room.first_chunk_mut::<LONGEST_LITERAL>(), rest.first_chunk()) {
                (Some(room), Some(chunk)) => *room = *chunk,
                _ => room.get_mut(..literals.len()).ok_or(FastLzError::TooLarge)?.copy_from_slice(literals),
            }
            (rest, written) = (after, written + literals.len());
            continue;
        }
        let (mut length, mut goes_on) = (kind + 2, kind == 7);
        while goes_on {
            let more = take(&mut rest)?;
            (length, goes_on) = (length.saturating_add(more), is_level_2 && more == 0xFF);
        }
        let mut back = low << 8 | take(&mut rest)?;
        if is_level_2 && back == FAR {
            back += take(&mut rest)? << 8 | take(&mut rest)?;
        }
        if back >= written {
            return Err(FastLzError::Corrupt);
        } else if length > output.len() - written {
            return Err(FastLzError::TooLarge);
        }
        copy_match(&mut output, written, back + 1, length);
        written += length;
    }
    output.truncate(written);
    output.shrink_to_fit();
    Ok(output)
}

fn take(bytes: &mut &[u8]) -> Result<usize, FastLzError> {
    bytes.split_off_first().map(|&byte| byte.into()).ok_or(FastLzError::Corrupt)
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
    fn reads_far_matches_and_damage_as_another_decoder_does() {
        let noise: Vec<u8> =
            (0..20_000u32).map(|at| (at.wrapping_mul(at).wrapping_mul(0x9E37_79B9) >> 24) as u8).collect();
        for data in [noise[..900].repeat(3), [&noise[..], &[7; 999]].concat().repeat(4)] {
            let block = compress(&data);
            assert!(block.len() < data.len() / 2 && decompress(&block, data.len()).unwrap() == data);
            for at in (0..block.len()).step_by(block.len() / 200) {
                let mut damaged = block.clone();
                damaged[at] ^= 0xE5;
                assert!(decompress(&damaged, 1 << 24).ok() == fastlz_rs::decompress_to_vec(&damaged, None).ok());
            }
        }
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
