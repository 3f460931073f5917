//! From the paths that a user gives to the files that they mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::disk::{DiskFile, DiskFolder};
use super::journal::recover;
use super::paths::{folder_of, name_of, real_path, refusal};
use super::streams::is_dash;
use super::walk::{Bounds, Met, PassedOver, Reason, walk};
use super::wildcard::{matches, unless_apple_double};
use crate::document::claim;
use crate::firefall::vtex::Index;
use crate::{Error, Format, Result};

/// A file to work on.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// Where it is.
    pub path: PathBuf,
    /// The game's format that it seems to have: that of its extension, or the one that a document in a folder names.
    pub format: Option<Format>,
    /// How many folders deep it was found, counting the one that was given; 0 if it was named itself.
    depth: usize,
}

impl Input {
    /// Whether it was found in a folder, not named or matched by a wildcard.
    pub fn is_from_folder(&self) -> bool {
        self.depth > 0
    }

    /// The subfolders between the folder that was given and the file.
    pub fn subfolders(&self) -> PathBuf {
        let folders: Vec<_> = self.path.iter().rev().skip(1).take(self.depth.saturating_sub(1)).collect();
        folders.into_iter().rev().collect()
    }

    /// Its place in `out_dir`: the same subfolders and name.
    pub fn place_in(&self, out_dir: &Path) -> PathBuf {
        let name = if is_dash(&self.path) { "stdin".as_ref() } else { self.path.file_name().unwrap_or_default() };
        out_dir.join(self.subfolders()).join(name)
    }

    /// Its place in `out_dir`, with another extension.
    pub fn output_in(&self, out_dir: &Path, extension: &str) -> PathBuf {
        with_extension(&self.place_in(out_dir), extension)
    }
}

/// `path` with `extension` for its own, which is both parts of `.aiv.json`.
pub(super) fn with_extension(path: &Path, extension: &str) -> PathBuf {
    let name = name_of(path);
    let is_double = Format::split_name(&name).is_some_and(|(stem, _)| name[stem.len() + 1..].contains('.'));
    if is_double { path.with_extension("") } else { path.to_owned() }.with_extension(extension)
}

/// What a [`Search`] gives.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Found {
    /// The files, in a fixed order.
    pub inputs: Vec<Input>,
    /// The paths that gave no file or could not be read. They stop nothing.
    pub errors: Vec<Error>,
    /// What was left out that a user might have expected.
    pub passed_over: Vec<PassedOver>,
}

/// Finds the files that paths mean, after finishing any interrupted set among them.
///
/// A folder means each file at any depth that has a known extension, and where other programs use that extension too,
/// our content. Links are followed, and no folder is entered twice. A level of a virtual texture means its index.
#[derive(Debug, Clone, Default)]
pub struct Search {
    bounds: Bounds,
    depth: Option<usize>,
    formats: Option<&'static [Format]>,
    also: Option<fn(&str) -> bool>,
}

impl Search {
    /// Stays out of the folder that the job writes to, unless that is given itself.
    #[must_use]
    pub fn skipping(mut self, out_dir: &Path) -> Self {
        self.bounds.output_folder = Some(real_path(out_dir));
        self
    }

    /// Follows no link that leads out of `fence`.
    #[must_use]
    pub(super) fn fenced(mut self, fence: &Path) -> Self {
        self.bounds.fence = Some(real_path(fence));
        self
    }

    /// Stays out of subfolders.
    #[must_use]
    pub(super) fn shallow(self) -> Self {
        Self { depth: Some(1), ..self }
    }

    /// In a folder, takes only these formats and their documents.
    #[must_use]
    pub fn only(self, formats: &'static [Format]) -> Self {
        Self { formats: Some(formats), ..self }
    }

    /// In a folder, also takes the files of no format whose names pass this test.
    #[must_use]
    pub(super) fn also(self, is_wanted: fn(&str) -> bool) -> Self {
        Self { also: Some(is_wanted), ..self }
    }

