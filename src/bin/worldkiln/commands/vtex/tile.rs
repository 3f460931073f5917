//! `worldkiln vtex tile`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::json;
use worldkiln::firefall::vtex::{Basis, TextureSet};
use worldkiln::fs::is_dash;
use worldkiln::report::count;

use super::SetArgument;
use super::flags::{ReadFlags, layer_parser, level_parser};
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln vtex tile vt --level 3 --row 130 --output tile.bin\n  worldkiln vtex tile vt --level 0 --x 18 --y 2 --layer 1 --output tile.dds"
)]
pub struct Tile {
    #[command(flatten)]
    set: SetArgument,
    /// The level, 0 (sharpest) to 6
    #[arg(long, value_name = "N", value_parser = level_parser())]
    level: usize,
    /// The tile's row in that level's table
    #[arg(long, value_name = "N", required_unless_present = "x", conflicts_with_all = ["x", "y"])]
    row: Option<u32>,
    /// The tile's column, in tiles of that level
    #[arg(long, short, value_name = "N", requires = "y")]
    x: Option<u32>,
    /// The tile's line, in tiles of that level
    #[arg(long, short, value_name = "N", requires = "x")]
    y: Option<u32>,
    /// The layer for DDS and PNG, which hold 128 x 128 texels, borders included
    #[arg(long, value_name = "N", default_value = "0", value_parser = layer_parser())]
    layer: usize,
    /// The file to write; - is stdout
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What to write [default: by the file's extension, else stored]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Form {
    Stored,
    Dds,
    Png,
}

impl Tile {
    pub fn run(self, app: &App) -> Outcome {
        app.output.permit(&self.output)?;
        let (set, path) = self.set.open(&self.read)?;
        let row = self.find_row(app, &set, &path)?;
        let by_extension = || Form::from_str(&self.output.extension()?.to_string_lossy(), true).ok();
        let bytes = match self.to.or_else(by_extension).unwrap_or(Form::Stored) {
            Form::Stored => set.stored_tile(self.level, row),
            Form::Dds => set.tile(self.level, row).and_then(|tile| tile.to_dds(self.layer)),
            Form::Png => set.tile(self.level, row).and_then(|tile| tile.image(self.layer)?.to_png()),
        };
        let bytes = bytes.about(&path)?;
        app.output.write(&self.output, &bytes)?;
        if is_dash(&self.output) {
            return Ok(Verdict::Done);
        }
        if app.terminal.wants_json() {
            let body = json!({ "output": self.output.to_string_lossy(), "level": self.level, "row": row, "size": bytes.len() });
            app.terminal.json(&AboutFile::new(&path, body));
        } else {
            let size = count(bytes.len(), "byte");
            app.terminal.status(format_args!(
                "wrote {} (level {}, row {row}, {size})",
                shown(&self.output),
                self.level
            ));
        }
        Ok(Verdict::Done)
    }

    fn find_row(&self, app: &App, set: &TextureSet, path: &Path) -> Outcome<u32> {
        if let Some(row) = self.row {
            return Ok(row);
        }
        if set.survey().order_basis == Basis::Assumed {
            app.terminal.warn(path, &set.caveats());
        }
        set.row_at(self.level, self.x.unwrap_or(0), self.y.unwrap_or(0)).about(path)
    }
}
