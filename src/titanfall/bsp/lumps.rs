//! The header of a `.bsp`, and its lumps, wherever they are stored.

use crate::binary::Cursor;
use crate::report::{count, grouped};
use crate::titanfall::limits::LUMP_BYTES;
use crate::{Context, Error, ErrorKind, Result, Source};

pub(super) const VERSION: u32 = 37;
const LUMPS: usize = 128;
const HEADER_SIZE: u64 = 16 + 16 * LUMPS as u64;

#[derive(Clone, Copy)]
pub(super) struct LumpKind {
    pub number: usize,
    pub name: &'static str,
    pub stride: usize,
}

impl LumpKind {
    pub const fn new(number: usize, name: &'static str, stride: usize) -> Self {
        Self { number, name, stride }
    }
}

impl std::fmt::Display for LumpKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "lump {:#04X} ({})", self.number, self.name)
    }
}

pub(super) struct Lump {
    kind: LumpKind,
    pub bytes: Vec<u8>,
}

impl Lump {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.kind.stride
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.bytes.chunks_exact(self.kind.stride).map(Record)
    }

    /// The record that another lump refers to.
    pub fn record(&self, index: impl Into<i64>) -> Result<Record<'_>> {
        let index = index.into();
        let record = usize::try_from(index)
            .ok()
            .and_then(|index| self.bytes.get(index.checked_mul(self.kind.stride)?..)?.get(..self.kind.stride));
        record.map(Record).ok_or_else(|| self.lacks(index))
    }

    #[cold]
    fn lacks(&self, index: i64) -> Error {
        let has = count(self.len(), "record");
        let error = Error::malformed(format!("record {} of {} is wanted, but it has {has}", grouped(index), self.kind));
        match self.len() {
            0 => error.with_hint(external_hint(self.kind)),
            _ => error.with_hint("the map is damaged, or its .bsp_lump files are from another build of it"),
        }
    }
}

fn external_hint(kind: LumpKind) -> String {
    format!("if the map came with a file that ends in .bsp.{:04x}.bsp_lump, put that beside it", kind.number)
}

/// The fields of a record by byte offset, which must lie within the stride of its lump.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub &'a [u8]);

impl Record<'_> {
    fn at<const N: usize>(self, offset: usize) -> [u8; N] {
        let bytes = &self.0[offset..][..N];
        std::array::from_fn(|index| bytes[index])
    }

    pub fn u8(self, offset: usize) -> u8 {
        self.0[offset]
    }

    pub fn u16(self, offset: usize) -> u16 {
        u16::from_le_bytes(self.at(offset))
    }

    pub fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(self.at(offset))
    }

    pub fn f32s<const N: usize>(self, offset: usize) -> [f32; N] {
        std::array::from_fn(|index| f32::from_le_bytes(self.at(offset + 4 * index)))
    }
}

pub(super) struct Lumps<'a> {
    source: &'a dyn Source,
    context: Context<'a>,
    pub revision: u32,
    /// The offset and the length of each.
    places: Vec<[u32; 2]>,
}

/// Whether this starts like the map of any engine of the family, so that it can be refused by name.
pub(crate) fn is_some_bsp(start: &[u8]) -> bool {
    [b"rBSP", b"PSBr", b"VBSP", b"IBSP"].iter().any(|magic| start.starts_with(*magic))
}

pub(super) fn is_titanfall_2(start: &[u8]) -> bool {
    start.strip_prefix(b"rBSP").is_some_and(|rest| rest.starts_with(&VERSION.to_le_bytes()))
}

/// What to say of a map of another game or version.
pub(crate) fn other_version(start: &[u8]) -> Option<Error> {
    let (magic, rest) = start.split_at_checked(4).filter(|_| is_some_bsp(start))?;
    check_version(magic, u32::from_le_bytes(*rest.first_chunk()?)).err()
}

fn check_version(magic: &[u8], version: u32) -> Result<()> {
    // Later Apex maps keep flags in the upper half.
    let number = version & 0xFFFF;
    let name = match (magic, number) {
        (b"rBSP", _) if version == VERSION => return Ok(()),
        (b"rBSP", 29) => "a Titanfall 1 map (rBSP version 29)".to_owned(),
        (b"rBSP", 47..=60) => format!("an Apex Legends map (rBSP version {number})"),
        (b"rBSP", _) => format!("a map of rBSP version {version}"),
        (b"PSBr", _) => format!("a big-endian console map (rBSP version {})", version.swap_bytes()),
        (b"VBSP", _) => format!("a Source engine map (VBSP version {number})"),
        _ => format!("a map of the Quake family (IBSP version {number})"),
    };
    Err(Error::unsupported(format!("this is {name}; only Titanfall 2 maps (rBSP version {VERSION}) are read"))
        .with_hint("export the level as glTF and use that instead"))
}

/// The revision, and the offset and the length of each lump.
pub(super) fn read_header(cursor: &mut Cursor<'_>) -> Result<(u32, Vec<[u32; 2]>)> {
    let magic = cursor.bytes("magic", 4)?;
    if !is_some_bsp(magic) {
        return Err(Error::new(ErrorKind::Unrecognised, "this is no .bsp map: it does not start with rBSP"));
    }
    check_version(magic, cursor.u32("version")?)?;
    let revision = cursor.u32("revision")?;
    cursor.u32("last lump")?;
    let places = cursor.sized("the table of lumps", 16 * LUMPS as u64, |table| {
        let place = |entry: &[u8]| [0, 4].map(|field| Record(entry).u32(field));
        let describe = |entry: &[u8]| match place(entry) {
            [_, 0] => "empty".to_owned(),
            [offset, length] => format!("{} at {offset:#X}, version {}", count(length, "byte"), Record(entry).u32(8)),
        };
        (0..LUMPS).map(|number| table.described(format_args!("{number:#04X}"), 16, describe).map(place)).collect()
    })?;
    Ok((revision, places))
}

impl<'a> Lumps<'a> {
    pub fn open(source: &'a dyn Source, context: Context<'a>) -> Result<Self> {
        let header = source.read_range(0, source.size().min(HEADER_SIZE) as usize)?;
        let (revision, places) = read_header(&mut Cursor::new(&header))?;
        Ok(Self { source, context, revision, places })
    }

    pub fn offset_of(&self, kind: LumpKind) -> u32 {
        self.places[kind.number][0]
    }

    pub fn read(&self, kind: LumpKind) -> Result<Lump> {
        let external = format!("{}.{:04x}.bsp_lump", self.context.name, kind.number);
        let [offset, length] = self.places[kind.number].map(u64::from);
        let (bytes, place) = match self.context.folder.open(&external)? {
            Some(file) => (file.read_all(LUMP_BYTES).map_err(|error| error.within(&external))?, external),
            None if length == 0 => (Vec::new(), String::new()),
            None if offset + length > self.source.size() => {
                let (needs, end) = (count(length, "byte"), self.source.size());
                return Err(Error::truncated(format!("{kind} is cut off"))
                    .with_detail(format!("needs {needs} at offset {offset:#X}, but the file ends at {end:#X}"))
                    .with_hint(format!("the download may be incomplete; {}", external_hint(kind)))
                    .at(offset));
            }
            None => (self.source.read_range(offset, LUMP_BYTES.check(length)?)?, "the table of lumps".to_owned()),
        };
        if !bytes.len().is_multiple_of(kind.stride) {
            let size = count(bytes.len(), "byte");
            let message = format!("{kind} has {size}, which is no whole number of {}-byte records", kind.stride);
            return Err(Error::malformed(message).within(place));
        }
        Ok(Lump { kind, bytes })
    }
}
