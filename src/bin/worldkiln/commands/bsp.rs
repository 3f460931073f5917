//! `worldkiln bsp`, and `--game`.

use std::path::PathBuf;

use worldkiln::fs::Opened;
use worldkiln::fs::jobs::game_files;
use worldkiln::report::Table;
use worldkiln::titanfall::bsp::{self, BspFile};
use worldkiln::{Context, Finding, Options};

use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::TableFlags;

/// For every command that reads a level.
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Titanfall 2 maps")]
pub struct GameFlag {
    /// Also look for models and .vmt files here: the game's folder, a mod's, or one of VPKs; can be repeated
    #[arg(long, value_name = "DIR")]
    pub game: Vec<PathBuf>,
}

impl GameFlag {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        options.bsp.game = game_files(&self.game)?;
        Ok(())
    }
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the models that a map places, and where each was found
    #[command(after_help = "Example:\n  worldkiln bsp models mp_box.bsp --game Titanfall2")]
    Models(List),
    /// List a map's materials, with their kind, GUID and textures
    #[command(after_help = "Example:\n  worldkiln bsp materials mp_box.bsp --game Titanfall2 --csv")]
    Materials(List),
}

#[derive(Debug, clap::Args)]
pub struct List {
    /// The .bsp
    map: PathBuf,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    game: GameFlag,
}

type Lister = fn(&BspFile, &Context<'_>, &bsp::Options) -> worldkiln::Result<(Table, Vec<Finding>)>;

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Models(list) => list.run(app, "models", BspFile::models),
            Self::Materials(list) => list.run(app, "materials", BspFile::materials),
        }
    }
}

impl List {
    fn run(self, app: &App, key: &str, list: Lister) -> Outcome {
        let mut options = Options::default();
        self.game.apply(&mut options)?;
        let mut opened = Opened::find(&self.map)?;
        let map = opened.parse_as(&options)?;
        let (table, notes) = list(&map, &opened.context(), &options.bsp).about(&opened.path)?;
        app.terminal.warn(&opened.path, &notes);
        app.terminal.table(&opened.path, key, &table, &self.table);
        Ok(Verdict::Done)
    }
}
