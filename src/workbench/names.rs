//! The names of files in a store, which have `/` between their parts.

use crate::document::claim;
use crate::firefall::vtex::Index;
use crate::{Error, Format, Result, Source};

/// Starts the name of each drop's folder. No real folder on Windows can have a colon.
pub const DROP: &str = "dropped: ";

/// The folder, with its closing `/` if there is one, and the file's own name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The file's own name without its extension.
pub(super) fn stem(path: &str) -> &str {
    let (_, name) = split(path);
    Format::split_name(name).map_or(name, |(stem, _)| stem)
}

/// The format that a file of this name would be opened as.
pub(super) fn format_of(name: &str) -> Option<Format> {
    Format::split_name(name).map(|(_, format)| format).filter(|format| !format.is_export())
}

/// Whether a [`Store`](super::Store) should list a file of a folder. Mods are full of other programs' `.json` and `.map`.
///
/// Only files with such an extension are read.
pub fn is_listed(name: &str, file: &dyn Source) -> bool {
    format_of(name).is_some_and(|named| claim(named, file).is_some())
}

/// As [`is_listed`], for a file that the user has picked, which may have been renamed. One that came `alone` is
/// listed whatever it is, so that opening it can say what it is.
pub fn is_listed_when_picked(name: &str, file: &dyn Source, alone: bool) -> bool {
    let is_renamed = || Index::name_beside(name).is_none() && recognise(file).is_some_and(|it| it != Format::Json);
    alone || is_listed(name, file) || is_renamed()
}

fn recognise(file: &dyn Source) -> Option<Format> {
    Format::recognise(&file.read_range(0, file.size().min(Format::HEAD_BYTES as u64) as usize).ok()?).ok()
}

/// Fails if a name could lead out of a [`Store`](super::Store)'s folder.
pub fn ensure_plain(name: &str) -> Result<()> {
    match name.split('/').any(|part| matches!(part, "" | "." | "..") || part.contains([':', '\\'])) {
        true => Err(Error::refused(format!("\"{name}\" cannot be a file's name"))),
        false => Ok(()),
    }
}

/// A key under which `rat2` comes before `Rat10`, and a folder's files before its subfolders.
pub(super) fn sort_key(path: &str) -> [String; 2] {
    let natural = |name: &str| {
        let characters: Vec<char> = name.trim_end_matches('/').to_lowercase().chars().collect();
        let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
        runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run })
            .collect()
    };
    <[&str; 2]>::from(split(path)).map(natural)
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["a/b.aiv", "Rat10.aiv", "rat2.aiv", "pig1.aiv"];
        names.sort_by_key(|name| super::sort_key(name));
        assert_eq!(names, ["pig1.aiv", "rat2.aiv", "Rat10.aiv", "a/b.aiv"]);
    }
}
