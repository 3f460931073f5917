//! `worldkiln vtex`.

mod export;
pub mod flags;
mod names;
mod pack;
mod replace;
mod tile;

use std::path::PathBuf;

use worldkiln::firefall::vtex::TextureSet;
use worldkiln::fs::jobs::open_textures;

use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Give the hash by which the index names an asset
    Hash(names::Hash),
    /// Find the asset that has a hash
    Unhash(names::Unhash),
    /// List each image's assets, paths and place
    Images(names::Images),
    /// Take out one tile: its stored bytes, or a layer as DDS or PNG
    Tile(tile::Tile),
    /// Write textures as PNG: by asset, by region or all
    Export(export::Export),
    /// Build a whole set from PNG files and a manifest
    Pack(pack::Pack),
    /// Put a new picture in an asset's place
    Replace(replace::Replace),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Hash(command) => command.run(app),
            Self::Unhash(command) => command.run(app),
            Self::Images(command) => command.run(app),
            Self::Tile(command) => command.run(app),
            Self::Export(command) => command.run(app),
            Self::Pack(command) => command.run(app),
            Self::Replace(command) => command.run(app),
        }
    }
}

/// The set that a command works on.
#[derive(Debug, clap::Args)]
#[group(skip)]
struct SetArgument {
    /// The index, its folder, or one of its static.vtexN
    index: PathBuf,
}

impl SetArgument {
    /// The set, and the path of its index.
    fn open(&self, flags: &flags::ReadFlags) -> Outcome<(TextureSet, PathBuf)> {
        Ok(open_textures(&self.index, &flags.options())?)
    }
}
