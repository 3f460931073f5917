//! The bytes of a `.worldDir`.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::layers::{self, RawLayer, RawString};
use super::limits::{DIRECTORY_BYTES, ENTRIES, LAYERS};
use super::quadtree::Frame;
use super::tile::{self, WorldMap};
use crate::binary::Cursor;
use crate::{Error, Inspection, Result};

const MAGIC: &[u8] = b"WMAP";
const VERSION: u32 = 3;
pub(super) const ENTRY_LAYER: u32 = 100;

/// A `.worldDir`: the list of a zone's mini-map tiles, and the tiles themselves if they are embedded.
#[derive(Debug, Clone, Default)]
pub struct WorldDir {
    pub(super) embedded_flag: u8,
    pub(super) path: RawString,
    /// The size of the directory as the header gives it, where that is wrong.
    pub(super) stated_size: Option<u32>,
    pub(super) header_extra: Vec<u8>,
    pub(super) entries: Vec<Entry>,
    pub(super) layers_after: Vec<RawLayer>,
    /// Bytes that the directory's size covers and that form no layer.
    pub(super) padding: Vec<u8>,
    /// All that follows the directory.
    pub(super) data: Vec<u8>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Entry {
    pub(super) layers_before: Vec<RawLayer>,
    pub(super) name: RawString,
    pub(super) offset: u32,
    pub(super) length: u32,
    pub(super) face: u32,
    pub(super) frame: Frame,
    pub(super) extra: Vec<u8>,
}

/// What the offsets of embedded tiles count from. No source says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Offsets {
    #[default]
    FileStart,
    DirectoryEnd,
    /// The tiles follow one another, whatever the offsets say.
    Unused,
}

impl Offsets {
    /// The name in JSON, and the wording for people.
    pub(super) fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::FileStart => ("file-start", "offsets count from the file's start"),
            Self::DirectoryEnd => ("directory-end", "offsets count from the directory's end"),
            Self::Unused => ("unused", "tiles follow in order, whatever their offsets"),
        }
    }
}

/// Where each embedded tile lies in [`WorldDir::data`]. One that is cut off is shorter than its entry says.
pub(super) type Spans = Vec<Option<Range<usize>>>;

/// Each embedded tile with the index of its entry.
pub(super) fn in_file_order(spans: &Spans) -> Vec<(usize, Range<usize>)> {
    let mut found: Vec<_> = spans.iter().enumerate().filter_map(|(index, span)| Some((index, span.clone()?))).collect();
    found.sort_by_key(|(_, span)| span.start);
    found
}

