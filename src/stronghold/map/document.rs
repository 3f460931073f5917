//! The JSON document of a map.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::blocks::{self, Block, LEAST_BLOCKS, Layout};
use super::content::{Content, Meaning};
use super::diamond::Diamond;
use super::file::{Body, MapFile, magic};
use super::limits;
use super::sections::{Known, Shape};
use crate::json::{self, Hex};
use crate::report::{count, list};
use crate::stronghold::Edition;
use crate::stronghold::container::{self, COLUMNS, Directory, Frame, Slot, Stored};
use crate::{Error, Format, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    edition: Edition,
    blocks: Vec<BlockDocument>,
    /// `None` if the layout after the blocks is unknown.
    directory: Option<DirectoryDocument>,
    #[serde(serialize_with = "Content::lay_out")]
    tail: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BlockDocument {
    /// For the reader; the place in the list decides.
    #[serde(default)]
    name: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", serialize_with = "json::inline")]
    fields: BTreeMap<String, Numbers>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "json::inline")]
    content: Option<Content>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a whole number of 32 bits, or a list of them")]
enum Numbers {
    One(i32),
    Several(Vec<i32>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DirectoryDocument {
    file_version: u32,
    slots: usize,
    #[serde(serialize_with = "json::inline")]
    unknown: [u32; 5],
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "json::lines")]
    spare_slots: Vec<[u32; COLUMNS]>,
    sections: Vec<SectionDocument>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    padding: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SectionDocument {
    id: u32,
    /// For the reader; the id decides.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    compressed: u32,
    #[serde(serialize_with = "Content::lay_out")]
    content: Content,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    gap: Hex,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<u32>,
}

fn meaning_of_block(index: usize) -> Meaning {
    if index == blocks::DESCRIPTION { Meaning::Description } else { Meaning::Unknown }
}

fn meaning_of_section(edition: Edition, id: u32) -> Meaning {
    match Known::with_id(edition, id).map(|known| known.shape) {
        Some(Shape::Layer(width)) => Meaning::Layer(Diamond::of(edition), width),
        Some(Shape::Number | Shape::Records(_)) | None => Meaning::Unknown,
    }
}

impl MapFile {
    /// The file as worldkiln's JSON document. A damaged file is refused, since the document would hide the damage.
    pub fn to_json(&self) -> Result<String> {
        self.ensure_sound()?;
        let document = Document {
            edition: self.edition(),
            blocks: self.blocks().enumerate().map(BlockDocument::new).collect(),
            directory: self.directory().map(|directory| DirectoryDocument::new(self, directory)),
            tail: Content::of(Body::Plain(self.tail()), self.tail().len(), Meaning::Unknown),
        };
        json::write_document(Format::Map, &document)
    }

    pub(crate) fn from_json(text: &str) -> Result<Self> {
        limits::DOCUMENT_BYTES.check(text.len())?;
        let Document { edition, blocks, directory, tail } = json::read_document(Format::Map, text)?;
        let mut writer = Writer { edition, bytes: magic(edition).into(), unpacked: 0 };
        let number = limits::BLOCKS.check(blocks.len())?;
        if number < LEAST_BLOCKS {
            let message = format!("there are {}, where at least {LEAST_BLOCKS} are needed", count(number, "block"));
            return Err(Error::malformed(message).within("blocks"));
        }
        for (index, block) in blocks.into_iter().enumerate() {
            writer.block(block, index, number).map_err(|error| error.within(format_args!("blocks[{index}]")))?;
        }
        if let Some(directory) = directory {
            writer.directory(directory).map_err(|error| error.within("directory"))?;
        }
        let (_, tail) = writer.body(tail, false, Meaning::Unknown).map_err(|error| error.within("tail"))?;
        writer.bytes.extend(tail);
        Self::read_owned(writer.bytes)
    }
}

impl BlockDocument {
    fn new((index, block): (usize, Block<'_>)) -> Self {
        let numbers = |values: Vec<i32>| if let [one] = *values { Numbers::One(one) } else { Numbers::Several(values) };
        let body = block.body();
        let size = if let Body::Packed(packed, _) = body { packed.size as usize } else { block.rest().len() };
        Self {
            name: block.layout.name.to_owned(),
            fields: block.fields().map(|(name, values)| (name.to_owned(), numbers(values))).collect(),
            content: (!block.rest().is_empty()).then(|| Content::of(body, size, meaning_of_block(index))),
        }
    }
}

impl DirectoryDocument {
    fn new(file: &MapFile, Directory { frame, slots, .. }: &Directory) -> Self {
        let section = |slot: &Slot| SectionDocument {
            id: slot.id,
            name: Known::with_id(file.edition(), slot.id).map_or("", |known| known.name).to_owned(),
            compressed: slot.compression,
            content: Content::of(
                file.section_body(slot),
                slot.unpacked as usize,
                meaning_of_section(file.edition(), slot.id),
            ),
            gap: Hex(slot.gap.clone()),
            rank: Some(slot.rank).filter(|&rank| rank != 0),
        };
        Self {
            file_version: frame.version,
            slots: frame.slots,
            unknown: frame.unknown,
            spare_slots: frame.spare_slots.clone(),
            sections: slots.iter().map(section).collect(),
            padding: Hex(frame.padding.clone()),
        }
    }
}

struct Writer {
    edition: Edition,
    bytes: Vec<u8>,
    /// The bytes of content so far.
    unpacked: usize,
}

impl Writer {
    fn body(&mut self, content: Content, is_packed: bool, meaning: Meaning) -> Result<(usize, Vec<u8>)> {
        let limit = if is_packed { limits::UNPACKED_BYTES } else { limits::FILE_BYTES };
        let is_blank = matches!(content, Content::Blank { .. });
        let (size, body) = content.into_body(is_packed, meaning, limit.max as usize)?;
        self.unpacked = limits::UNPACKED_BYTES.check(self.unpacked + if is_blank { body.len() } else { size })?;
        Ok((size, body))
    }

