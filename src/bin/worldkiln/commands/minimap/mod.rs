//! `worldkiln minimap`.

mod build;
mod extract;
pub mod flags;
mod roads;
mod tiles;

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List a zone's tiles: their places, the terrain chunks that they cover, and whether they are there
    Tiles(tiles::Tiles),
    /// Write out tiles, their raw layers, and their textures as PNG
    Extract(extract::Extract),
    /// Write a zone's roads as OBJ or GeoJSON
    Roads(roads::Roads),
    /// Make a .worldDir from tiles
    Build(build::Build),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Tiles(command) => command.run(app),
            Self::Extract(command) => command.run(app),
            Self::Roads(command) => command.run(app),
            Self::Build(command) => command.run(app),
        }
    }
}
