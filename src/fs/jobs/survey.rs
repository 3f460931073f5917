//! What a user's files show about the formats, with none of their content.

use std::path::Path;

use crate::firefall::Companion;
use crate::fs::{DiskFile, DiskFolder, Opened, Search, folder_of, name_of};
use crate::report::Value;
use crate::{Context, Options, Result};

/// What one file shows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Surveyed {
    /// The name of its format or [`Companion`], or `None` if it cannot be read.
    pub kind: Option<&'static str>,
    /// Named figures.
    pub evidence: Value,
}

/// The search for a survey, which also finds each [`Companion`].
pub fn survey_search() -> Search {
    Search::default().also(|name| Companion::by_name(name).is_some())
}

/// Surveys one file.
pub fn survey(path: &Path, job: &Context<'_>) -> Surveyed {
    match evidence(path, job) {
        Ok((kind, evidence)) => Surveyed { kind: Some(kind), evidence },
        // An error's words and field path can hold names from the file, so only its kind and offset are given.
        Err(error) => {
            let facts = vec![("error", error.kind().code().into()), ("offset", error.offset().into())];
            Surveyed { kind: None, evidence: Value::Map(facts) }
        }
    }
}

fn evidence(path: &Path, job: &Context<'_>) -> Result<(&'static str, Value)> {
    if let Some(Ok(file)) = path.is_file().then(|| DiskFile::open(path))
        && let Some(companion) = Companion::recognise(&file)
    {
        let (name, folder) = (name_of(path), DiskFolder::new(folder_of(path)));
        return Ok((companion.name(), companion.evidence(&file, &job.with_file(&name, &folder))?));
    }
    let (mut opened, options) = (Opened::file(path)?, Options::default());
    let document = opened.parse(&options)?;
    Ok((document.format().name(), document.summary(&opened.within(job), &options)?.evidence()))
}
