//! `worldkiln survey`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;
use worldkiln::Context;
use worldkiln::fs::jobs::{Surveyed, survey, survey_search};
use worldkiln::report::{Value, count};

use crate::App;
use crate::batch::Batch;
use crate::failure::{Outcome, Verdict};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln survey \"C:\\Games\\Titanfall2\\r2\\maps\" > survey.txt")]
pub struct Survey {
    /// A game's folder, or any files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Survey {
    pub fn run(self, app: &App) -> Outcome {
        // Files that show the same are one entry.
        let mut seen: BTreeMap<String, (usize, &str, Value)> = BTreeMap::new();
        let tally = Batch::search(app, survey_search(), &self.paths, None).read(
            "surveying",
            |input, progress| Ok(survey(&input.path, &Context::default().with_progress(progress))),
            |Surveyed { kind, evidence, .. }| {
                let format = kind.unwrap_or("unreadable");
                seen.entry(format!("{format} {evidence}")).or_insert((0, format, evidence)).0 += 1;
            },
        );
        let version = env!("CARGO_PKG_VERSION");
        if !app.terminal.wants_json() {
            app.terminal.line(format_args!("worldkiln {version} survey of {}", count(tally.handled, "file")));
        }
        for (files, format, evidence) in seen.values() {
            match evidence {
                _ if app.terminal.wants_json() => {
                    app.terminal
                        .json(&json!({ "worldkiln": version, "format": format, "files": files, "evidence": evidence }));
                }
                Value::Map(facts) => {
                    app.terminal.line(format_args!("\n{format}, {}", count(files, "file")));
                    facts.iter().for_each(|(key, value)| app.terminal.line(format_args!("  {key}: {}", json!(value))));
                }
                _ => {}
            }
        }
        super::stbsp::suggest_comparison(app, &self.paths);
        Ok(Verdict::done_if(tally.failed == 0 && seen.values().all(|(_, format, _)| *format != "unreadable")))
    }
}
