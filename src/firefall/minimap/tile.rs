//! The bytes of a `.worldMap`.

use std::borrow::Cow;
use std::ops::Range;

use super::layers::{self, RawLayer};
use super::limits::{LAYERS, TILE_BYTES};
use super::quadtree::Frame;
use crate::binary::Cursor;
use crate::codec::zlib;
use crate::report::count;
use crate::{Error, Inspection, Result};

pub(super) const MAGIC: &[u8] = b"GTNO";
const VERSION: u32 = 2;
pub(super) const PACKED_LAYER: u32 = 100;
/// Every id that is reported is below this, so a higher one marks bytes that are no layer.
const PLAUSIBLE_IDS: u32 = 256;

/// A `.worldMap`: one tile of a mini-map. Its payload is unpacked when it is needed.
#[derive(Debug, Clone)]
pub struct WorldMap {
    pub(super) bytes: Vec<u8>,
    pub(super) shell: Shell,
    body: Body,
}

/// All of a tile but its payload.
#[derive(Debug, Clone, Default)]
pub(super) struct Shell {
    pub(super) frame: Frame,
    pub(super) compressed_flag: u8,
    pub(super) header_extra: Vec<u8>,
    /// Between the header and the packed layer.
    pub(super) layers_before: Vec<RawLayer>,
    /// In the packed layer, past its packed size.
    pub(super) packed_extra: Vec<u8>,
    /// After the packed layer.
    pub(super) trailing: Vec<u8>,
}

/// Where the payload is stored.
#[derive(Debug, Clone)]
struct Body {
    range: Range<usize>,
    /// `None` if it is stored as it is.
    unpacked_size: Option<u32>,
}

/// A tile's list of layers.
pub(super) struct Payload<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    layers: Vec<(u32, Range<usize>)>,
    /// Within the packed size, after the end of the zlib stream.
    pub(super) stream_extra: &'a [u8],
}

/// What a payload layer is reported to hold.
pub(super) fn layer_name(id: u32) -> &'static str {
    match id {
        10 => "diffuse texture",
        11 => "normal texture",
        21 => "vertices",
        31 => "indices",
        41 => "index ranges",
        50 => "props",
        61 => "roads",
        _ => "unknown",
    }
}

pub(super) fn expect_version(cursor: &mut Cursor<'_>, kind: &str, known: u32) -> Result<()> {
    let offset = cursor.offset();
    match cursor.u32("version")? {
        version if version == known => Ok(()),
        version => Err(Error::unsupported(format!("this is a version {version} mini-map {kind}"))
            .with_hint(format!("only version {known} has been described; the file is damaged or from another build"))
            .at(offset)),
    }
}

pub(super) fn note_position(cursor: &Cursor<'_>, frame: &Frame) {
    if let Some(cell) = frame.cell() {
        cursor.note("x, y (from the entry id)", format_args!("{}, {}", cell.x, cell.y));
    }
}

impl WorldMap {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        head.starts_with(MAGIC)
    }

    /// Reads a tile's header. A damaged payload shows in whatever needs it, and in [`WorldMap::check`].
    pub fn read(bytes: &[u8]) -> Result<Self> {
        TILE_BYTES.check(bytes.len())?;
        Self::from_vec(bytes.to_vec())
    }

    pub(super) fn from_vec(bytes: Vec<u8>) -> Result<Self> {
        TILE_BYTES.check(bytes.len())?;
        let (shell, body) = parse(&mut Cursor::new(&bytes))?;
        Ok(Self { bytes, shell, body })
    }

    /// A tile of this shell and payload.
    pub(super) fn assemble(shell: &Shell, payload: &[u8], stream_extra: &[u8]) -> Result<Self> {
        TILE_BYTES.check(payload.len())?;
        let Frame { entry_id, zoom, origin, size, bounds_min, bounds_max } = shell.frame;
        let mut header = Vec::new();
        layers::write_words(&mut header, [entry_id, zoom]);
        layers::write_words(
            &mut header,
            [&origin[..], &[size], &bounds_min, &bounds_max].concat().into_iter().map(f32::to_bits),
        );
        header.push(shell.compressed_flag);
        header.extend_from_slice(&shell.header_extra);
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        layers::write(&mut bytes, 0, &header);
        layers::write_all(&mut bytes, &shell.layers_before);
        if shell.compressed_flag == 0 {
            bytes.extend_from_slice(payload);
        } else {
            let stream = zlib::pack(payload)?;
            let sizes = [payload.len(), stream.len() + stream_extra.len()].map(|size| (size as u32).to_le_bytes());
            let body = [sizes.as_flattened(), &stream, stream_extra, &shell.packed_extra].concat();
            layers::write(&mut bytes, PACKED_LAYER, &body);
        }
        bytes.extend_from_slice(&shell.trailing);
        Self::from_vec(bytes)
    }

    /// Every field with its byte range. The layers of a packed payload are listed without one.
    pub fn inspect(bytes: &[u8]) -> Inspection {
        Cursor::inspect(bytes, Self::explain)
    }

    pub(super) fn explain(cursor: &mut Cursor<'_>) -> Result<()> {
        let (start, bytes) = (cursor.offset() as usize, cursor.rest());
        let (_, Body { range, unpacked_size }) = parse(cursor)?;
        let Some(size) = unpacked_size else { return parse_layers(cursor).map(drop) };
        let payload = Payload::unpack(&bytes[range.start - start..range.end - start], size, range.start)?;
        for (id, data) in payload.layers() {
            cursor.note(format_args!("packed layer {id} ({})", layer_name(id)), count(data.len(), "byte"));
        }
        Ok(())
    }

    /// The file's bytes, the same as were read.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.bytes.clone())
    }

    /// Whether the payload is a zlib stream.
    pub fn is_compressed(&self) -> bool {
        self.body.unpacked_size.is_some()
    }

    /// The id and the bytes of each layer of the payload.
    pub fn layers(&self) -> Result<Vec<(u32, Vec<u8>)>> {
        Ok(self.payload()?.layers().map(|(id, data)| (id, data.to_vec())).collect())
    }

    pub(super) fn payload(&self) -> Result<Payload<'_>> {
        let Body { range, unpacked_size } = self.body.clone();
        let (start, stored) = (range.start, &self.bytes[range]);
        if let Some(size) = unpacked_size {
            return Payload::unpack(stored, size, start);
        }
        // Read in place, so that an error gives an offset in the file.
        let layers = Cursor::new(&self.bytes).region("payload", start as u64, stored.len() as u64, parse_layers)?;
        Ok(Payload { bytes: stored.into(), layers, stream_extra: &[] })
    }
}

