//! `worldkiln stbsp bake` and `merge`.
#![allow(unused_variables)]

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {}
    }
}

/// `render --map`.
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Streaming data")]
pub struct MapFlag {}

impl MapFlag {
    pub fn apply(&self, options: &mut worldkiln::Options) -> Outcome<()> {
        Ok(())
    }
}
