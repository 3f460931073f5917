//! The file as it is stored, and writing it.

use std::ops::Range;

use super::evidence::Evidence;
use super::layout::{Block, HEADER_BYTES, Layout};
use super::limits::{CELLS, COLUMNS, MATERIALS, NAME_BLOCK_BYTES, SHARED_BYTES, TEXTURE_USES, TEXTURES};
use super::{CELL_SIZE, COLUMN_SIDE, Conventions, Overrides, Version};
use crate::Result;

pub(super) const MAGIC: u32 = 0xCB00_CBB5;
/// Where the header's table of blocks starts.
const TABLE_OFFSET: usize = 168;

#[derive(Debug, Clone)]
pub(super) struct Header {
    pub(super) lowest_cell: [i32; 2],
    pub(super) extent: [i32; 2],
    pub(super) column_side: u32,
    pub(super) cell_size: [f32; 2],
    pub(super) reserved_before: [u8; 132],
    pub(super) reserved_after: [u8; 128],
}

impl Default for Header {
    fn default() -> Self {
        Self {
            lowest_cell: [0; 2],
            extent: [0; 2],
            column_side: COLUMN_SIDE as u32,
            cell_size: [CELL_SIZE; 2],
            reserved_before: [0; _],
            reserved_after: [0; _],
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct MaterialRecord {
    pub(super) name_offset: u32,
    pub(super) unknown: u32,
    pub(super) guid: u64,
    pub(super) texture_range: [u32; 2],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ColumnRecord {
    pub(super) offset: u64,
    pub(super) size: u32,
    pub(super) scale: f32,
    pub(super) lowest: [i16; 2],
    pub(super) end: [i16; 2],
    /// Not stored: how many histograms the column's bytes are, if they are nothing else.
    pub(super) histograms: Option<usize>,
}

impl ColumnRecord {
    pub(super) fn range(&self) -> Range<usize> {
        self.offset as usize..self.offset as usize + self.size as usize
    }
}

/// Takes the first histogram off `data`.
#[inline]
pub(super) fn take_histogram<'a>(data: &mut &'a [u8]) -> Option<&'a [[u8; 4]]> {
    let (count, rest) = data.split_first_chunk()?;
    let (pairs, rest) = rest.split_at_checked(usize::from(u16::from_le_bytes(*count)) * 4)?;
    *data = rest;
    Some(pairs.as_chunks().0)
}

/// How many histograms `data` is, if it is nothing else.
fn count_histograms(mut data: &[u8]) -> Option<usize> {
    let count = std::iter::from_fn(|| take_histogram(&mut data)).count();
    data.is_empty().then_some(count)
}

/// A `.stbsp` file with every one of its bytes.
#[derive(Debug, Clone, Default)]
pub struct StbspFile {
    pub(super) version: Version,
    pub(super) header: Header,
    pub(super) names: Vec<u8>,
    pub(super) material_records: Vec<MaterialRecord>,
    /// The name offsets of the `.vtf` textures.
    pub(super) textures: Vec<u32>,
    /// Indices into `textures`, of which each `.vmt` material has a range.
    pub(super) texture_uses: Vec<u16>,
    /// Each lies within `data`.
    pub(super) column_records: Vec<ColumnRecord>,
    pub(super) data: Vec<u8>,
    pub(super) layout: Layout,
    pub(super) conventions: Conventions,
    pub(super) evidence: Evidence,
}

impl StbspFile {
    /// The version of the format.
    pub fn version(&self) -> Version {
        self.version
    }

    /// How the file is read: by what was given, else by what it shows, else by the defaults.
    pub fn conventions(&self) -> Conventions {
        self.conventions
    }

    /// The size of a cell in world units. Where the header's is not a positive number, it is the usual 128.
    pub fn cell_size(&self) -> [f32; 2] {
        self.header.cell_size.map(|size| if is_usable_cell_size(size) { size } else { CELL_SIZE })
    }

    /// The header's last 128 bytes, which are zero in retail files.
    pub(crate) fn reserved(&self) -> &[u8; 128] {
        &self.header.reserved_after
    }

    pub(crate) fn set_reserved(&mut self, bytes: [u8; 128]) {
        self.header.reserved_after = bytes;
    }

    /// The last step of making a file from any source: holds it to the limits and settles its conventions.
    pub(super) fn completed(mut self, overrides: &Overrides) -> Result<Self> {
        Block::ALL.into_iter().try_for_each(|block| check_count(block, self.count_of(block) as u64))?;
        let uses = self.material_records.iter().filter_map(|record| self.textures_used_by(record));
        TEXTURE_USES.check(uses.map(|used| used.len() as u64).sum::<u64>())?;
        let claimed: u64 = self.column_records.iter().map(|record| u64::from(record.size)).sum();
        SHARED_BYTES.check(claimed.saturating_sub(self.data.len() as u64))?;
        for record in &mut self.column_records {
            record.histograms = count_histograms(&self.data[record.range()]);
        }
        CELLS.check(self.column_records.iter().filter_map(|record| record.histograms).sum::<usize>())?;
        self.settle(overrides);
        Ok(self)
    }

    fn count_of(&self, block: Block) -> usize {
        match block {
            Block::Names => self.names.len(),
            Block::Materials => self.material_records.len(),
            Block::Textures => self.textures.len(),
            Block::TextureUses => self.texture_uses.len(),
            Block::Columns => self.column_records.len(),
            Block::ColumnData => self.data.len(),
        }
    }

    pub(super) fn size(&self) -> u64 {
        let blocks = Block::ALL.into_iter().map(|block| self.count_of(block) as u64 * block.record_bytes());
        HEADER_BYTES + blocks.sum::<u64>() + self.layout.gap_bytes() as u64
    }

    /// The file's bytes. One that was read comes back unchanged.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let header = &self.header;
        let mut out = Vec::with_capacity(self.size() as usize);
        out.extend(MAGIC.to_le_bytes());
        out.extend(self.version.numbers().into_iter().flat_map(u16::to_le_bytes));
        out.extend(header.lowest_cell.into_iter().chain(header.extent).flat_map(i32::to_le_bytes));
        out.extend(header.column_side.to_le_bytes());
        out.extend(header.cell_size.into_iter().flat_map(f32::to_le_bytes));
        out.extend(header.reserved_before);
        out.extend([0; 16 * Block::ALL.len()]);
        out.extend(header.reserved_after);
        for placement in &self.layout.blocks {
            out.extend(&placement.gap_before.0);
            let count = self.count_of(placement.block) as u64;
            let offset = placement.offset_if_empty.filter(|_| count == 0).map_or(out.len() as u64, |offset| offset.0);
            let row = &mut out[TABLE_OFFSET + 16 * placement.block as usize..][..16];
            row.copy_from_slice([offset, count].map(u64::to_le_bytes).as_flattened());
            self.write_block(placement.block, &mut out);
        }
        out.extend(&self.layout.trailing.0);
        Ok(out)
    }

    fn write_block(&self, block: Block, out: &mut Vec<u8>) {
        match block {
            Block::Names => out.extend(&self.names),
            Block::Materials => self.material_records.iter().for_each(|record| {
                out.extend([record.name_offset, record.unknown].into_iter().flat_map(u32::to_le_bytes));
                out.extend(record.guid.to_le_bytes());
                out.extend(record.texture_range.into_iter().flat_map(u32::to_le_bytes));
            }),
            Block::Textures => out.extend(self.textures.iter().flat_map(|offset| offset.to_le_bytes())),
            Block::TextureUses => out.extend(self.texture_uses.iter().flat_map(|index| index.to_le_bytes())),
            Block::Columns => self.column_records.iter().for_each(|record| {
                out.extend(record.offset.to_le_bytes());
                out.extend(record.size.to_le_bytes());
                out.extend(record.scale.to_le_bytes());
                out.extend(record.lowest.into_iter().chain(record.end).flat_map(i16::to_le_bytes));
            }),
            Block::ColumnData => out.extend(&self.data),
        }
    }
}

/// The bounds keep every world position of a grid a normal `f32`.
pub(super) fn is_usable_cell_size(size: f32) -> bool {
    (1e-3..=1e6).contains(&size)
}

pub(super) fn check_count(block: Block, count: u64) -> Result<()> {
    let limit = match block {
        Block::Names => NAME_BLOCK_BYTES,
        Block::Materials => MATERIALS,
        Block::Textures => TEXTURES,
        Block::TextureUses => TEXTURE_USES,
        Block::Columns => COLUMNS,
        Block::ColumnData => return Ok(()),
    };
    limit.check(count).map(drop)
}