/// Reads up to the end of the packed layer, or up to a payload that is not packed.
fn parse(cursor: &mut Cursor<'_>) -> Result<(Shell, Body)> {
    let start = cursor.offset();
    if cursor.described("magic", 4, |magic| magic.escape_ascii().to_string())? != MAGIC {
        return Err(Error::malformed("this is no mini-map tile: it does not start with GTNO").at(start));
    }
    expect_version(cursor, "tile", VERSION)?;
    if let Some((id @ 1.., _)) = layers::peek(cursor.rest()) {
        return Err(Error::malformed(format!("the first layer is {id}, not the header, 0")).at(cursor.offset()));
    }
    let mut shell = layers::parse(cursor, "header", parse_header)?;
    if shell.compressed_flag == 0 {
        let start = cursor.offset() as usize;
        return Ok((shell, Body { range: start..start + cursor.rest().len(), unpacked_size: None }));
    }
    while layers::peek(cursor.rest()).is_some_and(|(id, _)| id != PACKED_LAYER) {
        LAYERS.check(shell.layers_before.len() + 1)?;
        shell.layers_before.push(RawLayer::parse(cursor)?);
    }
    let body = layers::parse(cursor, "packed payload", |body| {
        let (unpacked_size, packed_size) = (body.u32("unpacked size")?, body.u32("packed size")?);
        let start = body.offset() as usize;
        let stream = body.bytes("zlib stream", packed_size.into())?;
        shell.packed_extra = body.rest().to_vec();
        Ok(Body { range: start..start + stream.len(), unpacked_size: Some(unpacked_size) })
    })?;
    shell.trailing = cursor.rest().to_vec();
    Ok((shell, body))
}

fn parse_header(body: &mut Cursor<'_>) -> Result<Shell> {
    let frame = Frame {
        entry_id: body.u32("entry id")?,
        zoom: body.u32("zoom")?,
        origin: body.array("origin", f32::from_le_bytes)?,
        size: body.f32("size")?,
        bounds_min: body.array("bounds min", f32::from_le_bytes)?,
        bounds_max: body.array("bounds max", f32::from_le_bytes)?,
    };
    let compressed_flag = body.u8("compressed")?;
    note_position(body, &frame);
    Ok(Shell { frame, compressed_flag, header_extra: body.rest().to_vec(), ..Shell::default() })
}

/// The id of each layer, and its range from where the cursor starts. Bytes that cannot be a layer end the list.
fn parse_layers(cursor: &mut Cursor<'_>) -> Result<Vec<(u32, Range<usize>)>> {
    let (start, mut found) = (cursor.offset(), Vec::new());
    while let Some((id, length)) = layers::peek(cursor.rest()) {
        if id >= PLAUSIBLE_IDS && length > cursor.rest().len() - layers::HEAD_BYTES {
            break;
        }
        LAYERS.check(found.len() + 1)?;
        let name = format_args!("layer {id} ({})", layer_name(id));
        layers::parse(cursor, name, |body| body.bytes("data", length as u64))?;
        let end = (cursor.offset() - start) as usize;
        found.push((id, end - length..end));
    }
    Ok(found)
}

impl<'a> Payload<'a> {
    /// `offset` is the stream's in its file.
    fn unpack(stream: &'a [u8], size: u32, offset: usize) -> Result<Self> {
        let placed = |error: Error| error.with_hint("replace the tile with a sound copy").at(offset as u64);
        let (bytes, stream_extra) =
            TILE_BYTES.check(size).and_then(|size| zlib::unpack(stream, size)).map_err(placed)?;
        let layers = parse_layers(&mut Cursor::new(&bytes)).map_err(|error| match error.field() {
            Some(field) => placed(Error::malformed(format!("{field} runs past the end of the unpacked payload"))),
            None => error,
        })?;
        Ok(Self { bytes: bytes.into(), layers, stream_extra })
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.layers.iter().map(|(id, range)| (*id, &self.bytes[range.clone()]))
    }

    pub(super) fn layer(&self, wanted: u32) -> Option<&[u8]> {
        self.layers().find(|(id, _)| *id == wanted).map(|(_, data)| data)
    }

    /// The bytes after the last layer.
    pub(super) fn extra(&self) -> &[u8] {
        &self.bytes[self.layers.last().map_or(0, |(_, range)| range.end)..]
    }
}
