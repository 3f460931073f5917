//! From bytes to sections.

use super::random::Random;
use super::section::{self, Section, Shape, Title};
use super::{AivFile, COLUMNS, Damage, Frame, HEADER_BYTES};
use crate::binary::Cursor;
use crate::codec::dcl;
use crate::report::{count, grouped};
use crate::stronghold::limits;
use crate::{Error, Finding, Result};

struct Slot {
    unpacked: u32,
    stored: u32,
    id: u32,
    compression: u32,
    offset: u32,
}

pub(super) fn file(cursor: &mut Cursor<'_>) -> Result<AivFile> {
    let bytes = cursor.rest();
    limits::FILE_BYTES.check(bytes.len())?;
    let mut frame = Frame::default();
    let (data_size, sections) = cursor.group("header", |header| parse_header(header, &mut frame))?;
    let slots = cursor.group("directory", |directory| parse_directory(directory, &mut frame, sections))?;
    let start = cursor.offset();

    let mut file = AivFile { frame, sections: Vec::new(), damage: Vec::new(), original: None };
    let mut unpacked = 0;
    for slot in &slots {
        let offset = start + u64::from(slot.offset);
        let mut reader = SectionReader { slot, offset, unpacked: &mut unpacked, damage: &mut file.damage };
        file.sections.push(cursor.region(Title(slot.id), offset, slot.stored.into(), |body| reader.read(body))?);
    }

    let data = &bytes[start as usize..];
    let end = file.note_layout(&slots, data);
    match data.get(end..data_size as usize) {
        Some(padding) => {
            (file.frame.padding, file.frame.trailing) = (padding.into(), data[data_size as usize..].into())
        }
        None => {
            let (stated, end) = (grouped(data_size), grouped(end));
            let message = format!("the header gives the data's size as {stated} bytes, but the sections take {end}");
            file.damage.push(Damage::new(None, "wrong-size", message, 4));
        }
    }
    for id in [section::ITEMS, section::STEPS].into_iter().filter(|&id| slots.iter().all(|slot| slot.id != id)) {
        file.damage.push(Damage::new(
            Some(id),
            "missing-section",
            format!("{} is missing", Title(id)),
            HEADER_BYTES as u64,
        ));
    }
    Ok(file)
}

fn parse_header(cursor: &mut Cursor<'_>, frame: &mut Frame) -> Result<(u32, usize)> {
    let size = cursor.u32("directory size")?;
    if size < 36 || size % 20 != 16 {
        return Err(Error::malformed(format!("the directory's size is {size}, where real files have 2036")).at(0));
    }
    frame.slots = limits::SLOTS.check((size - 36) / 20)?;
    let data_size = cursor.u32("data size")?;
    let sections = cursor.u32("section count")? as usize;
    if sections > frame.slots {
        return Err(
            Error::malformed(format!("{} do not fit in {} slots", count(sections, "section"), frame.slots)).at(8)
        );
    }
    frame.version = cursor.u32("version")?;
    let unknown: [u32; 4] = cursor.array("unknown", u32::from_le_bytes)?;
    frame.unknown[..4].copy_from_slice(&unknown);
    Ok((data_size, sections))
}

fn parse_directory(cursor: &mut Cursor<'_>, frame: &mut Frame, sections: usize) -> Result<Vec<Slot>> {
    let names: [&str; COLUMNS] = ["unpacked sizes", "stored sizes", "ids", "compressed flags", "offsets"];
    let columns = names.iter().map(|name| cursor.list(name, frame.slots as u64, u32::from_le_bytes));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    frame.unknown[4] = cursor.u32("unknown")?;
    let row = |slot: usize| -> [u32; COLUMNS] { std::array::from_fn(|column| columns[column][slot]) };
    let used = (sections..frame.slots).rfind(|&slot| row(slot) != [0; COLUMNS]).map_or(sections, |last| last + 1);
    frame.spare_slots = (sections..used).map(row).collect();
    let slot = |[unpacked, stored, id, compression, offset]: [u32; COLUMNS]| Slot {
        unpacked,
        stored,
        id,
        compression,
        offset,
    };
    Ok((0..sections).map(row).map(slot).collect())
}

struct SectionReader<'a> {
    slot: &'a Slot,
    offset: u64,
    /// The bytes unpacked so far from the whole file.
    unpacked: &'a mut usize,
    damage: &'a mut Vec<Damage>,
}

