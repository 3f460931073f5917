//! `worldkiln survey`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::report::{Value, count};
use worldkiln::{Options, Progress};

use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Outcome, Verdict};
use worldkiln::fs::{Input, Opened};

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
        let tally = Batch::find(app, &self.paths, None).read(
            "surveying",
            |Input { path, .. }, progress| {
                // An error's words and field path can hold names from the file, so only its kind and offset are given.
                Ok(evidence(&path, progress).unwrap_or_else(|failure| {
                    let error =
                        vec![("error", failure.error.kind().code().into()), ("offset", failure.error.offset().into())];
                    ("unreadable", Value::Map(error))
                }))
            },
            |(format, evidence)| seen.entry(format!("{format} {evidence}")).or_insert((0, format, evidence)).0 += 1,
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

fn evidence(path: &Path, progress: Progress<'_>) -> Outcome<(&'static str, Value)> {
    let (mut opened, options) = (Opened::file(path)?, Options::default());
    let document = opened.parse(&options)?;
    let summary = document.summary(&opened.context().with_progress(progress), &options).about(path)?;
    Ok((document.format().name(), summary.evidence()))
}