impl WorldDir {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        head.starts_with(&[0; 4]) && head.get(8..12) == Some(MAGIC)
    }

    /// Reads a directory. Its tiles are not looked at yet.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::parse(&mut Cursor::new(bytes))
    }

    /// Every field with its byte range, those of embedded tiles included.
    pub fn inspect(bytes: &[u8]) -> Inspection {
        Cursor::inspect(bytes, |cursor| {
            let directory = Self::parse(cursor)?;
            let (start, (_, spans)) = (cursor.offset(), directory.embedded_spans());
            let mut outcome = Ok(());
            let mut end = 0;
            for (index, span) in in_file_order(&spans) {
                if span.start >= end {
                    end = span.end;
                    let (offset, size) = (start + span.start as u64, span.len() as u64);
                    outcome = outcome.and(cursor.region(format_args!("tile {index}"), offset, size, WorldMap::explain));
                }
            }
            outcome
        })
    }

    /// Leaves the cursor at the directory's end.
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        if !Self::recognise(cursor.rest()) {
            return Err(Error::malformed("this is no mini-map directory: it does not start with a WMAP layer"));
        }
        let (mut directory, number, size) = layers::parse(cursor, "header", Self::parse_header)?;
        for index in 0..ENTRIES.check(number)? {
            let mut layers_before = Vec::new();
            while layers::peek(cursor.rest()).is_some_and(|(id, _)| id != ENTRY_LAYER) {
                if cursor.rest().starts_with(tile::MAGIC) {
                    let message = format!("the header counts {number} tiles, but the entries end after {index}");
                    return Err(Error::malformed(message).at(cursor.offset()));
                }
                LAYERS.check(layers_before.len() + 1)?;
                layers_before.push(RawLayer::parse(cursor)?);
            }
            let entry = layers::parse(cursor, format_args!("entry {index}"), Entry::parse)?;
            directory.entries.push(Entry { layers_before, ..entry });
        }
        // What the directory's size still covers, unless a tile starts there, which shows the size to be wrong.
        let covered = |cursor: &Cursor<'_>| {
            let room = u64::from(size).saturating_sub(cursor.offset()) as usize;
            let is_directory = room <= cursor.rest().len() && !cursor.rest().starts_with(tile::MAGIC);
            if is_directory { room } else { 0 }
        };
        while layers::peek(cursor.rest())
            .is_some_and(|(_, length)| layers::HEAD_BYTES.saturating_add(length) <= covered(cursor))
        {
            LAYERS.check(directory.layers_after.len() + 1)?;
            directory.layers_after.push(RawLayer::parse(cursor)?);
        }
        if let padding @ 1.. = covered(cursor) {
            directory.padding = cursor.bytes("padding", padding as u64)?.to_vec();
        }
        directory.stated_size = Some(size).filter(|&size| u64::from(size) != cursor.offset());
        directory.data = cursor.rest().to_vec();
        Ok(directory)
    }

    /// The directory without its entries, their number, and its stated size.
    fn parse_header(body: &mut Cursor<'_>) -> Result<(Self, u32, u32)> {
        body.described("magic", 4, |_| "WMAP".to_owned())?;
        tile::expect_version(body, "directory", VERSION)?;
        let number = body.u32("tile count")?;
        let embedded_flag = body.u8("embedded")?;
        let path = RawString::parse(body, "path")?;
        let size = body.u32("directory size")?;
        Ok((Self { embedded_flag, path, header_extra: body.rest().to_vec(), ..Self::default() }, number, size))
    }

    /// The file's bytes. What was read and not changed comes back the same.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let size = self.size();
        DIRECTORY_BYTES.check(size + self.data.len())?;
        let mut bytes = self.directory_bytes(self.stated_size.unwrap_or(size as u32));
        bytes.extend_from_slice(&self.data);
        Ok(bytes)
    }

    /// The size of the directory without embedded tiles.
    pub(super) fn size(&self) -> usize {
        self.directory_bytes(0).len()
    }

    fn directory_bytes(&self, size: u32) -> Vec<u8> {
        let mut header = MAGIC.to_vec();
        layers::write_words(&mut header, [VERSION, self.entries.len() as u32]);
        header.push(self.embedded_flag);
        self.path.write(&mut header);
        layers::write_words(&mut header, [size]);
        header.extend_from_slice(&self.header_extra);
        let mut bytes = Vec::new();
        layers::write(&mut bytes, 0, &header);
        self.entries.iter().for_each(|entry| entry.write(&mut bytes));
        layers::write_all(&mut bytes, &self.layers_after);
        bytes.extend_from_slice(&self.padding);
        bytes
    }

    /// Whether the header says that the tiles are inside this file.
    pub fn is_embedded(&self) -> bool {
        self.embedded_flag != 0
    }

    /// The reading of the offsets under which most tiles start as a tile does, and where it puts them.
    pub(super) fn embedded_spans(&self) -> (Offsets, Spans) {
        if !self.is_embedded() {
            return (Offsets::default(), vec![None; self.entries.len()]);
        }
        let score = |spans: &Spans| {
            let starts = spans.iter().flatten().map(|span| span.start);
            starts.filter(|&start| self.data[start..].starts_with(tile::MAGIC)).collect::<HashSet<_>>().len()
        };
        let reading = |offsets| (offsets, self.spans_under(offsets));
        [Offsets::DirectoryEnd, Offsets::Unused].map(reading).into_iter().fold(
            reading(Offsets::FileStart),
            |best, next| {
                if score(&next.1) > score(&best.1) { next } else { best }
            },
        )
    }

    fn spans_under(&self, offsets: Offsets) -> Spans {
        let (size, mut next) = (self.size(), 0usize);
        let span = |entry: &Entry| {
            let start = match offsets {
                Offsets::FileStart => (entry.offset as usize).checked_sub(size)?,
                Offsets::DirectoryEnd => entry.offset as usize,
                Offsets::Unused => next,
            };
            next = start.saturating_add(entry.length as usize);
            (start < self.data.len()).then_some(start..next.min(self.data.len()))
        };
        self.entries.iter().map(span).collect()
    }

    /// Appends the tile of the entry at `index`. `size` is the finished directory's.
    pub(super) fn embed(&mut self, index: usize, tile: &[u8], offsets: Offsets, size: usize) -> Result<()> {
        DIRECTORY_BYTES.check(size + self.data.len() + tile.len())?;
        let entry = &mut self.entries[index];
        entry.length = tile.len() as u32;
        match offsets {
            Offsets::FileStart => entry.offset = (size + self.data.len()) as u32,
            Offsets::DirectoryEnd => entry.offset = self.data.len() as u32,
            Offsets::Unused => {}
        }
        self.data.extend_from_slice(tile);
        Ok(())
    }
}

impl Entry {
    fn parse(body: &mut Cursor<'_>) -> Result<Self> {
        let name = RawString::parse(body, "name")?;
        let (offset, length, face) = (body.u32("data offset")?, body.u32("data length")?, body.u32("cube face")?);
        let frame = Frame {
            zoom: body.u32("zoom")?,
            entry_id: body.u32("entry id")?,
            bounds_min: body.array("bounds min", f32::from_le_bytes)?,
            bounds_max: body.array("bounds max", f32::from_le_bytes)?,
            origin: body.array("origin", f32::from_le_bytes)?,
            size: body.f32("size")?,
        };
        tile::note_position(body, &frame);
        Ok(Self { layers_before: Vec::new(), name, offset, length, face, frame, extra: body.rest().to_vec() })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let Frame { entry_id, zoom, origin, size, bounds_min, bounds_max } = self.frame;
        let mut body = Vec::new();
        self.name.write(&mut body);
        layers::write_words(&mut body, [self.offset, self.length, self.face, zoom, entry_id]);
        layers::write_words(
            &mut body,
            [&bounds_min[..], &bounds_max, &origin, &[size]].concat().into_iter().map(f32::to_bits),
        );
        body.extend_from_slice(&self.extra);
        layers::write_all(out, &self.layers_before);
        layers::write(out, ENTRY_LAYER, &body);
    }
}
