//! Reading an input.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use worldkiln::{Context, Document, Error, ErrorKind, Format, Options};

use super::{DiskFile, DiskFolder, find_one, folder_of, is_dash, name_of};
use crate::failure::{About, Failure, Outcome};

/// The most that is taken from a pipe or a file that is not game data.
const MOST_BYTES: u64 = 1 << 30;

/// A file in memory, with its place on disk.
pub struct Opened {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub folder: DiskFolder,
    name: String,
}

impl Opened {
    /// The one file of ours that a command-line argument means: also through a folder, a level file, a wildcard or `-`.
    pub fn argument(path: &Path) -> Outcome<Self> {
        Self::file(&find_one(path)?)
    }

    /// The file of ours at exactly this path.
    pub fn file(path: &Path) -> Outcome<Self> {
        let bytes = match !is_dash(path) && path.is_file() {
            true => Document::load(&DiskFile::open(path).map_err(unreadable).about(path)?).about(path)?,
            false => read(path)?,
        };
        Ok(Self::with_bytes(path, bytes))
    }

    /// Any file, such as a map, whose neighbours the library may ask for.
    pub fn any(path: &Path) -> Outcome<Self> {
        Ok(Self::with_bytes(path, read(path)?))
    }

    fn with_bytes(path: &Path, bytes: Vec<u8>) -> Self {
        let name = if is_dash(path) { String::new() } else { name_of(path) };
        Self { path: path.to_owned(), bytes, folder: DiskFolder::new(folder_of(path)), name }
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(&self.name, &self.folder)
    }

    /// Parses the file and lets go of its bytes.
    pub fn parse(&mut self, options: &Options) -> Outcome<Document> {
        Document::read_owned(std::mem::take(&mut self.bytes), options).about(&self.path)
    }

    /// The failure for a command that was given a file of another format.
    pub fn wrong_format(&self, found: &Document, wanted: Format) -> Failure {
        let message = format!("this is {}, and the command needs {wanted}", found.format());
        Failure::refused(&self.path, message, "`worldkiln info` says what a file is")
    }
}

/// The bytes of any file, or of stdin for `-`.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let too_large =
        || Err(Error::new(ErrorKind::Limit, "the input is over 1 GiB, the limit for a file that is read whole"));
    let size = if is_dash(path) { 0 } else { fs::metadata(path).map_err(unreadable).about(path)?.len() };
    if size > MOST_BYTES {
        return too_large().about(path);
    }
    let source: Box<dyn Read> = match is_dash(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(unreadable).about(path)?),
    };
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable).about(path)?;
    if bytes.len() as u64 > MOST_BYTES { too_large().about(path) } else { Ok(bytes) }
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::Io, "there is no such file or folder"),
        _ => Error::new(ErrorKind::Io, format!("cannot read it: {error}")),
    }
}
