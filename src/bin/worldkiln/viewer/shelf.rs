//! The files that the viewer may reach: those listed under the opened folder, and those held in memory.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use worldkiln::firefall::vtex::Index;
use worldkiln::report::byte_size;
use worldkiln::{Document, Folder, Format, Source};

use super::locked;
use super::reply::{Answer, Refusal};
use crate::failure::{About, Outcome};
use crate::files::{Opened, find, find_one, folder_of, inside, name_of, read};

/// The most that dropped files may take together. Older drops make room for a new one.
pub const MOST_DROPPED_BYTES: usize = 500_000_000;
/// Starts the name of each drop's folder. No real folder on Windows can have a colon.
const DROP: &str = "dropped: ";

/// Where a listed file is.
#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    Memory(Arc<Vec<u8>>),
}

/// A file's bytes, and the files beside it.
pub struct Stored {
    pub bytes: Arc<Vec<u8>>,
    pub folder: Box<dyn Folder>,
}

#[derive(Clone)]
struct Held {
    bytes: Arc<Vec<u8>>,
    is_listed: bool,
    /// The number of the drop that brought it.
    drop: Option<u64>,
}

pub struct Shelf {
    /// The opened folder, as a canonical path. The samples have none.
    root: Option<PathBuf>,
    /// The file that was named on the command line. Then only it and its neighbours are listed, not the subfolders.
    named: Option<PathBuf>,
    /// Requests pick from these names, and so never spell a path of their own.
    on_disk: Mutex<BTreeMap<String, PathBuf>>,
    in_memory: Mutex<BTreeMap<String, Held>>,
}

impl Shelf {
    pub fn of_samples() -> Outcome<Self> {
        let held = Document::samples()?.into_iter().map(|(name, bytes)| {
            let is_listed = format_by_name(&name).is_some_and(|format| format != Format::Json);
            (name, Held { bytes: Arc::new(bytes), is_listed, drop: None })
        });
        Ok(Self { root: None, named: None, on_disk: Mutex::default(), in_memory: Mutex::new(held.collect()) })
    }

    pub fn of_path(path: &Path) -> Outcome<Self> {
        let (root, named) = if path.is_dir() {
            (path.canonicalize().about(path)?, None)
        } else {
            let file = find_one(path)?;
            let real = file.canonicalize().or_else(|error| read(&file).and(Err(error).about(&file)))?;
            (folder_of(&real).to_owned(), Some(real))
        };
        Ok(Self { root: Some(root), named, on_disk: Mutex::default(), in_memory: Mutex::default() })
    }

    pub fn has_folder(&self) -> bool {
        self.root.is_some()
    }

    pub fn named(&self) -> Option<String> {
        self.named.as_deref().map(name_of)
    }

    /// Looks through the folder anew, and gives every file's name and size.
    pub fn list(&self) -> Vec<(String, u64)> {
        self.scan();
        let size = |path: &PathBuf| fs::metadata(path).map_or(0, |metadata| metadata.len());
        let in_memory = locked(&self.in_memory).clone().into_iter().filter(|(_, held)| held.is_listed);
        let on_disk = locked(&self.on_disk).clone().into_iter().map(|(name, path)| (name, size(&path)));
        in_memory.map(|(name, held)| (name, held.bytes.size())).chain(on_disk).collect()
    }

    fn scan(&self) {
        let Some(root) = &self.root else { return };
        let paths: Vec<PathBuf> = match &self.named {
            None => find(std::slice::from_ref(root), None).flatten().map(|input| input.path).collect(),
            Some(named) => {
                let is_ours = |path: &PathBuf| format_by_name(&name_of(path)).is_some_and(|it| it != Format::Json);
                let beside = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
                beside.filter(is_ours).chain([named.clone()]).collect()
            }
        };
        let listed = paths
            .into_iter()
            .filter(|path| self.holds(path))
            .filter_map(|path| Some((self.relative(&path)?, path)))
            .collect();
        *locked(&self.on_disk) = listed;
    }

    fn relative(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(self.root.as_ref()?).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }

    /// The name under which a file is listed, which on Windows can differ in case from the one that was typed.
    pub fn name_for(&self, path: &Path) -> Option<String> {
        self.relative(&path.canonicalize().ok()?)
    }

    /// Whether this is a file that lies in the opened folder once every link is followed.
    fn holds(&self, path: &Path) -> bool {
        let real = self.root.as_ref().zip(path.canonicalize().ok());
        real.is_some_and(|(root, real)| real.starts_with(root) && real.is_file())
    }

