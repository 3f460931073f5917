//! Titanfall 2's folders on a disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fs::paths::{refusal, unreadable};
use crate::fs::{DiskFolder, folder_of};
use crate::titanfall::GameFiles;
use crate::{Folder, Result};

/// A level of the game whose map and streaming data are both at hand, so that a bake can be held against the latter.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RetailLevel {
    /// Such as `mp_glitch`. It has only letters, digits and underscores.
    pub name: String,
    /// The game's folder.
    pub game: PathBuf,
    /// The directory of the archive that holds its map.
    pub archive: PathBuf,
    /// The game's own streaming data for it.
    pub stbsp: PathBuf,
}

/// The folders in which the models and materials of levels are looked for, in this order.
pub fn game_files(folders: &[impl AsRef<Path>]) -> Result<GameFiles> {
    folders.iter().map(AsRef::as_ref).try_fold(GameFiles::default(), |game, path| {
        if !path.metadata().map_err(|error| unreadable(path, &error))?.is_dir() {
            return Err(refusal(path, "this is a file, where a folder is needed", "name the folder that holds it"));
        }
        Ok(game.with_folder(&path.to_string_lossy(), Arc::new(DiskFolder::new(path))))
    })
}

/// The smallest such level, multiplayer first, if `path` is the game's folder, or its `r2` or `r2/maps`.
pub fn retail_level(path: &Path) -> Option<RetailLevel> {
    std::iter::successors(Some(path), |path| Some(folder_of(path))).take(3).find_map(|game| {
        let folder = DiskFolder::new(game);
        let level = |file: String| {
            let name = file.to_ascii_lowercase().strip_suffix(".stbsp")?.to_owned();
            let archive = folder.find(&format!("vpk/englishclient_{name}.bsp.pak000_dir.vpk"))?;
            let stbsp = folder.find(&format!("r2/maps/{file}"))?;
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_plain.then(|| RetailLevel { name, game: game.to_owned(), archive, stbsp })
        };
        let size = |level: &RetailLevel| level.stbsp.metadata().map_or(u64::MAX, |file| file.len());
        let levels = folder.names_in("r2/maps").ok()?.into_iter().filter_map(level);
        levels.min_by_key(|level| (!level.name.starts_with("mp_"), size(level)))
    })
}
