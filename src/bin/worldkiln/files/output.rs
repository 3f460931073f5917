//! Writing files. Each goes to a temporary name and is renamed into place, so an interrupted run leaves the old one whole.

use std::borrow::Borrow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempPath;
use worldkiln::{Error, ErrorKind};

use super::{folder_of, is_dash};
use crate::failure::{About, Failure, Outcome};

/// The temporary files that exist now, for Ctrl-C to remove.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            let paths = unfinished();
            paths.iter().for_each(|path| drop(fs::remove_file(path)));
            std::process::exit(130);
        });
    });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug, Clone, Copy)]
pub struct Output {
    may_replace: bool,
}

impl Output {
    pub fn new(may_replace: bool) -> Self {
        Self { may_replace }
    }

    /// Fails if `path` may not be written. Call it before long work.
    pub fn permit(&self, path: &Path) -> Outcome<()> {
        self.existing(path).map(drop)
    }

    /// Writes a whole file, making its folder if need be. `-` is stdout.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Outcome<()> {
        self.stage(path, bytes)?.commit()
    }

    /// Writes files that belong together: none is put in place until all are complete.
    pub fn write_together(&self, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Outcome<()> {
        // Staging tries each path itself; this only spares the work before a later refusal.
        files.iter().skip(1).try_for_each(|(path, _)| self.permit(path.as_ref()))?;
        let staged = files.iter().map(|(path, bytes)| self.stage(path.as_ref(), bytes.as_ref()));
        staged.collect::<Outcome<Vec<_>>>()?.into_iter().try_for_each(Pending::commit)
    }

    /// Writes a whole file, which appears only on [`Pending::commit`].
    pub fn stage(&self, path: &Path, bytes: &[u8]) -> Outcome<Pending> {
        let mut pending = self.create(path)?;
        pending.write_all(bytes).map_err(unwritable).about(path)?;
        pending.close().map(|()| pending)
    }

    /// Starts a file that is too large to hold in memory. It appears only on [`Pending::commit`].
    pub fn create(&self, path: &Path) -> Outcome<Pending> {
        let existing = self.existing(path)?;
        let start = || {
            let (sink, temporary) = match &existing {
                _ if is_dash(path) => (Sink::Stdout(io::stdout()), None),
                // A device or a pipe cannot be renamed over.
                Some(existing) if !existing.is_file() => (Sink::file(File::options().write(true).open(path)?), None),
                _ => {
                    // Replacing a link would leave the file behind it stale.
                    let target = if existing.is_some() { path.canonicalize()? } else { path.to_owned() };
                    let (file, temporary) = temporary_beside(&target, existing.as_ref())?;
                    (Sink::file(file), Some((temporary, target)))
                }
            };
            io::Result::Ok(Pending {
                path: path.to_owned(),
                sink,
                temporary,
                replaces: existing.is_some(),
                failure: None,
            })
        };
        start().map_err(unwritable).about(path)
    }

    fn existing(&self, path: &Path) -> Outcome<Option<fs::Metadata>> {
        let refuse = |message, hint| Err(Failure::refused(path, message, hint));
        match fs::metadata(path).ok().filter(|_| !is_dash(path)) {
            Some(found) if found.is_dir() => refuse("this is a folder, where a file's name is needed", "name the file"),
            Some(found) if found.is_file() && !self.may_replace => refuse("the file exists", "--force replaces it"),
            Some(found) if found.permissions().readonly() => refuse("the file is read-only", "make it writable first"),
            found => Ok(found),
        }
    }
}

fn temporary_beside(target: &Path, existing: Option<&fs::Metadata>) -> io::Result<(File, TempPath)> {
    let folder = folder_of(target);
    let create = || {
        let mut unfinished = unfinished();
        let open = |path: &Path| File::options().write(true).create_new(true).open(path);
        let (file, path) =
            tempfile::Builder::new().prefix(".worldkiln-").suffix(".tmp").make_in(folder, open)?.into_parts();
        unfinished.push(path.to_path_buf());
        io::Result::Ok((file, path))
    };
    let (file, path) = create().or_else(|_| fs::create_dir_all(folder).and_then(|()| create()))?;
    if let Some(existing) = existing {
        // Not every file system has permissions, and the content matters more.
        let _ = file.set_permissions(existing.permissions());
    }
    Ok((file, path))
}

enum Sink {
    Stdout(io::Stdout),
    File(BufWriter<File>),
    Closed,
}

