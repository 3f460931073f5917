//! From bytes to sections.

use super::random::Random;
use super::section::{self, Section, Shape, Title};
use super::{AivFile, Damage};
use crate::binary::Cursor;
use crate::report::{count, grouped};
use crate::stronghold::container::{Directory, Fault, Packed, Slot};
use crate::stronghold::findings::REPAIR;
use crate::stronghold::limits;
use crate::{Finding, Result};

const USUAL_DIRECTORY_SIZE: u32 = 2036;

pub(super) fn file(cursor: &mut Cursor<'_>) -> Result<AivFile> {
    let bytes = cursor.rest();
    limits::FILE_BYTES.check(bytes.len())?;
    let mut directory = Directory::parse(cursor, limits::SLOTS, USUAL_DIRECTORY_SIZE)?;
    let (mut sections, mut damage, mut unpacked) = (Vec::with_capacity(directory.slots.len()), Vec::new(), 0);
    for slot in &directory.slots {
        let (title, id) = (Title(slot.id), Some(slot.id));
        let (section, fault) =
            cursor.region(&title, slot.offset, slot.stored.into(), |body| read(body, slot, &mut unpacked))?;
        damage.extend(fault.map(|fault| Damage::new(id, fault.about(title, id, slot.offset))));
        sections.push(section);
    }

    let faults = directory.note_layout(bytes, Title, |id| section::lookup(id).is_some());
    damage.extend(faults.into_iter().map(|(id, finding)| Damage::new(id, finding)));
    for id in [section::ITEMS, section::STEPS] {
        if sections.iter().all(|section| section.id != id) {
            let finding = Fault::missing_section().about(Title(id), Some(id), directory.rows_offset());
            damage.push(Damage::new(Some(id), finding));
        }
    }
    for (section, slot) in sections.iter_mut().zip(directory.slots) {
        (section.gap, section.rank) = (slot.gap, slot.rank);
    }
    Ok(AivFile { frame: directory.frame, sections, damage, original: None })
}

/// A section and its first fault. `unpacked` counts the bytes unpacked so far from the whole file.
fn read(cursor: &mut Cursor<'_>, slot: &Slot, unpacked: &mut usize) -> Result<(Section, Option<Fault>)> {
    let shape = section::lookup(slot.id).map(|known| known.shape);
    let mut section = Section { id: slot.id, compression: slot.compression, ..Section::default() };
    let mut fault = None;
    if slot.compression == 0 {
        section.data = plain(cursor, shape)?.to_vec();
    } else {
        let packed = Packed::parse(cursor)?;
        let limit = packed.most_bytes(slot.unpacked).min(limits::UNPACKED_BYTES.max as usize + 1);
        match packed.unpack(limit) {
            Ok((data, mismatch)) => {
                (section.data, section.stream, fault) = (data, Some(packed.stream.into()), mismatch)
            }
            Err(damage) => (*unpacked, fault) = (*unpacked + limit, Some(damage)),
        }
        if let Some(Shape::Grid(width)) = shape.filter(|_| cursor.is_inspecting() && section.stream.is_some()) {
            let set = section.data.chunks(width).filter(|tile| tile.iter().any(|&byte| byte != 0)).count();
            cursor.note("content", format_args!("100 x 100 u{}, {} not zero", width * 8, count(set, "tile")));
        }
    }
    let size = section.data.len();
    *unpacked = limits::UNPACKED_BYTES.check(*unpacked + size)?;
    let misshapen = || {
        let wanted = shape.filter(|shape| !shape.fits(size))?.size().map_or("a multiple of 4".to_owned(), grouped);
        Some(Fault::wrong_size(format!("has {}, where its size must be {wanted}", count(size, "byte"))))
    };
    Ok((section, fault.or_else(|| slot.compare(size).err()).or_else(misshapen)))
}

/// The bytes of a plain section, with their fields named if anyone is looking.
fn plain<'a>(cursor: &mut Cursor<'a>, shape: Option<Shape>) -> Result<&'a [u8]> {
    let data = cursor.rest();
    let size = data.len() as u64;
    match shape.filter(|shape| cursor.is_inspecting() && shape.fits(data.len())) {
        Some(Shape::Number) => drop(cursor.i32("value")?),
        Some(Shape::Random) => drop(Random::parse(cursor)?),
        Some(Shape::List) => drop(cursor.list("entries", size / 4, i32::from_le_bytes)?),
        Some(Shape::Grid(_)) => drop(cursor.bytes("100 x 100 tiles", size)?),
        Some(Shape::Markers) => {
            for row in 0..section::MARKER_ROWS {
                cursor.list(format_args!("row {row}"), 10, i32::from_le_bytes)?;
            }
        }
        None => {}
    }
    Ok(data)
}

impl Damage {
    fn new(section: Option<u32>, finding: Finding) -> Self {
        let finding = match section.and_then(section::lookup).is_some_and(|known| known.is_plan) {
            true => {
                let repair = REPAIR.with_option("allow_loss");
                let fix = format!("the file is damaged: get it again, or try {repair} and look at the result");
                Finding { remedies: vec![repair], ..finding.with_fix(fix) }
            }
            false => {
                let fix = format!("the plan itself is not affected: {REPAIR} mends this");
                Finding { remedies: vec![REPAIR], ..finding.with_fix(fix) }
            }
        };
        Self { section, finding }
    }
}
