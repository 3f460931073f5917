//! `worldkiln diff`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::report::count;
use worldkiln::{Document, Options};

use super::ReadFlags;
use super::render::PictureFile;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::files::{Opened, name_of};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(override_usage = "worldkiln diff A B")]
#[command(
    after_help = "Examples:\n  worldkiln diff wolf1.aiv wolf1.aivjson\n  worldkiln diff old.aiv new.aiv --picture changes.png"
)]
pub struct Diff {
    /// The old file and the new file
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
            [a, b] => self.compare(app, a, b, &options),
            _ => Err(Failure::usage("diff needs two files", "name the old one, then the new one")),
        }
    }

    fn compare(&self, app: &App, a: &Path, b: &Path, options: &Options) -> Outcome {
        let picture_file = self.picture.as_deref().map(|path| PictureFile::new(app, path)).transpose()?;
        let (mut a, mut b) = (Opened::argument(a)?, Opened::argument(b)?);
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
            changes.iter().for_each(|change| app.terminal.line(change));
            app.terminal.status(if changes.is_empty() {
                "no difference".into()
            } else {
                count(changes.len(), "change")
            });
        }
        Ok(Verdict::done_if(changes.is_empty()))
    }
}
