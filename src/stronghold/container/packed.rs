//! Packed bytes: their size, the stream's size, their CRC-32, then a PKWARE DCL stream.

use super::fault::Fault;
use crate::Result;
use crate::binary::Cursor;
use crate::codec::dcl;
use crate::report::{count, grouped};

#[derive(Debug, Clone, Copy)]
pub(in crate::stronghold) struct Packed<'a> {
    pub(in crate::stronghold) size: u32,
    stream_size: u32,
    crc: u32,
    pub(in crate::stronghold) stream: &'a [u8],
}

impl<'a> Packed<'a> {
    /// Takes all that is left of `cursor`.
    pub(in crate::stronghold) fn parse(cursor: &mut Cursor<'a>) -> Result<Self> {
        let number = |bytes: &[u8]| bytes.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
        Ok(Self {
            size: cursor.u32("unpacked size")?,
            stream_size: cursor.u32("stream size")?,
            crc: number(cursor.described("CRC-32", 4, |bytes| format!("{:#010X}", number(bytes)))?),
            stream: cursor.bytes("PKWARE DCL stream", cursor.rest().len() as u64)?,
        })
    }

    /// The most that unpacking will give, where the directory says `listed`. One of the two sizes may be the damaged one.
    pub(in crate::stronghold) fn most_bytes(&self, listed: u32) -> usize {
        (self.size.max(listed) as usize).min(self.stream.len().saturating_mul(dcl::MOST_GROWTH))
    }

    /// The content, of at most `limit` bytes, and the first thing in the header that it contradicts.
    pub(in crate::stronghold) fn unpack(&self, limit: usize) -> Result<(Vec<u8>, Option<Fault>), Fault> {
        let data = dcl::explode(self.stream, limit).map_err(|error| Fault::stream_damaged(error.message()))?;
        let fault = self.compare(data.len(), crc32fast::hash(&data)).err();
        Ok((data, fault))
    }

    /// Unpacks the content without keeping it, and holds it against the header.
    pub(in crate::stronghold) fn verify(&self, limit: usize) -> Result<(), Fault> {
        let (size, crc) = measure(self.stream, limit).map_err(|error| Fault::stream_damaged(error.message()))?;
        self.compare(size, crc)
    }

    fn compare(&self, size: usize, crc: u32) -> Result<(), Fault> {
        if self.stream_size as usize != self.stream.len() {
            let (stated, stored) = (grouped(self.stream_size), grouped(self.stream.len()));
            Err(Fault::wrong_size(format!(
                "gives its stream's size as {stated} bytes, but the directory leaves {stored}"
            )))
        } else if crc != self.crc {
            Err(Fault::wrong_crc(self.crc, crc))
        } else if size != self.size as usize {
            let (size, stated) = (count(size, "byte"), grouped(self.size));
            Err(Fault::wrong_size(format!("unpacks to {size}, but gives its size as {stated}")))
        } else {
            Ok(())
        }
    }
}

/// The size and the CRC-32 of a stream's content.
fn measure(stream: &[u8], limit: usize) -> Result<(usize, u32)> {
    let mut crc = crc32fast::Hasher::new();
    let size = dcl::explode_in_pieces(stream, limit, |piece| crc.update(piece))?;
    Ok((size, crc.finalize()))
}

/// `data` in its packed form. `stream` is a stream of it, if there is one already.
pub(in crate::stronghold) fn pack(data: &[u8], stream: Option<&[u8]>) -> Vec<u8> {
    let crc = crc32fast::hash(data);
    match stream {
        Some(stream) => join(data.len(), crc, stream),
        None => join(data.len(), crc, &dcl::implode(data)),
    }
}

/// The size of a stream's content, which is at most `limit`, and its packed form.
pub(in crate::stronghold) fn with_header(stream: &[u8], limit: usize) -> Result<(usize, Vec<u8>)> {
    measure(stream, limit).map(|(size, crc)| (size, join(size, crc, stream)))
}

fn join(size: usize, crc: u32, stream: &[u8]) -> Vec<u8> {
    [[size as u32, stream.len() as u32, crc].map(u32::to_le_bytes).as_flattened(), stream].concat()
}
