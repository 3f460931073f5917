//! Putting a set of files in place, all or nothing.
//!
//! Every new file is complete under a temporary name before a journal lists them, in the folder that holds the whole
//! set. Then each old file is renamed aside and the new one takes its name. A failure undoes those renames. At every
//! moment in between each new file exists, under one of its two names, so after a kill whoever finds the journal can
//! finish the set. Finishing only moves files that have names of ours, so a journal that came with a download can
//! delete nothing.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::paths::{folder_of, real_path, refusal, unwritable};
use super::temporary::{Temporary, new_file, old_file, uninterrupted};
use crate::lock::locked;
use crate::{Error, ErrorKind, Result};

pub(super) const JOURNAL: &str = ".worldkiln-journal";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

/// A file of a set that is complete and waits to be put in place.
#[derive(Debug)]
pub(super) struct Staged {
    /// As the caller spelled it.
    pub(super) path: PathBuf,
    pub(super) temporary: Temporary,
    pub(super) size: u64,
    pub(super) replaces: bool,
}

#[derive(Serialize, Deserialize)]
struct Journal {
    version: u32,
    #[serde(default)]
    files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// From the journal's folder.
    path: Vec<Name>,
    id: u64,
    size: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Name {
    Text(String),
    Other(OsString),
}

impl Entry {
    fn path_in(&self, folder: &Path) -> Option<PathBuf> {
        let parts = self.path.iter().map(|name| match name {
            Name::Text(text) => Path::new(text),
            Name::Other(name) => Path::new(name),
        });
        let relative: PathBuf = parts.collect();
        relative.components().all(|part| matches!(part, Component::Normal(_))).then(|| folder.join(relative))
    }
}

/// Puts every file in place, or none.
pub(super) fn commit(mut files: Vec<Staged>) -> Result<()> {
    let _uninterrupted = uninterrupted();
    if files.len() > 1 {
        return commit_set(files);
    }
    let Some(file) = files.pop() else { return Ok(()) };
    let (new, target) = (&file.temporary.path, &file.temporary.target);
    let renamed = if file.replaces { fs::rename(new, target) } else { rename_to_free_name(new, target) };
    renamed.map(|()| file.temporary.keep()).map_err(|error| unwritable(&file.path, &error))
}

fn rename_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() { Err(io::ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

fn commit_set(files: Vec<Staged>) -> Result<()> {
    // Windows keeps the name of a deleted journal taken for as long as another thread waits for its lock.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = locked(&TURN);
    let (folder, journal) = describe(&files)?;
    let failed = |error| unwritable(&files[0].path, &error);
    let mut lock = Lock::take(&folder, true).map_err(failed)?;
    if let Some(earlier) = lock.read() {
        earlier.finish(&folder)?;
    }
    if let Err(error) = lock.write(&journal, files.iter().any(|file| file.replaces)) {
        let _ = lock.remove();
        return Err(failed(error));
    }

    let mut renames = Vec::new();
    let placed = files.iter().try_for_each(|file| {
        let Temporary { target, id, .. } = &file.temporary;
        let aside = file.replaces.then(|| (target.clone(), old_file(target, *id)));
        aside.into_iter().chain([(new_file(target, *id), target.clone())]).try_for_each(|(from, to)| {
            rename_to_free_name(&from, &to).map_err(|error| unwritable(&file.path, &error))?;
            renames.push((from, to));
            Ok(())
        })
    });
    let Err(error): Result<()> = placed else {
        for Staged { temporary, replaces, .. } in files {
            if replaces {
                let _ = fs::remove_file(old_file(&temporary.target, temporary.id));
            }
            temporary.keep();
        }
        let _ = lock.remove();
        return Ok(());
    };
    match renames.iter().rev().try_for_each(|(from, to)| fs::rename(to, from)).and_then(|()| lock.remove()) {
        Ok(()) => Err(error.with_detail("the files that belong with it are as they were")),
        Err(_) => {
            files.into_iter().for_each(|file| file.temporary.keep());
            Err(error.with_detail("the new files are kept, and worldkiln puts them in place when it next opens one"))
        }
    }
}

/// The folder that holds all of the files, and their journal.
fn describe(files: &[Staged]) -> Result<(PathBuf, Journal)> {
    let absolute = |file: &Staged| std::path::absolute(&file.path).map_err(|error| unwritable(&file.path, &error));
    let paths = files.iter().map(absolute).collect::<Result<Vec<_>>>()?;
    let apart = || refusal(&files[0].path, "files that belong together must lie under one folder", "choose one");
    let mut above = folder_of(&paths[0]).ancestors();
    let folder = above.find(|folder| paths.iter().all(|path| path.starts_with(folder))).ok_or_else(apart)?;
    let entries = files.iter().zip(&paths).map(|(file, path)| {
        let parts = path.iter().skip(folder.iter().count());
        let path = parts.map(|part| part.to_owned().into_string().map_or_else(Name::Other, Name::Text)).collect();
        let entry = Entry { path, id: file.temporary.id, size: file.size };
        entry.path_in(folder).map(|_| entry).ok_or_else(apart)
    });
    Ok((folder.to_owned(), Journal { version: VERSION, files: entries.collect::<Result<_>>()? }))
}

/// Finishes each interrupted set that has a file in `folder` or below it.
pub(super) fn recover(folder: &Path) -> Result<()> {
    let folder = real_path(folder);
    for above in folder.ancestors().filter(|above| above.join(JOURNAL).is_file()) {
        let _uninterrupted = uninterrupted();
        // A run that is still at work holds the lock, and has removed its journal by the time that it lets go.
        let Ok(mut lock) = Lock::take(above, false) else { continue };
        let reaches = |entry: &Entry| entry.path_in(above).is_some_and(|path| path.starts_with(&folder));
        if let Some(journal) = lock.read().filter(|journal| above == folder || journal.files.iter().any(reaches)) {
            journal.finish(above)?;
            let _ = fs::remove_file(&lock.path);
        }
    }
    Ok(())
}

impl Journal {
    fn finish(&self, folder: &Path) -> Result<()> {
        let stuck = |path: &Path, cause: &str, hint: &str| {
            let message = format!("an interrupted write of files that belong together cannot be finished: {cause}");
            Error::new(ErrorKind::Io, message).with_hint(hint).about(path)
        };
        if self.version != VERSION {
            return Err(stuck(folder, "another version of worldkiln began it", "open the folder with that version"));
        }
        let places = self.files.iter().filter_map(|entry| Some((entry, target_of(&entry.path_in(folder)?))));
        let places: Vec<_> = places.collect();
        let waiting: Vec<_> = places.iter().filter(|(entry, target)| new_file(target, entry.id).exists()).collect();
        for (entry, target) in places.iter().filter(|_| !waiting.is_empty()) {
            let new = fs::metadata(new_file(target, entry.id)).or_else(|_| fs::metadata(target));
            if !new.is_ok_and(|new| new.len() == entry.size) {
                let hint = format!("delete {} and write the set again", folder.join(JOURNAL).display());
                return Err(stuck(target, "this file has changed since", &hint));
            }
        }
        for (entry, target) in waiting {
            let hint = "close the program that has the file open, and try again";
            fs::rename(new_file(target, entry.id), target).map_err(|error| stuck(target, &error.to_string(), hint))?;
        }
        places.iter().for_each(|(entry, target)| drop(fs::remove_file(old_file(target, entry.id))));
        Ok(())
    }
}

/// The file that writing to `path` changes. Replacing a link would leave the file behind it stale.
pub(super) fn target_of(path: &Path) -> PathBuf {
    let hops = std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(link.read_link().ok()?)));
    hops.take(40).last().unwrap_or_default()
}

/// A folder's journal, which no other run touches until this is dropped.
struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    fn take(folder: &Path, for_writing: bool) -> io::Result<Self> {
        let path = folder.join(JOURNAL);
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other(format!("{JOURNAL} beside it is not a plain file")));
        }
        loop {
            let file = File::options().read(true).write(for_writing).create(for_writing).truncate(false).open(&path)?;
            // Some network drives have no locks.
            let _ = file.lock();
            // Whoever held the lock may have removed the file.
            let is_gone = match same_file::Handle::from_path(&path) {
                Ok(named) => named != same_file::Handle::from_file(file.try_clone()?)?,
                Err(error) => error.kind() == io::ErrorKind::NotFound,
            };
            if !is_gone {
                return Ok(Self { path, file });
            }
        }
    }

    /// A journal that is cut off was never acted on.
    fn read(&mut self) -> Option<Journal> {
        serde_json::from_reader(io::BufReader::new((&self.file).take(MOST_BYTES))).ok()
    }

    fn write(&mut self, journal: &Journal, must_outlast_power_cut: bool) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.file.write_all(&serde_json::to_vec(journal)?)?;
        if must_outlast_power_cut { self.file.sync_data() } else { Ok(()) }
    }

    fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path).or_else(|_| self.file.set_len(0))
    }
}
