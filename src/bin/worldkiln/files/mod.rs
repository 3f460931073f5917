//! The disk: finding inputs, reading them, and writing so that nothing is ever half done.

mod disk;
mod find;
mod opened;
mod output;

use std::path::Path;

pub use disk::{DiskFile, DiskFolder};
pub use find::{Input, expand, find, find_one};
pub use opened::{Opened, read};
pub use output::{Output, Pending, inside};

/// Whether the path is `-`, which stands for stdin or stdout.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The last part of a path.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder that holds a file, also for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
