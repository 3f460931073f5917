//! `worldkiln minimap roads`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;
use worldkiln::fs::is_dash;

use super::tiles::open_directory;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "With ZONE.zone beside the file, the roads are in the game's coordinates.\n\nExample:\n  worldkiln minimap roads 448.worldDir --output roads.obj"
)]
pub struct Roads {
    /// The .worldDir; - is stdin
    file: PathBuf,
    /// The file to write; - is stdout
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What to write [default: by the file's extension]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// Take the tiles of this zoom [default: the finest that has roads]
    #[arg(long, value_name = "N")]
    zoom: Option<u32>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Form {
    Obj,
    #[value(alias = "json")]
    Geojson,
}

impl Roads {
    pub fn run(self, app: &App) -> Outcome {
        let by_extension = || Form::from_str(&self.output.extension()?.to_string_lossy(), true).ok();
        let form = self.to.or_else(by_extension).ok_or_else(|| {
            let message = format!("{} does not say what to write", shown(&self.output));
            Failure::usage(message, "end it in .obj or .geojson, or add --to")
        })?;
        app.output.permit(&self.output)?;
        let (opened, directory) = open_directory(&self.file)?;
        let zone = directory.zone(&opened.context()).about(&opened.path)?;
        let (roads, findings) = zone.roads(self.zoom).about(&opened.path)?;
        let text = match form {
            Form::Obj => roads.to_obj(),
            Form::Geojson => roads.to_geojson(),
        };
        app.output.write(&self.output, text.as_bytes())?;
        if app.terminal.wants_json() && !is_dash(&self.output) {
            let (output, vertices, triangles) =
                (self.output.to_string_lossy(), roads.vertices.len(), roads.triangles.len());
            let body = json!({ "output": output, "vertices": vertices, "triangles": triangles, "origin": roads.origin, "findings": findings });
            app.terminal.json(&AboutFile::new(&opened.path, body));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&opened.path, &findings);
        if !is_dash(&self.output) {
            app.terminal.status(format_args!("wrote {} ({roads}, {})", shown(&self.output), roads.origin));
        }
        Ok(Verdict::Done)
    }
}
