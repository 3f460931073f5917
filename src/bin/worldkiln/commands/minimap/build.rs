//! `worldkiln minimap build`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::Format;
use worldkiln::firefall::minimap::{Builder, Location, TILE_FOLDER, WorldMap};
use worldkiln::report::count;

use super::tiles::open_directory;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::{self as files, DiskFolder, folder_of, inside, is_dash, name_of};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln minimap build tiles --output maps/12.worldDir\n  worldkiln minimap build tiles --output new.worldDir --embedded --like 12.worldDir"
)]
pub struct Build {
    /// Folders of .worldMap tiles, single tiles or wildcards
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The .worldDir to write. Loose tiles that it would not find are copied to worldmapchunks/ beside it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Put the tiles inside the .worldDir
    #[arg(long, alias = "embed")]
    embedded: bool,
    /// Keep this .worldDir's path, order of tiles and unknown bytes
    #[arg(long, value_name = "FILE")]
    like: Option<PathBuf>,
    /// The cube face of tiles whose names do not give one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=5))]
    face: Option<u32>,
}

impl Build {
    pub fn run(self, app: &App) -> Outcome {
        app.output.permit(&self.output)?;
        let mut builder = Builder::new(self.embedded);
        if let Some(original) = &self.like {
            builder = builder.like(&open_directory(original)?.1);
        }
        let (tiles, bar) = (self.tile_paths()?, app.terminal.progress("building"));
        let folder = DiskFolder::new(folder_of(&self.output));
        let mut outputs = Vec::new();
        for (done, path) in (1..).zip(&tiles) {
            let (name, bytes) = (name_of(path), files::read(path)?);
            WorldMap::read(&bytes).and_then(|tile| builder.add(&name, tile, self.face)).about(path)?;
            if !self.embedded && !is_dash(&self.output) {
                outputs.extend(self.place_for_copy(&folder, &name, &bytes)?.map(|place| (place, bytes)));
            }
            bar.set(done, tiles.len() as u64);
        }
        let (directory, findings) = builder.finish(app.allow_loss).about(&self.output)?;
        let copied = outputs.len();
        outputs.push((self.output.clone(), directory.to_bytes().about(&self.output)?));
        app.output.write_together(&outputs)?;
        if app.terminal.wants_json() && !is_dash(&self.output) {
            let output = self.output.to_string_lossy();
            let body = json!({ "output": output, "tiles": tiles.len(), "embedded": self.embedded, "copied": copied, "findings": findings });
            app.terminal.json(&AboutFile::new(&self.paths[0], body));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&self.output, &findings);
        if !is_dash(&self.output) {
            let listed = count(tiles.len(), if self.embedded { "embedded tile" } else { "loose tile" });
            let copies = if copied == 0 {
                String::new()
            } else {
                format!(", and copied {} to go with it", count(copied, "tile"))
            };
            app.terminal.status(format_args!("wrote {} with {listed}{copies}", shown(&self.output)));
        }
        Ok(Verdict::Done)
    }

    fn tile_paths(&self) -> Outcome<Vec<PathBuf>> {
        let is_tile =
            |path: &Path| Format::split_name(&name_of(path)).is_some_and(|(_, format)| format == Format::WorldMap);
        let mut tiles = Vec::new();
        let found = files::Search::default().find(&self.paths);
        found.errors.into_iter().next().map_or(Ok(()), Err)?;
        for input in found.inputs {
            if is_tile(&input.path) || !input.is_from_folder() {
                tiles.push(input.path);
            }
        }
        match tiles.is_empty() {
            true => Err(Failure::refused(
                &self.paths[0],
                "there is no .worldMap here",
                "`worldkiln minimap extract` writes tiles out",
            )),
            false => Ok(tiles),
        }
    }

    /// Where a loose tile has to be written for the new directory to find it, unless it is there already.
    fn place_for_copy(&self, folder: &DiskFolder, name: &str, bytes: &[u8]) -> Outcome<Option<PathBuf>> {
        if let Some(found) = Location::find(folder, name).and_then(|(_, relative)| folder.find(&relative)) {
            return Ok((files::read(&found)? != bytes).then_some(found));
        }
        let beside = folder_of(&self.output);
        let mut entries = fs::read_dir(beside).into_iter().flatten().flatten().map(|entry| entry.path());
        let existing = entries.find(|path| name_of(path).eq_ignore_ascii_case(TILE_FOLDER));
        Ok(Some(inside(&existing.unwrap_or_else(|| beside.join(TILE_FOLDER)), name)?))
    }
}
