//! Titanfall's archives on a disk: opening one, testing its files, and taking them out.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::fs::paths::{About, refusal, unreadable};
use crate::fs::{DiskFolder, Output, folder_of, inside, name_of, real_path};
use crate::titanfall::vpk::{Archive, Entry, Selection};
use crate::{Context, Error, Result};

/// What became of the files that were asked of an archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Unpacked {
    /// Each file that a pattern matches, by path.
    pub files: Vec<UnpackedFile>,
    /// An error for each pattern that matches nothing.
    pub unmatched: Vec<Error>,
}

/// What became of one file of an archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct UnpackedFile {
    /// Its path in the archive.
    pub name: String,
    /// The number of bytes, unpacked.
    pub size: u64,
    /// Where it was written, if that was the job, or why it failed.
    pub outcome: Result<Option<PathBuf>>,
}

/// Reads the directory of an archive, whose name ends in `_dir.vpk`.
pub fn open_archive(path: &Path) -> Result<Archive> {
    if path.metadata().map_err(|error| unreadable(path, &error))?.is_dir() {
        return Err(refusal(path, "this is a folder", "name one archive: a file whose name ends in _dir.vpk"));
    }
    Archive::open(&name_of(path), Arc::new(DiskFolder::new(folder_of(path)))).about(path)
}

/// Unpacks the files that [match](Archive::select) `patterns` and checks their CRCs, but writes nothing.
pub fn verify_archive(path: &Path, patterns: &[impl AsRef<str>], context: &Context<'_>) -> Result<Unpacked> {
    let archive = open_archive(path)?;
    unpack_each(archive.select(patterns), context, |_, entry| archive.unpack(entry, &mut io::sink()).map(|()| None))
}

/// Writes the files that [match](Archive::select) `patterns` into `out_dir`, under their paths in the archive.
///
/// Each is written whole and with the right CRC, or not at all. One that fails stops no other.
pub fn extract_archive(
    path: &Path,
    patterns: &[impl AsRef<str>],
    out_dir: &Path,
    output: &Output,
    context: &Context<'_>,
) -> Result<Unpacked> {
    let archive = open_archive(path)?;
    if out_dir.is_file() {
        return Err(refusal(out_dir, "this is a file, where a folder is needed", "name a folder"));
    }
    let selection = archive.select(patterns);
    let inputs = archive.file_names().map(|name| place_of(&path.with_file_name(name))).collect();
    let mut targets = Targets { out_dir, real: real_path(out_dir), inputs, files: [].into(), folders: [].into() };
    let targets: Vec<_> = selection.entries.iter().map(|entry| targets.claim(entry.path())).collect();
    unpack_each(selection, context, |index, entry| {
        let target = targets[index].clone()?;
        let mut file = output.create(&target)?;
        let unpacked = archive.unpack(entry, &mut file);
        // If writing failed, closing says so in the better words.
        file.close().and(unpacked).and_then(|()| file.commit()).map(|()| Some(target))
    })
}

fn unpack_each(
    Selection { entries, unmatched }: Selection<'_>,
    context: &Context<'_>,
    unpack: impl Fn(usize, &Entry) -> Result<Option<PathBuf>> + Sync,
) -> Result<Unpacked> {
    let weight = |entry: &Entry| entry.size().min(u32::MAX.into());
    let (done, total) = (AtomicU64::new(0), entries.iter().map(|entry| weight(entry)).sum());
    let file = |(index, &entry): (usize, &&Entry)| {
        context.check_cancelled()?;
        let outcome = unpack(index, entry);
        context.report_progress(done.fetch_add(weight(entry), Ordering::Relaxed) + weight(entry), total)?;
        Ok(UnpackedFile { name: entry.path().to_owned(), size: entry.size(), outcome })
    };
    // Sizes differ a millionfold, so each file is a task of its own.
    let files = entries.par_iter().enumerate().with_max_len(1).map(file).collect::<Result<_>>()?;
    Ok(Unpacked { files, unmatched })
}

/// Gives each file its place before any is written, so that the outcome does not depend on the threads.
struct Targets<'a> {
    out_dir: &'a Path,
    real: PathBuf,
    /// The archive's own files.
    inputs: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Targets<'_> {
    fn claim(&mut self, name: &str) -> Result<PathBuf> {
        let refuse = |message: &str| Err(Error::refused(message));
        let Ok(target) = inside(self.out_dir, &name.replace('\\', "/")) else {
            return refuse("the path leads out of the output folder, or is none that Windows allows");
        };
        let real = real_path(&target);
        let place = lower_case(&real);
        if !real.starts_with(&self.real) {
            return refuse("a link in the output folder would lead the file out of it");
        } else if self.inputs.contains(&place) {
            return refuse("the file would replace a part of the archive");
        } else if self.folders.contains(&place) || place.ancestors().any(|path| self.files.contains(path)) {
            return refuse("an earlier file of the archive takes the same place");
        }
        self.folders.extend(place.ancestors().skip(1).map(Path::to_owned));
        self.files.insert(place);
        Ok(target)
    }
}

fn place_of(path: &Path) -> PathBuf {
    lower_case(&real_path(path))
}

/// Letter case counts for nothing, since what is written here is used on Windows.
fn lower_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
