//! Comparing two folders, file by file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::fs::opened::Opened;
use crate::fs::paths::About;
use crate::fs::search::{Input, with_extension};
use crate::report::Change;
use crate::{Context, Format, Options, Result};

/// A file of the old folder, of the new one, or of both.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Compared {
    /// The file in the old folder.
    pub old: Option<PathBuf>,
    /// The file in the new folder.
    pub new: Option<PathBuf>,
    /// The game's format, if it is known.
    pub format: Option<Format>,
    /// What changed. A file of one folder alone has the one change `file-removed` or `file-added`.
    pub changes: Result<Vec<Change>>,
}

/// Compares the files that two searches found.
///
/// Files pair up by their subfolders and names, in any letter case. Those left over pair up by their stems, so that a
/// castle meets its conversion.
pub fn compare_folders(old: &[Input], new: &[Input], options: &Options, job: &Context<'_>) -> Result<Vec<Compared>> {
    let (pairs, done) = (pair(old, new), AtomicU64::new(0));
    let compare = |&(old, new): &(Option<&Input>, Option<&Input>)| {
        let mut format = old.or(new).and_then(|input| input.format);
        let changes = match (old, new) {
            (Some(old), Some(new)) => compare_files(&old.path, &new.path, options, job, &mut format),
            (Some(_), None) => Ok(vec![Change::new("file-removed", "the file is only in the old folder")]),
            (None, _) => Ok(vec![Change::new("file-added", "the file is only in the new folder")]),
        };
        job.report_progress(done.fetch_add(1, Ordering::Relaxed) + 1, pairs.len() as u64)?;
        let [old, new] = [old, new].map(|input| input.map(|input| input.path.clone()));
        Ok(Compared { old, new, format, changes })
    };
    pairs.par_iter().map(compare).collect()
}

fn compare_files(
    a: &Path,
    b: &Path,
    options: &Options,
    job: &Context<'_>,
    format: &mut Option<Format>,
) -> Result<Vec<Change>> {
    let (mut a, mut b) = (Opened::file(a)?, Opened::file(b)?);
    let (old, new, job) = (a.parse(options)?, b.parse(options)?, job.with_progress(&|_, _| {}));
    *format = Some(old.format());
    old.diff(&new, [&a.within(&job), &b.within(&job)]).about(&a.path)
}

fn pair<'a>(old: &'a [Input], new: &'a [Input]) -> Vec<(Option<&'a Input>, Option<&'a Input>)> {
    let folded = |path: PathBuf| PathBuf::from(path.to_string_lossy().to_lowercase());
    let name = |input: &Input| input.place_in(Path::new(""));
    let keys: [&dyn Fn(&Input) -> PathBuf; 3] =
        [&name, &|input| folded(name(input)), &|input| folded(with_extension(&name(input), ""))];
    let is_same_kind =
        |a: &Input, b: &Input| a.format.zip(b.format).is_none_or(|(a, b)| a == b || a.targets().contains(&b));

    let mut pairs: Vec<_> = old.iter().map(|input| (Some(input), None)).collect();
    let mut unpaired: Vec<_> = new.iter().map(Some).collect();
    for key in keys {
        let mut waiting = HashMap::<PathBuf, Vec<usize>>::new();
        for (index, input) in unpaired.iter().enumerate().filter_map(|(index, input)| Some((index, (*input)?))) {
            waiting.entry(key(input)).or_default().push(index);
        }
        for (old, (_, partner)) in old.iter().zip(&mut pairs).filter(|(_, (_, partner))| partner.is_none()) {
            let mut candidates = waiting.get(&key(old)).into_iter().flatten();
            *partner = candidates.find_map(|&index| unpaired[index].take_if(|new| is_same_kind(old, new)));
        }
    }
    pairs.extend(unpaired.into_iter().flatten().map(|input| (None, Some(input))));
    pairs
}
