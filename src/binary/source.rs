//! How the library gets at bytes without opening a file itself.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use crate::report::{count, grouped};
use crate::{Error, Result};

/// Bytes that are read by range, from any thread: a file too large to load, or memory.
pub trait Source: Send + Sync {
    /// How many bytes there are.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`, or fails.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl dyn Source + '_ {
    /// The bytes of a range, which is checked against the size before anything is allocated.
    pub(crate) fn read_range(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        if offset.checked_add(length as u64).is_none_or(|end| end > self.size()) {
            let message = format!(
                "{} at offset {offset:#X} lie past the end of a file of {} bytes",
                count(length, "byte"),
                grouped(self.size())
            );
            return Err(Error::truncated(message).at(offset));
        }
        let mut bytes = vec![0; length];
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// All the bytes, unless they are past `limit`.
    pub(crate) fn read_all(&self, limit: super::Limit) -> Result<Vec<u8>> {
        self.read_range(0, limit.check(self.size())?)
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let range = usize::try_from(offset).ok().and_then(|start| self.get(start..)?.get(..buffer.len()));
        buffer.copy_from_slice(range.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

/// The files beside a file: a texture's levels, a mini-map's tiles, a map's lumps and entities.
pub trait Folder: Send + Sync {
    /// Opens `name`, or gives `None` if there is no such file.
    ///
    /// The name is relative, with `/` between its parts, and should match in any letter case.
    /// It may come from a file, so it must never lead outside the folder.
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>>;

    /// The name of every file at any depth, as [`Folder::open`] takes it, in its own letter case and a fixed order.
    fn list(&self) -> io::Result<Vec<String>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this folder cannot be listed"))
    }

    /// The names of the files and folders directly in the subfolder `folder`, or in this one if that is empty.
    /// A subfolder that is not there has none.
    fn names_in(&self, folder: &str) -> io::Result<Vec<String>> {
        let first_inside = |name: &String| {
            let mut parts = name.split('/');
            let is_next = |wanted: &str| parts.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted));
            let is_inside = folder.split_terminator('/').all(is_next);
            parts.next().filter(|_| is_inside).map(str::to_owned)
        };
        Ok(self.list()?.iter().filter_map(first_inside).collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// What messages call this folder, such as its path.
    fn location(&self) -> Option<String> {
        None
    }

    /// The folder that holds this one, if it may be read. A level in `maps/` has its models there.
    fn parent(&self) -> Option<Arc<dyn Folder>> {
        None
    }
}

/// A [`Folder`] held in memory.
#[derive(Debug, Clone, Default)]
pub struct MemoryFolder(BTreeMap<String, (String, Arc<Vec<u8>>)>);

impl MemoryFolder {
    /// A folder with nothing in it.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a file, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.to_lowercase(), (name.to_owned(), Arc::new(bytes)));
    }
}

impl FromIterator<(String, Vec<u8>)> for MemoryFolder {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        let mut folder = Self::new();
        files.into_iter().for_each(|(name, bytes)| folder.insert(&name, bytes));
        folder
    }
}

impl Folder for MemoryFolder {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        Ok(self.0.get(&name.to_lowercase()).map(|(_, bytes)| bytes.clone() as Arc<dyn Source>))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.0.values().map(|(name, _)| name.clone()).collect())
    }
}
