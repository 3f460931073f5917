//! Putting a new picture into a virtual texture, in place.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::export::open_textures;
use crate::firefall::AssetId;
use crate::firefall::vtex::{self, Appendix, ReplaceOptions, Replacement};
use crate::fs::paths::{About, refusal};
use crate::fs::{DiskFolder, Output, folder_of, is_dash, read};
use crate::picture::Image;
use crate::{Context, Error, ErrorKind, Finding, Result};

/// What replacing an asset changed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Replaced {
    /// The set's index file.
    pub index: PathBuf,
    /// The copy of the old index. There is none if the asset showed this picture already.
    pub backup: Option<PathBuf>,
    /// How many tiles are new.
    pub tiles: usize,
    /// The levels that were at hand.
    pub levels: Vec<usize>,
    /// As in [`Replacement`].
    pub findings: Vec<Finding>,
}

/// Makes `asset` show the PNG at `picture`, in the set that `path` means.
pub fn replace_texture(
    path: &Path,
    reading: &vtex::Options,
    asset: AssetId,
    picture: &Path,
    options: ReplaceOptions,
    job: &Context<'_>,
) -> Result<Replaced> {
    let (set, index) = open_textures(path, reading)?;
    let old_index = set.index().to_bytes()?;
    if is_dash(&index) || read(&index)? != old_index {
        return Err(refusal(&index, "this is not an index file that can be swapped", "name the .vtex_idx itself"));
    }
    Output::new(true).permit(&index)?;
    let picture = Image::from_png(&read(picture)?).about(picture)?;
    let replacement = set.replace_in(job, asset, &picture, options).about(&index)?;
    drop(set);

    let tiles = replacement.appendices.iter().map(|appendix| appendix.tiles).sum();
    let backup = (tiles > 0).then(|| write(&index, &old_index, &replacement)).transpose()?;
    let levels = replacement.appendices.iter().map(|appendix| appendix.level).collect();
    Ok(Replaced { index, backup, tiles, levels, findings: replacement.findings })
}

/// Appends, backs up and swaps, in that order, so that the set is whole at every moment. Gives the backup's path.
fn write(index: &Path, old_index: &[u8], replacement: &Replacement) -> Result<PathBuf> {
    let folder = DiskFolder::new(folder_of(index));
    let lock = |appendix| LockedLevel::open(&folder, appendix);
    let mut levels = replacement.appendices.iter().map(lock).collect::<Result<Vec<_>>>()?;
    if read(index)? != old_index {
        return Err(changed_meanwhile(index));
    }
    let names = (1_u32..).map(|number| index.with_added_extension(format!("{number}.bak")));
    let backup = names.into_iter().find(|name| name.symlink_metadata().is_err()).expect("some number is free");
    let mut change = || {
        levels.iter_mut().try_for_each(|level| level.append().map_err(unwritable).about(&level.path))?;
        Output::new(false).write(&backup, old_index)?;
        File::options()
            .write(true)
            .open(&backup)
            .and_then(|file| file.sync_all())
            .map_err(unwritable)
            .about(&backup)?;
        Output::new(true).write(index, &replacement.index.to_bytes()?)
    };
    let outcome = change();
    if outcome.is_err() && read(index).is_ok_and(|bytes| bytes == old_index) {
        // Only tidiness is at stake: the old index never looks past the old ends.
        levels.iter().for_each(|level| drop(level.file.set_len(level.appendix.offset)));
        drop(std::fs::remove_file(&backup));
    }
    outcome.map(|()| backup)
}

/// A level's file that no other run can append to until this is dropped.
struct LockedLevel<'a> {
    appendix: &'a Appendix,
    path: PathBuf,
    file: File,
}

impl<'a> LockedLevel<'a> {
    fn open(folder: &DiskFolder, appendix: &'a Appendix) -> Result<Self> {
        let path = folder.find(&appendix.name).ok_or_else(|| changed_meanwhile(Path::new(&appendix.name)))?;
        let file = File::options().write(true).open(&path).map_err(unwritable).about(&path)?;
        // Some network drives have no locks; the size is then the only guard.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken || file.metadata().about(&path)?.len() != appendix.offset {
            return Err(changed_meanwhile(&path));
        }
        Ok(Self { appendix, path, file })
    }

    fn append(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.appendix.offset))?;
        self.file.write_all(&self.appendix.bytes)?;
        self.file.sync_all()
    }
}

fn changed_meanwhile(path: &Path) -> Error {
    refusal(path, "another program is changing this set, so nothing was written", "try again")
}

fn unwritable(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write it: {error}"))
        .with_hint("the set is as it was; close the game, and see that the disk has room")
}
