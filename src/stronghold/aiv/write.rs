//! From sections to bytes. Sizes, offsets and checksums are worked out here and stored nowhere else.

use super::section::Section;
use super::{AivFile, COLUMNS, HEADER_BYTES};
use crate::codec::dcl;

pub(super) fn pack(file: &AivFile) -> Vec<u8> {
    let (frame, sections) = (&file.frame, &file.sections);
    let slots = frame.slots.max(sections.len());
    let start = HEADER_BYTES + slots * COLUMNS * 4 + 4;
    let mut bytes = Vec::with_capacity(64 << 10);
    bytes.resize(start, 0);

    let mut rows = vec![[0; COLUMNS]; sections.len()];
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_key(|&index| sections[index].rank);
    for index in order {
        let section = &sections[index];
        bytes.extend(&section.gap);
        let offset = bytes.len();
        append(&mut bytes, section);
        let [unpacked, stored, offset] =
            [section.data.len(), bytes.len() - offset, offset - start].map(|size| size as u32);
        rows[index] = [unpacked, stored, section.id, section.compression, offset];
    }
    bytes.extend(&frame.padding);
    rows.extend(&frame.spare_slots);
    rows.resize(slots, [0; COLUMNS]);

    let header = [start as u32, (bytes.len() - start) as u32, sections.len() as u32, frame.version];
    let directory = (0..COLUMNS).flat_map(|column| rows.iter().map(move |row| row[column]));
    let words = header.into_iter().chain(frame.unknown[..4].iter().copied()).chain(directory).chain([frame.unknown[4]]);
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(place, word)| *place = word.to_le_bytes());
    bytes.extend(&frame.trailing);
    bytes
}

fn append(bytes: &mut Vec<u8>, section: &Section) {
    if section.compression == 0 {
        return bytes.extend(&section.data);
    }
    let stream = section.stream.clone().unwrap_or_else(|| dcl::implode(&section.data));
    let header = [section.data.len() as u32, stream.len() as u32, crc32fast::hash(&section.data)];
    bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(stream);
}