    fn block(
        &mut self,
        BlockDocument { fields, content, .. }: BlockDocument,
        index: usize,
        blocks: usize,
    ) -> Result<()> {
        let (layout, mut bytes) = (Layout::of(index), Vec::new());
        // A block that is too short for its fields has none.
        let is_whole = !fields.is_empty() || layout.fields.is_empty();
        for &(name, wanted) in layout.fields.iter().filter(|_| is_whole) {
            let values = fields.get(name).map_or(&[][..], |numbers| match numbers {
                Numbers::One(value) => std::slice::from_ref(value),
                Numbers::Several(values) => values,
            });
            if values.len() != wanted {
                return Err(Error::malformed(format!("\"{name}\" needs {}", count(wanted, "number"))).within("fields"));
            }
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
        if is_whole && fields.len() > layout.fields.len() {
            let unknown = fields.keys().filter(|key| layout.fields.iter().all(|(name, _)| name != key));
            return Err(Error::malformed(format!("this block has no field {}", list(unknown, 3))).within("fields"));
        }
        if let Some(content) = content {
            let body = self.body(content, layout.is_packed && is_whole, meaning_of_block(index));
            bytes.extend(body.map_err(|error| error.within("content"))?.1);
        }
        if !is_whole && bytes.len() >= layout.field_bytes() {
            return Err(Error::malformed("the block's \"fields\" are missing"));
        } else if index + 1 >= LEAST_BLOCKS && bytes.is_empty() != (index + 1 == blocks) {
            return Err(Error::malformed("from the sixth block on, the last must be empty, and no other"));
        }
        self.bytes.extend((bytes.len() as u32).to_le_bytes().into_iter().chain(bytes));
        Ok(())
    }

    fn directory(&mut self, directory: DirectoryDocument) -> Result<()> {
        let DirectoryDocument { file_version, slots, unknown, spare_slots, sections, padding } = directory;
        limits::SLOTS.check(slots.max(sections.len()))?;
        let gaps: Vec<Hex> = sections.iter().map(|section| section.gap.clone()).collect();
        let mut stored = Vec::new();
        for (index, (section, gap)) in sections.into_iter().zip(&gaps).enumerate() {
            let SectionDocument { id, compressed, content, rank, .. } = section;
            let (unpacked, body) = (self.body(content, compressed != 0, meaning_of_section(self.edition, id)))
                .map_err(|error| error.within(format_args!("sections[{index}]")))?;
            let rank = rank.unwrap_or(0);
            stored.push(Stored { id, compression: compressed, unpacked, body: body.into(), gap: &gap.0, rank });
        }
        let frame = Frame { unknown, spare_slots, padding: padding.0, ..Frame::new(slots, file_version) };
        container::write(&mut self.bytes, &frame, &stored);
        Ok(())
    }
}
