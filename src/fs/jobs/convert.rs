//! Converting one file, or a batch.

use std::path::{Path, PathBuf};

use crate::fs::claims::{Task, assign_outputs};
use crate::fs::opened::Opened;
use crate::fs::output::Output;
use crate::fs::paths::{About, name_of};
use crate::fs::search::{Input, with_extension};
use crate::fs::streams::is_dash;
use crate::{Document, Finding, Format, Options, Result};

/// A file that was made from another.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Written {
    /// The new file.
    pub output: PathBuf,
    /// The files that were written with it.
    pub companions: Vec<PathBuf>,
    /// Its format.
    pub format: Format,
    /// Everything that was dropped or replaced on the way.
    pub findings: Vec<Finding>,
}

impl Written {
    /// The report on a file with no companions.
    pub fn new(output: PathBuf, format: Format, findings: Vec<Finding>) -> Self {
        Self { output, companions: Vec::new(), format, findings }
    }
}

/// Converts the file at `input`, which a search gave, and writes it to `path`.
pub fn convert(input: &Path, path: &Path, format: Format, options: &Options, output: &Output) -> Result<Written> {
    write_converted(&Opened::file(input)?.parse(options)?, path, format, options, output).about(input)
}

/// Writes a document to `path` as `format`, together with the files that belong beside it.
pub fn write_converted(
    document: &Document,
    path: &Path,
    format: Format,
    options: &Options,
    output: &Output,
) -> Result<Written> {
    let converted = document.convert(format, &stem_of(path), options)?;
    let mut files = vec![(path.to_owned(), converted.bytes)];
    files.extend(converted.companions.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes)));
    output.write_together(&files)?;
    let companions = files.into_iter().skip(1).map(|(path, _)| path).collect();
    Ok(Written { output: path.to_owned(), companions, format, findings: converted.findings })
}

fn stem_of(path: &Path) -> String {
    if is_dash(path) { "stdout".into() } else { path.file_stem().unwrap_or_default().to_string_lossy().into_owned() }
}

/// What a batch is to convert, and what it passes over.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Conversions {
    /// A call of [`convert`] each, or why the input is refused.
    pub tasks: Vec<Result<Task>>,
    /// How many files in folders are in the format already, beside a file that converts to it.
    pub twins: usize,
    /// How many files in folders cannot become the format.
    pub unfit: usize,
}

/// Gives each input its output in `out_dir`, under its stem and subfolders.
pub fn plan_conversions(inputs: Vec<Input>, out_dir: &Path, format: Format) -> Conversions {
    let (mut twins, mut unfit) = (0, 0);
    let tasks = assign_outputs(inputs, |input| {
        if input.is_from_folder() && input.format.is_some_and(|own| !own.targets().contains(&format)) {
            unfit += 1;
            return None;
        } else if input.is_from_folder() && is_twin_of_a_source(&input.path, format) {
            twins += 1;
            return None;
        }
        let path = input.output_in(out_dir, format.extension());
        let companions = format.companions(&stem_of(&path)).into_iter().map(|name| path.with_file_name(name));
        Some([path.clone()].into_iter().chain(companions).collect())
    });
    Conversions { tasks, twins, unfit }
}

fn is_twin_of_a_source(path: &Path, format: Format) -> bool {
    format.sources_beside(&name_of(path)).any(|other| with_extension(path, other.extension()).is_file())
}
