//! `worldkiln vpk`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::Error;
use worldkiln::fs::jobs::{Unpacked, UnpackedFile, extract_archive, open_archive, verify_archive};
use worldkiln::report::{byte_size, count, grouped};

use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::{AboutFile, TableFlags, shown};

/// Of the files that fail for one reason, so many are named.
const MOST_NAMED: usize = 10;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the files in an archive
    #[command(after_help = "Example:\n  worldkiln vpk list englishclient_mp_glitch.bsp.pak000_dir.vpk \"*.mdl\"")]
    List {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        table: TableFlags,
    },
    /// Take files out of an archive, each checked against its CRC
    #[command(
        after_help = "Example:\n  worldkiln vpk extract englishclient_mp_glitch.bsp.pak000_dir.vpk maps --out-dir glitch"
    )]
    Extract {
        #[command(flatten)]
        files: Files,
        /// The folder to write to; files keep their paths in it
        #[arg(long, value_name = "DIR")]
        out_dir: PathBuf,
    },
    /// Unpack the files of an archive and check their CRCs, but write nothing
    #[command(after_help = "Example:\n  worldkiln vpk verify englishclient_mp_glitch.bsp.pak000_dir.vpk")]
    Verify(Files),
}

#[derive(Debug, clap::Args)]
pub struct Files {
    /// The archive's directory, whose name ends in _dir.vpk
    archive: PathBuf,
    /// Only these: paths, folders, or wildcards in quotes such as "*.vmt"
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::List { files, table } => files.list(app, &table),
            Self::Extract { files: Files { archive, patterns }, out_dir } => {
                let unpacked = app
                    .terminal
                    .job("unpacking", |job| extract_archive(&archive, &patterns, &out_dir, &app.output, job))?;
                Ok(report(app, &archive, unpacked, |files| format!("wrote {files} to {}", shown(&out_dir))))
            }
            Self::Verify(Files { archive, patterns }) => {
                let unpacked = app.terminal.job("unpacking", |job| verify_archive(&archive, &patterns, job))?;
                Ok(report(app, &archive, unpacked, |files| format!("verified {files}")))
            }
        }
    }
}

impl Files {
    fn list(&self, app: &App, flags: &TableFlags) -> Outcome {
        let archive = open_archive(&self.archive)?;
        let selection = archive.select(&self.patterns);
        app.terminal.table(&self.archive, "files", &selection.to_table(), flags);
        report_unmatched(app, &self.archive, &selection.unmatched);
        app.terminal.aside(amount(selection.entries.iter().map(|entry| entry.size())));
        Ok(Verdict::done_if(selection.unmatched.is_empty()))
    }
}

fn amount(sizes: impl Iterator<Item = u64> + Clone) -> String {
    format!("{} ({})", count(sizes.clone().count(), "file"), byte_size(sizes.fold(0, u64::saturating_add)))
}

fn report_unmatched(app: &App, archive: &Path, errors: &[Error]) {
    errors.iter().for_each(|error| app.terminal.failure(&error.clone().about(archive).into()));
}

fn report(app: &App, archive: &Path, unpacked: Unpacked, summary: impl Fn(String) -> String) -> Verdict {
    #[derive(Serialize)]
    struct Line<'a> {
        file: &'a str,
        size: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a Error>,
    }
    let (terminal, files) = (&app.terminal, &unpacked.files);
    for UnpackedFile { name, size, outcome, .. } in files {
        let output = outcome.as_ref().ok().and_then(Option::as_deref);
        if terminal.wants_json() {
            let (output, error) = (output.map(|path| path.to_string_lossy().into_owned()), outcome.as_ref().err());
            terminal.json(&AboutFile::new(archive, Line { file: name, size: *size, output, error }));
        } else if let Some(path) = output {
            terminal.status(format_args!("wrote {}", shown(path)));
        }
    }
    by_reason(files, if terminal.is_verbose() { usize::MAX } else { MOST_NAMED })
        .into_iter()
        .for_each(|error| terminal.error(&error.about(archive).into()));
    report_unmatched(app, archive, &unpacked.unmatched);
    let sound = files.iter().filter(|file| file.outcome.is_ok());
    let failed = files.len() - sound.clone().count();
    let failures = if failed > 0 { format!(", {} failed", grouped(failed)) } else { String::new() };
    terminal.aside(format_args!("{}{failures}", summary(amount(sound.map(|file| file.size)))));
    Verdict::done_if(failed == 0 && unpacked.unmatched.is_empty())
}

/// One error for each reason, with the files that it befell: a missing data file can cost thousands.
fn by_reason(files: &[UnpackedFile], most_named: usize) -> Vec<Error> {
    let (mut groups, mut numbers) = (Vec::<(Error, Vec<&str>)>::new(), HashMap::new());
    for file in files {
        let Err(mut error) = file.outcome.clone() else { continue };
        error.take_path();
        let number = *numbers.entry(error.to_string()).or_insert(groups.len());
        groups.extend((number == groups.len()).then(|| (error, Vec::new())));
        groups[number].1.push(&file.name);
    }
    let with_files = |(error, names): (Error, Vec<&str>)| {
        let more = names.len().checked_sub(most_named).filter(|&more| more > 0);
        let named = names.iter().take(most_named).map(|name| format!("for {name}"));
        named
            .chain(more.map(|more| format!("and {} more, which --verbose lists", grouped(more))))
            .fold(error, Error::with_detail)
    };
    groups.into_iter().map(with_files).collect()
}