impl SectionReader<'_> {
    fn read(&mut self, cursor: &mut Cursor<'_>) -> Result<Section> {
        let &Slot { id, compression, unpacked, .. } = self.slot;
        let (shape, faults) = (section::lookup(id).map(|known| known.shape), self.damage.len());
        let (data, stream) =
            if compression == 0 { (plain(cursor, shape)?.to_vec(), None) } else { self.packed(cursor)? };
        *self.unpacked = limits::UNPACKED_BYTES.check(*self.unpacked + data.len())?;
        let size = count(data.len(), "byte");
        if self.damage.len() > faults {
            // One cause is enough.
        } else if data.len() != unpacked as usize {
            self.fault("wrong-size", format!("has {size}, but the directory gives its size as {}", grouped(unpacked)));
        } else if let Some(shape) = shape.filter(|shape| !shape.fits(data.len())) {
            let wanted = shape.size().map_or("a multiple of 4".to_owned(), grouped);
            self.fault("wrong-size", format!("has {size}, where its size must be {wanted}"));
        }
        Ok(Section { id, compression, data, stream, ..Section::default() })
    }

    fn packed(&mut self, cursor: &mut Cursor<'_>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let size = cursor.u32("unpacked size")?;
        let stream_size = cursor.u32("stream size")?;
        let stated =
            cursor.described("CRC-32", 4, |bytes| format!("{:#010X}", section::numbers(bytes).sum::<i32>()))?;
        let stated = section::numbers(stated).sum::<i32>().cast_unsigned();
        let stream = cursor.bytes("PKWARE DCL stream", cursor.rest().len() as u64)?;
        // One of the two sizes may be the damaged one.
        let limit = (size.max(self.slot.unpacked) as usize).min(limits::UNPACKED_BYTES.max as usize + 1);
        let data = match dcl::explode(stream, limit) {
            Ok(data) => data,
            Err(error) => {
                *self.unpacked += limit.min(stream.len() * 190);
                self.fault("stream-damaged", format!("cannot be unpacked to its stated size: {}", error.message()));
                return Ok(Default::default());
            }
        };
        let crc = crc32fast::hash(&data);
        if stream_size as usize != stream.len() {
            let (stated, stored) = (grouped(stream_size), grouped(stream.len()));
            self.fault(
                "wrong-size",
                format!("gives its stream's size as {stated} bytes, but the directory leaves {stored}"),
            );
        } else if crc != stated {
            self.fault(
                "wrong-crc",
                format!("fails its CRC-32: the file says {stated:#010X}, the content gives {crc:#010X}"),
            );
        } else if data.len() != size as usize {
            self.fault(
                "wrong-size",
                format!("unpacks to {}, but gives its size as {}", count(data.len(), "byte"), grouped(size)),
            );
        }
        if let Some(Shape::Grid(width)) =
            section::lookup(self.slot.id).map(|known| known.shape).filter(|_| cursor.is_inspecting())
        {
            let set = data.chunks(width).filter(|tile| tile.iter().any(|&byte| byte != 0)).count();
            cursor.note("content", format_args!("100 x 100 u{}, {} not zero", width * 8, count(set, "tile")));
        }
        Ok((data, Some(stream.to_vec())))
    }

    fn fault(&mut self, code: &'static str, what: String) {
        let id = self.slot.id;
        self.damage.push(Damage::new(Some(id), code, format!("{} {what}", Title(id)), self.offset));
    }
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

impl AivFile {
    /// Keeps the order of the sections in `data` and the bytes between them. Gives the end of the last.
    fn note_layout(&mut self, slots: &[Slot], data: &[u8]) -> usize {
        let mut order: Vec<usize> = (0..slots.len()).collect();
        order.sort_by_key(|&index| (slots[index].offset, slots[index].stored));
        let is_usual = order.is_sorted();
        let mut end = 0;
        for (rank, index) in (0..).zip(order) {
            let (slot, section) = (&slots[index], &mut self.sections[index]);
            section.rank = if is_usual { 0 } else { rank };
            let fault = match data.get(end..slot.offset as usize) {
                _ if section::lookup(slot.id).is_some() && slots[..index].iter().any(|other| other.id == slot.id) => {
                    Some("is listed twice")
                }
                None => Some("overlaps the section before it"),
                Some(gap) => {
                    section.gap = gap.to_vec();
                    None
                }
            };
            let offset = (HEADER_BYTES + 4 * (self.frame.slots * 4 + index)) as u64;
            let damage =
                |fault| Damage::new(Some(slot.id), "bad-directory", format!("{} {fault}", Title(slot.id)), offset);
            self.damage.extend(fault.map(damage));
            end = end.max(slot.offset as usize + slot.stored as usize);
        }
        end
    }
}

impl Damage {
    fn new(section: Option<u32>, code: &'static str, message: String, offset: u64) -> Self {
        let fix = match section.and_then(section::lookup).is_some_and(|known| known.is_plan) {
            true => {
                "the file is damaged: get it again, or try `worldkiln castle repair --allow-loss` and look at the result"
            }
            false => "the plan itself is not affected: `worldkiln castle repair` mends this",
        };
        let finding = Finding::error(code, message).with_fix(fix).with("section", section).with("offset", offset);
        Self { section, finding }
    }
}
