//! The files that the user has given to the browser, as a workbench's store. They are read by range, where they lie.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::json;
use worldkiln::workbench::{self, Store};
use worldkiln::{Error, ErrorKind, Folder, Result, Source};

use crate::host;

#[derive(Clone, Default)]
pub struct BrowserStore(Arc<Mutex<Known>>);

/// What the host has said, until it says that this is out of date.
#[derive(Default)]
struct Known {
    files: Option<Arc<Files>>,
    listed: Option<Vec<(String, u64)>>,
}

/// Under its name in lower case, each file's name and, if the user picked that very file, whether it came alone.
type Files = BTreeMap<String, (String, Option<bool>)>;

impl BrowserStore {
    pub fn forget(&self) {
        *self.known() = Known::default();
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn files(&self) -> Arc<Files> {
        let ask = || {
            let names: Vec<(String, Option<bool>)> = host::ask_json(&json!(["names"])).unwrap_or_default();
            Arc::new(names.into_iter().map(|file| (file.0.to_lowercase(), file)).collect())
        };
        self.known().files.get_or_insert_with(ask).clone()
    }
}

impl Store for BrowserStore {
    fn list(&self) -> Vec<(String, u64)> {
        let listed = |(name, alone): &(String, Option<bool>)| {
            // Most files of an install are told by their names, and the browser is then never asked for them.
            let file = BrowserFile { name: name.clone(), size: OnceLock::new() };
            let is_listed = match *alone {
                Some(alone) => workbench::is_listed_when_picked(name, &file, alone),
                None => workbench::is_listed(name, &file),
            };
            is_listed.then(|| (name.clone(), file.size()))
        };
        let files = self.files();
        self.known().listed.get_or_insert_with(|| files.values().filter_map(listed).collect()).clone()
    }

    fn open(&self, name: &str) -> Result<Option<Arc<dyn Source>>> {
        Ok(BrowserFile::open(name)?)
    }

    fn folder(&self, name: &str) -> Box<dyn Folder> {
        Box::new(BrowserFolder { files: self.files(), name: name.to_owned() })
    }

    fn names(&self) -> Vec<String> {
        self.files().values().map(|(name, _)| name.clone()).collect()
    }

    fn resolve(&self, name: &str) -> Result<String> {
        if let Some((known, _)) = self.files().get(&name.to_lowercase()) {
            return Ok(known.clone());
        }
        workbench::ensure_plain(name).map(|()| name.to_owned())
    }

    fn write(&self, name: &str, bytes: &[u8], replace: bool) -> Result<()> {
        let written = host::ask(&json!(["write", name, replace]), bytes);
        written.map(drop).map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot write {name}: {error}")).with_hint("Save as can download it")
        })
    }

    fn drafts(&self) -> Vec<(String, Vec<u8>)> {
        let names: Vec<String> = host::ask_json(&json!(["drafts"])).unwrap_or_default();
        names
            .into_iter()
            .filter_map(|name| Some((name.clone(), host::ask(&json!(["draft", name]), &[]).ok()?)))
            .collect()
    }

    fn keep_draft(&self, name: &str, draft: Option<&[u8]>) -> Result<()> {
        host::ask(&json!(["keep", name]), draft.unwrap_or_default())?;
        Ok(())
    }

    fn saves_in_place(&self, name: &str) -> bool {
        host::ask_json(&json!(["savesInPlace", name])).unwrap_or(false)
    }

    fn has_folder(&self) -> bool {
        host::ask_json(&json!(["hasFolder"])).unwrap_or(false)
    }
}

struct BrowserFile {
    name: String,
    size: OnceLock<u64>,
}

impl BrowserFile {
    fn open(name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        let size: Option<u64> = host::ask_json(&json!(["size", name]))?;
        Ok(size.map(|size| Arc::new(Self { name: name.to_owned(), size: size.into() }) as _))
    }
}

impl Source for BrowserFile {
    fn size(&self) -> u64 {
        *self.size.get_or_init(|| host::ask_json(&json!(["size", self.name])).unwrap_or(0))
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        host::ask_into(&json!(["read", self.name, offset, buffer.len()]), buffer)
    }
}

struct BrowserFolder {
    files: Arc<Files>,
    /// Empty, or it ends in `/`.
    name: String,
}

/// A drop lies in no folder, not even the opened one.
fn is_drop(part: &str) -> bool {
    part.starts_with(workbench::DROP)
}

impl Folder for BrowserFolder {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        let found = self.files.get(&format!("{}{name}", self.name).to_lowercase());
        found.map_or(Ok(None), |(name, _)| BrowserFile::open(name))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let (prefix, depth) = (self.name.to_lowercase(), self.name.matches('/').count());
        let inside = self.files.range(prefix.clone()..).take_while(|(lower, _)| lower.starts_with(&prefix));
        let names = inside.filter_map(|(_, (path, _))| path.splitn(depth + 1, '/').last());
        Ok(names.filter(|name| !is_drop(name)).map(str::to_owned).collect())
    }

    fn location(&self) -> Option<String> {
        self.name.strip_suffix('/').map(str::to_owned)
    }

    fn parent(&self) -> Option<Arc<dyn Folder>> {
        let path = self.name.strip_suffix('/')?;
        let (name, own) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        (!is_drop(own)).then(|| Arc::new(Self { files: self.files.clone(), name: name.to_owned() }) as _)
    }
}
