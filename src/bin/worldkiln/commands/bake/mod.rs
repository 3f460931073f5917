//! `worldkiln stbsp bake` and `merge`, and `render --map`.

mod baking;
mod merging;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use worldkiln::fs::is_dash;
use worldkiln::fs::jobs::read_scene;
use worldkiln::report::Summary;
use worldkiln::titanfall::bake::Baked;
use worldkiln::{Context, Finding};

use crate::App;
use crate::failure::Outcome;
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Bake streaming data from a .bsp map or a glTF scene
    Bake(Box<baking::Bake>),
    /// Join the parts of a sharded bake
    Merge(merging::Merge),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Bake(command) => command.run(app),
            Self::Merge(command) => command.run(app),
        }
    }
}

/// `render --map`.
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Streaming data")]
pub struct MapFlag {
    /// Draw the outline of this level (.bsp, .glb or .gltf) with the heat map
    #[arg(long, value_name = "MAP")]
    map: Option<PathBuf>,
    /// The --scale that the level was baked with
    #[arg(long, value_name = "FACTOR", requires = "map", value_parser = parse_scale)]
    map_scale: Option<f32>,
}

impl MapFlag {
    pub fn apply(&self, options: &mut worldkiln::Options) -> Outcome<()> {
        if let Some(map) = &self.map {
            options.stbsp.outline = read_scene(map, &options.bsp.game, self.map_scale, &Context::default())?.outline();
        }
        Ok(())
    }
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale: &f32| scale.is_finite() && *scale > 0.0).ok_or("a number above 0 is needed")
}

/// The closing summary of a command that began at `start` and has written `out`.
fn report(app: &App, source: &Path, out: &Path, baked: &Baked, start: Instant) {
    #[derive(Serialize)]
    struct Report<'a> {
        output: &'a str,
        #[serde(flatten)]
        summary: &'a Summary,
        seconds: f64,
        findings: &'a [Finding],
    }
    let (terminal, Baked { summary, findings, .. }, seconds) = (&app.terminal, baked, start.elapsed().as_secs_f64());
    if terminal.wants_json() && !is_dash(out) {
        let report = Report { output: &out.to_string_lossy(), summary, seconds, findings };
        return terminal.json(&AboutFile::new(source, report));
    }
    terminal.warn(source, findings);
    if !is_dash(out) {
        terminal.status(format_args!("wrote {} in {seconds:.2} s: {summary}", shown(out)));
    }
}
