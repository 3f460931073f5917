//! `worldkiln stbsp compare`.

use std::path::PathBuf;

use serde::Serialize;
use worldkiln::fs::{is_dash, name_of};
use worldkiln::report::Summary;

use super::flags::ReadFlags;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::picture_file::PictureFile;
use crate::terminal::{AboutFile, TableFlags, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "The figures hold no name or position, so they can be shown to anyone.

Example:
  worldkiln stbsp compare Titanfall2/r2/maps/mp_glitch.stbsp ours.stbsp --picture difference.png")]
pub struct Compare {
    /// The .stbsp to trust, such as the game's own
    a: PathBuf,
    /// Another .stbsp of the same level
    b: PathBuf,
    /// Also draw each cell's error, as .png or .svg
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
    /// Instead of the figures, list by name the materials that each file misses
    #[arg(long)]
    materials: bool,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Serialize)]
struct Figures {
    other: String,
    #[serde(flatten)]
    summary: Summary,
}

impl Compare {
    pub fn run(self, app: &App) -> Outcome {
        if self.table.is_csv() && !self.materials {
            return Err(Failure::usage("the figures are no table", "add --materials, or use --json"));
        } else if self.picture.as_deref().is_some_and(is_dash) {
            return Err(Failure::usage("the figures go to stdout, so the picture cannot", "name a .png or .svg"));
        }
        let picture =
            self.picture.as_deref().map(|path| Outcome::Ok((path, PictureFile::new(app, path)?))).transpose()?;
        let ((a, first), (b, second)) = (super::open(&self.a, &self.read)?, super::open(&self.b, &self.read)?);
        let comparison = first.compare(&second).about(&b)?;
        app.terminal.warn(&b, comparison.notes());
        if self.materials {
            app.terminal.table(&a, "materials", &comparison.materials(), &self.table);
        } else if app.terminal.wants_json() {
            let figures = Figures { other: b.to_string_lossy().into_owned(), summary: comparison.summary() };
            app.terminal.json(&AboutFile::new(&a, figures));
        } else {
            app.terminal.line(comparison.summary());
        }
        if let Some((path, file)) = picture {
            file.write(&comparison.render(&format!("{} against {}", name_of(&b), name_of(&a))).about(path)?)?;
            app.terminal.aside(format_args!("wrote {}", shown(path)));
        }
        Ok(Verdict::Done)
    }
}
