//! A file in memory, with what has been worked out about it.

use std::sync::{Arc, OnceLock};

use super::names;
use super::refusal::{Answer, Refusal};
use crate::firefall::vtex::TextureSet;
use crate::stronghold::map::Terrain;
use crate::{Context, Document, Error, ErrorKind, Folder, Inspection, Options, Result};

pub(super) struct OpenFile {
    pub(super) path: String,
    pub(super) bytes: Arc<Vec<u8>>,
    pub(super) folder: Box<dyn Folder>,
    document: Result<Document>,
    pub(super) inspection: OnceLock<Result<Inspection>>,
    pub(super) texture_set: OnceLock<Result<TextureSet>>,
    pub(super) terrain: OnceLock<Result<Terrain>>,
    pub(super) level: OnceLock<Result<LevelPlan>>,
}

/// A level from above, in world units.
#[derive(Default)]
pub(super) struct LevelPlan {
    pub(super) outline: Vec<[[f32; 2]; 2]>,
    pub(super) spawn_points: Vec<[f32; 3]>,
}

impl OpenFile {
    pub(super) fn new(path: &str, bytes: Arc<Vec<u8>>, folder: Box<dyn Folder>, options: &Options) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            document: Document::read(&bytes, options).map_err(|error| with_offset(error, &bytes)),
            bytes,
            folder,
            inspection: OnceLock::new(),
            texture_set: OnceLock::new(),
            terrain: OnceLock::new(),
            level: OnceLock::new(),
        })
    }

    pub(super) fn name(&self) -> &str {
        names::split(&self.path).1
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::new(self.name(), &*self.folder)
    }

    /// The context for long work, which the caller follows and can cancel.
    pub(super) fn context_for<'a>(&'a self, caller: &Context<'a>) -> Context<'a> {
        caller.with_file(self.name(), &*self.folder)
    }

    pub(super) fn document(&self) -> Answer<&Document> {
        Ok(self.document.as_ref()?)
    }

    pub(super) fn wrong_format(&self) -> Refusal {
        Refusal::bad_request(format!("{} is not of this request's format", self.name()))
    }
}

/// Gives an error in text the offset of its line and column, for the view of the bytes to go to.
pub(super) fn with_offset(error: Error, bytes: &[u8]) -> Error {
    let (Some(line), None) = (error.line(), error.offset()) else { return error };
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.take(line.saturating_sub(1) as usize).map(<[u8]>::len).sum();
    let column = error.details().iter().find_map(|detail| detail.strip_prefix("at column ")?.parse::<usize>().ok());
    let (mark, width) = match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (3, 1),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => (2, 2),
        _ => (0, 1),
    };
    let offset = match error.kind() {
        ErrorKind::Truncated => usize::MAX,
        _ => start.max(mark).next_multiple_of(width) + column.unwrap_or(1).saturating_sub(1) * width,
    };
    error.at(offset.min(bytes.len().saturating_sub(1)) as u64)
}
