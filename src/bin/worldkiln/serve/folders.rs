//! The folders that a viewer can show: the one that it was started on, or else the samples and the games that it finds.

use std::path::Path;
use std::sync::OnceLock;

use worldkiln::fs::{DiskStore, Install, find_installs};
use worldkiln::workbench::{Refusal, Workbench};
use worldkiln::{Options, Result};

pub struct Folders {
    /// The samples are made when they are first asked for, so that the browser starts at once.
    first: OnceLock<Result<Workbench>>,
    /// Each is opened when a page first asks for it, and so tabs on different games do not disturb each other.
    installs: Vec<(Install, OnceLock<Result<Workbench>>)>,
    options: Options,
}

impl Folders {
    pub fn open(path: Option<&Path>, options: Options) -> Result<Self> {
        let (first, installs) = match path {
            Some(path) => (Ok(Workbench::new(DiskStore::open(path)?, options.clone())).into(), Vec::new()),
            None => (OnceLock::new(), find_installs()),
        };
        Ok(Self { first, installs: installs.into_iter().map(|install| (install, OnceLock::new())).collect(), options })
    }

    pub fn installs(&self) -> Vec<&Install> {
        self.installs.iter().map(|(install, _)| install).collect()
    }

    /// That of an install, by its place among [`Folders::installs`], or else the first.
    pub fn workbench(&self, install: Option<usize>) -> Result<&Workbench, Refusal> {
        let samples = || Workbench::with_samples(DiskStore::without_folder(), self.options.clone());
        let Some(number) = install else { return Ok(self.first.get_or_init(samples).as_ref()?) };
        let (install, opened) =
            self.installs.get(number).ok_or_else(|| Refusal::bad_request("there is no such install"))?;
        let open = || Ok(Workbench::new(DiskStore::open(&install.path)?, self.options.clone()));
        Ok(opened.get_or_init(open).as_ref()?)
    }
}
