//! `worldkiln survey`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::Context;
use worldkiln::fs::jobs::{RetailLevel, Surveyed, retail_level, survey, survey_search};
use worldkiln::report::{Value, count};

use crate::App;
use crate::batch::Batch;
use crate::failure::{Outcome, Verdict};
use crate::terminal::shown;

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
        suggest_comparison(app, &self.paths);
        Ok(Verdict::done_if(tally.failed == 0 && seen.values().all(|(_, format, _)| *format != "unreadable")))
    }
}

/// Tells an owner of Titanfall 2, whose game is among `paths`, how to hold a bake against the game's own file.
fn suggest_comparison(app: &App, paths: &[PathBuf]) {
    let Some(RetailLevel { name, game, archive, stbsp, .. }) = paths.iter().find_map(|path| retail_level(path)) else {
        return;
    };
    let typed = |path: &Path| match shown(path) {
        plain if plain.chars().all(|c| c.is_alphanumeric() || "_-./:\\".contains(c)) => plain,
        // A backslash before the closing quote would escape it on Windows.
        other => format!("\"{}\"", other.trim_end_matches('\\')),
    };
    let [game, archive, stbsp] = [&game, &archive, &stbsp].map(|path| typed(path));
    app.terminal.aside(format_args!(
        "\nTo see how close a bake comes to the game's own, run these, and report what the last one prints:
  worldkiln vpk extract {archive} maps --out-dir {name}
  worldkiln stbsp bake {name}/maps/{name}.bsp {name}/ours.stbsp --game {game} --like {stbsp}
  worldkiln stbsp compare {stbsp} {name}/ours.stbsp"
    ));
}
