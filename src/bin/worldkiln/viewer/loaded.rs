//! A file in memory, with what has been worked out about it. The last few are kept.

use std::sync::{Arc, Mutex, OnceLock};

use worldkiln::firefall::vtex::TextureSet;
use worldkiln::stronghold::Loss;
use worldkiln::{Context, Document, Folder, Inspection, MemoryFolder, Options, Result};

use super::reply::{Answer, Refusal};
use super::shelf::Stored;
use super::{Server, locked};

/// Enough for two tabs to take turns without reading their files again.
const KEPT: usize = 2;

pub struct Loaded {
    path: String,
    pub bytes: Arc<Vec<u8>>,
    pub folder: Box<dyn Folder>,
    document: Result<Document>,
    pub inspection: OnceLock<Result<Inspection>>,
    pub texture_set: OnceLock<Result<TextureSet>>,
    pub outline: OnceLock<Result<Vec<[[f32; 2]; 2]>>>,
}

impl Loaded {
    fn new(path: &str, Stored { bytes, folder }: Stored, options: &Options) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            document: Document::read(&bytes, options),
            bytes,
            folder,
            inspection: OnceLock::new(),
            texture_set: OnceLock::new(),
            outline: OnceLock::new(),
        })
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The name without its extension.
    pub fn stem(&self) -> &str {
        worldkiln::Format::split_name(self.name()).map_or(self.name(), |(stem, _)| stem)
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(self.name(), &*self.folder)
    }

    pub fn document(&self) -> Answer<&Document> {
        Ok(self.document.as_ref()?)
    }

    pub fn wrong_format(&self) -> Refusal {
        Refusal::bad_request(format!("{} is not of this route's format", self.name()))
    }
}

#[derive(Default)]
pub struct Recent(Mutex<Vec<Arc<Loaded>>>);

impl Recent {
    pub fn forget(&self, path: &str) {
        locked(&self.0).retain(|loaded| loaded.path != path);
    }
}

impl Server {
    /// The file as the user sees it: a castle comes with its unsaved edits.
    pub fn load(&self, path: &str) -> Answer<Arc<Loaded>> {
        match self.drafts.if_unsaved(path, |draft| draft.convert(draft.file.edition().format(), Loss::Allow)) {
            Some(file) => Ok(Loaded::new(
                path,
                Stored { bytes: Arc::new(file?.bytes), folder: Box::new(MemoryFolder::new()) },
                &self.options,
            )),
            None => self.load_stored(path),
        }
    }

    /// The file as it was when it was last opened.
    pub fn load_stored(&self, path: &str) -> Answer<Arc<Loaded>> {
        // Held while reading, so that a burst of requests for one file reads it once.
        let mut recent = locked(&self.recent.0);
        let loaded = match recent.iter().position(|loaded| loaded.path == path) {
            Some(at) => recent.remove(at),
            None => {
                recent.truncate(KEPT - 1);
                Loaded::new(path, self.shelf.read(path)?, &self.options)
            }
        };
        recent.insert(0, loaded.clone());
        Ok(loaded)
    }
}
