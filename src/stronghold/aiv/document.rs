//! The JSON document of an `.aiv`.

use serde::{Deserialize, Serialize, Serializer};

use super::random::Random;
use super::section::{self, Section, Shape, Title};
use super::{AivFile, COLUMNS, Frame};
use crate::binary::Cursor;
use crate::codec::dcl;
use crate::json::{self, Hex};
use crate::stronghold::{GRID, limits};
use crate::{Error, Format, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    file_version: u32,
    slots: usize,
    #[serde(serialize_with = "json::inline")]
    unknown: [u32; 5],
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "json::lines")]
    spare_slots: Vec<[u32; COLUMNS]>,
    sections: Vec<SectionDocument>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    padding: Hex,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    trailing: Hex,
}

/// Exactly one of `value`, `random`, `entries`, `rows` and `bytes` holds the content.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SectionDocument {
    id: u32,
    /// For the reader; the id decides.
    #[serde(default)]
    name: String,
    compressed: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::inline")]
    random: Option<Random>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::inline")]
    entries: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "row_lines")]
    rows: Option<Vec<Vec<i64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<Hex>,
    /// Only where another compressor made the stream. It is used as long as it still unpacks to the content.
    #[serde(skip_serializing_if = "Option::is_none")]
    foreign_stream: Option<Hex>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    gap: Hex,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<u32>,
}

fn row_lines<S: Serializer>(rows: &Option<Vec<Vec<i64>>>, serializer: S) -> Result<S::Ok, S::Error> {
    json::lines(rows.as_deref().unwrap_or_default(), serializer)
}

impl AivFile {
    pub(in crate::stronghold) fn to_json(&self) -> Result<String> {
        let Frame { slots, version, unknown, spare_slots, padding, trailing } = self.frame.clone();
        let sections = self.sections.iter().map(SectionDocument::new).collect::<Result<_>>()?;
        let (padding, trailing) = (Hex(padding), Hex(trailing));
        json::write_document(
            Format::Aiv,
            &Document { file_version: version, slots, unknown, spare_slots, sections, padding, trailing },
        )
    }

    pub(in crate::stronghold) fn from_json(text: &str) -> Result<Self> {
        limits::FILE_BYTES.check(text.len())?;
        let Document { file_version, slots, unknown, spare_slots, sections, padding, trailing } =
            json::read_document(Format::Aiv, text)?;
        limits::SLOTS.check(slots.max(sections.len()))?;
        let section = |(index, section): (usize, SectionDocument)| {
            section.into_section().map_err(|error| error.within(format_args!("sections[{index}]")))
        };
        let sections: Vec<Section> = sections.into_iter().enumerate().map(section).collect::<Result<_>>()?;
        limits::UNPACKED_BYTES.check(sections.iter().map(|section| section.data.len()).sum::<usize>())?;
        let frame =
            Frame { slots, version: file_version, unknown, spare_slots, padding: padding.0, trailing: trailing.0 };
        // Reading it back finds what an edit may have broken, such as a section that is missing or there twice.
        Self::read(&Self { frame, sections, damage: Vec::new(), original: None }.to_bytes())
    }
}

impl SectionDocument {
    fn new(section: &Section) -> Result<Self> {
        let (known, data) = (section::lookup(section.id), &section.data[..]);
        let mut document = Self {
            id: section.id,
            name: known.map_or("unknown", |known| known.name).to_owned(),
            compressed: section.compression,
            foreign_stream: section.stream.clone().filter(|stream| *stream != dcl::implode(data)).map(Hex),
            gap: Hex(section.gap.clone()),
            rank: Some(section.rank).filter(|&rank| rank != 0),
            ..Self::default()
        };
        match known.map(|known| known.shape).filter(|shape| shape.fits(data.len())) {
            Some(Shape::Number) => document.value = section::numbers(data).next(),
            Some(Shape::Random) => document.random = Some(Random::parse(&mut Cursor::new(data))?),
            Some(Shape::List) => document.entries = Some(section::numbers(data).collect()),
            Some(Shape::Markers) => {
                document.rows =
                    Some(data.chunks(40).map(|row| section::numbers(row).map(i64::from).collect()).collect());
            }
            Some(Shape::Grid(width)) => {
                let tile = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte));
                let rows = data.chunks(width * GRID as usize);
                document.rows = Some(rows.map(|row| row.chunks(width).map(tile).collect()).collect());
            }
            None => document.bytes = Some(Hex(data.to_vec())),
        }
        Ok(document)
    }

    fn into_section(self) -> Result<Section> {
        let (title, shape) = (Title(self.id), section::lookup(self.id).map(|known| known.shape));
        let data = match (shape, self.value, self.random, self.entries, self.rows, self.bytes) {
            (Some(Shape::Number), Some(value), None, None, None, None) => section::bytes_of([value]),
            (Some(Shape::Random), None, Some(random), None, None, None) => random.to_bytes(),
            (Some(Shape::List), None, None, Some(entries), None, None) => section::bytes_of(entries),
            (Some(Shape::Markers), None, None, None, Some(rows), None) => {
                pack_rows(&rows, [section::MARKER_ROWS, 10], 4, i32::MIN.into()..=i32::MAX.into())?
            }
            (Some(Shape::Grid(width)), None, None, None, Some(rows), None) => {
                pack_rows(&rows, [GRID as usize; 2], width, 0..=(1 << (8 * width)) - 1)?
            }
            (_, None, None, None, None, Some(bytes)) => bytes.0,
            _ => {
                let key = match shape {
                    Some(Shape::Number) => "value",
                    Some(Shape::Random) => "random",
                    Some(Shape::List) => "entries",
                    Some(Shape::Grid(_) | Shape::Markers) => "rows",
                    None => "bytes",
                };
                return Err(Error::malformed(format!("{title} needs its content under \"{key}\", and only there")));
            }
        };
        let still_right = |stream: &Vec<u8>| dcl::explode(stream, data.len()).is_ok_and(|unpacked| unpacked == data);
        let stream = self.foreign_stream.map(|stream| stream.0).filter(still_right);
        Ok(Section {
            id: self.id,
            compression: self.compressed,
            data,
            stream,
            gap: self.gap.0,
            rank: self.rank.unwrap_or(0),
        })
    }
}

fn pack_rows(
    rows: &[Vec<i64>],
    [height, length]: [usize; 2],
    width: usize,
    range: std::ops::RangeInclusive<i64>,
) -> Result<Vec<u8>> {
    if rows.len() != height {
        return Err(
            Error::malformed(format!("there are {} rows, where {height} are needed", rows.len())).within("rows")
        );
    }
    let mut data = Vec::with_capacity(height * length * width);
    for (y, row) in rows.iter().enumerate() {
        if row.len() != length {
            let message = format!("the row has {} numbers, where {length} are needed", row.len());
            return Err(Error::malformed(message).within(format_args!("rows[{y}]")));
        } else if let Some(x) = row.iter().position(|value| !range.contains(value)) {
            let message = format!("{} is not between {} and {}", row[x], range.start(), range.end());
            return Err(Error::malformed(message).within(format_args!("rows[{y}][{x}]")));
        }
        row.iter().for_each(|value| data.extend(&value.to_le_bytes()[..width]));
    }
    Ok(data)
}
