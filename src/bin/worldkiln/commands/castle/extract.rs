//! `worldkiln castle extract`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::Options;
use worldkiln::fs::Opened;
use worldkiln::fs::jobs::extract_plans;
use worldkiln::report::count;
use worldkiln::stronghold::map::{SAVE_NOTICE, SavedPlan};

use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln castle extract skirmish.sav --out-dir plans")]
pub struct Extract {
    /// A saved game of the classic game: .sav or .msv
    save: PathBuf,
    /// Write each plan here, as player-N.aiv
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
}

impl Extract {
    pub fn run(self, app: &App) -> Outcome {
        let mut opened = Opened::find(&self.save)?;
        let save = opened.parse_as(&Options::default())?;
        let plans = extract_plans(&save, &self.out_dir, &app.output).about(&opened.path)?;
        for (path, SavedPlan { player, lord, castle_number, turn, is_full_fit, findings, .. }) in &plans {
            if app.terminal.wants_json() {
                let output = path.to_string_lossy();
                let body = json!({ "output": output, "player": player, "lord": lord, "castle": castle_number, "turn": turn, "full_fit": is_full_fit, "findings": findings });
                app.terminal.json(&AboutFile::new(&opened.path, body));
            } else {
                let lord = lord.unwrap_or("an unknown lord");
                app.terminal.status(format_args!("wrote {} (castle {castle_number} of {lord})", shown(path)));
                app.terminal.warn(path, findings);
            }
        }
        app.terminal.aside(format_args!("extracted {}; {SAVE_NOTICE}", count(plans.len(), "plan")));
        Ok(Verdict::Done)
    }
}
