//! A map's file: its blocks and sections, as they are stored.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::blocks::{self, Block, LEAST_BLOCKS, Layout};
use super::diamond::Diamond;
use super::limits;
use super::sections::{self, Known, Record, Shape, Table, Title};
use crate::binary::Cursor;
use crate::report::{Value, count, grouped};
use crate::stronghold::Edition;
use crate::stronghold::container::{Directory, Fault, Packed, Slot};
use crate::{Error, ErrorKind, Finding, Inspection, Result};

/// What some of the Definitive Edition's campaign files are reported to have for a directory's size, before an unknown layout.
const UNKNOWN_DIRECTORY_SIZES: [i32; 3] = [1076, 2100, 2108];
const DAMAGE_FIX: &str = "the file is damaged: get it again, or go back to an earlier save of it";

/// A map, a saved game or a trail mission of either edition, with every byte kept.
///
/// Reading unpacks nothing. A damaged section is a finding of [`MapFile::check`], and an error wherever content is needed.
#[derive(Clone)]
pub struct MapFile {
    bytes: Vec<u8>,
    outline: Outline,
    /// Every fault, once all has been unpacked.
    damage: OnceLock<Vec<Finding>>,
}

/// Where a file's parts lie.
#[derive(Debug, Clone)]
struct Outline {
    edition: Edition,
    blocks: Vec<Range<usize>>,
    /// `None` if the layout after the blocks is unknown.
    directory: Option<Directory>,
    faults: Vec<Finding>,
}

/// The bytes of a section, or those after a block's fields.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Plain(&'a [u8]),
    /// With the size that the directory gives, if there is one.
    Packed(Packed<'a>, Option<u32>),
    /// Zeros in place of a stream.
    Blank(&'a [u8]),
}

impl<'a> Body<'a> {
    fn of_block(cursor: &mut Cursor<'a>, layout: Layout) -> Result<Self> {
        if layout.is_packed { Ok(Self::Packed(Packed::parse(cursor)?, None)) } else { Self::plain(cursor) }
    }

    fn of_section(cursor: &mut Cursor<'a>, slot: &Slot) -> Result<Self> {
        let is_blank = || cursor.rest().iter().skip(12).all(|&byte| byte == 0);
        match slot.compression {
            0 if slot.stored == 4 => {
                cursor.described("value", 4, |bytes| Record(bytes).i32(0).to_string()).map(Self::Plain)
            }
            0 => Self::plain(cursor),
            _ if slot.id == sections::MAY_BE_BLANK && is_blank() => {
                cursor.bytes("blank stream", slot.stored.into()).map(Self::Blank)
            }
            _ => Ok(Self::Packed(Packed::parse(cursor)?, Some(slot.unpacked))),
        }
    }

    fn plain(cursor: &mut Cursor<'a>) -> Result<Self> {
        match cursor.rest() {
            [] => Ok(Self::Plain(&[])),
            rest => cursor.bytes("content", rest.len() as u64).map(Self::Plain),
        }
    }

    fn most_bytes(self) -> usize {
        match self {
            Self::Plain(bytes) | Self::Blank(bytes) => bytes.len(),
            Self::Packed(packed, listed) => packed.most_bytes(listed.unwrap_or(0)),
        }
    }

    /// The size of the content, if it is what the file says.
    fn verify(self) -> Result<Option<usize>, Fault> {
        match self {
            Self::Plain(bytes) => Ok(Some(bytes.len())),
            Self::Packed(packed, _) => packed.verify(self.most_bytes()).map(|()| Some(packed.size as usize)),
            Self::Blank(_) => Ok(None),
        }
    }

    /// The content of a body that has been verified. A blank one has none.
    pub(super) fn content(self) -> Vec<u8> {
        match self {
            Self::Plain(bytes) => bytes.to_vec(),
            Self::Packed(packed, _) => packed.unpack(self.most_bytes()).map(|(data, _)| data).unwrap_or_default(),
            Self::Blank(_) => Vec::new(),
        }
    }
}

pub(super) fn magic(edition: Edition) -> [u8; 4] {
    match edition {
        Edition::Classic => [0xFF; 4],
        Edition::Definitive => [0xFE, 0xFF, 0xFF, 0xFF],
    }
}

fn edition_of(head: &[u8]) -> Option<Edition> {
    [Edition::Classic, Edition::Definitive].into_iter().find(|&edition| head.starts_with(&magic(edition)))
}

impl Outline {
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let bytes = cursor.rest();
        limits::FILE_BYTES.check(bytes.len())?;
        let edition = edition_of(cursor.bytes("magic", 4)?)
            .ok_or_else(|| Error::new(ErrorKind::Unrecognised, "this is no Stronghold Crusader map or saved game"))?;
        let mut outline = Self { edition, blocks: Vec::new(), directory: None, faults: Vec::new() };
        let mut unpacked = 0u64;
        while outline.blocks.len() < LEAST_BLOCKS || outline.blocks.last().is_some_and(|last| !last.is_empty()) {
            let index = limits::BLOCKS.check(outline.blocks.len() + 1).map_err(|error| error.at(cursor.offset()))? - 1;
            let title = blocks::Title(index);
            let size = cursor.u32(format_args!("size of {title}"))?;
            let start = cursor.offset() as usize;
            let layout = Layout::sized(index, size as usize);
            unpacked += cursor.sized(title, size.into(), |block| parse_block(block, layout))?.most_bytes() as u64;
            outline.blocks.push(start..cursor.offset() as usize);
        }

        if edition == Edition::Definitive && UNKNOWN_DIRECTORY_SIZES.contains(&Record(cursor.rest()).i32(0)) {
            cursor.bytes("unknown layout", cursor.rest().len() as u64)?;
        } else {
            let usual_size = if edition == Edition::Classic { 3036 } else { 4036 };
            let mut directory = Directory::parse(cursor, limits::SLOTS, usual_size)?;
            for slot in &directory.slots {
                let (title, size) = (Title(edition, slot.id), slot.stored.into());
                let body = cursor.region(title, slot.offset, size, |body| Body::of_section(body, slot))?;
                unpacked += body.most_bytes() as u64;
            }
            let faults = directory.note_layout(bytes, |id| Title(edition, id), |_| false);
            outline.faults.extend(faults.into_iter().map(|(_, finding)| finding));
            if let size @ 1.. = directory.frame.trailing.len() as u64 {
                cursor.region("tail", bytes.len() as u64 - size, size, Body::plain)?;
            }
            outline.directory = Some(directory);
        }
        limits::UNPACKED_BYTES.check(unpacked)?;
        Ok(outline)
    }
}

