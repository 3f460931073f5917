//! `worldkiln stbsp`.
#![allow(unused_variables)]

pub mod flags;

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Baking(super::bake::Command),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Baking(command) => command.run(app),
        }
    }
}