impl Sink {
    fn file(file: File) -> Self {
        Self::File(BufWriter::new(file))
    }
}

/// A file being written. Dropping it leaves no trace.
pub struct Pending {
    path: PathBuf,
    sink: Sink,
    /// The temporary file and where it goes.
    temporary: Option<(TempPath, PathBuf)>,
    replaces: bool,
    /// Why a write failed. Such a file is never put in place.
    failure: Option<Error>,
}

impl Pending {
    /// Ends the writing, so that a full disk shows before anything is replaced.
    pub fn close(&mut self) -> Outcome<()> {
        self.failure.clone().map_or(Ok(()), Err).about(&self.path)?;
        let mut close = || {
            self.flush()?;
            match std::mem::replace(&mut self.sink, Sink::Closed) {
                // Only replacing can lose something in a power cut, and syncing is slow.
                Sink::File(file) if self.replaces && self.temporary.is_some() => file.get_ref().sync_data(),
                _ => Ok(()),
            }
        };
        close().map_err(unwritable).about(&self.path)
    }

    /// Puts the file in place.
    pub fn commit(mut self) -> Outcome<()> {
        self.close()?;
        let Some((temporary, target)) = self.take_temporary() else { return Ok(()) };
        let persisted = if self.replaces { temporary.persist(&target) } else { persist_new(temporary, &target) };
        persisted.map_err(|failed| unwritable(failed.error)).about(&self.path)
    }

    fn take_temporary(&mut self) -> Option<(TempPath, PathBuf)> {
        self.temporary.take().inspect(|(temporary, _)| unfinished().retain(|path| path != &**temporary))
    }
}

/// FAT and some network drives can neither link nor rename exclusively.
fn persist_new(temporary: TempPath, target: &Path) -> Result<(), tempfile::PathPersistError> {
    temporary.persist_noclobber(target).or_else(|failed| match failed.error.kind() {
        io::ErrorKind::AlreadyExists => Err(failed),
        _ => failed.path.persist(target),
    })
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.sink = Sink::Closed;
        self.take_temporary();
    }
}

impl Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Stdout(stdout) => unless_reader_left(stdout.write(bytes), bytes.len()),
            Sink::File(file) => file.write(bytes).inspect_err(|error| self.failure = Some(unwritable(error))),
            Sink::Closed => Err(io::Error::other("the file is closed")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Stdout(stdout) => unless_reader_left(stdout.flush(), ()),
            Sink::File(file) => file.flush(),
            Sink::Closed => Ok(()),
        }
    }
}

fn unless_reader_left<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}

fn unwritable(error: impl Borrow<io::Error>) -> Error {
    let error = error.borrow();
    let failure = Error::new(ErrorKind::Io, format!("cannot write it: {error}"));
    match error.kind() {
        io::ErrorKind::StorageFull => failure.with_hint("free some space; what was there before is untouched"),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            failure.with_hint("choose a folder that you may write to, or close the program that has the file open")
        }
        _ => failure,
    }
}

/// `folder/name`, for a name that came from a file: `/` may part it, but it cannot lead anywhere else, on any system.
pub fn inside(folder: &Path, name: &str) -> Outcome<PathBuf> {
    let is_plain = |part: &str| {
        let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
        let is_port = stem.len() == 4 && ["COM", "LPT"].iter().any(|port| stem.starts_with(port));
        let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) || (is_port && stem.ends_with(char::is_numeric));
        !(part.is_empty()
            || is_device
            || part.ends_with(['.', ' '])
            || part.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c)))
    };
    match name.split('/').all(is_plain) {
        true => Ok(name.split('/').fold(folder.to_owned(), |path, part| path.join(part))),
        false => {
            Err(Failure::refused(folder, format!("\"{name}\" cannot be a file's name in this folder"), "rename it"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_outside() {
        for name in ["../x", "a/../../x", "/etc/x", "..\\x", "C:x", "", ".", "nul.png", "COM1"] {
            assert!(inside(Path::new("out"), name).is_err(), "{name}");
        }
        assert_eq!(inside(Path::new("out"), "a/combat ü.png").unwrap(), Path::new("out/a/combat ü.png"));
    }

    #[test]
    fn an_abandoned_file_leaves_the_old_one_and_no_trace() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("castle.aiv");
        fs::write(&path, "old").unwrap();
        assert!(Output::new(false).write(&path, b"new").is_err());
        Output::new(true).create(&path).unwrap().write_all(b"half").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
