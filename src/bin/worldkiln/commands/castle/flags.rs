//! The flags that this format adds to the common commands.
#![allow(unused_variables)]

use clap::Args;
use worldkiln::Options;

use crate::failure::Outcome;

/// For every command that reads a file.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct ReadFlags {}

impl ReadFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        Ok(())
    }
}

/// For `check`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct CheckFlags {}

impl CheckFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        Ok(())
    }
}

/// For `convert`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct ConvertFlags {}

impl ConvertFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        Ok(())
    }
}

/// For `render`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct RenderFlags {}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        Ok(())
    }
}
