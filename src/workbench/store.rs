//! Where a workbench finds its files and keeps unsaved work.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::names;
use crate::lock::locked;
use crate::{Error, Folder, Result, Source};

/// The files of a [`Workbench`](super::Workbench). Names are relative, with `/` between their parts.
///
/// They come from requests, so a store must not let any name lead outside it.
pub trait Store: Send + Sync {
    /// The name and size of each file that can be opened, found anew.
    fn list(&self) -> Vec<(String, u64)>;

    /// Opens a file, or gives `None` if [`Store::list`] would not name it.
    fn open(&self, name: &str) -> Result<Option<Arc<dyn Source>>>;

    /// All the files in and under a folder, listed or not. Its name is empty or ends in `/`.
    fn folder(&self, name: &str) -> Box<dyn Folder>;

    /// The name of every file, listed or not.
    fn names(&self) -> Vec<String> {
        self.folder("").list().unwrap_or_default()
    }

    /// The name under which a file written as `name` would be listed. All names of one file give the same.
    ///
    /// It fails if no file may be written there.
    fn resolve(&self, name: &str) -> Result<String>;

    /// Writes a file, whole or not at all. Without `replace` it fails if there is one.
    fn write(&self, name: &str, bytes: &[u8], replace: bool) -> Result<()>;

    /// Every draft that is kept, with the name of its file.
    fn drafts(&self) -> Vec<(String, Vec<u8>)>;

    /// Keeps the unsaved work on a file where it outlasts the workbench, or with `None` drops it.
    fn keep_draft(&self, name: &str, draft: Option<&[u8]>) -> Result<()>;

    /// The file to show first, if the user named one.
    fn first(&self) -> Option<String> {
        None
    }

    /// Whether writing a file reaches the place that it came from. If not, the user keeps it by downloading it.
    fn saves_in_place(&self, _name: &str) -> bool {
        true
    }

    /// Installs of Titanfall 2 outside the store, in which a bake may look for models. Each has a name for people.
    fn games(&self) -> Vec<(String, Arc<dyn Folder>)> {
        Vec::new()
    }

    /// Whether there is a folder to save new files in.
    fn has_folder(&self) -> bool {
        true
    }
}

/// A [`Store`] in memory. Its clones share their files, and names match in any letter case, as on Windows.
#[derive(Debug, Clone, Default)]
pub struct MemoryStore(Arc<Mutex<Content>>);

#[derive(Debug, Default)]
struct Content {
    /// Under its name in lower case, each file's name and bytes.
    files: BTreeMap<String, (String, Arc<Vec<u8>>)>,
    drafts: BTreeMap<String, Vec<u8>>,
}

impl MemoryStore {
    /// Adds a file, or gives the one of that name new content.
    pub fn insert(&self, name: &str, bytes: Vec<u8>) {
        let mut content = locked(&self.0);
        content.files.entry(name.to_lowercase()).or_insert_with(|| (name.to_owned(), Arc::default())).1 = bytes.into();
    }

    /// A file's bytes.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        locked(&self.0).files.get(&name.to_lowercase()).map(|(_, bytes)| bytes.to_vec())
    }

    /// Removes a file.
    pub fn remove(&self, name: &str) {
        locked(&self.0).files.remove(&name.to_lowercase());
    }
}

impl Store for MemoryStore {
    fn list(&self) -> Vec<(String, u64)> {
        let content = locked(&self.0);
        let ours = content.files.values().filter(|(name, bytes)| names::is_listed(name, &**bytes));
        ours.map(|(name, bytes)| (name.clone(), bytes.size())).collect()
    }

    fn open(&self, name: &str) -> Result<Option<Arc<dyn Source>>> {
        let content = locked(&self.0);
        let found = content.files.get(&name.to_lowercase());
        let listed = found.filter(|(listed, bytes)| listed == name && names::is_listed(name, &**bytes));
        Ok(listed.map(|(_, bytes)| bytes.clone() as Arc<dyn Source>))
    }

    fn folder(&self, name: &str) -> Box<dyn Folder> {
        let (content, prefix) = (locked(&self.0), name.to_lowercase());
        let inside = content.files.iter().filter(|(lower, _)| lower.starts_with(&prefix));
        let depth = prefix.matches('/').count();
        let named =
            inside.filter_map(|(_, (path, bytes))| Some((path.splitn(depth + 1, '/').last()?, bytes.clone() as _)));
        Box::new(SharedFolder::new(named))
    }

    fn resolve(&self, name: &str) -> Result<String> {
        names::ensure_plain(name)?;
        Ok(locked(&self.0).files.get(&name.to_lowercase()).map_or(name, |(listed, _)| listed).to_owned())
    }

    fn write(&self, name: &str, bytes: &[u8], replace: bool) -> Result<()> {
        let name = self.resolve(name)?;
        if !replace && self.get(&name).is_some() {
            return Err(Error::refused(format!("there is a {name} already")));
        }
        self.insert(&name, bytes.to_vec());
        Ok(())
    }

    fn drafts(&self) -> Vec<(String, Vec<u8>)> {
        locked(&self.0).drafts.clone().into_iter().collect()
    }

    fn keep_draft(&self, name: &str, draft: Option<&[u8]>) -> Result<()> {
        match draft {
            Some(draft) => locked(&self.0).drafts.insert(name.to_owned(), draft.to_vec()),
            None => locked(&self.0).drafts.remove(name),
        };
        Ok(())
    }
}

/// A folder of files that have other owners too.
pub(super) struct SharedFolder(BTreeMap<String, (String, Arc<dyn Source>)>);

impl SharedFolder {
    pub(super) fn new<'a>(files: impl Iterator<Item = (&'a str, Arc<dyn Source>)>) -> Self {
        let mut folder = BTreeMap::new();
        folder.extend(files.map(|(name, file)| (name.to_lowercase(), (name.to_owned(), file))));
        Self(folder)
    }
}

impl Folder for SharedFolder {
    fn open(&self, name: &str) -> std::io::Result<Option<Arc<dyn Source>>> {
        Ok(self.0.get(&name.to_lowercase()).map(|(_, file)| file.clone()))
    }

    fn list(&self) -> std::io::Result<Vec<String>> {
        Ok(self.0.values().map(|(name, _)| name.clone()).collect())
    }
}