    /// Searches files, folders and wildcards.
    pub fn find(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Found {
        let (mut found, mut recovered) = (Found::default(), HashSet::new());
        for path in paths {
            let path = path.as_ref().to_owned();
            let met = matches(&path, &self.bounds).unwrap_or_else(|error| Some(vec![Met::Error(error)]));
            let is_folder = !is_dash(&path) && path.is_dir();
            for met in met.unwrap_or_else(|| vec![if is_folder { Met::Folder(path) } else { Met::File(path) }]) {
                match met {
                    Met::Folder(folder) => self.search_folder(&folder, &mut found),
                    Met::File(path) => match named(path, &mut recovered) {
                        // `static.vtex*` means one set, not eight.
                        Ok(set) if set.format == Some(Format::VtexIndex) && found.inputs.last() == Some(&set) => {}
                        Ok(input) => found.inputs.push(input),
                        Err(error) => found.errors.push(error),
                    },
                    Met::PassedOver(passed) => found.passed_over.push(passed),
                    Met::Error(error) => found.errors.push(error),
                }
            }
        }
        found
    }

    fn search_folder(&self, folder: &Path, found: &mut Found) {
        let before = (found.inputs.len(), found.errors.len());
        for met in walk(folder, self.depth.unwrap_or(usize::MAX), &self.bounds) {
            let met = match met {
                Met::File(path) if self.is_candidate(&path) => unless_apple_double(path),
                Met::File(_) => continue,
                other => other,
            };
            match met {
                Met::File(path) => self.add(folder, path, found),
                Met::Folder(_) => {}
                Met::PassedOver(passed) => found.passed_over.push(passed),
                Met::Error(error) => found.errors.push(error),
            }
        }
        if before == (found.inputs.len(), found.errors.len()) {
            found.errors.push(match self.formats {
                Some(formats) => {
                    let names = formats.iter().map(|format| format!(".{}", format.extension()));
                    let message = format!("the folder holds no {}", names.collect::<Vec<_>>().join(" or "));
                    refusal(folder, message, "check the folder's name")
                }
                None => {
                    let hint = format!("worldkiln reads {}", Format::readable());
                    refusal(folder, "the folder holds no file that worldkiln reads", hint)
                }
            });
        }
    }

    fn is_candidate(&self, path: &Path) -> bool {
        format_by_name(path).is_some() || self.also.is_some_and(|is_wanted| is_wanted(&name_of(path)))
    }

    fn add(&self, folder: &Path, path: PathBuf, found: &mut Found) {
        let format = match format_by_name(&path) {
            Some(named) if named.shares_extension() => {
                let unread = Some(Some(named).filter(|named| *named != Format::Json));
                match DiskFile::open(&path).map_or(unread, |file| claim(named, &file)) {
                    Some(format) => format,
                    // Mods are full of other programs' `.json`, which nobody expects us to read.
                    None if named == Format::Json => return,
                    None => return found.passed_over.push(PassedOver { path, reason: Reason::OtherContent }),
                }
            }
            format => format,
        };
        if format.zip(self.formats).is_some_and(|(format, wanted)| !wanted.contains(&format)) {
            return found.passed_over.push(PassedOver { path, reason: Reason::OtherFormat });
        }
        let depth = path.strip_prefix(folder).map_or(1, |relative| relative.iter().count());
        found.inputs.push(Input { path, format, depth });
    }
}

/// The one file that `path` means. A folder means the only file in it, or its only virtual texture.
pub fn find_one(path: &Path) -> Result<PathBuf> {
    let Found { inputs, errors, .. } = Search::default().find([path]);
    errors.into_iter().next().map_or(Ok(()), Err)?;
    // A level or a map beside the file that is meant does not make the folder ambiguous.
    let is_meant: [fn(Option<Format>) -> bool; 3] =
        [|_| true, |format| !format.is_some_and(Format::shares_extension), |format| format == Some(Format::VtexIndex)];
    let only = is_meant.into_iter().find_map(|is_meant| {
        let mut meant =
            inputs.iter().filter(|input| is_meant(format_by_name(&input.path).filter(|it| *it != Format::Json)));
        meant.next().filter(|_| meant.next().is_none())
    });
    let several = || refusal(path, format!("this means {} files, where one is needed", inputs.len()), "name the file");
    only.map(|input| input.path.clone()).ok_or_else(several)
}

fn format_by_name(path: &Path) -> Option<Format> {
    Format::split_name(&name_of(path)).map(|(_, format)| format).filter(|format| !format.is_export())
}

fn named(mut path: PathBuf, recovered: &mut HashSet<PathBuf>) -> Result<Input> {
    let folder = folder_of(&path).to_owned();
    if !recovered.contains(&folder) {
        recover(&folder)?;
        recovered.insert(folder.clone());
    }
    if let Some(index) = Index::name_beside(&name_of(&path)) {
        let found = DiskFolder::new(&folder).find(&index).ok_or_else(|| {
            let hint = "tiles can be read only with the index of their own build; copy it into this folder";
            refusal(&path, format!("there is no {index} beside this level of a virtual texture"), hint)
        })?;
        path.set_file_name(found.file_name().unwrap_or_default());
    }
    Ok(Input { format: format_by_name(&path).filter(|format| *format != Format::Json), path, depth: 0 })
}
