//! The finding codes and the samples of all formats, and of the jobs that belong to no one format.

use rayon::prelude::*;

use super::{Document, Samples};
use crate::stronghold::lord;
use crate::titanfall::bake;
use crate::{Code, Result};

type Files = Vec<(String, Vec<u8>)>;

const JOB_CODES: &[&[Code]] = &[lord::codes::ALL, bake::codes::ALL];
const JOB_SAMPLES: &[fn() -> Result<Samples>] = &[
    || Ok(("lords", lord::sample()?)),
    || Ok(("stbsp", bake::sample()?)),
    || Ok(("vpk", crate::titanfall::sample_archive()?)),
];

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
    pub fn samples() -> Result<Files> {
        let parts = (0..Self::SAMPLES.len() + JOB_SAMPLES.len()).into_par_iter().filter_map(Self::sample_part);
        Ok(parts.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// [`Document::samples`] in parts, for showing the first while the others are made. Past the last it gives `None`.
    pub fn sample_part(number: usize) -> Option<Result<Files>> {
        let made = Self::SAMPLES.iter().chain(JOB_SAMPLES).nth(number)?();
        Some(made.map(|(folder, files)| {
            files.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect()
        }))
    }
}
