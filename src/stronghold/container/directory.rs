//! The directory of sections. Its sizes and offsets are worked out in writing, and kept nowhere else.

use std::borrow::Cow;
use std::fmt::Display;

use super::fault::Fault;
use crate::binary::{Cursor, Limit};
use crate::report::{count, grouped};
use crate::{Error, Finding, Result};

const HEADER_BYTES: usize = 32;
/// The directory's columns: unpacked size, stored size, id, compression and offset.
pub(in crate::stronghold) const COLUMNS: usize = 5;

/// Everything around the sections.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::stronghold) struct Frame {
    pub(in crate::stronghold) slots: usize,
    pub(in crate::stronghold) version: u32,
    /// Four numbers in the header and one after the directory, zero in every file seen.
    pub(in crate::stronghold) unknown: [u32; 5],
    /// What the slots past the last section hold, up to the last that is not all zeros.
    pub(in crate::stronghold) spare_slots: Vec<[u32; COLUMNS]>,
    /// Bytes after the last section that the header counts as data.
    pub(in crate::stronghold) padding: Vec<u8>,
    /// Bytes after those.
    pub(in crate::stronghold) trailing: Vec<u8>,
}

impl Frame {
    pub(in crate::stronghold) const fn new(slots: usize, version: u32) -> Self {
        Self { slots, version, unknown: [0; 5], spare_slots: Vec::new(), padding: Vec::new(), trailing: Vec::new() }
    }
}

/// That of a new `.aiv`.
impl Default for Frame {
    fn default() -> Self {
        Self::new(100, 200)
    }
}

/// A section's row of the directory, and where that puts it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(in crate::stronghold) struct Slot {
    pub(in crate::stronghold) id: u32,
    /// 0 for plain bytes, and 1 in real files for packed ones.
    pub(in crate::stronghold) compression: u32,
    pub(in crate::stronghold) unpacked: u32,
    pub(in crate::stronghold) stored: u32,
    /// From the start of the file.
    pub(in crate::stronghold) offset: u64,
    /// Bytes between the section stored before it and this one.
    pub(in crate::stronghold) gap: Vec<u8>,
    /// Sections are stored in the order of this, and then of the directory.
    pub(in crate::stronghold) rank: u32,
}

impl Slot {
    /// Holds the size of the section's content against this row.
    pub(in crate::stronghold) fn compare(&self, size: usize) -> Result<(), Fault> {
        if size == self.unpacked as usize {
            return Ok(());
        }
        let (size, listed) = (count(size, "byte"), grouped(self.unpacked));
        Err(Fault::wrong_size(format!("has {size}, but the directory gives its size as {listed}")))
    }
}

#[derive(Debug, Clone)]
pub(in crate::stronghold) struct Directory {
    pub(in crate::stronghold) frame: Frame,
    pub(in crate::stronghold) slots: Vec<Slot>,
    /// Where the directory starts in the file.
    start: u64,
    data_size: u32,
}

impl Directory {
    /// Reads the header and the rows. `usual_size` is the size that real files of this kind give.
    pub(in crate::stronghold) fn parse(cursor: &mut Cursor<'_>, limit: Limit, usual_size: u32) -> Result<Self> {
        let mut directory = Self { frame: Frame::default(), slots: Vec::new(), start: cursor.offset(), data_size: 0 };
        let sections = cursor.group("header", |header| directory.parse_header(header, limit, usual_size))?;
        cursor.group("directory", |rows| directory.parse_rows(rows, sections))?;
        Ok(directory)
    }

    fn parse_header(&mut self, cursor: &mut Cursor<'_>, limit: Limit, usual_size: u32) -> Result<usize> {
        let size = cursor.u32("directory size")?;
        if size < 36 || size % 20 != 16 {
            let message = format!("the directory's size is {size}, where real files have {usual_size}");
            return Err(Error::malformed(message).at(self.start));
        }
        self.frame.slots = limit.check((size - 36) / 20).map_err(|error| error.at(self.start))?;
        self.data_size = cursor.u32("data size")?;
        let sections = cursor.u32("section count")? as usize;
        if sections > self.frame.slots {
            let message = format!("{} do not fit in {} slots", count(sections, "section"), self.frame.slots);
            return Err(Error::malformed(message).at(self.start + 8));
        }
        self.frame.version = cursor.u32("version")?;
        let unknown: [u32; 4] = cursor.array("unknown", u32::from_le_bytes)?;
        self.frame.unknown[..4].copy_from_slice(&unknown);
        Ok(sections)
    }

