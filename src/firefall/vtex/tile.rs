//! A tile's pixels: three layers of BC3 blocks.

use super::grid::{LAYERS, TILE_SIDE, check_layer};
use crate::codec::blocks::{BLOCK_SIDE, BlockFormat};
use crate::picture::Image;
use crate::{Error, Result};

pub(super) const BLOCK_LEN: usize = BlockFormat::Bc3.block_len();
const BLOCKS_ACROSS: usize = TILE_SIDE as usize / BLOCK_SIDE;
const LAYER_LEN: usize = BLOCKS_ACROSS * BLOCKS_ACROSS * BLOCK_LEN;
pub(super) const TILE_LEN: usize = LAYERS * LAYER_LEN;

pub(super) type Texel = [u8; 4];
/// Four lines of one layer.
pub(super) type Strip = [[Texel; TILE_SIDE as usize]; BLOCK_SIDE];

/// An unpacked tile: three layers of 128 x 128 texels in BC3 (DXT5), borders included.
#[derive(Clone, PartialEq, Eq)]
pub struct Tile(pub(super) Vec<u8>);

impl Tile {
    /// A tile of transparent black.
    pub(super) fn blank() -> Self {
        Self(vec![0; TILE_LEN])
    }

    /// The checksum that the tile's row holds.
    pub fn crc(&self) -> u32 {
        self.0.chunks_exact(LAYER_LEN).fold(0, |crc, layer| crc ^ crc32fast::hash(layer))
    }

    /// The BC3 blocks of a layer.
    pub fn blocks(&self, layer: usize) -> Result<&[u8]> {
        Ok(&self.0[check_layer(layer)? * LAYER_LEN..][..LAYER_LEN])
    }

    /// A layer as pixels, borders included.
    pub fn image(&self, layer: usize) -> Result<Image> {
        Image::from_rgba(TILE_SIDE, TILE_SIDE, self.texels(check_layer(layer)?).into_flattened())
    }

    /// A layer as a DDS file that holds its blocks unchanged.
    pub fn to_dds(&self, layer: usize) -> Result<Vec<u8>> {
        let failed = |error: ddsfile::Error| Error::refused(format!("cannot write the DDS file: {error}"));
        let shape = ddsfile::NewD3dParams {
            height: TILE_SIDE,
            width: TILE_SIDE,
            depth: None,
            format: ddsfile::D3DFormat::DXT5,
            mipmap_levels: None,
            caps2: None,
        };
        let mut dds = ddsfile::Dds::new_d3d(shape).map_err(failed)?;
        dds.data = self.blocks(layer)?.to_vec();
        let mut bytes = Vec::new();
        dds.write(&mut bytes).map_err(failed)?;
        Ok(bytes)
    }

    /// A layer's texels, line by line.
    pub(super) fn texels(&self, layer: usize) -> Vec<Texel> {
        (0..BLOCKS_ACROSS)
            .map(|block_row| self.strip(layer, block_row))
            .collect::<Vec<_>>()
            .into_flattened()
            .into_flattened()
    }

    pub(super) fn strip(&self, layer: usize, block_row: usize) -> Strip {
        const ROW_LEN: usize = BLOCKS_ACROSS * BLOCK_LEN;
        let mut strip = [[[0; 4]; TILE_SIDE as usize]; BLOCK_SIDE];
        let blocks = &self.0[layer * LAYER_LEN + block_row * ROW_LEN..][..ROW_LEN];
        BlockFormat::Bc3.decode_strip(blocks, strip.as_flattened_mut().as_flattened_mut());
        strip
    }

    /// Repaints a layer. `paint` gets each texel's position and old value, and gives `None` to leave it.
    ///
    /// A block in which nothing is painted keeps its bytes, so it loses nothing to a second compression.
    pub(super) fn paint(&mut self, layer: usize, paint: impl Fn([u32; 2], Texel) -> Option<Texel>) {
        let old = self.texels(layer);
        for (number, block) in self.0[layer * LAYER_LEN..][..LAYER_LEN].chunks_exact_mut(BLOCK_LEN).enumerate() {
            let mut painted = false;
            let texels = std::array::from_fn(|index| {
                let x = number % BLOCKS_ACROSS * BLOCK_SIDE + index % BLOCK_SIDE;
                let y = number / BLOCKS_ACROSS * BLOCK_SIDE + index / BLOCK_SIDE;
                let old = old[y * TILE_SIDE as usize + x];
                paint([x as u32, y as u32], old).inspect(|_| painted = true).unwrap_or(old)
            });
            if painted {
                BlockFormat::Bc3.encode_block(&texels, block);
            }
        }
    }
}

impl std::fmt::Debug for Tile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tile(crc {:#010X})", self.crc())
    }
}
