//! Writing files. Each goes to a temporary name and is renamed into place, so an interrupted run leaves the old one whole.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::journal::recover;
use super::paths::{folder_of, refusal, unwritable};
use super::pending::Pending;
use super::streams::is_dash;
use crate::lock::locked;
use crate::{Error, Remedy, Result};

/// Writes the files of one job, making their folders as needed.
#[derive(Debug)]
pub struct Output {
    may_replace: bool,
    /// The folders that are known to hold no interrupted set.
    recovered: Mutex<HashSet<PathBuf>>,
}

impl Output {
    /// Unless it `may_replace` files, one that exists is refused with [`Remedy::FORCE`].
    pub fn new(may_replace: bool) -> Self {
        Self { may_replace, recovered: Mutex::default() }
    }

    /// Fails if `path` may not be written. Call it before long work.
    pub fn permit(&self, path: &Path) -> Result<()> {
        self.existing(path).map(drop)
    }

    /// Writes a whole file.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stage(path, bytes)?.commit()
    }

    /// Writes files that belong together, all or none, as [`Pending::commit_together`] does.
    pub fn write_together(&self, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
        // Staging tries each path itself; this only spares the work before a later refusal.
        files.iter().skip(1).try_for_each(|(path, _)| self.permit(path.as_ref()))?;
        let staged = files.iter().map(|(path, bytes)| self.stage(path.as_ref(), bytes.as_ref()));
        Pending::commit_together(staged.collect::<Result<Vec<_>>>()?)
    }

    /// Writes a whole file, which appears only when it is committed.
    pub fn stage(&self, path: &Path, bytes: &[u8]) -> Result<Pending> {
        let mut pending = self.create(path)?;
        pending.write_all(bytes).map_err(|error| unwritable(path, &error))?;
        pending.close().map(|()| pending)
    }

    /// Starts a file that is too large to hold in memory. It appears only when it is committed.
    pub fn create(&self, path: &Path) -> Result<Pending> {
        Pending::start(path, self.existing(path)?.as_ref()).map_err(|error| unwritable(path, &error))
    }

    fn existing(&self, path: &Path) -> Result<Option<Metadata>> {
        if is_dash(path) {
            return Ok(None);
        }
        self.recover(folder_of(path))?;
        let refuse = |message, hint| Err(refusal(path, message, hint));
        match fs::metadata(path).ok() {
            Some(found) if found.is_dir() => refuse("this is a folder, where a file's name is needed", "name the file"),
            Some(found) if found.is_file() && !self.may_replace => {
                Err(Error::refused("the file exists").with_remedy(Remedy::FORCE, "replaces it").about(path))
            }
            Some(found) if found.permissions().readonly() => refuse("the file is read-only", "make it writable first"),
            found => Ok(found),
        }
    }

    fn recover(&self, folder: &Path) -> Result<()> {
        let mut recovered = locked(&self.recovered);
        if !recovered.contains(folder) {
            recover(folder)?;
            recovered.insert(folder.to_owned());
        }
        Ok(())
    }
}
