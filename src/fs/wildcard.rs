//! Wildcards, which Windows shells leave to the program.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::paths::refusal;
use super::walk::{Bounds, Met, PassedOver, Reason, walk};
use crate::Result;

const HINT: &str = "* stands for any letters, ? for one, and ** between slashes for any folders";

/// The paths that a wildcard matches, in any letter case; or the path itself, if it exists or has no wildcard.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    let Some(matches) = matches(path, &Bounds::default())? else { return Ok(vec![path.to_owned()]) };
    let paths = matches.into_iter().filter_map(|met| match met {
        Met::File(path) | Met::Folder(path) => Some(Ok(path)),
        Met::Error(error) => Some(Err(error)),
        Met::PassedOver(_) => None,
    });
    paths.collect()
}

/// What a wildcard matches, and what may hide further matches. `None` if the path is no wildcard.
pub(super) fn matches(path: &Path, bounds: &Bounds) -> Result<Option<Vec<Met>>> {
    let is_wild = |part: &Component<'_>| matches!(part, Component::Normal(name) if name.as_encoded_bytes().iter().any(|byte| b"*?".contains(byte)));
    let Some(first) = path.components().position(|part| is_wild(&part)).filter(|_| !path.exists()) else {
        return Ok(None);
    };
    let base: PathBuf = path.components().take(first).collect();
    let parts: Vec<_> = path.components().skip(first).map(|part| part.as_os_str().to_string_lossy()).collect();
    // Brackets are common in the names of mods, and no wildcard on Windows.
    let pattern = |parts: &[_]| glob::Pattern::new(&parts.join("/").replace('[', "[[]").to_lowercase());
    let whole = pattern(&parts).map_err(|error| refusal(path, format!("this is no pattern: {}", error.msg), HINT))?;
    let on_the_way: Vec<_> = (1..parts.len()).filter_map(|length| pattern(&parts[..length]).ok()).collect();

    let root = if first == 0 { Path::new(".") } else { &base };
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let fits = |pattern: &glob::Pattern, path: &Path| {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        pattern.matches_with(&relative(path).to_string_lossy().to_lowercase(), options)
    };
    let may_hide = |path: &Path| fits(&whole, path) || on_the_way.iter().any(|pattern| fits(pattern, path));
    let depth = if parts.iter().any(|part| part == "**") { usize::MAX } else { parts.len() };
    let (mut found, mut matched_folder) = (Vec::new(), None::<PathBuf>);
    for met in if root.is_dir() { walk(root, depth, bounds) } else { Vec::new() } {
        // A folder that matched stands for all that is in it.
        let is_match = |path: &Path| fits(&whole, path) && !matched_folder.iter().any(|it| path.starts_with(it));
        found.push(match met {
            Met::File(path) if is_match(&path) => unless_apple_double(base.join(relative(&path))),
            Met::Folder(path) if is_match(&path) => Met::Folder(base.join(relative(matched_folder.insert(path)))),
            Met::PassedOver(PassedOver { path, reason }) if may_hide(&path) => {
                Met::passed_over(base.join(relative(&path)), reason)
            }
            Met::Error(error) if error.path().is_none_or(|path| path == root || may_hide(path)) => Met::Error(error),
            _ => continue,
        });
    }
    match found.iter().all(|met| matches!(met, Met::PassedOver(_))) {
        true => Err(refusal(path, "no file matches", HINT)),
        false => Ok(Some(found)),
    }
}

/// An archive made on macOS has a `._NAME` beside each file.
pub(super) fn unless_apple_double(path: PathBuf) -> Met {
    let mut magic = [0; 4];
    let is_one = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        && std::fs::File::open(&path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == crate::document::APPLE_DOUBLE;
    if is_one { Met::passed_over(path, Reason::AppleDouble) } else { Met::File(path) }
}
