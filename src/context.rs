//! What surrounds a file: its name, the files beside it, and whoever waits for the work on it.

use crate::binary::{Folder, MemoryFolder};
use crate::{Error, ErrorKind, Result};

/// Called from any thread during long work, with the units done and the units in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Asked from any thread during long work. Once it answers `true`, the work ends with [`ErrorKind::Cancelled`].
pub type Cancel<'a> = &'a (dyn Fn() -> bool + Sync);

/// What surrounds a file. The default has no name, an empty folder and no listener, and is never cancelled.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) name: &'a str,
    pub(crate) folder: &'a dyn Folder,
    pub(crate) progress: Progress<'a>,
    cancel: Cancel<'a>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        static EMPTY: MemoryFolder = MemoryFolder::new();
        Self { name: "", folder: &EMPTY, progress: &|_, _| {}, cancel: &|| false }
    }
}

impl<'a> Context<'a> {
    /// The context of the file called `name` in `folder`.
    pub fn new(name: &'a str, folder: &'a dyn Folder) -> Self {
        Self::default().with_file(name, folder)
    }

    /// The same listeners, for the file called `name` in `folder`.
    #[must_use]
    pub fn with_file(self, name: &'a str, folder: &'a dyn Folder) -> Self {
        Self { name, folder, ..self }
    }

    /// Tells `progress` how far long work has come.
    #[must_use]
    pub fn with_progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Lets `cancel` end long work.
    #[must_use]
    pub fn with_cancel(self, cancel: Cancel<'a>) -> Self {
        Self { cancel, ..self }
    }

    /// Whoever hears of the progress, for a [`Meter`](crate::Meter) over several tasks.
    pub fn progress(&self) -> Progress<'a> {
        self.progress
    }

    /// Fails if the work is no longer wanted.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if (self.cancel)() { Err(Error::new(ErrorKind::Cancelled, "the work was cancelled")) } else { Ok(()) }
    }

    /// Says how far the work has come, and fails if it is no longer wanted.
    pub(crate) fn report_progress(&self, done: u64, total: u64) -> Result<()> {
        (self.progress)(done, total);
        self.check_cancelled()
    }
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("name", &self.name).finish_non_exhaustive()
    }
}
