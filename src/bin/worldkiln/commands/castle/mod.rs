//! `worldkiln castle`.

mod extract;
mod fit;
pub mod flags;
mod repair;
pub mod sheet;
mod stats;
mod transform;

use std::path::{Path, PathBuf};

use worldkiln::fs::jobs::CASTLE_FORMATS;
use worldkiln::fs::{Input, Opened, Search, name_of};
use worldkiln::stronghold::{CastleFile, Edition};
use worldkiln::{Format, Options};

use crate::App;
use crate::batch::Batch;
use crate::failure::{Failure, Outcome};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Count the items, cost, workers and housing of a castle, or compare those of a folder
    Stats(stats::Stats),
    /// Mend castles, without moving a tile or changing the order
    Repair(repair::Repair),
    /// Rotate, mirror or shift castles, in that order
    Transform(transform::TransformCommand),
    /// List the cost of every item, in the form that --costs takes
    Costs(stats::CostList),
    /// Tell where castles fit on maps, and what blocks them
    Fit(fit::Fit),
    /// Write each AI player's plan in a saved game as an .aiv
    Extract(extract::Extract),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Stats(command) => command.run(app),
            Self::Repair(command) => command.run(app),
            Self::Transform(command) => command.run(app),
            Self::Costs(command) => command.run(app),
            Self::Fit(command) => command.run(app),
            Self::Extract(command) => command.run(app),
        }
    }
}

fn open(path: &Path) -> Outcome<(PathBuf, CastleFile)> {
    let mut opened = Opened::find(path)?;
    Ok((opened.path.clone(), opened.parse_as(&Options::default())?))
}

fn read(input: &Input) -> Outcome<CastleFile> {
    Ok(Opened::file(&input.path)?.parse_as(&Options::default())?)
}

fn find<'a>(app: &'a App, paths: &[PathBuf], out_dir: Option<&Path>) -> Batch<'a> {
    Batch::search(app, Search::default().only(CASTLE_FORMATS), paths, out_dir)
}

/// Whether `paths` are a folder, a wildcard or several, as opposed to one file.
fn is_batch(paths: &[PathBuf]) -> bool {
    !matches!(paths, [path] if !path.is_dir() && worldkiln::fs::expand(path).map_or(true, |found| found.len() < 2))
}

/// A castle keeps its name and subfolders. A JSON document gets the extension of the castle that it holds.
fn place_in(out_dir: &Path, input: &Input) -> PathBuf {
    match (Format::split_name(&name_of(&input.path)), input.format) {
        (Some((_, Format::Json)), format) => input.output_in(out_dir, format.unwrap_or(Format::Aiv).extension()),
        _ => input.place_in(out_dir),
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
