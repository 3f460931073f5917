//! What surrounds a file: its name, the files beside it, and someone to tell about progress.

use crate::binary::{Folder, MemoryFolder};

/// Called from any thread during long work, with the units done and the units in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// What surrounds a file. The default has no name, an empty folder and no listener.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) name: &'a str,
    pub(crate) folder: &'a dyn Folder,
    pub(crate) progress: Progress<'a>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        static EMPTY: MemoryFolder = MemoryFolder::new();
        Self { name: "", folder: &EMPTY, progress: &|_, _| {} }
    }
}

impl<'a> Context<'a> {
    /// The context of the file called `name` in `folder`.
    pub fn new(name: &'a str, folder: &'a dyn Folder) -> Self {
        Self { name, folder, ..Self::default() }
    }

    /// Tells `progress` how far long work has come.
    #[must_use]
    pub fn with_progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("name", &self.name).finish_non_exhaustive()
    }
}
