//! Temporary files. The process keeps a list of them, so that Ctrl-C leaves none behind.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::paths::{OWN_PREFIX, folder_of};
use crate::lock::locked;

/// What this process has made and not yet put to use.
struct Unfinished {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { files: BTreeSet::new(), folders: BTreeSet::new() });
static COMMITS: RwLock<()> = RwLock::new(());

fn unfinished() -> MutexGuard<'static, Unfinished> {
    locked(&UNFINISHED)
}

/// While this is held, [`abandon_writes`] waits.
pub(super) fn uninterrupted() -> RwLockReadGuard<'static, ()> {
    COMMITS.read().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to exit, as on Ctrl-C: lets the sets that are being put in place finish, and removes
/// every other file that is being written. Any later write waits for ever.
pub fn abandon_writes() {
    let commits = COMMITS.write();
    let mut unfinished = unfinished();
    std::mem::take(&mut unfinished.files).iter().for_each(|path| unfinished.discard(path));
    std::mem::forget((commits, unfinished));
}

impl Unfinished {
    /// Removes a file, and the folders that were made for it alone.
    fn discard(&mut self, path: &Path) {
        self.files.remove(path);
        let _ = fs::remove_file(path);
        for folder in path.ancestors().skip(1) {
            if !self.folders.contains(folder) || fs::remove_dir(folder).is_err() {
                break;
            }
            self.folders.remove(folder);
        }
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|above| !above.as_os_str().is_empty() && !above.exists());
        self.folders.extend(missing.map(Path::to_owned));
        fs::create_dir_all(folder)
    }
}

/// A file beside its target, under a name of ours. Dropping it removes it.
#[derive(Debug)]
pub(super) struct Temporary {
    pub(super) target: PathBuf,
    pub(super) id: u64,
    pub(super) path: PathBuf,
    is_kept: bool,
}

impl Temporary {
    /// Makes the file, and its folder if need be.
    pub(super) fn create(target: PathBuf) -> io::Result<(Self, File)> {
        let id = RandomState::new().hash_one(std::process::id());
        let path = new_file(&target, id);
        let create = || File::options().write(true).create_new(true).open(&path);
        let mut unfinished = unfinished();
        let file = create().or_else(|_| unfinished.make_folder(folder_of(&target)).and_then(|()| create()))?;
        unfinished.files.insert(path.clone());
        Ok((Self { target, id, path, is_kept: false }, file))
    }

    /// Lets go of a file that is in place, or that a journal still needs.
    pub(super) fn keep(mut self) {
        self.is_kept = true;
        unfinished().files.remove(&self.path);
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_kept {
            unfinished().discard(&self.path);
        }
    }
}

/// Where the new content of `target` waits.
pub(super) fn new_file(target: &Path, id: u64) -> PathBuf {
    target.with_file_name(format!("{OWN_PREFIX}{id:016x}.tmp"))
}

/// Where the old content of `target` waits while its set is put in place.
pub(super) fn old_file(target: &Path, id: u64) -> PathBuf {
    target.with_file_name(format!("{OWN_PREFIX}{id:016x}.old"))
}
