//! `worldkiln minimap tiles`.

use std::path::{Path, PathBuf};

use worldkiln::Options;
use worldkiln::firefall::minimap::WorldDir;
use worldkiln::fs::Opened;

use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::TableFlags;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "With ZONE.zone beside the file, game_x and game_y give each tile's centre in the game's coordinates.\n\nExample:\n  worldkiln minimap tiles 12.worldDir --csv"
)]
pub struct Tiles {
    /// The .worldDir; - is stdin
    file: PathBuf,
    #[command(flatten)]
    table: TableFlags,
}

impl Tiles {
    pub fn run(self, app: &App) -> Outcome {
        let (opened, directory) = open_directory(&self.file)?;
        let zone = directory.zone(&opened.context()).about(&opened.path)?;
        app.terminal.table(&opened.path, "tiles", &zone.table(), &self.table);
        app.terminal.warn(&opened.path, &zone.caveats());
        Ok(Verdict::Done)
    }
}

pub(super) fn open_directory(path: &Path) -> Outcome<(Opened, WorldDir)> {
    let mut opened = Opened::find(path)?;
    Ok(opened.parse_as(&Options::default()).map(|directory| (opened, directory))?)
}
