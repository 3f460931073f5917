//! Building a virtual texture from pictures.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::firefall::vtex::{INDEX_NAME, LEVELS, Manifest, Packed, level_name};
use crate::fs::paths::About;
use crate::fs::{Opened, Output, Pending};
use crate::{Context, Result};

/// A set that was written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PackedSet {
    /// Its index file.
    pub output: PathBuf,
    /// The bytes in all its levels.
    pub size: u64,
    /// Its index, its layout and the findings.
    pub packed: Packed,
}

/// Builds the set that a manifest describes in `out_dir`: the index and every level, or nothing.
pub fn pack_textures(manifest: &Path, out_dir: &Path, output: &Output, job: &Context<'_>) -> Result<PackedSet> {
    let opened = Opened::any(manifest)?;
    let description = Manifest::read(&opened.bytes).about(manifest)?;
    // The index comes last, so a new set is never found without its tiles.
    let names = (0..LEVELS).map(|level| level_name(INDEX_NAME, level)).chain([INDEX_NAME.to_owned()]);
    let paths: Vec<PathBuf> = names.map(|name| out_dir.join(name)).collect();
    paths.iter().try_for_each(|path| output.permit(path))?;
    let mut files = paths.iter().map(|path| output.create(path)).collect::<Result<Vec<_>>>()?;

    let mut size = 0;
    let mut append = |level: usize, bytes: &[u8]| {
        size += bytes.len() as u64;
        Ok(files[level].write_all(bytes)?)
    };
    let packed = description.pack_in(&opened.within(job), &mut append).and_then(|packed| {
        files[LEVELS].write_all(&packed.index.to_bytes()?)?;
        Ok(packed)
    });
    // If writing failed, closing says so in the better words.
    files.iter_mut().try_for_each(Pending::close)?;
    let packed = packed.about(manifest)?;
    Pending::commit_together(files)?;
    Ok(PackedSet { output: out_dir.join(INDEX_NAME), size, packed })
}
