//! `worldkiln stbsp materials`.

use std::path::PathBuf;

use super::flags::ReadFlags;
use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::TableFlags;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln stbsp materials mp_box.stbsp --csv > materials.csv")]
pub struct Materials {
    /// The .stbsp or its JSON document; - is stdin
    file: PathBuf,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Materials {
    pub fn run(self, app: &App) -> Outcome {
        let (path, file) = super::open(&self.file, &self.read)?;
        app.terminal.warn(&path, &file.caveats());
        app.terminal.table(&path, "materials", &file.material_ranking(), &self.table);
        Ok(Verdict::Done)
    }
}
