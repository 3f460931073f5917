//! A folder on a disk as a workbench's store. Nothing outside it is read or written, wherever links lead.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::drafts::DraftFolder;
use super::installs::{Game, find_installs};
use super::{DiskFile, DiskFolder, Output, Search, find_one, folder_of, inside, read, real_path};
use crate::lock::locked;
use crate::workbench::Store;
use crate::{Error, Folder, MemoryFolder, Result, Source};

/// A folder on a disk as a [`Store`]. Nothing outside it is read or written, wherever links lead, but for the drafts,
/// and for an install of Titanfall 2 that a bake is asked to use.
///
/// Drafts go to the folder that `WORLDKILN_DRAFTS` names, or else to `worldkiln/drafts` in the user's folder for state.
#[derive(Debug)]
pub struct DiskStore {
    /// The opened folder, as a canonical path.
    root: Option<PathBuf>,
    /// The file that was opened. Then only it and its neighbours are listed, not the subfolders.
    named: Option<PathBuf>,
    /// Requests pick from these names, and so never spell a path of their own.
    listed: Mutex<BTreeMap<String, PathBuf>>,
    drafts: DraftFolder,
}

fn refused(message: &str, hint: &str) -> Error {
    Error::refused(message).with_hint(hint)
}

/// A path's part as text. A byte that is no Unicode is spelled out, so that two such names stay two.
fn spelled(part: &std::ffi::OsStr) -> String {
    let chunks = part.as_encoded_bytes().utf8_chunks();
    let invalid = |bytes: &[u8]| bytes.iter().map(|byte| format!("%{byte:02X}")).collect::<String>();
    chunks.map(|chunk| chunk.valid().to_owned() + &invalid(chunk.invalid())).collect()
}

fn joined(path: &Path) -> String {
    path.iter().map(spelled).collect::<Vec<_>>().join("/")
}

impl DiskStore {
    /// A folder at any depth, or a file with those beside it.
    pub fn open(path: &Path) -> Result<Self> {
        let (root, named) = if path.is_dir() {
            (real_path(path), None)
        } else {
            let file = find_one(path)?;
            if !file.exists() {
                read(&file)?;
            }
            let real = real_path(&file);
            (folder_of(&real).to_owned(), Some(real))
        };
        Ok(Self { root: Some(root), named, ..Self::without_folder() })
    }

    /// A store that has no files and only keeps drafts.
    pub fn without_folder() -> Self {
        Self { root: None, named: None, listed: Mutex::default(), drafts: DraftFolder::of_user() }
    }

    fn scan(&self) -> BTreeMap<String, PathBuf> {
        let Some(root) = &self.root else { return BTreeMap::new() };
        let search = Search::default().fenced(root);
        let found = if self.named.is_some() { search.shallow() } else { search }.find([root]);
        let within_root =
            found.inputs.into_iter().map(|input| input.path).chain(self.named.clone()).filter(|path| self.holds(path));
        let listed: BTreeMap<_, _> = within_root.filter_map(|path| Some((self.relative(&path)?, path))).collect();
        locked(&self.listed).clone_from(&listed);
        listed
    }

    fn listed_path(&self, name: &str) -> Option<PathBuf> {
        locked(&self.listed).get(name).cloned()
    }

    fn relative(&self, path: &Path) -> Option<String> {
        Some(joined(path.strip_prefix(self.root.as_ref()?).ok()?))
    }

    /// Whether this is a file that lies in the opened folder once every link is followed.
    fn holds(&self, path: &Path) -> bool {
        path.is_file() && self.root.as_ref().is_some_and(|root| real_path(path).starts_with(root))
    }

    /// Where a file of this name is or would be, with every link followed and each part spelled as the disk has it.
    fn destination(&self, name: &str) -> Result<PathBuf> {
        let Some(root) = &self.root else {
            return Err(refused("no folder is open to save in", "download the castle, or open a folder"));
        };
        if self.named.is_some() && name.contains('/') {
            return Err(refused(
                "a file was opened, so only its own folder can be saved in",
                "leave out the subfolder",
            ));
        }
        let path = self.listed_path(name).map_or_else(|| inside(root, name), Ok)?;
        let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(root);
        match (real_path(nearest), path.strip_prefix(nearest)) {
            (real, Ok(rest)) if nearest.exists() && real.starts_with(root) => Ok(real.iter().chain(rest).collect()),
            _ => Err(refused("a link leads from that name to outside the opened folder", "choose another name")),
        }
    }

    /// Starts the key of each draft. A castle has one key, whichever folder above it was opened.
    fn draft_prefix(&self) -> String {
        self.root.as_deref().map_or("samples:".to_owned(), |root| joined(root).trim_end_matches('/').to_owned() + "/")
    }
}

impl Store for DiskStore {
    fn list(&self) -> Vec<(String, u64)> {
        let size = |path| fs::metadata(path).map_or(0, |metadata| metadata.len());
        self.scan().into_iter().map(|(name, path)| (name, size(path))).collect()
    }

    fn open(&self, name: &str) -> Result<Option<Arc<dyn Source>>> {
        // It may have become a link since it was listed.
        let path = self.listed_path(name).or_else(|| self.scan().remove(name)).filter(|path| self.holds(path));
        path.map(|path| Ok(Arc::new(DiskFile::open(&path)?) as Arc<dyn Source>)).transpose()
    }

    fn folder(&self, name: &str) -> Box<dyn Folder> {
        let listed = locked(&self.listed);
        let inner =
            listed.range(name.to_owned()..).next().and_then(|(file, path)| Some((file.strip_prefix(name)?, path)));
        let Some(root) = &self.root else { return Box::new(MemoryFolder::new()) };
        let known = inner.and_then(|(rest, path)| path.ancestors().nth(rest.split('/').count())).map(Path::to_owned);
        let spelled = || name.strip_suffix('/').map_or(Some(root.clone()), |name| inside(root, name).ok());
        match known.or_else(spelled) {
            Some(folder) => Box::new(DiskFolder::new(&folder).fenced(root)),
            None => Box::new(MemoryFolder::new()),
        }
    }

    fn resolve(&self, name: &str) -> Result<String> {
        Ok(self.relative(&self.destination(name)?).unwrap_or_default())
    }

    fn write(&self, name: &str, bytes: &[u8], replace: bool) -> Result<()> {
        Output::new(replace).write(&self.destination(name)?, bytes)
    }

    fn drafts(&self) -> Vec<(String, Vec<u8>)> {
        // New and dropped castles have a folder with a colon in its name, and belong to the folder that was open.
        let is_within_reach = |name: &str| match name.split_once('/') {
            Some((first, _)) if first.contains(": ") => true,
            Some((_, rest)) => self.named.is_none() && !rest.contains(": "),
            None => true,
        };
        self.drafts.read(&self.draft_prefix()).into_iter().filter(|(name, _)| is_within_reach(name)).collect()
    }

    fn keep_draft(&self, name: &str, draft: Option<&[u8]>) -> Result<()> {
        self.drafts.write(&(self.draft_prefix() + name), draft)
    }

    fn first(&self) -> Option<String> {
        self.relative(self.named.as_ref()?)
    }

    fn games(&self) -> Vec<(String, Arc<dyn Folder>)> {
        let found = find_installs().into_iter().filter(|install| install.game == Game::Titanfall2);
        found
            .map(|it| (it.path.display().to_string(), Arc::new(DiskFolder::new(&it.path)) as Arc<dyn Folder>))
            .collect()
    }

    fn has_folder(&self) -> bool {
        self.root.is_some()
    }
}
