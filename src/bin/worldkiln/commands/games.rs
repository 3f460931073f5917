//! `worldkiln games`.

use worldkiln::fs::{find_installs, install_table};

use crate::App;
use crate::failure::{Outcome, Verdict};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "It looks in Steam's libraries and in GOG's and EA's usual folders, and goes by a folder's name.

Example:
  worldkiln games"
)]
pub struct Games {}

impl Games {
    pub fn run(self, app: &App) -> Outcome {
        let installs = find_installs();
        if installs.is_empty() {
            app.terminal.aside("no game was found in Steam's libraries, or in GOG's and EA's usual folders");
        } else if app.terminal.wants_json() {
            app.terminal.json_lines(&installs);
        } else {
            app.terminal.line(install_table(&installs).to_string().trim_end());
        }
        Ok(Verdict::Done)
    }
}
