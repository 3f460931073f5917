//! What every request works with: the files, the last few that were read, and the castles being edited.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use super::draft::Draft;
use super::files::Files;
use super::open_file::OpenFile;
use super::refusal::Answer;
use crate::lock::locked;
use crate::stronghold::Loss;
use crate::{Document, MemoryFolder, Options};

/// Enough for two tabs to take turns without reading their files again, one of them with a map under its castle.
const RECENT_FILES: usize = 3;

pub(super) type Drafts = BTreeMap<String, Draft>;

pub(super) struct Session {
    pub(super) files: Files,
    pub(super) options: Options,
    /// Locked before `recent` by whoever needs both.
    drafts: Mutex<Drafts>,
    recent: Mutex<Vec<Arc<OpenFile>>>,
    last_revision: AtomicU64,
}

impl Session {
    /// Takes up the unsaved work that the store has kept.
    pub(super) fn new(files: Files, options: Options) -> Self {
        let kept = files.store.drafts().into_iter();
        let mut drafts: Drafts = kept.filter_map(|(name, bytes)| Some((name, Draft::from_record(&bytes)?))).collect();
        for (revision, (name, draft)) in (1..).zip(&mut drafts) {
            files.restore(name, &draft.stored);
            draft.revision = revision;
        }
        let last_revision = AtomicU64::new(drafts.len() as u64);
        Self { files, options, drafts: Mutex::new(drafts), recent: Mutex::default(), last_revision }
    }

    pub(super) fn drafts(&self) -> MutexGuard<'_, Drafts> {
        locked(&self.drafts)
    }

    /// The draft of a castle, which is started from its file if there is none.
    pub(super) fn draft<'a>(&self, drafts: &'a mut Drafts, path: &str) -> Answer<&'a mut Draft> {
        use std::collections::btree_map::Entry;
        match drafts.entry(path.to_owned()) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let open = self.stored(path)?;
                let Document::Castle(file) = open.document()? else { return Err(open.wrong_format()) };
                Ok(entry
                    .insert(Draft { revision: self.new_revision(), ..Draft::new(open.bytes.clone(), file.clone())? }))
            }
        }
    }

    fn new_revision(&self) -> u64 {
        self.last_revision.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Gives a changed draft its next revision, and has the store keep it before any client hears of it.
    pub(super) fn commit(&self, path: &str, draft: &mut Draft) {
        (draft.revision, draft.as_file) = (self.new_revision(), None);
        let record = draft.is_unsaved().then(|| draft.to_record()).transpose();
        let kept = record.and_then(|record| self.files.store.keep_draft(path, record.as_deref()));
        draft.problem = kept.err().map(|error| error.message().to_owned());
    }

    /// Takes a draft away from its file, which is read anew when it is next needed.
    pub(super) fn take_draft(&self, drafts: &mut Drafts, path: &str) -> Answer<Option<Draft>> {
        if drafts.contains_key(path) {
            self.files.store.keep_draft(path, None)?;
        }
        self.forget(path);
        Ok(drafts.remove(path))
    }

    /// Works on a castle if it is being edited, or if the client names a revision, which must be the latest.
    pub(super) fn if_edited<T>(
        &self,
        path: &str,
        revision: Option<u64>,
        work: impl FnOnce(&mut Draft) -> Answer<T>,
    ) -> Answer<Option<T>> {
        let mut drafts = self.drafts();
        if revision.is_some() {
            self.draft(&mut drafts, path)?.require(revision)?;
        }
        drafts.get_mut(path).map(work).transpose()
    }

    /// The file as the user sees it: a castle comes with its unsaved edits.
    pub(super) fn shown(&self, path: &str) -> Answer<Arc<OpenFile>> {
        self.if_edited(path, None, |draft| self.file_of(path, draft))?.map_or_else(|| self.stored(path), Ok)
    }

    pub(super) fn file_of(&self, path: &str, draft: &mut Draft) -> Answer<Arc<OpenFile>> {
        if let Some(file) = &draft.as_file {
            return Ok(file.clone());
        }
        let bytes = Arc::new(draft.convert(draft.stored_format()?, Loss::Allow)?.bytes);
        Ok(draft.as_file.insert(OpenFile::new(path, bytes, Box::new(MemoryFolder::new()), &self.options)).clone())
    }

    /// The file as it was when it was last read.
    pub(super) fn stored(&self, path: &str) -> Answer<Arc<OpenFile>> {
        // Held while reading, so that a burst of requests for one file reads it once.
        let mut recent = locked(&self.recent);
        let open = match recent.iter().position(|open| open.path == path) {
            Some(at) => recent.remove(at),
            None => {
                recent.truncate(RECENT_FILES - 1);
                OpenFile::new(path, self.files.read(path)?, self.files.beside(path), &self.options)
            }
        };
        recent.insert(0, open.clone());
        Ok(open)
    }

    pub(super) fn forget_all(&self) {
        locked(&self.recent).clear();
    }

    pub(super) fn forget(&self, path: &str) {
        locked(&self.recent).retain(|open| open.path != path);
    }
}
