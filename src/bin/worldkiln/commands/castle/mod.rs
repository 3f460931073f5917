//! `worldkiln castle`.
#![allow(unused_variables)]

pub mod flags;

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {}
    }
}
