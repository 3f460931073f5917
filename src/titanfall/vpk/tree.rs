//! The list of files in an archive's directory.

use crate::binary::Cursor;
use crate::titanfall::limits::PATH_BYTES;
use crate::{Error, ErrorKind, Result};

const MAGIC: [u8; 4] = 0x55AA_1234_u32.to_le_bytes();
const END_OF_CHUNKS: u16 = 0xFFFF;

/// A file in an [`Archive`](super::Archive).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub(super) path: String,
    pub(super) crc32: u32,
    pub(super) chunks: Vec<Chunk>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Chunk {
    pub(super) data_file: u16,
    pub(super) offset: u64,
    pub(super) packed_size: u64,
    pub(super) size: u64,
}

impl Entry {
    /// The path as it is stored. Nothing keeps it from holding `..` or a drive, so check it before writing there.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The number of bytes, unpacked.
    pub fn size(&self) -> u64 {
        self.chunks.iter().fold(0, |sum, chunk| sum.saturating_add(chunk.size))
    }

    /// The number of bytes in the archive.
    pub fn packed_size(&self) -> u64 {
        self.chunks.iter().fold(0, |sum, chunk| sum.saturating_add(chunk.packed_size))
    }

    /// The CRC-32 that the archive gives for the unpacked bytes.
    pub fn crc32(&self) -> u32 {
        self.crc32
    }
}

/// Reads the header, whose magic has been checked, and the tree. Gives the offset after them too.
pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Entry>, u64)> {
    let mut cursor = Cursor::new(bytes);
    cursor.bytes("magic", 4)?;
    match cursor.array("version", u16::from_le_bytes)? {
        [2, 3] => {}
        [major @ (1 | 2), 0] => return Err(unsupported(format!("one of Valve's archives (VPK version {major})"))),
        [major, minor] => return Err(unsupported(format!("an archive of VPK version {major}.{minor}"))),
    }
    // One writer gives too little here, so the tree's own ends count.
    cursor.bytes("the size of the tree", 8)?;

    let (mut entries, mut path_bytes) = (Vec::new(), 0);
    while let Some(extension) = name(&mut cursor, "an extension")? {
        while let Some(folder) = name(&mut cursor, "a folder")? {
            while let Some(stem) = name(&mut cursor, "a name")? {
                path_bytes = PATH_BYTES.check(path_bytes + folder.len() + stem.len() + extension.len())?;
                // One space stands for the root, and for no extension.
                let folder: &[&[u8]] = if folder == b" " { &[] } else { &[folder, b"/"] };
                let extension: &[&[u8]] = if extension == b" " { &[] } else { &[b".", extension] };
                let path = String::from_utf8_lossy(&[folder, &[stem], extension].concat().concat()).into_owned();
                let (crc32, chunks) = cursor.group(&path, read_chunks)?;
                entries.push(Entry { path, crc32, chunks });
            }
        }
    }
    Ok((entries, cursor.offset()))
}

pub(super) fn check_magic(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(&MAGIC) {
        return Ok(());
    }
    Err(match bytes.starts_with(b"version https://git-lfs") {
        true => Error::new(ErrorKind::Unrecognised, "this is a Git LFS pointer, not the archive that it stands for")
            .with_hint("fetch the real files with `git lfs pull`, or download a release of the mod"),
        false => Error::new(ErrorKind::Unrecognised, "this is not the directory of a VPK archive")
            .with_hint("give the file whose name ends in _dir.vpk; the numbered files only hold its data"),
    })
}

fn unsupported(what: String) -> Error {
    Error::unsupported(format!("this is {what}; only Respawn's (VPK version 2.3) are read"))
}

/// `None` for the empty name that ends a list.
fn name<'a>(cursor: &mut Cursor<'a>, what: &str) -> Result<Option<&'a [u8]>> {
    let rest = cursor.rest();
    let length = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len());
    Ok(Some(&cursor.bytes(what, length as u64 + 1)?[..length]).filter(|name| !name.is_empty()))
}

fn read_chunks(cursor: &mut Cursor<'_>) -> Result<(u32, Vec<Chunk>)> {
    let crc32 = cursor.u32("CRC")?;
    if cursor.value("preloaded bytes", u16::from_le_bytes)? != 0 {
        let message = "a file keeps some of its bytes in the directory, which no known Respawn archive does";
        return Err(Error::unsupported(message).at(cursor.offset() - 2));
    }
    let mut chunks = Vec::with_capacity(1);
    loop {
        let data_file = cursor.value("data file", u16::from_le_bytes)?;
        if data_file == END_OF_CHUNKS {
            return Ok((crc32, chunks));
        }
        cursor.bytes("flags", 6)?;
        let [offset, packed_size, size] = cursor.array("offset and sizes", u64::from_le_bytes)?;
        chunks.push(Chunk { data_file, offset, packed_size, size });
    }
}
