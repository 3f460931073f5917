//! What both formats are made of: layers of an id, a length and a body.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::binary::Cursor;
use crate::json::Hex;

pub(super) const HEAD_BYTES: usize = 8;

/// A layer that is kept as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawLayer {
    pub(super) id: u32,
    pub(super) data: Hex,
}

impl RawLayer {
    pub(super) fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let id = peek(cursor.rest()).map_or(0, |(id, _)| id);
        let data =
            parse(cursor, format_args!("unknown layer {id}"), |body| body.bytes("data", body.rest().len() as u64))?;
        Ok(Self { id, data: Hex(data.to_vec()) })
    }
}

pub(super) fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The id and the length of the layer that `bytes` start with.
pub(super) fn peek(bytes: &[u8]) -> Option<(u32, usize)> {
    Some((u32_at(bytes, 0)?, u32_at(bytes, 4)? as usize))
}

/// Reads one layer as a group, whose body goes to `body`.
pub(super) fn parse<'a, T>(
    cursor: &mut Cursor<'a>,
    name: impl std::fmt::Display,
    body: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
) -> Result<T> {
    cursor.group(name, |layer| {
        layer.u32("layer id")?;
        let length = layer.u32("layer length")?;
        layer.sized("body", length.into(), body)
    })
}

/// Appends a layer. Callers hold the whole file to a limit far below what a length can say.
pub(super) fn write(out: &mut Vec<u8>, id: u32, body: &[u8]) {
    write_words(out, [id, body.len() as u32]);
    out.extend_from_slice(body);
}

pub(super) fn write_all(out: &mut Vec<u8>, layers: &[RawLayer]) {
    layers.iter().for_each(|layer| write(out, layer.id, &layer.data.0));
}

pub(super) fn write_words(out: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    out.extend(words.into_iter().flat_map(u32::to_le_bytes));
}

/// A string whose length counts its final NUL.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct RawString {
    pub(super) bytes: Vec<u8>,
    /// The file lacks the NUL.
    pub(super) unterminated: bool,
}

impl RawString {
    pub(super) fn new(text: &str) -> Self {
        Self { bytes: text.into(), unterminated: false }
    }

    pub(super) fn parse(cursor: &mut Cursor<'_>, name: &str) -> Result<Self> {
        let length = cursor.u32(format_args!("{name} length"))?;
        let of = |stored: &[u8]| {
            let terminated = stored.strip_suffix(&[0]);
            Self { bytes: terminated.unwrap_or(stored).to_vec(), unterminated: terminated.is_none() }
        };
        cursor.described(name, length.into(), |stored| of(stored).text()).map(of)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let end: &[u8] = if self.unterminated { &[] } else { &[0] };
        write_words(out, [(self.bytes.len() + end.len()) as u32]);
        out.extend(self.bytes.iter().chain(end));
    }

    /// The text up to the first NUL.
    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
    }
}
