//! A castle that is open for editing, and the form in which its unsaved edits outlast the program.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use super::open_file::OpenFile;
use super::refusal::{Answer, Refusal};
use super::reply::{Part, parts};
use crate::stronghold::editing::History;
use crate::stronghold::{Castle, CastleFile, Edition, Loss, Marker, Step};
use crate::{Converted, Document, Error, Format, Options, Result};

const RECORD_FORMAT: &str = "worldkiln-draft";
const RECORD_VERSION: u32 = 1;

pub(super) struct Draft {
    /// The file's bytes when it was opened or last saved, by which a change on disk is told.
    pub(super) stored: Arc<Vec<u8>>,
    /// Gives a saved file all that a castle does not say. It is the file as it was opened, so undoing every edit
    /// leads back to its bytes.
    pub(super) base: CastleFile,
    /// The castle that `stored` stands for. It is `None` once `base` has been repaired, until the next save.
    pub(super) saved: Option<Castle>,
    pub(super) history: History,
    pub(super) revision: u64,
    /// The file that saving this revision would write, once a request has needed it.
    pub(super) as_file: Option<Arc<OpenFile>>,
    /// Why the store could not keep this revision.
    pub(super) problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: String,
    version: u32,
    stored: String,
    repaired: Option<String>,
    steps: Vec<(bool, Vec<Part>)>,
    markers: Vec<Marker>,
    pause_length: i32,
}

pub(super) fn castle_file(bytes: &[u8]) -> Result<CastleFile> {
    Document::read(bytes, &Options::default())?.try_into()
}

impl Draft {
    pub(super) fn new(stored: Arc<Vec<u8>>, base: CastleFile) -> Result<Self> {
        let castle = base.castle()?;
        let (saved, history) = (Some(castle.clone()), History::new(castle));
        Ok(Self { stored, base, saved, history, revision: 0, as_file: None, problem: None })
    }

    pub(super) fn castle(&self) -> &Castle {
        self.history.castle()
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.saved.as_ref() != Some(self.castle())
    }

    /// Fails if a client names a revision that is no longer the castle's.
    pub(super) fn require(&self, revision: Option<u64>) -> Answer<()> {
        if revision.is_none_or(|revision| revision == self.revision) {
            return Ok(());
        }
        let refusal = Refusal::new("stale", "the castle has changed in another tab");
        Err(refusal.with_fix("it is now shown as it is; nothing was done, so look and try again"))
    }

    /// The format of the stored file, which can be a JSON document.
    pub(super) fn stored_format(&self) -> Result<Format> {
        Format::recognise(&self.stored)
    }

    /// The castle as it is now, as a file of either edition or as the document of its own.
    pub(super) fn convert(&self, format: Format, loss: Loss) -> Result<Converted> {
        if !self.is_unsaved() && format == self.stored_format()? {
            return Ok(self.stored.to_vec().into());
        }
        let edition = Edition::of(format).unwrap_or(self.base.edition());
        let mut converted = self.base.save(self.castle(), edition, loss)?;
        if format != edition.format() {
            converted.bytes =
                Document::read(&converted.bytes, &Options::default())?.convert(format, "", &Options::default())?.bytes;
        }
        Ok(converted)
    }

    /// Takes the bytes that were just written as the castle's file.
    pub(super) fn mark_saved(&mut self, bytes: &[u8]) -> Result<()> {
        let file = castle_file(bytes)?;
        let written = file.castle()?;
        // The editor must show what the file holds. That a file lists tiles and markers in an order of its own does not show.
        if in_file_order(&written) != in_file_order(self.castle()) {
            self.history.insert(&written);
        }
        if file.edition() != self.base.edition() {
            self.base = file;
        }
        (self.stored, self.saved) = (Arc::new(bytes.to_vec()), Some(self.castle().clone()));
        Ok(())
    }

    /// The unsaved work, with the file that it started from. The steps between are not kept.
    pub(super) fn to_record(&self) -> Result<Vec<u8>> {
        let castle = self.castle();
        let record = Record {
            format: RECORD_FORMAT.to_owned(),
            version: RECORD_VERSION,
            stored: BASE64.encode(&*self.stored),
            repaired: self.saved.is_none().then(|| self.base.to_bytes()).transpose()?.map(|it| BASE64.encode(it)),
            steps: castle.steps.iter().map(|step| (step.pause, parts(&step.placements))).collect(),
            markers: castle.markers.clone(),
            pause_length: castle.pause_length,
        };
        serde_json::to_vec(&record).map_err(|error| Error::malformed(error.to_string()))
    }

    /// One undo leads from the restored work back to the file. It is `None` for a damaged record or another version.
    pub(super) fn from_record(bytes: &[u8]) -> Option<Self> {
        let record: Record = serde_json::from_slice(bytes).ok()?;
        ((&*record.format, record.version) == (RECORD_FORMAT, RECORD_VERSION)).then_some(())?;
        let stored = BASE64.decode(record.stored).ok()?;
        let repaired = record.repaired.map(|text| BASE64.decode(text)).transpose().ok()?;
        let base = castle_file(repaired.as_ref().unwrap_or(&stored)).ok()?;
        let mut draft = Self::new(Arc::new(stored), base).ok()?;
        draft.saved.take_if(|_| repaired.is_some());
        let step = |(pause, parts): (bool, Vec<Part>)| {
            let placements = parts.into_iter().flat_map(|part| Step::new(part.item, part.tiles).placements);
            Step { placements: placements.collect(), pause }
        };
        let steps = record.steps.into_iter().map(step).collect();
        draft.history.replace(Castle { steps, markers: record.markers, pause_length: record.pause_length });
        Some(draft)
    }
}

fn in_file_order(castle: &Castle) -> Castle {
    let mut castle = castle.clone();
    castle.steps.iter_mut().for_each(|step| step.placements.sort_unstable());
    castle.markers.sort_by_key(|marker| marker.kind);
    castle
}
