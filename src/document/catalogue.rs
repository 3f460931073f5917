//! The finding codes and the samples of all formats, and of the jobs that belong to no one format.

use super::Document;
use crate::stronghold::lord;
use crate::titanfall::bake;
use crate::{Code, Result};

const JOB_CODES: &[&[Code]] = &[lord::codes::ALL, bake::codes::ALL];

impl Code {
    /// Every kind of finding. Two formats can have a code of the same name, each with its own meaning.
    ///
    /// A file that cannot be read gives a finding under the code of its [`ErrorKind`](crate::ErrorKind) instead.
    pub fn all() -> impl Iterator<Item = Self> {
        Document::CODES.iter().chain(JOB_CODES).flat_map(|codes| codes.iter().copied())
    }

    /// The code of this name in any letter case; or else the one whose name is nearest.
    pub fn nearest(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::all().min_by_key(|code| strsim::damerau_levenshtein(code.name, &name))
    }
}

impl Document {
    /// A sample of every format, as relative names and bytes.
    pub fn samples() -> Result<Vec<(String, Vec<u8>)>> {
        let mut folders = Self::SAMPLES.iter().map(|samples| samples()).collect::<Result<Vec<_>>>()?;
        folders.push(("lords", lord::sample()?));
        folders.push(("stbsp", bake::sample()?));
        folders.push(("vpk", crate::titanfall::sample_archive()?));
        let files = folders.into_iter().flat_map(|(folder, files)| {
            files.into_iter().map(move |(name, bytes)| (format!("{folder}/{name}"), bytes))
        });
        Ok(files.collect())
    }
}
