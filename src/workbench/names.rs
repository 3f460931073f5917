//! The names of files in a store, which have `/` between their parts.

use crate::{Document, Format, Options};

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

/// Whether a file among others is one to list. Mods are full of other programs' `.json` and `.map`.
pub(super) fn is_ours(name: &str, bytes: &[u8]) -> bool {
    match format_of(name) {
        Some(Format::Json) => Document::read(bytes, &Options::default()).is_ok(),
        Some(format) if format.shares_extension() => Format::recognise(bytes).is_ok_and(|found| found == format),
        format => format.is_some(),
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
