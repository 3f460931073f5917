//! Where the six blocks lie in a file, and what lies between them.

use serde::{Deserialize, Serialize};

use crate::json::Hex;
use crate::{Error, Remedy, Result};

pub(super) const HEADER_BYTES: u64 = 392;

/// In the order of the header's table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Block {
    Names,
    Materials,
    Textures,
    TextureUses,
    Columns,
    ColumnData,
}

impl Block {
    pub(super) const ALL: [Self; 6] =
        [Self::Names, Self::Materials, Self::Textures, Self::TextureUses, Self::Columns, Self::ColumnData];
    const RETAIL_ORDER: [Self; 6] =
        [Self::Materials, Self::Textures, Self::TextureUses, Self::Names, Self::Columns, Self::ColumnData];

    pub(super) fn name(self) -> &'static str {
        ["names", "materials", "textures", "texture uses", "columns", "column data"][self as usize]
    }

    pub(super) fn record_bytes(self) -> u64 {
        [1, 24, 4, 2, 24, 1][self as usize]
    }
}

/// A row of the header's table.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) block: Block,
    pub(super) offset: u64,
    pub(super) count: u64,
}

impl Span {
    pub(super) fn size(self) -> u64 {
        self.count.saturating_mul(self.block.record_bytes())
    }

    /// Puts the rows in the order of the file. Empty blocks come before one that starts at the same offset.
    pub(super) fn sort(spans: &mut [Self]) {
        let rank = |block| Block::RETAIL_ORDER.iter().position(|&retail| retail == block);
        spans.sort_by_key(|span| (span.offset, span.count > 0, rank(span.block)));
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Placement {
    pub(super) block: Block,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    pub(super) gap_before: Hex,
    /// The offset of an empty block that points somewhere else than between its neighbours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) offset_if_empty: Option<crate::json::Wide>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Layout {
    #[serde(serialize_with = "crate::json::lines")]
    pub(super) blocks: Vec<Placement>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    pub(super) trailing: Hex,
}

/// The layout that retail files are reported to have.
impl Default for Layout {
    fn default() -> Self {
        let placed = |block| Placement { block, gap_before: Hex::default(), offset_if_empty: None };
        Self { blocks: Block::RETAIL_ORDER.map(placed).into(), trailing: Hex::default() }
    }
}

impl Layout {
    /// `spans` are sorted, and those that are not empty lie within `file`.
    pub(super) fn of(file: &[u8], spans: &[Span]) -> Result<Self> {
        let (mut reached, mut previous, mut blocks) = (HEADER_BYTES, "header", Vec::new());
        for &span in spans {
            let mut placement = Placement { block: span.block, gap_before: Hex::default(), offset_if_empty: None };
            if (reached..=file.len() as u64).contains(&span.offset) {
                placement.gap_before = Hex(file[reached as usize..span.offset as usize].to_vec());
                (reached, previous) = (span.offset + span.size(), span.block.name());
            } else if span.count == 0 {
                placement.offset_if_empty = Some(crate::json::Wide(span.offset));
            } else {
                return Err(Error::malformed(format!("the block of {} overlaps the {previous}", span.block.name()))
                    .with_detail(format!("it starts at offset {:#X}, before {reached:#X}", span.offset))
                    .with_hint("an offset or a count in the header is wrong")
                    .with_remedy(Remedy::job("inspect"), "shows them")
                    .at(span.offset)
                    .within(span.block.name()));
            }
            blocks.push(placement);
        }
        Ok(Self { blocks, trailing: Hex(file[reached as usize..].to_vec()) })
    }

    pub(super) fn has_retail_order(&self) -> bool {
        self.blocks.iter().map(|placement| placement.block).eq(Block::RETAIL_ORDER)
    }

    pub(super) fn gap_bytes(&self) -> usize {
        self.blocks.iter().map(|placement| placement.gap_before.0.len()).sum::<usize>() + self.trailing.0.len()
    }
}
