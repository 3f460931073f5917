//! Paths: their parts, where they really lead, and the errors that name them.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::file_name::{is_barred, is_device};
use crate::{Error, ErrorKind, Result};

/// The last part of a path, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder that holds a file, also for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The absolute path with every link followed, as far as it exists.
///
/// On a RAM disk or a virtual drive of Windows, which cannot say where a path leads, it is the absolute path.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        match (absolute.parent().map(real_path), absolute.file_name()) {
            (Some(folder), Some(name)) => folder.join(name),
            // It ends in `..`.
            (Some(folder), None) => folder.parent().unwrap_or(&folder).to_owned(),
            (None, _) => absolute,
        }
    })
}

/// `folder/name`, for a name that came from a file: `/` may part it, but it cannot lead anywhere else, on any system.
pub fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_plain = |part: &str| {
        let is_own = part.to_ascii_lowercase().starts_with(OWN_PREFIX);
        !(part.is_empty() || is_device(part) || is_own || part.ends_with(['.', ' ']) || part.contains(is_barred))
    };
    match name.split('/').all(is_plain) {
        true => Ok(name.split('/').fold(folder.to_owned(), |path, part| path.join(part))),
        false => Err(refusal(folder, format!("\"{name}\" cannot be a file's name in this folder"), "rename it")),
    }
}

/// Starts the name of each temporary file and journal.
pub(super) const OWN_PREFIX: &str = ".worldkiln-";

/// Names the file that an error is about, unless it names one already.
pub(crate) trait About<T> {
    fn about(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().about(path))
    }
}

pub(super) fn refusal(path: &Path, message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::refused(message).with_hint(hint).about(path)
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        _ => format!("cannot read it: {error}"),
    };
    io_error(path, message)
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Error {
    let failure = io_error(path, format!("cannot write it: {error}"));
    match error.kind() {
        io::ErrorKind::StorageFull => failure.with_hint("free some space; what was there before is untouched"),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            failure.with_hint("choose a folder that you may write to, or close the program that has the file open")
        }
        _ => failure,
    }
}

fn io_error(path: &Path, message: String) -> Error {
    let error = Error::new(ErrorKind::Io, message).about(path);
    match path.as_os_str().as_encoded_bytes().contains(&b'"') {
        true => error.with_hint(
            "on Windows, a backslash before a closing quote makes the quote part of the path: leave that backslash out",
        ),
        false => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_outside() {
        let names = ["../x", "a/../../x", "/etc/x", "..\\x", "C:x", "", ".", "nul.png", "COM1", ".worldkiln-journal"];
        for name in names {
            assert!(inside(Path::new("out"), name).is_err(), "{name}");
        }
        assert_eq!(inside(Path::new("out"), "a/combat ü.png").unwrap(), Path::new("out/a/combat ü.png"));
    }

    #[test]
    fn a_path_that_does_not_exist_yet_is_still_made_plain() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(real_path(&folder.path().join("new/.././x")), real_path(folder.path()).join("x"));
    }
}
