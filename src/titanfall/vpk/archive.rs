//! Finding files in an archive, and unpacking them.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use rayon::prelude::*;

use super::tree::{self, Chunk, Entry};
use crate::codec::lzham;
use crate::report::grouped;
use crate::titanfall::limits::{LOADED_BYTES, PACKED_BYTES, TREE_BYTES, UNPACKED_BYTES};
use crate::titanfall::surface::normal_name;
use crate::{Error, ErrorKind, Folder, Result, Source};

/// The number of the data file that is the directory itself.
const IN_DIRECTORY: u16 = 0x7FFF;
/// So many chunks of a file are unpacked at once, which bounds the memory that a large file takes.
const CHUNKS_A_ROUND: usize = 16;

/// A VPK archive: its list of files, and the way to their bytes. Data files are opened when they are first needed.
///
/// As a [`Folder`] it gives its files unpacked, and checked against their CRC.
pub struct Archive {
    name: String,
    folder: Arc<dyn Folder>,
    entries: Vec<Entry>,
    /// The first entry of each path, under its normal name.
    by_path: OnceLock<HashMap<String, usize>>,
    tree_end: u64,
    data_files: HashMap<u16, OnceLock<Result<Arc<dyn Source>>>>,
}

impl Archive {
    /// Reads the directory `name`, which ends in `_dir.vpk`. Its data files are looked for in the same folder.
    pub fn open(name: &str, folder: Arc<dyn Folder>) -> Result<Self> {
        let directory = folder.open(name)?.ok_or_else(|| Error::new(ErrorKind::Io, "there is no such file"))?;
        // A data file, named by mistake, has hundreds of megabytes.
        tree::check_magic(&directory.read_range(0, directory.size().min(64) as usize)?)?;
        // Data may follow the tree, so a file past the limit is refused only if its tree is.
        let start = directory.read_range(0, directory.size().min(TREE_BYTES.max) as usize)?;
        let (entries, tree_end) = tree::read(&start).map_err(|error| match error.kind() {
            ErrorKind::Truncated => TREE_BYTES.check(directory.size()).err().unwrap_or(error),
            _ => error,
        })?;
        let chunks = entries.iter().flat_map(|entry| &entry.chunks);
        let data_files = chunks.map(|chunk| (chunk.data_file, OnceLock::new())).collect();
        Ok(Self { name: name.to_owned(), folder, entries, by_path: OnceLock::new(), tree_end, data_files })
    }

    /// Forgets all files but those whose names have one of these endings.
    pub(in crate::titanfall) fn with_only(mut self, endings: &[&str]) -> Self {
        let has = |path: &[u8], ending: &str| {
            path[path.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
        };
        self.entries.retain(|entry| endings.iter().any(|ending| has(entry.path.as_bytes(), ending)));
        self.entries.shrink_to_fit();
        Self { by_path: OnceLock::new(), ..self }
    }

    /// The files, in the order of the directory.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first file of this path, in any letter case and with either slash.
    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let paths = || self.entries.iter().enumerate().rev().map(|(index, entry)| (normal_name(&entry.path), index));
        self.by_path.get_or_init(|| paths().collect()).get(&normal_name(path)).map(|&index| &self.entries[index])
    }

    /// The bytes of a file, checked against its CRC.
    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        LOADED_BYTES.check(entry.size())?;
        let mut bytes = Vec::new();
        self.unpack(entry, &mut bytes).map(|()| bytes)
    }

    /// Writes a file's bytes as they are unpacked, on all threads. A wrong CRC is an error after the last of them.
    pub fn unpack(&self, entry: &Entry, output: &mut dyn io::Write) -> Result<()> {
        UNPACKED_BYTES.check(entry.size())?;
        let mut crc32 = crc32fast::Hasher::new();
        for round in entry.chunks.chunks(CHUNKS_A_ROUND) {
            for bytes in round.par_iter().map(|chunk| self.unpack_chunk(chunk)).collect::<Vec<_>>() {
                let bytes = bytes?;
                crc32.update(&bytes);
                output.write_all(&bytes)?;
            }
        }
        let (found, listed) = (crc32.finalize(), entry.crc32);
        if found != listed {
            let hint = match normal_name(&entry.path).ends_with(".wav") {
                true => "the first Titanfall is reported to store its sounds in another form than their CRC is of",
                false => DAMAGE_HINT,
            };
            let message = format!("its CRC-32 is {found:08x}, but the archive lists {listed:08x}");
            return Err(Error::malformed(message).with_hint(hint));
        }
        Ok(())
    }

    /// Every name under which a part of the archive is looked for.
    #[cfg(feature = "fs")]
    pub(crate) fn file_names(&self) -> impl Iterator<Item = String> {
        self.data_files.keys().chain(&[IN_DIRECTORY]).flat_map(|&number| self.names_of(number))
    }

    fn unpack_chunk(&self, chunk: &Chunk) -> Result<Vec<u8>> {
        if chunk.size == 0 {
            return Ok(Vec::new());
        }
        let source = self.data_file(chunk.data_file)?;
        let offset = chunk.offset.saturating_add(if chunk.data_file == IN_DIRECTORY { self.tree_end } else { 0 });
        let read = || {
            let packed = source.read_range(offset, PACKED_BYTES.check(chunk.packed_size)?)?;
            // Only equal sizes mean that it is stored: a small file is often longer packed.
            if chunk.packed_size == chunk.size {
                return Ok(packed);
            } else if chunk.size > lzham::DICTIONARY_BYTES as u64 {
                let (size, most) = (grouped(chunk.size), grouped(lzham::DICTIONARY_BYTES));
                return Err(Error::malformed(format!("a packed chunk claims {size} bytes, and the most is {most}")));
            }
            let mut bytes = vec![0; chunk.size as usize];
            lzham::decompress(&packed, &mut bytes).map(|()| bytes)
        };
        read().map_err(|error| error.within(&self.names_of(chunk.data_file)[0]).at(offset).with_hint(DAMAGE_HINT))
    }

    fn data_file(&self, number: u16) -> Result<Arc<dyn Source>> {
        let open = || {
            let names = self.names_of(number);
            let found = names.iter().find_map(|name| self.folder.open(name).transpose()).transpose()?;
            found.ok_or_else(|| {
                Error::new(ErrorKind::Io, format!("the data file {} is missing", names[0]))
                    .with_hint(format!("put it beside {}", self.name))
            })
        };
        self.data_files.get(&number).map_or_else(open, |opened| opened.get_or_init(open).clone())
    }

    /// What a data file may be called, the usual name first. All languages share the data, so it names none.
    fn names_of(&self, number: u16) -> Vec<String> {
        if number == IN_DIRECTORY {
            return vec![self.name.clone()];
        }
        let lower = self.name.to_ascii_lowercase();
        let end = lower.rfind("_dir").or(lower.rfind('.')).unwrap_or(lower.len());
        let start = super::language_of(&lower[..end]).map_or(0, str::len);
        let starts = BTreeSet::from([0, start]).into_iter().rev();
        starts.map(|start| format!("{}_{number:03}.vpk", &self.name[start..end])).collect()
    }
}

const DAMAGE_HINT: &str = "the data file is damaged or incomplete, or belongs to another build of the directory";

impl Folder for Archive {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        let read = |entry| self.read(entry).map_err(|error| io::Error::other(error.message().to_owned()));
        Ok(self.entry(name).map(read).transpose()?.map(|bytes| Arc::new(bytes) as Arc<dyn Source>))
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("name", &self.name).field("entries", &self.entries.len()).finish()
    }
}
