//! `worldkiln diff`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::fs::jobs::{Compared, compare_folders};
use worldkiln::fs::{Input, Opened, name_of};
use worldkiln::report::{Change, count, grouped};
use worldkiln::{Document, Format, Options};

use super::ReadFlags;
use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::picture_file::PictureFile;
use crate::terminal::{AboutFile, shown};

/// Up to this many changes of two folders fit a screen as they are.
const MOST_LISTED: usize = 30;

#[derive(Debug, clap::Args)]
#[command(override_usage = "worldkiln diff A B")]
#[command(
    after_help = "Examples:\n  worldkiln diff wolf1.aiv wolf1.aivjson\n  worldkiln diff classic definitive\n  worldkiln diff old.aiv new.aiv --picture changes.png"
)]
pub struct Diff {
    /// The old file and the new file, or two folders
    #[arg(required = true, num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also draw the difference between two castles, as .png or .svg
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
    /// Act as git's diff command: take its arguments, and exit with 0
    #[arg(long, conflicts_with = "picture")]
    git: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl Diff {
    pub fn run(self, app: &App) -> Outcome {
        let options = self.read.options()?;
        match self.files.as_slice() {
            // git gives the name, then file, hash and mode of each side, and stops at the first exit code that is not 0.
            [name, sides @ ..] if self.git => {
                app.terminal.line(format_args!("diff {}", shown(name)));
                match sides {
                    [_, _, mode, ..] if mode == Path::new(".") => app.terminal.line("new file"),
                    [_, _, _, _, _, mode, ..] if mode == Path::new(".") => app.terminal.line("deleted file"),
                    [a, _, _, b, ..] => {
                        _ = self.compare(app, a, b, &options).inspect_err(|failure| app.terminal.failure(failure))
                    }
                    _ => app.terminal.line("not merged"),
                }
                Ok(Verdict::Done)
            }
            [a, b] if a.is_dir() && b.is_dir() => self.compare_folders(app, [a, b], &options),
            [a, b] => self.compare(app, a, b, &options),
            _ => Err(Failure::usage("diff needs two files", "name the old one, then the new one")),
        }
    }

    fn compare(&self, app: &App, a: &Path, b: &Path, options: &Options) -> Outcome {
        let picture_file = self.picture.as_deref().map(|path| PictureFile::new(app, path)).transpose()?;
        let (mut a, mut b) = (Opened::find(a)?, Opened::find(b)?);
        let (old, new) = (a.parse(options)?, b.parse(options)?);
        if let (Document::Castle(old), Document::Castle(new)) = (&old, &new) {
            let (old, new) = (old.castle().about(&a.path)?, new.castle().about(&b.path)?);
            if let Some(file) = &picture_file {
                file.write(&old.draw_diff(&new, &format!("{} → {}", name_of(&a.path), name_of(&b.path))))?;
            }
        } else if picture_file.is_some() {
            return Err(Failure::usage("--picture draws only the difference between castles", "leave it out"));
        }
        let changes = old.diff(&new, [&a.context(), &b.context()])?;
        if app.terminal.wants_json() {
            let body = json!({ "other": b.path.to_string_lossy(), "format": old.format(), "changes": changes });
            app.terminal.json(&AboutFile::new(&a.path, body));
        } else {
            app.terminal.status(Change::summarise(&changes));
            changes.iter().for_each(|change| app.terminal.line(change));
        }
        Ok(Verdict::done_if(changes.is_empty()))
    }

    fn compare_folders(&self, app: &App, folders: [&PathBuf; 2], options: &Options) -> Outcome {
        let [old, new] = folders.map(|folder| Batch::find(app, std::slice::from_ref(folder), None));
        if old.inputs.is_empty() || new.inputs.is_empty() {
            return Ok(Verdict::Failed);
        }
        if let Some((a, b)) = only_file(&old.inputs).zip(only_file(&new.inputs)) {
            if old.inputs.len() + new.inputs.len() > 2 {
                app.terminal.caution(format_args!(
                    "comparing only {} with {}, not the maps beside them",
                    shown(a),
                    shown(b)
                ));
            }
            let is_same = self.compare(app, a, b, options)? == Verdict::Done;
            return Ok(Verdict::done_if(is_same && old.is_complete() && new.is_complete()));
        } else if self.picture.is_some() {
            return Err(Failure::usage("--picture draws only the difference between two castles", "name them"));
        }
        let compared = app.terminal.job("comparing", |job| compare_folders(&old.inputs, &new.inputs, options, job))?;

        let changes = || compared.iter().filter_map(|file| file.changes.as_ref().ok());
        let is_listed = app.terminal.is_verbose() || changes().map(Vec::len).sum::<usize>() <= MOST_LISTED;
        app.terminal.status(summary(&compared, folders));
        for Compared { old, new, format, changes, .. } in &compared {
            let Some(path) = old.as_ref().or(new.as_ref()) else { continue };
            match (changes, old.as_ref().and(new.as_ref())) {
                (Err(error), _) => app.terminal.failure(&error.clone().into()),
                (Ok(changes), other) if app.terminal.wants_json() => {
                    let other = other.map(|other| other.to_string_lossy());
                    app.terminal
                        .json(&AboutFile::new(path, json!({ "other": other, "format": format, "changes": changes })));
                }
                (Ok(changes), None) => app.terminal.line(format_args!("{}: {}", shown(path), changes[0])),
                (Ok(changes), Some(_)) if changes.is_empty() => {}
                (Ok(changes), Some(_)) => {
                    app.terminal.line(format_args!("{}: {}", shown(path), Change::summarise(changes)));
                    changes
                        .iter()
                        .filter(|_| is_listed)
                        .for_each(|change| app.terminal.line(format_args!("  {change}")));
                }
            }
        }
        if !is_listed && !app.terminal.wants_json() {
            app.terminal.aside("--verbose lists every change");
        }
        let is_same = compared.iter().all(|file| file.changes.as_ref().is_ok_and(Vec::is_empty));
        Ok(Verdict::done_if(is_same && old.is_complete() && new.is_complete()))
    }
}

/// A folder with one file stands for it, whatever its name and whichever maps lie beside it.
fn only_file(inputs: &[Input]) -> Option<&Path> {
    let mut meant =
        inputs.iter().filter(|input| inputs.len() == 1 || !input.format.is_some_and(Format::shares_extension));
    meant.next().filter(|_| meant.next().is_none()).map(|input| input.path.as_path())
}

fn summary(compared: &[Compared], folders: [&PathBuf; 2]) -> String {
    let mut numbers = [0; 5];
    for file in compared {
        numbers[match (&file.old, &file.new, &file.changes) {
            (_, None, _) => 2,
            (None, ..) => 3,
            (.., Err(_)) => 4,
            (.., Ok(changes)) => usize::from(!changes.is_empty()),
        }] += 1;
    }
    let [only_old, only_new] = folders.map(|folder| format!("only in {}", shown(folder)));
    let parts = numbers.into_iter().zip(["the same", "changed", &only_old, &only_new, "not compared"]);
    let parts: Vec<_> =
        parts.filter(|(number, _)| *number > 0).map(|(number, what)| format!("{} {what}", grouped(number))).collect();
    format!("{}: {}", count(compared.len(), "file"), parts.join(", "))
}
