//! Reading an input.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::disk::{DiskFile, DiskFolder};
use super::journal::recover;
use super::paths::{About, folder_of, name_of, unreadable};
use super::search::find_one;
use super::streams::{is_dash, streams_at};
use crate::{Context, Document, Error, ErrorKind, Options, Result};

/// The most that is taken from a pipe or a file that is not game data.
const MOST_BYTES: u64 = 1 << 30;

/// A file in memory, with its place on disk.
#[derive(Debug)]
pub struct Opened {
    /// Where it is.
    pub path: PathBuf,
    /// Its content, until [`Opened::parse`] takes it.
    pub bytes: Vec<u8>,
    /// The files beside it.
    pub folder: DiskFolder,
    name: String,
}

impl Opened {
    /// The one file of ours that a user's path means, as [`find_one`] has it.
    pub fn find(path: &Path) -> Result<Self> {
        Self::file(&find_one(path)?)
    }

    /// The file of ours at a path that a [`Search`](super::Search) gave.
    pub fn file(path: &Path) -> Result<Self> {
        let bytes = match !is_dash(path) && path.is_file() {
            true => Document::load(&DiskFile::open(path).map_err(|error| unreadable(path, &error))?).about(path)?,
            false => read(path)?,
        };
        Ok(Self::with_bytes(path, bytes))
    }

    /// A file of any kind, such as a manifest, whose neighbours the library may ask for.
    pub fn any(path: &Path) -> Result<Self> {
        recover(folder_of(path))?;
        Ok(Self::with_bytes(path, read(path)?))
    }

    fn with_bytes(path: &Path, bytes: Vec<u8>) -> Self {
        let name = if is_dash(path) { String::new() } else { name_of(path) };
        Self { path: path.to_owned(), bytes, folder: DiskFolder::new(folder_of(path)), name }
    }

    /// Its name and folder, for the work on it.
    pub fn context(&self) -> Context<'_> {
        self.within(&Context::default())
    }

    /// Its name and folder, with the progress and the cancelling of `job`.
    pub fn within<'a>(&'a self, job: &Context<'a>) -> Context<'a> {
        job.with_file(&self.name, &self.folder)
    }

    /// Parses the file and lets go of its bytes.
    pub fn parse(&mut self, options: &Options) -> Result<Document> {
        Document::read_owned(std::mem::take(&mut self.bytes), options).about(&self.path)
    }

    /// As [`Opened::parse`], for a job that needs one type of file, such as a [`CastleFile`](crate::stronghold::CastleFile).
    pub fn parse_as<T: TryFrom<Document, Error = Error>>(&mut self, options: &Options) -> Result<T> {
        self.parse(options)?.try_into().about(&self.path)
    }
}

/// The bytes of any file, up to 1 GiB.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let too_large = || Error::new(ErrorKind::Limit, "the input is over 1 GiB, the limit for a file that is read whole");
    let failed = |error| unreadable(path, &error);
    let (source, size): (Box<dyn Read>, u64) = match streams_at(path) {
        Some(streams) => ((streams.input)(), 0),
        None => (Box::new(File::open(path).map_err(failed)?), path.metadata().map_err(failed)?.len()),
    };
    if size > MOST_BYTES {
        return Err(too_large().about(path));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large().about(path)) } else { Ok(bytes) }
}
