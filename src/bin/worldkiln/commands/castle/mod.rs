//! `worldkiln castle`.

pub mod flags;
mod repair;
pub mod sheet;
mod stats;
mod transform;

use std::path::{Path, PathBuf};

use worldkiln::stronghold::{CastleFile, Edition, Loss};
use worldkiln::{Document, Format, Options};

use crate::App;
use crate::failure::{Failure, Outcome};
use worldkiln::fs::{Opened, name_of};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Count a castle's items, cost, workers and housing
    Stats(stats::Stats),
    /// Mend a castle, without moving a tile or changing the order
    Repair(repair::Repair),
    /// Rotate, mirror or shift a castle, in that order
    Transform(transform::TransformCommand),
    /// List the cost of every item, in the form that --costs takes
    Costs(stats::CostList),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Stats(command) => command.run(app),
            Self::Repair(command) => command.run(app),
            Self::Transform(command) => command.run(app),
            Self::Costs(command) => command.run(app),
        }
    }
}

pub fn loss(app: &App) -> Loss {
    if app.allow_loss { Loss::Allow } else { Loss::Refuse }
}

fn open(path: &Path) -> Outcome<(PathBuf, CastleFile)> {
    let mut opened = Opened::find(path)?;
    match opened.parse(&Options::default())? {
        Document::Castle(file) => Ok((opened.path, file)),
        other => Err(opened.wrong_format(&other, Format::Aiv).into()),
    }
}

/// The edition that an output's extension picks; with no known extension, the input's.
fn edition_for(output: &Path, input: &CastleFile) -> Outcome<Edition> {
    match Format::split_name(&name_of(output)) {
        None => Ok(input.edition()),
        Some((_, format)) => Edition::of(format).ok_or_else(|| {
            Failure::usage(format!("a castle cannot be written as {format} here"), "end the name in .aiv or .aivjson")
        }),
    }
}
