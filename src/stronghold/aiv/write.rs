//! From sections to bytes.

use super::AivFile;
use super::section::Section;
use crate::stronghold::container::{self, Stored};

pub(super) fn pack(file: &AivFile) -> Vec<u8> {
    let mut bytes = Vec::new();
    container::write(&mut bytes, &file.frame, &file.sections.iter().map(stored).collect::<Vec<_>>());
    bytes
}

fn stored(section: &Section) -> Stored<'_> {
    let Section { id, compression, data, stream, gap, rank } = section;
    let body = if *compression == 0 { data.into() } else { container::pack(data, stream.as_deref()).into() };
    Stored { id: *id, compression: *compression, unpacked: data.len(), body, gap, rank: *rank }
}
