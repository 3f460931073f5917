//! Taking a mini-map apart into tiles, and building one from them.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;

use crate::firefall::minimap::{Builder, Extracted, Location, TILE_FOLDER, WorldDir, WorldMap};
use crate::fs::paths::{About, refusal};
use crate::fs::{DiskFolder, Opened, Output, Pending, Search, folder_of, inside, is_dash, name_of, read};
use crate::{Context, Document, Finding, Folder, Format, Options, Result, Severity};

/// What was taken out of a mini-map.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExtractedTiles {
    /// The file that was read.
    pub input: PathBuf,
    /// How many tiles gave anything.
    pub tiles: usize,
    /// How many files were written.
    pub files: usize,
    /// How the textures were read, and what could not be extracted.
    pub findings: Vec<Finding>,
}

/// Writes each tile of a `.worldDir`, or one `.worldMap`, to `out_dir` with its layers and textures.
pub fn extract_tiles(
    path: &Path,
    out_dir: &Path,
    options: &Options,
    output: &Output,
    job: &Context<'_>,
) -> Result<ExtractedTiles> {
    let mut opened = Opened::find(path)?;
    let (document, path) = (opened.parse(options)?, &opened.path);
    let stage = |extracted: Result<Extracted>| {
        let Extracted { files, findings } = extracted.about(path)?;
        let files = files.iter().map(|(name, bytes)| output.stage(&inside(out_dir, name)?, bytes));
        Ok((files.collect::<Result<Vec<Pending>>>()?, findings))
    };
    let (mut staged, mut rows) = (Vec::new(), None);
    if let Document::WorldMap(tile) = &document {
        let stem = if is_dash(path) { "stdin".into() } else { path.file_stem().unwrap_or_default().to_string_lossy() };
        staged.push(stage(tile.extract(&stem, &options.minimap))?);
    } else {
        let directory = WorldDir::try_from(document).about(path)?;
        let zone = directory.zone(&opened.within(job)).about(path)?;
        rows = Some(zone.extracted_rows(&options.minimap));
        let indexes: Vec<usize> = (0..zone.tiles().len()).collect();
        for batch in indexes.chunks(4 * rayon::current_num_threads()) {
            let tiles = batch.par_iter().map(|&index| stage(zone.extract(index, &options.minimap)));
            // Collected in order first, so that the failure reported does not depend on the threads.
            staged.extend(tiles.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?);
            job.report_progress(staged.len() as u64, indexes.len() as u64)?;
        }
    }
    let mut done = ExtractedTiles { input: path.clone(), tiles: 0, files: 0, findings: Vec::from_iter(rows) };
    for (files, findings) in staged {
        done.tiles += usize::from(!files.is_empty());
        done.files += files.len();
        Pending::commit_together(files)?;
        for finding in findings {
            if finding.severity != Severity::Note || !done.findings.contains(&finding) {
                done.findings.push(finding);
            }
        }
    }
    Ok(done)
}

/// The choices for [`build_zone`].
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Put the tiles inside the `.worldDir`.
    pub embedded: bool,
    /// Keep this `.worldDir`'s path, order of tiles and unknown bytes.
    pub like: Option<PathBuf>,
    /// The cube face of tiles whose names do not give one.
    pub face: Option<u32>,
    /// Accept that a tile of [`BuildOptions::like`] is left out.
    pub allow_loss: bool,
}

/// A `.worldDir` that was written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuiltZone {
    /// How many tiles it lists.
    pub tiles: usize,
    /// How many loose tiles were copied to where it finds them.
    pub copied: usize,
    /// What was left out or assumed.
    pub findings: Vec<Finding>,
}

/// Writes a `.worldDir` of the tiles that `paths` mean, together with the loose tiles that it would not find.
pub fn build_zone(
    paths: &[PathBuf],
    out: &Path,
    options: &BuildOptions,
    output: &Output,
    job: &Context<'_>,
) -> Result<BuiltZone> {
    output.permit(out)?;
    let mut builder = Builder::new(options.embedded);
    if let Some(original) = &options.like {
        builder = builder.like(&Opened::find(original)?.parse_as(&Options::default())?);
    }
    let (tiles, folder, mut files) = (tile_paths(paths)?, DiskFolder::new(folder_of(out)), Vec::new());
    for (done, path) in (1..).zip(&tiles) {
        let (name, bytes) = (name_of(path), read(path)?);
        WorldMap::read(&bytes).and_then(|tile| builder.add(&name, tile, options.face)).about(path)?;
        if !options.embedded && !is_dash(out) {
            files.extend(place_for_copy(folder_of(out), &folder, &name, &bytes)?.map(|place| (place, bytes)));
        }
        job.report_progress(done, tiles.len() as u64)?;
    }
    let (directory, findings) = builder.finish(options.allow_loss).about(out)?;
    let copied = files.len();
    files.push((out.to_owned(), directory.to_bytes().about(out)?));
    output.write_together(&files).map(|()| BuiltZone { tiles: tiles.len(), copied, findings })
}

fn tile_paths(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let found = Search::default().find(paths);
    found.errors.into_iter().next().map_or(Ok(()), Err)?;
    let is_tile = |path: &Path| Format::split_name(&name_of(path)).is_some_and(|(_, own)| own == Format::WorldMap);
    let tiles = found.inputs.into_iter().filter(|input| is_tile(&input.path) || !input.is_from_folder());
    let tiles: Vec<PathBuf> = tiles.map(|input| input.path).collect();
    if tiles.is_empty() {
        let hint = format!("{} writes tiles out", crate::Remedy::job("minimap extract"));
        return Err(refusal(
            paths.first().map_or(Path::new("."), PathBuf::as_path),
            "there is no .worldMap here",
            hint,
        ));
    }
    Ok(tiles)
}

/// Where a loose tile has to be written for a directory in `home` to find it, unless it is there already.
fn place_for_copy(home: &Path, folder: &DiskFolder, name: &str, bytes: &[u8]) -> Result<Option<PathBuf>> {
    if let Some(found) = Location::find(folder, name).and_then(|(_, relative)| folder.find(&relative)) {
        return Ok((read(&found)? != bytes).then_some(found));
    }
    let existing = folder.names_in("").about(home)?.into_iter().find(|own| own.eq_ignore_ascii_case(TILE_FOLDER));
    inside(&home.join(existing.as_deref().unwrap_or(TILE_FOLDER)), name).map(Some)
}
