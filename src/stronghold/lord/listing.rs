//! The paths of a pack's files, looked up as Windows would.

use crate::stronghold::slots::split_path;

pub(super) struct Listing<'a> {
    /// Each path after its lower case, in order.
    paths: Vec<(String, &'a str)>,
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The part of `name` before `extension`, which has its dot and matches in any letter case.
pub(super) fn stem<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
    end.eq_ignore_ascii_case(extension).then_some(stem)
}

/// `folder` itself, then each that holds it, down to the pack's own.
pub(super) fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| split_path(folder).0))
}

impl<'a> Listing<'a> {
    /// Leaves out the companions that macOS puts beside files.
    pub(super) fn new(paths: &'a [String]) -> Self {
        let own = paths.iter().filter(|path| !split_path(path).1.starts_with("._"));
        let mut paths: Vec<_> = own.map(|path| (path.to_lowercase(), path.as_str())).collect();
        paths.sort();
        Self { paths }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'a str> {
        self.paths.iter().map(|&(_, path)| path)
    }

    fn starting_with(&self, start: String) -> impl Iterator<Item = &(String, &'a str)> {
        let first = self.paths.partition_point(|(lower, _)| *lower < start);
        self.paths[first..].iter().take_while(move |(lower, _)| lower.starts_with(&start))
    }

    /// The file `name` of `folder`: as it is spelled if there is one, else in another letter case.
    pub(super) fn find(&self, folder: &str, name: &str) -> Option<&'a str> {
        let wanted = join(folder, name);
        let lower = wanted.to_lowercase();
        let same = self.starting_with(lower.clone()).take_while(|(other, _)| *other == lower);
        same.map(|&(_, path)| path).min_by_key(|path| *path != wanted)
    }

    /// The files under `folder`, at any depth.
    pub(super) fn under(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'_, 'a> {
        self.starting_with(join(folder, "").to_lowercase()).map(|&(_, path)| path)
    }
}
