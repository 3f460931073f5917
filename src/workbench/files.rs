//! The files that requests can name: those of the store, and those that are only in memory.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::names::{self, DROP};
use super::refusal::{Answer, Refusal};
use super::store::{SharedFolder, Store};
use crate::lock::locked;
use crate::report::byte_size;
use crate::{Document, Folder, Format, Result, Source};

/// The most that dropped files may take together. Older drops make room for a new one.
pub(super) const MOST_DROPPED_BYTES: usize = 500_000_000;
/// The folder under which a castle is listed until it is saved.
pub(super) const NEW: &str = "new: not on disk/";

pub(super) struct Files {
    pub(super) store: Box<dyn Store>,
    memory: Mutex<Memory>,
}

/// New castles, samples and dropped files.
#[derive(Default)]
struct Memory {
    files: BTreeMap<String, MemoryFile>,
    last_drop: u64,
    has_samples: bool,
    /// Each dropped file that now lies beside another, with that one's name. The latest come last.
    joined: Vec<(String, String)>,
}

struct MemoryFile {
    bytes: Arc<Vec<u8>>,
    is_listed: bool,
    /// The number of the drop that brought it.
    drop: Option<u64>,
}

fn drop_number(folder: &str) -> Option<u64> {
    folder.strip_prefix(DROP)?.split('/').next()?.parse().ok()
}

impl Files {
    pub(super) fn new(store: Box<dyn Store>) -> Self {
        Self { store, memory: Mutex::default() }
    }

    pub(super) fn add_samples(&self) -> Result<()> {
        locked(&self.memory).has_samples = true;
        for (name, bytes) in Document::samples()? {
            let is_listed = names::format_of(&name).is_some_and(|format| format != Format::Json);
            let file = MemoryFile { bytes: Arc::new(bytes), is_listed, drop: None };
            locked(&self.memory).files.insert(name, file);
        }
        Ok(())
    }

    /// Every file's name and size.
    pub(super) fn list(&self) -> Vec<(String, u64)> {
        let stored = self.store.list();
        let memory = locked(&self.memory);
        let listed = memory.files.iter().filter(|(_, file)| file.is_listed);
        let all = listed.map(|(name, file)| (name.clone(), file.bytes.size())).chain(stored);
        all.filter(|(name, _)| memory.joined.iter().all(|(path, _)| path != name)).collect()
    }

    /// The names of all files, listed or not. If one file was opened, the folder around it does not count.
    pub(super) fn all_names(&self) -> Vec<String> {
        let stored = self.store.first().is_none().then(|| self.store.names());
        locked(&self.memory).files.keys().cloned().chain(stored.into_iter().flatten()).collect()
    }

    pub(super) fn is_in_memory(&self, name: &str) -> bool {
        locked(&self.memory).files.contains_key(name)
    }

    pub(super) fn read(&self, name: &str) -> Answer<Arc<Vec<u8>>> {
        if let Some(file) = locked(&self.memory).files.get(name) {
            return Ok(file.bytes.clone());
        }
        Ok(Arc::new(Document::load(&*self.open(name)?)?))
    }

    /// A file to read by range.
    pub(super) fn open(&self, name: &str) -> Answer<Arc<dyn Source>> {
        if let Some(file) = locked(&self.memory).files.get(name) {
            return Ok(file.bytes.clone());
        }
        self.store.open(name)?.ok_or_else(|| {
            Refusal::new("no-such-file", format!("the opened folder has no file {name}"))
                .with_fix("it may have been moved or deleted")
        })
    }

    /// The files in and under a folder, whose name is empty or ends in `/`.
    pub(super) fn folder(&self, name: &str) -> Box<dyn Folder> {
        let memory = locked(&self.memory);
        let inside =
            || memory.files.iter().filter_map(|(path, file)| Some((path.strip_prefix(name)?, file.bytes.clone() as _)));
        // A store can hold drops too, and read them where they lie.
        match (memory.has_samples || name.starts_with(DROP) || name.starts_with(NEW)) && inside().next().is_some() {
            true => Box::new(SharedFolder::new(inside())),
            false => self.store.folder(name),
        }
    }

