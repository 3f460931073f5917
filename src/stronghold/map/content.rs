//! How the bytes of a block or a section stand in a map's JSON document.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::blocks::{DESCRIPTION_BYTES, split_text};
use super::diamond::Diamond;
use super::file::Body;
use super::sections::{Record, Table};
use crate::codec::dcl;
use crate::json::{self, Hex, Text};
use crate::report::{count, grouped};
use crate::stronghold::container;
use crate::{Error, Result};

/// Content up to this size is written as plain bytes.
const SHORT: usize = 256;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Content {
    /// One `i32`.
    Value(i32),
    /// The description, and what an earlier one left after its NUL. Zeros fill it up.
    Description {
        text: Text,
        #[serde(default, skip_serializing_if = "Hex::is_empty")]
        leftover: Hex,
    },
    /// A layer, a row to a string. `8*3 12` is 8, 8, 8, 12.
    Rows(Vec<String>),
    Bytes(Hex),
    /// A PKWARE DCL stream of the bytes. Of a packed part it is the stored one.
    Stream(Base64),
    /// A section that has zeros for a stream: its size in the directory, and all that is stored.
    Blank {
        size: u32,
        stored: Hex,
    },
}

/// What a part is known to hold.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Unknown,
    Description,
    /// With the bytes a tile.
    Layer(Diamond, usize),
}

impl Content {
    /// `size` is that of the unpacked bytes.
    pub(super) fn of(body: Body<'_>, size: usize, meaning: Meaning) -> Self {
        let read = |data: &[u8]| match meaning {
            Meaning::Description if size == DESCRIPTION_BYTES => {
                let (text, leftover) = split_text(data);
                let used = leftover.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                Some(Self::Description { text: Text(text.into()), leftover: Hex(leftover[..used].into()) })
            }
            Meaning::Layer(diamond, width) if size == width * diamond.area() => {
                Some(Self::Rows(write_rows(&Table { data: data.into(), width }, diamond)))
            }
            _ if size == 4 => Some(Self::Value(Record(data).i32(0))),
            _ => (size <= SHORT).then(|| Self::Bytes(Hex(data.into()))),
        };
        match body {
            Body::Plain(data) => read(data).unwrap_or_else(|| Self::Stream(Base64(dcl::implode(data)))),
            Body::Blank(stored) => Self::Blank { size: size as u32, stored: Hex(stored.into()) },
            Body::Packed(packed, _) => {
                // A stream that another compressor made would not come back from the content.
                let data = (size <= SHORT || !matches!(meaning, Meaning::Unknown)).then(|| body.content());
                let content = data.filter(|data| dcl::implode(data) == packed.stream).and_then(|data| read(&data));
                content.unwrap_or_else(|| Self::Stream(Base64(packed.stream.into())))
            }
        }
    }

    /// The size of the unpacked bytes, and the bytes to store. A stream may unpack to `limit` bytes.
    pub(super) fn into_body(self, is_packed: bool, meaning: Meaning, limit: usize) -> Result<(usize, Vec<u8>)> {
        let data = match (self, meaning) {
            (Self::Blank { size, stored }, _) => return Ok((size as usize, stored.0)),
            (Self::Stream(stream), _) if is_packed => return container::with_header(&stream.0, limit),
            (Self::Stream(stream), _) => dcl::explode(&stream.0, limit)?,
            (Self::Value(value), _) => value.to_le_bytes().into(),
            (Self::Bytes(bytes), _) => bytes.0,
            (Self::Description { text, .. }, _) if text.0.len() > DESCRIPTION_BYTES => {
                let (size, room) = (count(text.0.len(), "byte"), grouped(DESCRIPTION_BYTES));
                return Err(Error::malformed(format!("the description has {size}, and there is room for {room}")));
            }
            (Self::Description { text, leftover }, _) => {
                let mut data = [text.0, vec![0], leftover.0].concat();
                data.resize(DESCRIPTION_BYTES, 0);
                data
            }
            (Self::Rows(rows), Meaning::Layer(diamond, width)) => read_rows(&rows, diamond, width)?,
            (Self::Rows(_), _) => return Err(Error::malformed("only a known layer of tiles can be given as rows")),
        };
        Ok((data.len(), if is_packed { container::pack(&data, None) } else { data }))
    }

    /// For `#[serde(serialize_with)]`: on one line, or a row to a line.
    pub(super) fn lay_out<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Rows(_) => self.serialize(serializer),
            _ => json::inline(self, serializer),
        }
    }
}

/// Numbers of four bytes are flags, and are written in hexadecimal.
fn write_rows(layer: &Table, diamond: Diamond) -> Vec<String> {
    let mut numbers = layer.numbers();
    let row = |y| {
        let (row, mut text) = (numbers.by_ref().take(diamond.row(y).len()).collect::<Vec<_>>(), String::new());
        for run in row.chunk_by(u32::eq) {
            let space = if text.is_empty() { "" } else { " " };
            let _ =
                if layer.width == 4 { write!(text, "{space}{:#x}", run[0]) } else { write!(text, "{space}{}", run[0]) };
            if run.len() > 1 {
                let _ = write!(text, "*{}", run.len());
            }
        }
        text
    };
    (0..diamond.side).map(row).collect()
}

fn read_rows(rows: &[String], diamond: Diamond, width: usize) -> Result<Vec<u8>> {
    if rows.len() != diamond.side as usize {
        let message = format!("there are {}, where {} are needed", count(rows.len(), "row"), diamond.side);
        return Err(Error::malformed(message).within("rows"));
    }
    let mut data = Vec::with_capacity(width * diamond.area());
    for (y, row) in (0..).zip(rows) {
        read_row(row, diamond.row(y).len(), width, &mut data)
            .map_err(|error| error.within(format_args!("rows[{y}]")))?;
    }
    Ok(data)
}

fn read_row(row: &str, wanted: usize, width: usize, data: &mut Vec<u8>) -> Result<()> {
    let (highest, mut tiles) = (u32::MAX >> (32 - 8 * width), 0usize);
    for word in row.split_whitespace() {
        let (number, times) = word.split_once('*').unwrap_or((word, "1"));
        let number = number.strip_prefix("0x").map_or_else(|| number.parse(), |digits| u32::from_str_radix(digits, 16));
        let (Some(number), Ok(times)) = (number.ok().filter(|&number| number <= highest), times.parse::<usize>())
        else {
            let word: String = word.chars().take(40).collect();
            return Err(Error::malformed(format!("\"{word}\" is no number from 0 to {highest}, nor a run like 8*20")));
        };
        (0..times.min(wanted.saturating_sub(tiles))).for_each(|_| data.extend(&number.to_le_bytes()[..width]));
        tiles = tiles.saturating_add(times);
    }
    match tiles == wanted {
        true => Ok(()),
        false => Err(Error::malformed(format!("the row has {}, where {wanted} are needed", count(tiles, "tile")))),
    }
}

pub(super) struct Base64(Vec<u8>);

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoded = STANDARD.decode(String::deserialize(deserializer)?);
        decoded.map(Self).map_err(|error| de::Error::custom(format_args!("the text is not Base64: {error}")))
    }
}