    pub fn place(&self, name: &str) -> Answer<Place> {
        if let Some(held) = locked(&self.in_memory).get(name) {
            return Ok(Place::Memory(held.bytes.clone()));
        }
        let listed = || locked(&self.on_disk).get(name).cloned();
        let path = listed().or_else(|| {
            self.scan();
            listed()
        });
        // It may have become a link since it was listed.
        path.filter(|path| self.holds(path)).map(Place::Disk).ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "no-such-file", format!("the opened folder has no file {name}"))
                .with_fix("it may have been moved or deleted")
        })
    }

    pub fn read(&self, name: &str) -> Answer<Stored> {
        match self.place(name)? {
            Place::Disk(path) => {
                let Opened { bytes, folder, .. } = Opened::file(&path)?;
                let fence = self.root.as_deref().unwrap_or(&path);
                Ok(Stored { bytes: Arc::new(bytes), folder: Box::new(folder.fenced(fence)) })
            }
            Place::Memory(bytes) => {
                let (prefix, held) = (&name[..name.rfind('/').map_or(0, |slash| slash + 1)], locked(&self.in_memory));
                let beside = held
                    .iter()
                    .filter_map(|(name, held)| Some((name.strip_prefix(prefix)?.to_lowercase(), held.bytes.clone())));
                Ok(Stored { bytes, folder: Box::new(HeldFolder(beside.collect())) })
            }
        }
    }

    /// Where to write a castle under a name that the user typed. It is in the opened folder, links included.
    pub fn path_for_new(&self, name: &str) -> Answer<PathBuf> {
        let refuse = |message: &str, fix| Err(Refusal::ordinary("refused", message).with_fix(fix));
        let Some(root) = &self.root else {
            return refuse("no folder is open to save in", "download the castle, or run `worldkiln view FOLDER`");
        };
        if self.named.is_some() && name.contains('/') {
            return refuse("a file was opened, so only its own folder can be saved in", "leave out the subfolder");
        }
        let path = inside(root, name)?;
        let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(root);
        match nearest.canonicalize() {
            Ok(real) if real.starts_with(root) => Ok(path),
            _ => refuse("a link leads from that name to outside the opened folder", "choose another name"),
        }
    }

    /// Lists a file that exists only here, under a name that is still free.
    pub fn hold(&self, name: impl Fn(u32) -> String, bytes: Vec<u8>) -> String {
        let mut held = locked(&self.in_memory);
        let name = (1..).map(name).find(|name| !held.contains_key(name)).unwrap_or_default();
        held.insert(name.clone(), Held { bytes: Arc::new(bytes), is_listed: true, drop: None });
        name
    }

    /// Gives a file that exists only here new content.
    pub fn replace(&self, name: &str, bytes: Vec<u8>) {
        locked(&self.in_memory).entry(name.to_owned()).and_modify(|held| held.bytes = Arc::new(bytes));
    }

    /// Takes a file that exists only here off the list.
    pub fn release(&self, name: &str) {
        locked(&self.in_memory).remove(name);
    }

    /// Holds a dropped file in `folder`, or in a new one, and gives that folder's name.
    pub fn receive(&self, folder: Option<&str>, name: &str, bytes: Vec<u8>, alone: bool) -> Answer<String> {
        let mut held = locked(&self.in_memory);
        let next = held.values().filter_map(|held| held.drop).max().unwrap_or(0) + 1;
        let drop = match folder {
            Some(folder) => folder.strip_prefix(DROP).and_then(|number| number.parse().ok()).filter(|&it| it < next),
            None => Some(next),
        };
        let drop = drop.ok_or_else(|| Refusal::bad_request("no drop has that folder"))?;
        let total = |held: &BTreeMap<String, Held>| -> usize {
            held.values().filter(|held| held.drop.is_some()).map(|held| held.bytes.len()).sum()
        };
        while total(&held) + bytes.len() > MOST_DROPPED_BYTES {
            let oldest = held.values().filter_map(|held| held.drop).filter(|&other| other != drop).min();
            let oldest = oldest.ok_or_else(|| {
                let message = format!("the limit for dropped files is {}", byte_size(MOST_DROPPED_BYTES as u64));
                Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "over-limit", message)
            })?;
            held.retain(|_, held| held.drop != Some(oldest));
        }
        // A file dropped alone is listed whatever it is, so that opening it can say what it is instead.
        let is_listed = alone
            || format_by_name(name).is_some()
            || (Index::name_beside(name).is_none() && Format::recognise(&bytes).is_ok_and(|it| it != Format::Json));
        held.insert(format!("{DROP}{drop}/{name}"), Held { bytes: Arc::new(bytes), is_listed, drop: Some(drop) });
        Ok(format!("{DROP}{drop}"))
    }
}

pub fn format_by_name(name: &str) -> Option<Format> {
    Format::split_name(name).map(|(_, format)| format).filter(|format| !format.is_export())
}

/// Files in memory that are shared with the shelf, under their names in lower case.
struct HeldFolder(BTreeMap<String, Arc<Vec<u8>>>);

impl Folder for HeldFolder {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        Ok(self.0.get(&name.to_lowercase()).map(|bytes| bytes.clone() as Arc<dyn Source>))
    }
}
