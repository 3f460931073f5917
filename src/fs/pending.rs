//! A file that is being written.

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::claims::ensure_distinct;
use super::journal::{self, Staged, target_of};
use super::paths::unwritable;
use super::streams::streams_at;
use super::temporary::Temporary;
use crate::{Error, Result};

enum Sink {
    Stream(Box<dyn Write + Send>),
    File(BufWriter<File>),
    Closed,
}

/// A file that is being written under a temporary name. Dropping it leaves no trace.
pub struct Pending {
    path: PathBuf,
    // Before the temporary file, so that it is closed first.
    sink: Sink,
    staged: Option<Staged>,
    /// Why a write failed. Such a file is never put in place.
    failure: Option<Error>,
}

impl Pending {
    pub(super) fn start(path: &Path, existing: Option<&Metadata>) -> io::Result<Self> {
        let (sink, staged) = match (streams_at(path), existing) {
            (Some(streams), _) => (Sink::Stream((streams.output)()), None),
            // A device or a pipe cannot be renamed over.
            (_, Some(existing)) if !existing.is_file() => {
                (Sink::File(BufWriter::new(File::options().write(true).open(path)?)), None)
            }
            _ => {
                let (temporary, file) = Temporary::create(existing.map_or_else(|| path.into(), |_| target_of(path)))?;
                if let Some(existing) = existing {
                    // Not every file system has permissions, and the content matters more.
                    let _ = file.set_permissions(existing.permissions());
                }
                let staged = Staged { path: path.to_owned(), temporary, size: 0, replaces: existing.is_some() };
                (Sink::File(BufWriter::new(file)), Some(staged))
            }
        };
        Ok(Self { path: path.to_owned(), sink, staged, failure: None })
    }

    /// Ends the writing, so that a full disk shows before anything is replaced.
    pub fn close(&mut self) -> Result<()> {
        let closed = self.flush().and_then(|()| match std::mem::replace(&mut self.sink, Sink::Closed) {
            // Only replacing can lose something in a power cut, and syncing is slow.
            Sink::File(file) if self.staged.as_ref().is_some_and(|it| it.replaces) => file.get_ref().sync_data(),
            _ => Ok(()),
        });
        if let Err(error) = closed {
            self.failure.get_or_insert_with(|| unwritable(&self.path, &error));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Puts the file in place.
    pub fn commit(self) -> Result<()> {
        Self::commit_together([self])
    }

    /// Puts files that belong together in place: all of them, or none.
    ///
    /// If the process dies in between, the set is finished when this library next finds, opens or writes a file in
    /// one of its folders.
    pub fn commit_together(files: impl IntoIterator<Item = Self>) -> Result<()> {
        let closed = files.into_iter().map(|mut file| file.close().map(|()| file.staged));
        let staged: Vec<Staged> = closed.filter_map(Result::transpose).collect::<Result<_>>()?;
        if staged.len() > 1 {
            ensure_distinct(staged.iter().map(|file| &file.path), &[])?;
        }
        journal::commit(staged)
    }
}

impl Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Stream(stream) => unless_reader_left(stream.write(bytes), bytes.len()),
            Sink::File(file) => file.write(bytes),
            Sink::Closed => Err(io::Error::other("the file is closed")),
        };
        match (&written, &mut self.staged) {
            (Ok(length), Some(staged)) => staged.size += *length as u64,
            (Err(error), _) if error.kind() != io::ErrorKind::Interrupted => {
                self.failure = Some(unwritable(&self.path, error));
            }
            _ => {}
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Stream(stream) => unless_reader_left(stream.flush(), ()),
            Sink::File(file) => file.flush(),
            Sink::Closed => Ok(()),
        }
    }
}

impl fmt::Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("path", &self.path).finish_non_exhaustive()
    }
}

fn unless_reader_left<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}
