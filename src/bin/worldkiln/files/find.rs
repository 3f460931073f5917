//! From the paths on the command line to the files that they mean.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use worldkiln::firefall::vtex::Index;
use worldkiln::{Document, ErrorKind, Format};

use super::{DiskFolder, folder_of, is_dash, name_of};
use crate::failure::{About, Failure, Outcome};

/// A file to work on.
#[derive(Debug, Clone)]
pub struct Input {
    pub path: PathBuf,
    /// How many folders deep it was found, counting the one that was given; 0 if it was named itself.
    depth: usize,
}

impl Input {
    pub fn is_from_folder(&self) -> bool {
        self.depth > 0
    }

    /// The subfolders between the folder that was given and the file.
    pub fn subfolders(&self) -> PathBuf {
        let folders: Vec<_> = self.path.iter().rev().skip(1).take(self.depth.saturating_sub(1)).collect();
        folders.into_iter().rev().collect()
    }
}

/// The paths that a wildcard matches, since Windows shells leave that to the program; or else the path itself.
pub fn expand(path: &Path) -> Outcome<Vec<PathBuf>> {
    let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()) else {
        return Ok(vec![path.to_owned()]);
    };
    // Brackets are common in the names of mods, and no wildcard on Windows.
    let pattern = pattern.replace('[', "[[]");
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let matches: Vec<PathBuf> = glob::glob_with(&pattern, options).into_iter().flatten().flatten().collect();
    match matches.is_empty() {
        true => Err(Failure::refused(path, "no file matches", "* stands for any letters, and ? for one")),
        false => Ok(matches),
    }
}

/// Every file that `paths` mean, in a fixed order, found as it is needed. The folder `skip` is not entered.
pub fn find<'a>(paths: &'a [PathBuf], skip: Option<&'a Path>) -> impl Iterator<Item = Outcome<Input>> + 'a {
    let expanded = paths.iter().flat_map(|path| match expand(path) {
        Ok(paths) => paths.into_iter().map(Ok).collect(),
        Err(failure) => vec![Err(failure)],
    });
    // `static.vtex*` means one set, not eight.
    let mut last_index = None;
    let inputs = expanded.flat_map(move |path| -> Box<dyn Iterator<Item = Outcome<Input>>> {
        match path {
            Ok(folder) if !is_dash(&folder) && folder.is_dir() => Box::new(walk(folder, skip)),
            file => Box::new([file.and_then(index_or_itself).map(|path| Input { path, depth: 0 })].into_iter()),
        }
    });
    inputs.filter(move |input| match input {
        Ok(input) if format_by_name(&input.path) == Some(Format::VtexIndex) => {
            last_index.replace(input.path.clone()).as_ref() != Some(&input.path)
        }
        _ => true,
    })
}

/// The one file that `path` means. A folder means the only file in it, or its only virtual texture.
pub fn find_one(path: &Path) -> Outcome<PathBuf> {
    let found: Vec<PathBuf> = find(&[path.to_owned()], None).map(|input| Ok(input?.path)).collect::<Outcome<_>>()?;
    let indexes: Vec<&PathBuf> = found.iter().filter(|path| format_by_name(path) == Some(Format::VtexIndex)).collect();
    match (found.as_slice(), indexes.as_slice()) {
        ([only], _) | (_, &[only]) => Ok(only.clone()),
        _ => Err(Failure::refused(
            path,
            format!("this means {} files, where one is needed", found.len()),
            "name the file",
        )),
    }
}

fn format_by_name(path: &Path) -> Option<Format> {
    Format::split_name(&name_of(path)).map(|(_, format)| format).filter(|format| !format.is_export())
}

fn index_or_itself(path: PathBuf) -> Outcome<PathBuf> {
    let Some(index) = Index::name_beside(&name_of(&path)) else { return Ok(path) };
    let found = DiskFolder::new(folder_of(&path)).find(&index).map(|found| path.with_file_name(name_of(&found)));
    found.ok_or_else(|| {
        let hint = "tiles can be read only with the index of their own build; copy it into this folder";
        Failure::refused(&path, format!("there is no {index} beside this level of a virtual texture"), hint)
    })
}

fn walk(folder: PathBuf, skip: Option<&Path>) -> impl Iterator<Item = Outcome<Input>> {
    let is_skipped = move |path: &Path| {
        skip.and_then(|skip| skip.canonicalize().ok())
            .is_some_and(|skip| path.canonicalize().is_ok_and(|real| real == skip))
    };
    let entries = WalkDir::new(&folder).sort_by_file_name().into_iter();
    let entries = entries
        .filter_entry(move |entry| entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped(entry.path()));
    let root = folder.clone();
    let mut inputs = entries
        .filter_map(move |entry| match entry {
            Ok(entry) => is_wanted(&entry).then(|| Ok(Input { depth: entry.depth(), path: entry.into_path() })),
            Err(error) => {
                let path = error.path().unwrap_or(&root).to_owned();
                Some(Err(std::io::Error::from(error)).about(&path))
            }
        })
        .peekable();
    let hint =
        "a folder is searched for .aiv, .aivjson, .vtex_idx, .worldDir, .worldMap, .stbsp and documents in .json";
    let nothing = inputs
        .peek()
        .is_none()
        .then(|| Err(Failure::refused(&folder, "the folder holds no file that worldkiln reads", hint)));
    inputs.chain(nothing)
}

fn is_wanted(entry: &walkdir::DirEntry) -> bool {
    let path = entry.path();
    let is_file = || entry.file_type().is_file() || path.is_file();
    match format_by_name(path) {
        Some(Format::Json) => is_file() && is_our_json(path),
        format => format.is_some() && is_file(),
    }
}

/// Mods are full of other programs' `.json`, which is no fault of theirs.
fn is_our_json(path: &Path) -> bool {
    const LARGEST_FOREIGN: u64 = 4 << 20;
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > LARGEST_FOREIGN) {
        return true;
    }
    let Ok(bytes) = fs::read(path) else { return true };
    match Document::read(&bytes, &Default::default()) {
        Err(error) if error.kind() == ErrorKind::Unrecognised => false,
        Err(_) => Format::recognise(&bytes) != Ok(Format::Json) || bytes.windows(8).any(|key| key == b"\"format\""),
        Ok(_) => true,
    }
}
