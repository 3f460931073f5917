//! The one walk through a folder: in the order of the names, through links, and into each folder once.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::journal::{JOURNAL, recover};
use super::paths::{folder_of, real_path, unreadable};
use crate::Error;

/// Something that a search met and left out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassedOver {
    /// The file, folder or link.
    pub path: PathBuf,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why a search left something out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// The folder that the job writes to.
    OutputFolder,
    /// A link that leads nowhere.
    DanglingLink,
    /// A link to a folder that is searched anyway, or that holds one.
    RepeatedFolder,
    /// A link that leads out of the fence.
    OutsideFence,
    /// A `._` file, in which macOS keeps notes on another file.
    AppleDouble,
    /// Another program's file, with an extension that a game uses too.
    OtherContent,
    /// A game's file that the job does not work on.
    OtherFormat,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutputFolder => "the folder that is written to is not searched for inputs",
            Self::DanglingLink => "the link leads nowhere",
            Self::RepeatedFolder => "the link leads back into or above a folder that is searched",
            Self::OutsideFence => "the link leads out of the opened folder",
            Self::AppleDouble => "an AppleDouble file holds only the notes of macOS on another file",
            Self::OtherContent => "the content is not the game's format of that extension",
            Self::OtherFormat => "another format is needed here",
        })
    }
}

/// Where a walk does not go. Both paths are real ones.
#[derive(Debug, Clone, Default)]
pub(super) struct Bounds {
    pub(super) output_folder: Option<PathBuf>,
    pub(super) fence: Option<PathBuf>,
}

/// What a walk met.
pub(super) enum Met {
    File(PathBuf),
    Folder(PathBuf),
    PassedOver(PassedOver),
    Error(Error),
}

impl Met {
    pub(super) fn passed_over(path: PathBuf, reason: Reason) -> Self {
        Self::PassedOver(PassedOver { path, reason })
    }
}

/// Everything down to `depth` levels below `root`, once every interrupted set there is finished.
pub(super) fn walk(root: &Path, depth: usize, bounds: &Bounds) -> Vec<Met> {
    if let Err(error) = recover(root) {
        return vec![Met::Error(error)];
    }
    let list = || {
        let mut walk = Walk { bounds, searched: Vec::new(), met: Vec::new() };
        walk.enter(root, real_path(root), depth);
        walk.met
    };
    let met = list();
    let journals = met.iter().filter_map(|met| match met {
        Met::File(path) if path.ends_with(JOURNAL) => Some(recover(folder_of(path))),
        _ => None,
    });
    match journals.collect::<Vec<_>>() {
        none if none.is_empty() => met,
        recovered => recovered.into_iter().filter_map(Result::err).map(Met::Error).chain(list()).collect(),
    }
}

struct Walk<'a> {
    bounds: &'a Bounds,
    /// The real paths of the root and of the linked folders that were entered.
    searched: Vec<PathBuf>,
    met: Vec<Met>,
}

impl Walk<'_> {
    fn enter(&mut self, root: &Path, real: PathBuf, depth: usize) {
        let output = self.bounds.output_folder.as_deref().and_then(|output| output.strip_prefix(&real).ok());
        let output = output.map(|relative| root.join(relative));
        self.searched.push(real);
        let mut entries = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(link) if link.path_is_symlink() => self.follow(link.path(), depth - link.depth()),
                Ok(folder) if output.as_deref() == Some(folder.path()) => {
                    entries.skip_current_dir();
                    self.met.push(Met::passed_over(folder.into_path(), Reason::OutputFolder));
                }
                Ok(folder) if folder.file_type().is_dir() => self.met.push(Met::Folder(folder.into_path())),
                Ok(file) if file.file_type().is_file() => self.met.push(Met::File(file.into_path())),
                Ok(_pipe_or_device) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    self.met.push(Met::Error(unreadable(&path, &cause)));
                }
            }
        }
    }

    fn follow(&mut self, link: &Path, depth: usize) {
        let (path, real) = (link.to_owned(), real_path(link));
        let is_repeated = || self.searched.iter().any(|other| real.starts_with(other) || other.starts_with(&real));
        let met = match link.metadata() {
            Err(_) => Met::passed_over(path, Reason::DanglingLink),
            Ok(_) if self.bounds.fence.as_ref().is_some_and(|fence| !real.starts_with(fence)) => {
                Met::passed_over(path, Reason::OutsideFence)
            }
            Ok(file) if file.is_file() => Met::File(path),
            Ok(other) if !other.is_dir() => return,
            Ok(_) if self.bounds.output_folder.as_ref() == Some(&real) => Met::passed_over(path, Reason::OutputFolder),
            Ok(_) if depth == 0 => Met::Folder(path),
            Ok(_) if is_repeated() => Met::passed_over(path, Reason::RepeatedFolder),
            Ok(_) => {
                self.met.push(Met::Folder(path));
                return self.enter(link, real, depth);
            }
        };
        self.met.push(met);
    }
}
