//! Files and folders as the library asks for them.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::paths::{folder_of, inside, name_of, real_path};
use super::walk::{Bounds, Met, walk};
use crate::lock::locked;
use crate::{Folder, Source};

/// An open file that is read by range.
#[derive(Debug)]
pub struct DiskFile {
    file: File,
    size: u64,
}

impl DiskFile {
    /// Opens it for reading.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { size: file.metadata()?.len(), file })
    }
}

impl Source for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut filled = 0;
        while filled < buffer.len() {
            match std::os::windows::fs::FileExt::seek_read(&self.file, &mut buffer[filled..], offset + filled as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => filled += read,
            }
        }
        Ok(())
    }
}

/// A folder whose files are found in any letter case, by names that cannot lead out of it.
#[derive(Debug)]
pub struct DiskFolder {
    root: PathBuf,
    fence: Option<PathBuf>,
    /// For each folder that was searched, its entries under their names in lower case.
    listings: Mutex<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl DiskFolder {
    /// The folder at `root`. Nothing is read until a file is asked for.
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), fence: None, listings: Mutex::default() }
    }

    /// Also treats as absent whatever a link leads to outside `fence`.
    #[must_use]
    pub(super) fn fenced(self, fence: &Path) -> Self {
        Self { fence: Some(real_path(fence)), ..self }
    }

    /// The path of the regular file `name`.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        self.locate(name).filter(|path| path.is_file())
    }

    /// The path of a file or a folder. An empty name is this folder.
    fn locate(&self, name: &str) -> Option<PathBuf> {
        let mut path = self.root.clone();
        for part in name.split('/').filter(|_| !name.is_empty()) {
            let exact = inside(&path, part).ok()?;
            path = if exact.exists() { exact } else { self.in_any_case(&path, part)? };
        }
        self.is_within_fence(&path).then_some(path)
    }

    fn is_within_fence(&self, path: &Path) -> bool {
        self.fence.as_ref().is_none_or(|fence| real_path(path).starts_with(fence))
    }

    fn in_any_case(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let mut listings = locked(&self.listings);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut paths: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            paths.sort();
            paths.into_iter().map(|path| (name_of(&path).to_lowercase(), path)).collect()
        });
        listing.get(&name.to_lowercase()).cloned()
    }
}

impl Folder for DiskFolder {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        let open = |path: PathBuf| match DiskFile::open(&path) {
            Ok(file) => Ok(Arc::new(file) as Arc<dyn Source>),
            Err(error) => Err(io::Error::new(error.kind(), format!("cannot open {name}: {error}"))),
        };
        self.find(name).map(open).transpose()
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let name = |path: &Path| {
            let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.collect::<Vec<_>>().join("/"))
        };
        let bounds = Bounds { fence: self.fence.clone(), ..Bounds::default() };
        let names = walk(&self.root, usize::MAX, &bounds).into_iter().filter_map(|met| match met {
            Met::File(path) => name(&path).map(Ok),
            Met::Error(error) => Some(Err(io::Error::other(error))),
            Met::Folder(_) | Met::PassedOver(_) => None,
        });
        names.collect()
    }

    fn names_in(&self, folder: &str) -> io::Result<Vec<String>> {
        let Some(path) = self.locate(folder).filter(|path| path.is_dir()) else { return Ok(Vec::new()) };
        let names = fs::read_dir(path)?.map(|entry| Ok(name_of(&entry?.path())));
        Ok(names.collect::<io::Result<BTreeSet<_>>>()?.into_iter().collect())
    }

    fn location(&self) -> Option<String> {
        Some(if self.root == Path::new(".") { real_path(&self.root) } else { self.root.clone() }.display().to_string())
    }

    fn parent(&self) -> Option<Arc<dyn Folder>> {
        // The spelled path comes first, so that a linked `maps` folder still belongs to the mod that links it.
        let parent = match self.root.file_name() {
            Some(_) => folder_of(&self.root).to_owned(),
            None => real_path(&self.root).parent()?.to_owned(),
        };
        let folder = Self { fence: self.fence.clone(), ..Self::new(&parent) };
        self.is_within_fence(&parent).then(|| Arc::new(folder) as Arc<dyn Folder>)
    }
}
