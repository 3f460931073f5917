//! Files and folders as the library asks for them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use worldkiln::{Folder, Source};

/// An open file that is read by range.
pub struct DiskFile {
    file: File,
    size: u64,
}

impl DiskFile {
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
pub struct DiskFolder {
    root: PathBuf,
    fence: Option<PathBuf>,
    /// For each folder that was searched, its entries under their names in lower case.
    listings: Mutex<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl DiskFolder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), fence: None, listings: Mutex::default() }
    }

    /// Also treats as absent whatever a link leads to outside `fence`, which must be a canonical path.
    #[cfg(feature = "viewer")]
    pub fn fenced(self, fence: &Path) -> Self {
        Self { fence: Some(fence.to_owned()), ..self }
    }

    /// The path of the regular file `name`.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let mut path = self.root.clone();
        for part in name.split('/') {
            let exact = super::inside(&path, part).ok()?;
            path = if exact.exists() { exact } else { self.in_any_case(&path, part)? };
        }
        let within = |fence: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(fence));
        (path.is_file() && self.fence.as_ref().is_none_or(within)).then_some(path)
    }

    fn in_any_case(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut paths: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            paths.sort();
            paths.into_iter().map(|path| (super::name_of(&path).to_lowercase(), path)).collect()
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
}
