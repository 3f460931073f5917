//! Choosing files of an archive by pattern, and listing them.

use glob::Pattern;

use super::{Archive, Entry};
use crate::report::Table;
use crate::titanfall::surface::normal_name;
use crate::{Error, ErrorKind};

/// Some of the files of an [`Archive`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection<'a> {
    /// The files, each once and by path.
    pub entries: Vec<&'a Entry>,
    /// An error for each pattern that matches nothing.
    pub unmatched: Vec<Error>,
}

impl Archive {
    /// The files that match any of the patterns, or all if there is none. Letter case and the kind of slash do not matter.
    ///
    /// A pattern is a file's path, a folder's, or has the wildcards `*`, `?` and `[...]`. A `*` runs across folders too.
    pub fn select(&self, patterns: &[impl AsRef<str>]) -> Selection<'_> {
        let mut paths: Vec<_> =
            self.entries().iter().map(|entry| (normal_name(&entry.path), entry, patterns.is_empty())).collect();
        paths.sort_by(|a, b| a.0.cmp(&b.0));
        let mut unmatched = Vec::new();
        for given in patterns.iter().map(AsRef::as_ref) {
            let normal = normal_name(given);
            let literal = normal.trim_start_matches("./").trim_matches('/');
            let is_under =
                |path: &str| path.strip_prefix(literal).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let is_literal = paths.iter().any(|(path, ..)| is_under(path));
            let wildcards = wildcards_in(literal);
            let matches = |path: &str| {
                if is_literal { is_under(path) } else { wildcards.as_ref().is_ok_and(|pattern| pattern.matches(path)) }
            };
            let chosen = paths.iter_mut().filter(|(path, ..)| matches(path)).map(|(_, _, is_chosen)| *is_chosen = true);
            if chosen.count() == 0 {
                let error = Error::new(ErrorKind::Refused, format!("no file in the archive matches `{given}`"));
                unmatched.push(match wildcards {
                    Err(fault) => error.with_detail(format!("it is no path there, and no pattern: {}", fault.msg)),
                    Ok(_) => error.with_hint("give a whole path, a folder, or wildcards, as in *.vmt"),
                });
            }
        }
        let entries = paths.into_iter().filter_map(|(_, entry, is_chosen)| is_chosen.then_some(entry)).collect();
        Selection { entries, unmatched }
    }
}

/// `*` already runs across folders, so more stars mean the same, but for `**/`, which may also be no folder at all.
fn wildcards_in(pattern: &str) -> Result<Pattern, glob::PatternError> {
    let single = |part: &str| {
        let mut characters: Vec<char> = part.chars().collect();
        characters.dedup_by(|a, b| (*a, *b) == ('*', '*') && part != "**");
        String::from_iter(characters)
    };
    Pattern::new(&pattern.split('/').map(single).collect::<Vec<_>>().join("/"))
}

impl Selection<'_> {
    /// The columns are `path`, `size`, `crc32`, `chunks` and `packed`.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(&["path", "size", "crc32", "chunks", "packed"]);
        for entry in &self.entries {
            let crc32 = format!("{:08x}", entry.crc32);
            table.push(vec![
                entry.path().into(),
                entry.size().into(),
                crc32.into(),
                entry.chunks.len().into(),
                entry.packed_size().into(),
            ]);
        }
        table
    }
}