    /// The files beside a file, with those that were dropped on it.
    pub(super) fn beside(&self, name: &str) -> Box<dyn Folder> {
        let joined = locked(&self.memory).joined.clone();
        let joined = joined.iter().filter(|(_, beside)| beside == name).map(|(path, _)| names::split(path));
        let joined = joined.filter_map(|(folder, file)| Some((file, self.folder(folder).open(file).ok()??)));
        Box::new(Joined { joined: SharedFolder::new(joined), own: self.folder(names::split(name).0) })
    }

    /// Gives a file that is only in memory new content, or lists a new one.
    pub(super) fn put(&self, name: &str, bytes: Arc<Vec<u8>>) {
        let mut memory = locked(&self.memory);
        let drop = drop_number(name);
        memory.last_drop = memory.last_drop.max(drop.unwrap_or(0));
        memory.files.insert(name.to_owned(), MemoryFile { bytes, is_listed: true, drop });
    }

    /// Lists again a castle that an earlier run had unsaved work on, if there is no place to save it in.
    pub(super) fn restore(&self, name: &str, bytes: &Arc<Vec<u8>>) {
        let is_gone = || matches!(self.store.open(name), Ok(None));
        let has_no_place = name.starts_with(DROP) || !self.store.has_folder();
        if name.starts_with(NEW) || (has_no_place && is_gone()) || self.is_in_memory(name) {
            self.put(name, bytes.clone());
        }
    }

    pub(super) fn remove(&self, name: &str) {
        locked(&self.memory).files.remove(name);
    }

    /// Holds a dropped file in `folder`, or in a new one, and gives that folder's name.
    pub(super) fn receive(&self, folder: Option<&str>, name: &str, bytes: Vec<u8>, alone: bool) -> Answer<String> {
        let Memory { files, last_drop, .. } = &mut *locked(&self.memory);
        let drop = folder.map_or(Some(*last_drop + 1), |folder| drop_number(folder).filter(|&it| it <= *last_drop));
        let drop = drop.ok_or_else(|| Refusal::bad_request("no drop has that folder"))?;
        let total = |files: &BTreeMap<String, MemoryFile>| -> usize {
            files.values().filter(|file| file.drop.is_some()).map(|file| file.bytes.len()).sum()
        };
        while total(files) + bytes.len() > MOST_DROPPED_BYTES {
            let oldest = files.values().filter_map(|file| file.drop).filter(|&other| other != drop).min();
            let oldest = oldest.ok_or_else(|| {
                let limit = byte_size(MOST_DROPPED_BYTES as u64);
                Refusal::new("over-limit", format!("the limit for dropped files is {limit}"))
            })?;
            files.retain(|_, file| file.drop != Some(oldest));
        }
        let is_listed = names::is_listed_when_picked(name, &bytes, alone);
        let file = MemoryFile { bytes: Arc::new(bytes), is_listed, drop: Some(drop) };
        files.insert(format!("{DROP}{drop}/{name}"), file);
        *last_drop = drop.max(*last_drop);
        Ok(format!("{DROP}{drop}"))
    }

    /// Puts the files of a drop that `belongs` accepts beside `name`, and counts them.
    ///
    /// A drop that brings a file of the same format is a set of its own, and stays whole.
    pub(super) fn join(&self, name: &str, folder: &str, format: Format, belongs: impl Fn(&str) -> bool) -> usize {
        let inside = drop_number(folder).and_then(|_| self.folder(&format!("{folder}/")).list().ok());
        let mut dropped = inside.unwrap_or_default();
        if dropped.iter().any(|path| names::format_of(path) == Some(format)) {
            return 0;
        }
        dropped.retain(|path| belongs(names::split(path).1));
        locked(&self.memory).joined.extend(dropped.iter().map(|path| (format!("{folder}/{path}"), name.to_owned())));
        dropped.len()
    }
}

struct Joined {
    /// Found by their own names, in whichever subfolder they are looked for.
    joined: SharedFolder,
    own: Box<dyn Folder>,
}

impl Folder for Joined {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        self.joined.open(names::split(name).1)?.map_or_else(|| self.own.open(name), |file| Ok(Some(file)))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.own.list()
    }

    fn parent(&self) -> Option<Arc<dyn Folder>> {
        self.own.parent()
    }
}
