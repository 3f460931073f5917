//! Block-compressed pixels: BC1 (DXT1) and BC3 (DXT5), to and from 8-bit RGBA.

use block_compression::CompressionVariant;
use block_compression::decode::{decode_block_bc1, decode_block_bc3};
use block_compression::encode::compress_rgba8;

/// Texels along a block's side.
pub(crate) const BLOCK_SIDE: usize = 4;
const TEXEL_LEN: usize = 4;
const BLOCK_ROW_LEN: usize = BLOCK_SIDE * TEXEL_LEN;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockFormat {
    Bc1,
    Bc3,
}

impl BlockFormat {
    /// Bytes in a block.
    pub(crate) const fn block_len(self) -> usize {
        match self {
            Self::Bc1 => 8,
            Self::Bc3 => 16,
        }
    }

    /// Bytes in a picture of this size, or `None` if that overflows.
    pub(crate) fn encoded_len(self, width: usize, height: usize) -> Option<usize> {
        width.div_ceil(BLOCK_SIDE).checked_mul(height.div_ceil(BLOCK_SIDE))?.checked_mul(self.block_len())
    }

    /// Decodes a picture of any size from the start of `blocks`. Returns `None` if there are too few.
    pub(crate) fn decode(self, blocks: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
        let blocks = blocks.get(..self.encoded_len(width, height)?)?;
        if blocks.is_empty() {
            return Some(Vec::new());
        }
        let across = width.div_ceil(BLOCK_SIDE);
        let mut rgba = Vec::with_capacity(width * height * TEXEL_LEN);
        let mut strip = vec![0; across * BLOCK_ROW_LEN * BLOCK_SIDE];
        for (index, row) in blocks.chunks_exact(across * self.block_len()).enumerate() {
            self.decode_strip(row, &mut strip);
            for line in strip.chunks_exact(across * BLOCK_ROW_LEN).take(height - index * BLOCK_SIDE) {
                rgba.extend_from_slice(&line[..width * TEXEL_LEN]);
            }
        }
        Some(rgba)
    }

    /// Decodes one row of blocks into the four lines of `strip`.
    pub(crate) fn decode_strip(self, blocks: &[u8], strip: &mut [u8]) {
        let pitch = strip.len() / BLOCK_SIDE;
        for (index, block) in blocks.chunks_exact(self.block_len()).enumerate() {
            let corner = &mut strip[index * BLOCK_ROW_LEN..];
            match self {
                Self::Bc1 => decode_block_bc1(block, corner, pitch),
                Self::Bc3 => decode_block_bc3(block, corner, pitch),
            }
        }
    }

    /// Encodes `width` x `height` texels. Blocks that hang over the edge repeat it. BC1 drops alpha.
    pub(crate) fn encode(self, rgba: &[u8], width: usize, height: usize) -> Vec<u8> {
        assert_eq!(rgba.len(), width * height * TEXEL_LEN, "the texels must fill the picture");
        let texels = rgba.as_chunks::<TEXEL_LEN>().0;
        let mut blocks = Vec::new();
        for top in (0..height).step_by(BLOCK_SIDE) {
            for left in (0..width).step_by(BLOCK_SIDE) {
                let block = std::array::from_fn(|index| {
                    let (x, y) = (left + index % BLOCK_SIDE, top + index / BLOCK_SIDE);
                    texels[y.min(height - 1) * width + x.min(width - 1)]
                });
                let start = blocks.len();
                blocks.resize(start + self.block_len(), 0);
                self.encode_block(&block, &mut blocks[start..]);
            }
        }
        blocks
    }

    /// Encodes sixteen texels, given line by line, into `block`.
    pub(crate) fn encode_block(self, texels: &[[u8; TEXEL_LEN]; BLOCK_SIDE * BLOCK_SIDE], block: &mut [u8]) {
        let variant = match self {
            Self::Bc1 => CompressionVariant::BC1,
            Self::Bc3 => CompressionVariant::BC3,
        };
        let side = BLOCK_SIDE as u32;
        compress_rgba8(variant, texels.as_flattened(), block, side, side, BLOCK_ROW_LEN as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Red and blue end points; each line picks red, blue and the two colours between.
    const RED_TO_BLUE: [u8; 8] = [0x00, 0xF8, 0x1F, 0x00, 0xE4, 0xE4, 0xE4, 0xE4];

    #[test]
    fn decodes_a_known_block_at_an_odd_size() {
        let rgba = BlockFormat::Bc1.decode(&RED_TO_BLUE, 3, 1).unwrap();
        assert_eq!(rgba, [255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255]);
    }

    #[test]
    fn bc3_takes_alpha_from_its_first_half() {
        let block = [[200, 40, 0b001_000, 0, 0, 0, 0, 0], RED_TO_BLUE].concat();
        assert_eq!(BlockFormat::Bc3.decode(&block, 2, 1).unwrap(), [255, 0, 0, 200, 0, 0, 255, 40]);
    }

    #[test]
    fn too_few_blocks_are_refused() {
        assert_eq!(BlockFormat::Bc3.decode(&[0; 31], 8, 4), None);
        assert_eq!(BlockFormat::Bc1.decode(&[0; 8], usize::MAX, usize::MAX), None);
    }

    #[test]
    fn a_gradient_survives_encoding() {
        let rgba: Vec<u8> = (0..10 * 6).flat_map(|index| [index % 10 * 9, 90, index % 10 * 5, 255]).collect();
        for format in [BlockFormat::Bc1, BlockFormat::Bc3] {
            let decoded = format.decode(&format.encode(&rgba, 10, 6), 10, 6).unwrap();
            assert!(rgba.iter().zip(&decoded).all(|(a, b)| a.abs_diff(*b) <= 8), "{format:?}");
        }
    }
}
