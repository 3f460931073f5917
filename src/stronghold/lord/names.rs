//! Names from a pack as names of files and folders.

use std::collections::HashSet;

use crate::text::file_name::{is_barred, is_device};

/// Short enough that a lord's file, whose path has the name twice, stays within what Windows takes.
const MOST_LETTERS: usize = 60;

/// `name` as one part of a path on any system, and different from all those `taken` in any letter case.
pub(super) fn unique_file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let letters = name.chars().map(|letter| if is_barred(letter) { '_' } else { letter });
    let safe: String = letters.take(MOST_LETTERS).collect();
    let safe = safe.trim_start_matches([' ', '.']).trim_end_matches([' ', '.']);
    let safe = match safe {
        "" => "unnamed".to_owned(),
        _ if is_device(safe) => format!("_{safe}"),
        _ => safe.to_owned(),
    };
    let (mut candidate, mut number) = (safe.clone(), 1);
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{safe} ({number})");
    }
    candidate
}
