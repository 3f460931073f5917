//! `worldkiln vtex replace`.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::{Appendix, ReplaceOptions, Replacement};
use worldkiln::picture::Image;
use worldkiln::report::count;
use worldkiln::{Error, ErrorKind};

use super::SetArgument;
use super::flags::{ReadFlags, layer_parser};
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::{self as files, DiskFolder, Output};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "New tiles go after the old ones, and the old index is kept as static.vtex_idx.N.bak. Copying it back undoes the change.\n\nExample:\n  worldkiln vtex replace vt --asset 113473 better-brick.png"
)]
pub struct Replace {
    #[command(flatten)]
    set: SetArgument,
    /// The new picture: a PNG of the size that `vtex export` gives
    picture: PathBuf,
    /// The asset to replace
    #[arg(long, value_name = "ID")]
    asset: AssetId,
    /// Scale a picture of another size to fit
    #[arg(long)]
    resize: bool,
    /// Paint this layer instead of the asset's own
    #[arg(long, value_name = "N", value_parser = layer_parser())]
    layer: Option<usize>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Replace {
    pub fn run(self, app: &App) -> Outcome {
        let (set, path) = self.set.open(&self.read)?;
        let old_index = set.index().to_bytes()?;
        if files::is_dash(&path) || files::read(&path)? != old_index {
            return Err(Failure::refused(
                &path,
                "this is not an index file that can be swapped",
                "name the .vtex_idx itself",
            ));
        }
        Output::new(true).permit(&path)?;
        let picture = Image::from_png(&files::read(&self.picture)?).about(&self.picture)?;
        let mut options = ReplaceOptions::default();
        (options.resize, options.layer) = (self.resize, self.layer);
        let bar = app.terminal.progress("replacing");
        let replacement =
            set.replace(self.asset, &picture, options, &|done, total| bar.set(done, total)).about(&path)?;
        drop((bar, set));

        let tiles: usize = replacement.appendices.iter().map(|appendix| appendix.tiles).sum();
        let backup = (tiles > 0).then(|| write(&path, &old_index, &replacement)).transpose()?;
        let levels: Vec<usize> = replacement.appendices.iter().map(|appendix| appendix.level).collect();
        if app.terminal.wants_json() {
            let (output, backup) = (path.to_string_lossy(), backup.as_deref().map(Path::to_string_lossy));
            let body = json!({ "output": output, "asset": self.asset, "tiles": tiles, "levels": levels, "backup": backup, "findings": replacement.findings });
            app.terminal.json(&AboutFile::new(&path, body));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&path, &replacement.findings);
        let (asset, tiles, levels) = (self.asset, count(tiles, "tile"), count(levels.len(), "level"));
        app.terminal.status(match backup {
            Some(backup) => format!("replaced asset {asset}: {tiles} in {levels}; the old index is {}", shown(&backup)),
            None => format!("asset {asset} already shows this picture; nothing was changed"),
        });
        Ok(Verdict::Done)
    }
}

/// Appends, backs up and swaps, in that order, so that the set is whole at every moment. Gives the backup's path.
fn write(index: &Path, old_index: &[u8], replacement: &Replacement) -> Outcome<PathBuf> {
    let folder = DiskFolder::new(files::folder_of(index));
    let lock = |appendix| LockedLevel::open(&folder, appendix);
    let mut levels = replacement.appendices.iter().map(lock).collect::<Outcome<Vec<_>>>()?;
    if files::read(index)? != old_index {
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
        Outcome::Ok(Output::new(true).write(index, &replacement.index.to_bytes()?)?)
    };
    let outcome = change();
    if outcome.is_err() && files::read(index).is_ok_and(|bytes| bytes == old_index) {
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
    fn open(folder: &DiskFolder, appendix: &'a Appendix) -> Outcome<Self> {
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

fn changed_meanwhile(path: &Path) -> Failure {
    Failure::refused(path, "another program is changing this set, so nothing was written", "run the command again")
}

fn unwritable(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write it: {error}"))
        .with_hint("the set is as it was; close the game, and see that the disk has room")
}
