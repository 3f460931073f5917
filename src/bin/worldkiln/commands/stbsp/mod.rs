//! `worldkiln stbsp`.

mod compare;
pub mod flags;
mod materials;
mod query;

use std::path::{Path, PathBuf};

use worldkiln::Options;
use worldkiln::fs::Opened;
use worldkiln::titanfall::stbsp::StbspFile;

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the materials that are seen from a position, with their bins
    Query(query::Query),
    /// Rank the materials by the cells from which they are seen
    Materials(materials::Materials),
    /// Say in figures how far apart two files of one level are
    Compare(compare::Compare),
    #[command(flatten)]
    Baking(super::bake::Command),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Query(command) => command.run(app),
            Self::Materials(command) => command.run(app),
            Self::Compare(command) => command.run(app),
            Self::Baking(command) => command.run(app),
        }
    }
}

/// The streaming data that an argument means, and its path.
fn open(argument: &Path, flags: &flags::ReadFlags) -> Outcome<(PathBuf, StbspFile)> {
    let mut options = Options::default();
    flags.apply(&mut options)?;
    let mut opened = Opened::find(argument)?;
    Ok((opened.path.clone(), opened.parse_as(&options)?))
}