fn parse_block<'a>(cursor: &mut Cursor<'a>, layout: Layout) -> Result<Body<'a>> {
    for &(name, values) in layout.fields {
        match values {
            1 => drop(cursor.i32(name.replace('_', " "))?),
            _ => drop(cursor.list(name.replace('_', " "), values as u64, i32::from_le_bytes)?),
        }
    }
    Body::of_block(cursor, layout)
}

impl MapFile {
    /// Other games' saves can start with the same four bytes, so one more sign of the preview's block is asked for.
    pub(crate) fn recognise(head: &[u8]) -> bool {
        const PREVIEW_BYTES: i32 = 40_512;
        let (size, unpacked) = (Record(head).i32(4), Record(head).i32(8));
        let has_stream = head.get(20..22).is_none_or(|start| start == [0, 6]);
        edition_of(head).is_some()
            && (unpacked == PREVIEW_BYTES || has_stream || size == Record(head).i32(12).wrapping_add(12))
    }

    /// Reads a `.map`, `.sav`, `.msv` or `.trail`.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::read_owned(bytes.to_vec())
    }

    /// As [`MapFile::read`], without a copy.
    pub fn read_owned(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { outline: Outline::parse(&mut Cursor::new(&bytes))?, bytes, damage: OnceLock::new() })
    }

    pub(crate) fn inspect(bytes: &[u8]) -> Inspection {
        Cursor::inspect(bytes, |cursor| {
            Self { outline: Outline::parse(cursor)?, bytes: bytes.to_vec(), damage: OnceLock::new() }.ensure_sound()
        })
    }

    /// The bytes that it was read from.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The edition that wrote it.
    pub fn edition(&self) -> Edition {
        self.outline.edition
    }

    /// The unpacked bytes of the section with this id, if there is one.
    pub fn section(&self, id: u32) -> Result<Option<Vec<u8>>> {
        self.ensure_sound()?;
        Ok(self.slot(id).map(|slot| self.section_body(slot).content()))
    }

    pub(super) fn directory(&self) -> Option<&Directory> {
        self.outline.directory.as_ref()
    }

    pub(super) fn slots(&self) -> &[Slot] {
        self.directory().map_or(&[], |directory| &directory.slots)
    }

    pub(super) fn slot(&self, id: u32) -> Option<&Slot> {
        self.slots().iter().find(|slot| slot.id == id)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let block = |(index, range): (usize, &Range<usize>)| Block {
            layout: Layout::sized(index, range.len()),
            bytes: &self.bytes[range.clone()],
        };
        self.outline.blocks.iter().enumerate().map(block)
    }

    /// The bytes after the sections, or after the blocks if the layout there is unknown.
    pub(super) fn tail(&self) -> &[u8] {
        match self.directory() {
            Some(directory) => &directory.frame.trailing,
            None => &self.bytes[self.outline.blocks.last().map_or(0, |last| last.end)..],
        }
    }

    pub(super) fn stored(&self, slot: &Slot) -> &[u8] {
        &self.bytes[slot.offset as usize..][..slot.stored as usize]
    }

    pub(super) fn section_body(&self, slot: &Slot) -> Body<'_> {
        Body::of_section(&mut Cursor::new(self.stored(slot)), slot).expect("it was parsed when the file was read")
    }

    /// The slot of a known section, if it has the size that its shape asks for.
    pub(super) fn known_slot(&self, known: Known) -> Result<&Slot> {
        let edition = self.edition();
        let (ids, width) = (known.ids(edition), known.width(edition));
        let Some(slot) = ids.into_iter().find_map(|id| self.slot(id)) else {
            return Err(Error::unsupported(match self.directory() {
                Some(_) => format!("the file has no {}", Title(edition, ids[0])),
                None => "the layout of this file after its blocks is not known".to_owned(),
            }));
        };
        let wanted = match known.shape {
            Shape::Number => width,
            Shape::Layer(_) => width * Diamond::of(edition).area(),
            Shape::Records(_) => (slot.unpacked as usize / width).max(1) * width,
        };
        if slot.unpacked as usize == wanted {
            return Ok(slot);
        }
        let (title, size) = (Title(edition, slot.id), count(slot.unpacked, "byte"));
        let message = match known.shape {
            Shape::Records(_) => format!("{title} has {size}, where known files have records of {}", grouped(width)),
            _ => format!("{title} has {size}, where known files have {}", grouped(wanted)),
        };
        Err(Error::unsupported(message).at(slot.offset))
    }

    /// The content of a known section.
    pub(super) fn table(&self, known: Known) -> Result<Table> {
        self.ensure_sound()?;
        Ok(Table { data: self.section_body(self.known_slot(known)?).content(), width: known.width(self.edition()) })
    }

    pub(super) fn number(&self, known: Known) -> Option<i32> {
        self.table(known).ok().map(|table| Record(&table.data).i32(0))
    }

    /// Every fault of the container. The first call unpacks everything.
    pub(super) fn damage(&self) -> &[Finding] {
        self.damage.get_or_init(|| {
            let blocks = self.blocks().zip(&self.outline.blocks).enumerate().filter_map(|(index, (block, range))| {
                Some(block.body().verify().err()?.about(blocks::Title(index), None, range.start as u64))
            });
            let sections = self.slots().iter().filter_map(|slot| {
                let verified = self.section_body(slot).verify();
                let fault = verified.and_then(|size| size.map_or(Ok(()), |size| slot.compare(size))).err()?;
                Some(fault.about(Title(self.edition(), slot.id), Some(slot.id), slot.offset))
            });
            let faults = blocks.chain(sections).chain(self.outline.faults.iter().cloned());
            faults
                .map(|mut finding| {
                    if let Some(&Value::Int(offset)) = finding.detail("offset") {
                        finding.message += &format!(" (at offset {offset:#X})");
                    }
                    finding.with_fix(DAMAGE_FIX)
                })
                .collect()
        })
    }

    /// Fails on any fault of the container.
    pub(super) fn ensure_sound(&self) -> Result<()> {
        crate::stronghold::container::refuse(self.damage().iter())
    }
}

impl<'a> Block<'a> {
    pub(super) fn body(self) -> Body<'a> {
        Body::of_block(&mut Cursor::new(self.rest()), self.layout).expect("it was parsed when the file was read")
    }
}

impl fmt::Debug for MapFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFile").field("edition", &self.edition()).field("size", &self.bytes.len()).finish()
    }
}
