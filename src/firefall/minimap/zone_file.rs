//! `ZONE.zone`, as far as it places the map in the game's coordinates.

use std::collections::{BTreeMap, BTreeSet};

use super::limits::ZONE_BYTES;
use super::quadtree::{CHUNK_SIDE, Cell};
use crate::binary::Cursor;
use crate::{Context, Error, Result, Source};

pub(in crate::firefall) const MAGIC: &[u8] = b"ZONE";
/// It may stand before a layer's id and length.
pub(super) const MARKER: [u8; 8] = 0x12ED_5A12_ED5B_12ED_u64.to_le_bytes();
pub(super) const ROOT: u32 = 0x3_0000;
const BOUNDS: u32 = 0x2_1000;
pub(super) const CHUNK_LIST: u32 = 0x2_0400;
pub(super) const CHUNK_RANGE: u32 = 0x1_0000;
const CHUNKS: [u32; 2] = [0x1_0100, 0x1_0101];
/// The zones whose origin is not the middle of their range, and how many chunks it lies before the last one.
const OFF_CENTRE: [(u32, [f64; 2]); 2] = [(448, [4.0, 3.5]), (1030, [9.5, 3.0])];

/// A zone's terrain chunks. Both ends belong to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::firefall) struct ChunkRange {
    pub(in crate::firefall) face: u32,
    pub(in crate::firefall) first: [u32; 2],
    pub(in crate::firefall) last: [u32; 2],
}

impl ChunkRange {
    pub(in crate::firefall) fn contains(self, chunk: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.first[axis]..=self.last[axis]).contains(&chunk[axis]))
    }

    /// The south-west and the north-east corner, in metres from the face's.
    pub(in crate::firefall) fn corners(self) -> [[f64; 2]; 2] {
        [self.first.map(|at| f64::from(at) * CHUNK_SIDE), self.last.map(|at| (f64::from(at) + 1.0) * CHUNK_SIDE)]
    }

    pub(in crate::firefall) fn meets(self, face: u32, zoom: u32, position: [u32; 2]) -> bool {
        let ([start, end], cell) = (self.corners(), Cell { zoom, x: position[0], y: position[1] });
        let reach = f64::from(cell.side()) / 2.0;
        face == self.face
            && (0..2).all(|at| start[at] - reach < cell.centre()[at] && cell.centre()[at] < end[at] + reach)
    }
}

/// What is known of a `.zone`.
#[derive(Debug, Default)]
pub(in crate::firefall) struct ZoneFile {
    pub(in crate::firefall) version: u32,
    /// The least and the greatest corner, in the game's coordinates.
    pub(in crate::firefall) bounds: Option<[[f32; 3]; 2]>,
    pub(in crate::firefall) ranges: Vec<ChunkRange>,
    pub(in crate::firefall) chunks: BTreeSet<[u32; 2]>,
    /// How often each id occurs among the layers that were met.
    pub(in crate::firefall) layers: BTreeMap<u32, usize>,
    pub(in crate::firefall) marked_layers: usize,
    /// Why the reading stopped early. What came before is kept.
    pub(in crate::firefall) error: Option<Error>,
}

/// Where the game's coordinates start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::firefall) struct Origin {
    pub(in crate::firefall) face: u32,
    /// From the face's corner.
    pub(in crate::firefall) metres: [f64; 2],
}

impl Origin {
    /// The game's coordinates of a place that is given in metres from its face's corner.
    pub(in crate::firefall) fn locate(self, face: u32, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        (face == self.face).then_some([x - self.metres[0], y - self.metres[1]])
    }
}

/// The name of the file with this extension that belongs to the same zone.
pub(in crate::firefall) fn name_beside(name: &str, extension: &str) -> String {
    let end = name.to_ascii_lowercase().rfind(".worlddir").or_else(|| name.rfind('.'));
    format!("{}.{extension}", &name[..end.unwrap_or(name.len())])
}

