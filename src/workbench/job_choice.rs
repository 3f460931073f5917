//! What can be chosen about long work.

use serde::Deserialize;

use crate::titanfall::bake::Quality;

/// The kinds of long work. Each reads the files as they are saved, and writes nothing to the store.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JobKind {
    /// Checks every file in a folder, and gives the findings as CSV.
    #[default]
    Check,
    /// Converts every file in a folder that can become a format, and gives a zip archive.
    Convert,
    /// Ports a pack of lords to the Definitive Edition, and gives a zip archive.
    Port,
    /// Bakes a level, and gives its `.stbsp`.
    Bake,
}

/// Long work. Each kind takes the choices that are its own.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct JobChoice {
    /// What to do.
    pub job: JobKind,
    /// The folder or the pack. Its name is empty or ends in `/`.
    pub folder: String,
    /// The name of the format to convert to.
    pub format: String,
    /// Drop what the new files cannot hold.
    pub allow_loss: bool,
    /// Give each item of a crowded step a step of its own.
    pub split_steps: bool,
    /// The pack's file of personalities, if it has several.
    pub aic: Option<String>,
    /// Its set of castles.
    pub aiv: Option<String>,
    /// Its file of starting troops.
    pub troops: Option<String>,
    /// The listed name of the level.
    pub file: String,
    /// How finely the bake looks.
    pub quality: Quality,
    /// Leave out the level's scenery.
    pub reachable_only: bool,
    /// Where the game's models are: one of those that [`Request::Games`](super::Request::Games) gives.
    pub game: Option<String>,
}