    fn parse_rows(&mut self, cursor: &mut Cursor<'_>, sections: usize) -> Result<()> {
        let names: [&str; COLUMNS] = ["unpacked sizes", "stored sizes", "ids", "compressed flags", "offsets"];
        let slots = self.frame.slots;
        let columns = names.iter().map(|name| cursor.list(name, slots as u64, u32::from_le_bytes));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        self.frame.unknown[4] = cursor.u32("unknown")?;
        let row = |slot: usize| -> [u32; COLUMNS] { std::array::from_fn(|column| columns[column][slot]) };
        let used = (sections..slots).rfind(|&slot| row(slot) != [0; COLUMNS]).map_or(sections, |last| last + 1);
        self.frame.spare_slots = (sections..used).map(row).collect();
        let slot = |[unpacked, stored, id, compression, offset]: [u32; COLUMNS]| {
            let offset = cursor.offset() + u64::from(offset);
            Slot { id, compression, unpacked, stored, offset, ..Slot::default() }
        };
        self.slots = (0..sections).map(row).map(slot).collect();
        Ok(())
    }

    /// Where the rows start in the file.
    pub(in crate::stronghold) fn rows_offset(&self) -> u64 {
        self.start + HEADER_BYTES as u64
    }

    /// Keeps the order of the sections in `file`, which holds them all, and the bytes between and after them.
    ///
    /// Gives each fault, with the id of the section that it is about. `is_single` says which ids may be listed only once.
    pub(in crate::stronghold) fn note_layout<T: Display>(
        &mut self,
        file: &[u8],
        title: impl Fn(u32) -> T,
        is_single: impl Fn(u32) -> bool,
    ) -> Vec<(Option<u32>, Finding)> {
        let mut order: Vec<usize> = (0..self.slots.len()).collect();
        order.sort_by_key(|&index| (self.slots[index].offset, self.slots[index].stored));
        let (is_usual, data_start) = (order.is_sorted(), self.start as usize + size_of_directory(self.frame.slots));
        let (mut end, mut faults) = (data_start, Vec::new());
        for (rank, index) in (0..).zip(order) {
            let (id, row) = (self.slots[index].id, self.rows_offset() + 4 * (self.frame.slots * 4 + index) as u64);
            let is_repeated = is_single(id) && self.slots[..index].iter().any(|other| other.id == id);
            let slot = &mut self.slots[index];
            slot.rank = if is_usual { 0 } else { rank };
            let mut fault =
                |words| faults.push((Some(id), Fault::bad_directory(words).about(title(id), Some(id), row)));
            match file.get(end..slot.offset as usize) {
                _ if is_repeated => fault("is listed twice"),
                None => fault("overlaps the section before it"),
                Some(gap) => slot.gap = gap.to_vec(),
            }
            end = end.max(slot.offset as usize + slot.stored as usize);
        }
        let stated_end = data_start.saturating_add(self.data_size as usize);
        match file.get(end..stated_end) {
            Some(padding) => (self.frame.padding, self.frame.trailing) = (padding.into(), file[stated_end..].into()),
            None => {
                let (stated, taken) = (grouped(self.data_size), grouped(end - data_start));
                let words = format!("gives the data's size as {stated} bytes, but the sections take {taken}");
                faults.push((None, Fault::wrong_size(words).about("the header", None, self.start + 4)));
            }
        }
        faults
    }
}

fn size_of_directory(slots: usize) -> usize {
    HEADER_BYTES + slots * COLUMNS * 4 + 4
}

/// A section that is ready to be written. The fields are those of a [`Slot`].
pub(in crate::stronghold) struct Stored<'a> {
    pub(in crate::stronghold) id: u32,
    pub(in crate::stronghold) compression: u32,
    pub(in crate::stronghold) unpacked: usize,
    pub(in crate::stronghold) body: Cow<'a, [u8]>,
    pub(in crate::stronghold) gap: &'a [u8],
    pub(in crate::stronghold) rank: u32,
}

/// Appends the directory, the sections and all that follows them.
pub(in crate::stronghold) fn write(bytes: &mut Vec<u8>, frame: &Frame, sections: &[Stored<'_>]) {
    let slots = frame.slots.max(sections.len());
    let (start, size) = (bytes.len(), size_of_directory(slots));
    bytes.reserve(size + sections.iter().map(|section| section.body.len()).sum::<usize>());
    bytes.resize(start + size, 0);

    let mut rows = vec![[0; COLUMNS]; sections.len()];
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_key(|&index| sections[index].rank);
    for index in order {
        let Stored { id, compression, unpacked, body, gap, .. } = &sections[index];
        bytes.extend_from_slice(gap);
        rows[index] = [*unpacked as u32, body.len() as u32, *id, *compression, (bytes.len() - start - size) as u32];
        bytes.extend_from_slice(body);
    }
    bytes.extend(&frame.padding);
    rows.extend(&frame.spare_slots);
    rows.resize(slots, [0; COLUMNS]);

    let header = [size as u32, (bytes.len() - start - size) as u32, sections.len() as u32, frame.version];
    let directory = (0..COLUMNS).flat_map(|column| rows.iter().map(move |row| row[column]));
    let words = header.into_iter().chain(frame.unknown[..4].iter().copied()).chain(directory).chain([frame.unknown[4]]);
    bytes[start..].as_chunks_mut().0.iter_mut().zip(words).for_each(|(place, word)| *place = word.to_le_bytes());
    bytes.extend(&frame.trailing);
}
