//! `worldkiln view`.

use crate::App;
use crate::failure::{Outcome, Verdict};

#[derive(Debug, clap::Args)]
pub struct View {}

impl View {
    pub fn run(self, _app: &App) -> Outcome {
        Ok(Verdict::Failed)
    }
}
