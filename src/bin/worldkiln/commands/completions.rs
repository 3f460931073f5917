//! `worldkiln completions`.

use clap::CommandFactory;

use crate::failure::{Outcome, Verdict};
use crate::{App, Cli};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln completions powershell >> $PROFILE\n  source <(worldkiln completions bash)"
)]
pub struct Completions {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, app: &App) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "worldkiln", &mut script);
        app.terminal.bytes(&script);
        Ok(Verdict::Done)
    }
}