impl ZoneFile {
    pub(in crate::firefall) fn read(source: &dyn Source) -> Result<Self> {
        let bytes = source.read_all(ZONE_BYTES)?;
        let mut cursor = Cursor::new(&bytes);
        if cursor.bytes("magic", 4)? != MAGIC {
            return Err(Error::malformed("this is no zone: it does not start with ZONE").at(0));
        }
        let mut file = Self { version: cursor.u32("version")?, ..Self::default() };
        cursor.u64("time")?;
        let length = cursor.u32("name length")?;
        cursor.bytes("name", length.into())?;
        file.error = file.read_layers(&mut cursor, None).err();
        Ok(file)
    }

    fn read_layers(&mut self, cursor: &mut Cursor<'_>, parent: Option<u32>) -> Result<()> {
        while !cursor.rest().is_empty() {
            if cursor.rest().starts_with(&MARKER) {
                cursor.u64("marker")?;
                self.marked_layers += 1;
            }
            let (id, length) = (cursor.u32("layer id")?, cursor.u32("layer length")?);
            *self.layers.entry(id).or_default() += 1;
            // A cut file still gives the layers that it has.
            let available = u64::from(length).min(cursor.rest().len() as u64);
            cursor.sized(format_args!("layer {id:#X}"), available, |body| self.read_body(body, parent, id))?;
            cursor.expect(format_args!("layer {id:#X}"), u64::from(length) - available, 1)?;
        }
        Ok(())
    }

    fn read_body(&mut self, body: &mut Cursor<'_>, parent: Option<u32>, id: u32) -> Result<()> {
        match (parent, id) {
            (None, ROOT) | (Some(ROOT), CHUNK_LIST) => self.read_layers(body, Some(id))?,
            (Some(ROOT), BOUNDS) => {
                self.bounds = Some([body.array("min", f32::from_le_bytes)?, body.array("max", f32::from_le_bytes)?]);
            }
            (Some(CHUNK_LIST), CHUNK_RANGE) => {
                let [face, min_x, max_x, min_y, max_y] = body.array("range", u32::from_le_bytes)?;
                self.ranges.push(ChunkRange { face, first: [min_x, min_y], last: [max_x, max_y] });
            }
            (Some(CHUNK_LIST), _) if CHUNKS.contains(&id) => {
                self.chunks.insert(body.array("chunk", u32::from_le_bytes)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// The origin by the first range. The file's `name` tells the two zones that are exceptions.
    pub(in crate::firefall) fn origin(&self, name: &str) -> Result<Origin> {
        let missing = || self.error.clone().unwrap_or_else(|| Error::malformed("it gives no range of chunks"));
        let &ChunkRange { face, first, last } = self.ranges.first().ok_or_else(missing)?;
        if first[0] > last[0] || first[1] > last[1] {
            return Err(Error::malformed("its range of chunks ends before it starts"));
        }
        let middle = [0, 1].map(|axis| f64::from(last[axis] - first[axis]) / 2.0);
        let before_last = off_centre(name).unwrap_or(middle);
        let metres = [0, 1].map(|axis| (f64::from(last[axis]) + 0.5 - before_last[axis]) * CHUNK_SIDE);
        Ok(Origin { face, metres })
    }
}

pub(in crate::firefall) fn off_centre(name: &str) -> Option<[f64; 2]> {
    let number: u32 = name.split('.').next()?.parse().ok()?;
    OFF_CENTRE.into_iter().find(|&(zone, _)| zone == number).map(|(_, offset)| offset)
}

/// The origin that the `.zone` beside a directory gives, if there is such a file.
pub(super) fn origin_beside(context: &Context<'_>) -> Result<Option<Origin>> {
    let name = name_beside(context.name, "zone");
    let source = if context.name.is_empty() { None } else { context.folder.open(&name)? };
    source.map(|source| ZoneFile::read(&*source)?.origin(&name)).transpose()
}
