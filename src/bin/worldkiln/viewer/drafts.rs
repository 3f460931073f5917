//! The castles that are open for editing. They live here, so that a reload or a closed tab loses nothing.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use worldkiln::stronghold::editing::History;
use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss};
use worldkiln::{Converted, Document, Format, Result};

use super::reply::Answer;
use super::{Server, locked};

pub struct Draft {
    /// The file's bytes when it was opened or last saved, by which a change on disk is told.
    pub stored: Arc<Vec<u8>>,
    pub file: CastleFile,
    /// The castle that was opened or last saved.
    pub saved: Castle,
    pub history: History,
    /// Changes with the castle, so that an edit from a tab that is behind is refused.
    pub revision: u64,
}

impl Draft {
    pub fn is_unsaved(&self) -> bool {
        *self.history.castle() != self.saved
    }

    pub fn advance(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.revision = NEXT.fetch_add(1, Ordering::Relaxed);
    }

    /// The castle as it is now, as a file of either edition or as the document of its own.
    pub fn convert(&self, format: Format, loss: Loss) -> Result<Converted> {
        let edition = Edition::of(format).unwrap_or(self.file.edition());
        let mut converted = self.file.save(self.history.castle(), edition, loss)?;
        if format != edition.format() {
            let document = Document::Castle(CastleFile::read(&converted.bytes)?);
            converted.bytes = document.convert(format, "", &Default::default())?.bytes;
        }
        Ok(converted)
    }
}

#[derive(Default)]
pub struct Drafts(Mutex<HashMap<String, Draft>>);

impl Drafts {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<String, Draft>> {
        locked(&self.0)
    }

    /// The names of the castles with unsaved edits.
    pub fn unsaved(&self) -> Vec<String> {
        self.lock().iter().filter(|(_, draft)| draft.is_unsaved()).map(|(path, _)| path.clone()).collect()
    }

    pub fn if_unsaved<T>(&self, path: &str, work: impl FnOnce(&Draft) -> T) -> Option<T> {
        self.lock().get(path).filter(|draft| draft.is_unsaved()).map(work)
    }

    /// Forgets a saved castle whose file is no longer these bytes.
    pub fn drop_if_outdated(&self, path: &str, bytes: &[u8]) {
        self.lock().retain(|name, draft| name != path || draft.is_unsaved() || *draft.stored == bytes);
    }
}

impl Server {
    /// Works on the draft of a castle, which is started from its file if there is none.
    pub fn with_draft<T>(&self, path: &str, work: impl FnOnce(&mut Draft) -> Answer<T>) -> Answer<T> {
        let mut drafts = self.drafts.lock();
        if let Some(draft) = drafts.get_mut(path) {
            return work(draft);
        }
        let loaded = self.load_stored(path)?;
        let Document::Castle(file) = loaded.document()? else { return Err(loaded.wrong_format()) };
        let saved = file.castle()?;
        let history = History::new(saved.clone());
        let mut draft = Draft { stored: loaded.bytes.clone(), file: file.clone(), saved, history, revision: 0 };
        draft.advance();
        work(drafts.entry(path.to_owned()).or_insert(draft))
    }
}
