//! Baking streaming data from a level on a disk.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::game::game_files;
use crate::fs::paths::About;
use crate::fs::{DiskFile, DiskFolder, Output, Pending, ensure_distinct, expand, folder_of, is_dash, name_of, read};
use crate::titanfall::GameFiles;
use crate::titanfall::bake::{self, Baked, Scene};
use crate::{Context, Result, Source};

/// What a bake reads and writes, besides the level and its streaming data.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BakeFiles {
    /// The folders with models and materials, as for [`game_files`].
    pub game: Vec<PathBuf>,
    /// World units in one unit of the level.
    pub scale: Option<f32>,
    /// A list of eye positions, which overrules [`bake::Options::probes`].
    pub probes: Option<PathBuf>,
    /// A list of `.vmt` materials, which overrules [`bake::Options::vmt_materials`].
    pub vmt: Option<PathBuf>,
    /// Where to write the eye positions that were used.
    pub save_probes: Option<PathBuf>,
}

/// Reads a `.bsp`, `.glb` or `.gltf`, with every length times `scale`.
pub fn read_scene(path: &Path, game: &GameFiles, scale: Option<f32>, job: &Context<'_>) -> Result<Scene> {
    // Most of a map is light maps, which reading by range leaves on the disk.
    let source: Box<dyn Source> = match (!is_dash(path) && path.is_file()).then(|| DiskFile::open(path)) {
        Some(Ok(file)) => Box::new(file),
        _ => Box::new(read(path)?),
    };
    let (name, folder) = (name_of(path), DiskFolder::new(folder_of(path)));
    let scene = Scene::read_with(&*source, game, job.with_progress(&|_, _| {}).with_file(&name, &folder));
    scene.and_then(|scene| scale.into_iter().try_fold(scene, Scene::scaled)).about(path)
}

/// Bakes `level` and writes it to `out`. Outputs that may not be written are refused before any work.
pub fn bake_level(
    level: &Path,
    out: &Path,
    files: &BakeFiles,
    mut options: bake::Options,
    output: &Output,
    job: &Context<'_>,
) -> Result<Baked> {
    let outputs = || [Some(out), files.save_probes.as_deref()].into_iter().flatten();
    // The probes may go back to the list that they came from.
    ensure_distinct(outputs(), &[Some(level), files.vmt.as_deref()].into_iter().flatten().collect::<Vec<_>>())?;
    ensure_distinct([out], files.probes.as_deref().as_slice())?;
    outputs().try_for_each(|path| output.permit(path))?;

    let game = game_files(&files.game)?;
    let (scene, lists) = rayon::join(|| read_scene(level, &game, files.scale, job), || read_lists(files, &mut options));
    let (scene, ()) = (scene?, lists?);
    let baked = bake::bake_with(&scene, &options, *job).about(level)?;
    // The two may lie on different drives, and either is of use without the other, so they are no set.
    let stage = |path| output.stage(path, bake::write_probes(&baked.probes).as_bytes());
    let probes = files.save_probes.as_deref().map(stage).transpose()?;
    output.write(out, &baked.bytes)?;
    probes.map_or(Ok(()), Pending::commit).map(|()| baked)
}

fn read_lists(files: &BakeFiles, options: &mut bake::Options) -> Result<()> {
    if let Some(path) = &files.probes {
        options.probes = Some(bake::read_probes(&read(path)?).about(path)?);
    }
    if let Some(path) = &files.vmt {
        options.vmt_materials = bake::read_vmt_list(&read(path)?).about(path)?;
    }
    Ok(())
}

/// Joins the parts of a sharded bake, given as files or wildcards. It also gives the parts' paths.
pub fn merge_parts(parts: &[PathBuf], out: &Path, output: &Output) -> Result<(Baked, Vec<PathBuf>)> {
    output.permit(out)?;
    let paths = parts.iter().map(|part| expand(part)).collect::<Result<Vec<_>>>()?.concat();
    let parts = paths.iter().map(|path| Ok((path.to_string_lossy(), read(path)?))).collect::<Result<Vec<_>>>()?;
    let merged = bake::merge(parts.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_slice())))?;
    output.write(out, &merged.bytes).map(|()| (merged, paths))
}
