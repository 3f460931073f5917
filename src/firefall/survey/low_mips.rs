//! `lowmiptextures.pak`. If it lists the virtual texture's assets, it gives their true size and format.

use std::collections::HashMap;

use super::commonest;
use crate::binary::FILE_BYTES;
use crate::binary::{Cursor, Limit};
use crate::codec::lzma::{self, Properties};
use crate::firefall::AssetId;
use crate::firefall::vtex::{INDEX_NAME, Index, LAYERS};
use crate::report::Value;
use crate::{Context, Error, Result, Source};

pub(super) const MAGIC: &[u8] = b"LMTD";
const HEADER_LEN: u64 = 12;
const PART_BYTES: Limit = Limit::new("bytes in a part of lowmiptextures.pak, packed or unpacked", 1 << 26);
/// LZMA cannot pack tighter than this.
const BEST_RATIO: usize = 8192;
const SAMPLED_ENTRIES: usize = 16;
const COMMONEST: usize = 8;

struct Entry {
    asset: Option<AssetId>,
    size: [u32; 2],
    mips: u32,
    /// The four-character code, or else the bits a pixel.
    format: Result<[u8; 4], u32>,
    first_mip: u32,
    unpacked_size: u32,
    offset: u32,
    packed_size: u32,
}

impl Entry {
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        const HAS_CODE: u32 = 4;
        let length = cursor.rest().iter().position(|&byte| byte == 0).unwrap_or(cursor.rest().len());
        let path = &cursor.bytes("path", length as u64 + 1)?[..length];
        let [_, width, height, _, _, mips] = cursor.array("texture", u32::from_le_bytes)?;
        let [_, flags, code, bits, ..]: [u32; 12] = cursor.array("pixel format and caps", u32::from_le_bytes)?;
        let [first_mip, unpacked_size, offset, packed_size] = cursor.array("stored mips", u32::from_le_bytes)?;
        Ok(Self {
            asset: str::from_utf8(path).ok().and_then(|path| path.parse().ok()),
            size: [width, height],
            mips,
            format: if flags & HAS_CODE != 0 { Ok(code.to_le_bytes()) } else { Err(bits) },
            first_mip,
            unpacked_size,
            offset,
            packed_size,
        })
    }

    fn format_name(&self) -> String {
        self.format.map_or_else(|bits| format!("{bits} bits"), |code| code.escape_ascii().to_string())
    }

    /// The bytes that the stored mips should take, for the formats whose size is known.
    fn expected_size(&self) -> Option<u64> {
        let (block_side, block_len) = match self.format {
            Ok(code) if [b"DXT1", b"ATI1"].contains(&&code) => (4, 8),
            Ok(code) if [b"DXT3", b"DXT5", b"ATI2"].contains(&&code) => (4, 16),
            Ok(_) => return None,
            Err(bits) => (1, u64::from(bits / 8)),
        };
        let blocks = |mip: u32| self.size.map(|side| u64::from((side >> mip).max(1).div_ceil(block_side)));
        (self.first_mip..self.mips.clamp(1, 32))
            .try_fold(0_u64, |sum, mip| sum.checked_add(blocks(mip).iter().product::<u64>().checked_mul(block_len)?))
    }
}

/// Unpacks five property bytes and a raw LZMA stream.
fn unpack(file: &dyn Source, offset: u64, packed_size: u32, size: u32) -> Result<Vec<u8>> {
    let (packed, size) = (file.read_range(offset, PART_BYTES.check(packed_size)?)?, PART_BYTES.check(size)?);
    let damaged = || Error::malformed("an LZMA stream is damaged").at(offset);
    let (&[properties, ..], stream) = packed.split_first_chunk::<5>().ok_or_else(damaged)?;
    let properties =
        Properties::from_byte(properties).filter(|_| size / BEST_RATIO <= stream.len()).ok_or_else(damaged)?;
    let mut bytes = vec![0; size];
    lzma::decompress(properties, stream, &mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}

pub(super) fn evidence(file: &dyn Source, context: &Context<'_>) -> Result<Value> {
    let header = file.read_range(0, HEADER_LEN as usize)?;
    let [_, size, packed_size] = Cursor::new(&header).array("header", u32::from_le_bytes)?;
    if !header.starts_with(MAGIC) {
        return Err(Error::malformed("this is no pack of low mips: it does not start with LMTD").at(0));
    }
    let index = unpack(file, HEADER_LEN, packed_size, size)?;
    let mut cursor = Cursor::new(&index);
    let stated = cursor.u32("entry count")?;
    let entries: Vec<Entry> = (0..stated).map_while(|_| Entry::parse(&mut cursor).ok()).collect();

    let data = HEADER_LEN + u64::from(packed_size);
    let sample: Vec<_> = entries.iter().step_by(entries.len().div_ceil(SAMPLED_ENTRIES).max(1)).collect();
    let unpacks =
        |entry: &Entry| unpack(file, data + u64::from(entry.offset), entry.packed_size, entry.unpacked_size).is_ok();
    let counted = |test: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| test(entry)).count().into();
    Ok(Value::Map(vec![
        ("stated_entries", stated.into()),
        ("entries", entries.len().into()),
        ("bytes_after_entries", cursor.rest().len().into()),
        ("named_as_assets", counted(&|entry| entry.asset.is_some())),
        (
            "sizes_unlike_format",
            counted(&|entry| entry.expected_size().is_some_and(|size| size != u64::from(entry.unpacked_size))),
        ),
        ("formats", formats(&entries)),
        ("sampled", sample.len().into()),
        ("sound", sample.iter().filter(|entry| unpacks(entry)).count().into()),
        ("virtual_texture", index_beside(context).map(|index| against(&index, &entries)).into()),
    ]))
}

fn formats<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Value {
    commonest(entries.into_iter().map(Entry::format_name), COMMONEST, |name| vec![("format", name.into())])
}

fn index_beside(context: &Context<'_>) -> Option<Index> {
    Index::read(&context.folder.open(INDEX_NAME).ok()??.read_all(FILE_BYTES).ok()?).ok()
}

/// Which of the index's assets the pack lists, in what formats, and how their true sizes relate to their records.
fn against(index: &Index, entries: &[Entry]) -> Value {
    let by_hash: HashMap<u32, &Entry> =
        entries.iter().filter_map(|entry| Some((entry.asset?.path_hash(), entry))).collect();
    let listed = |layer: usize| {
        index.images.iter().filter_map(|image| by_hash.get(&image.hashes[layer]).copied()).collect::<Vec<_>>()
    };
    let shapes = index.images.iter().filter_map(|image| {
        let source = image.hashes.iter().find_map(|hash| by_hash.get(hash))?;
        let [x, y, third, fourth] = image.offset;
        Some((source.size, image.bounds, [third, fourth], [third.saturating_sub(x), fourth.saturating_sub(y)]))
    });
    // One of the two readings differs from image to image, so each is tallied by itself.
    let tally = |as_corners: bool| {
        let shapes = shapes
            .clone()
            .map(|(source, bounds, size, corners)| (source, bounds, if as_corners { corners } else { size }));
        commonest(shapes, COMMONEST, |(source, bounds, tiles)| {
            vec![("source", source.into()), ("bounds", bounds.into()), ("tiles", tiles.into())]
        })
    };
    Value::Map(vec![
        ("images", index.images.len().into()),
        ("listed_by_layer", (0..LAYERS).map(|layer| listed(layer).len()).collect()),
        ("formats_by_layer", (0..LAYERS).map(|layer| formats(listed(layer))).collect()),
        ("shapes_as_size", tally(false)),
        ("shapes_as_corners", tally(true)),
    ])
}
