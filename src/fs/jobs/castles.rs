//! Castles by the folder: their contact sheet, a set to try on maps, and the plans in a saved game.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::lords::PackFolder;
use crate::fs::paths::About;
use crate::fs::{Input, Opened, Output, folder_of, name_of, real_path};
use crate::picture::Picture;
use crate::stronghold::lord::{Choice, Layout};
use crate::stronghold::map::{CastleSet, Footprint, MapFile, SavedPlan};
use crate::stronghold::slots::group_by_lord;
use crate::stronghold::{self, CastleFile, ContactSheet, Edition, Loss};
use crate::{Context, Error, Format, Options, Result, Severity};

/// The formats of castles, for [`Search::only`](crate::fs::Search::only).
pub const CASTLE_FORMATS: &[Format] = &[Format::Aiv, Format::AivJson];

/// What the classic game has room for. A larger folder of castles is a collection, not a lord.
const MOST_CASTLES_OF_A_LORD: usize = 8;

/// Gives what `work` makes of each castle to `take`, in order. The result is the errors of the others.
fn for_each_castle<'a, T: Send>(
    inputs: &'a [Input],
    job: &Context<'_>,
    work: impl Fn(CastleFile) -> Result<T> + Sync,
    mut take: impl FnMut(&'a Input, T) -> Result<()>,
) -> Result<Vec<Error>> {
    let read = |input: &Input| work(Opened::file(&input.path)?.parse_as(&Options::default())?).about(&input.path);
    let (mut errors, mut done) = (Vec::new(), 0);
    for chunk in inputs.chunks(32 * rayon::current_num_threads()) {
        for (input, result) in chunk.iter().zip(chunk.par_iter().map(read).collect::<Vec<_>>()) {
            match result {
                Ok(value) => take(input, value)?,
                Err(error) => errors.push(error),
            }
        }
        done += chunk.len() as u64;
        job.report_progress(done, inputs.len() as u64)?;
    }
    Ok(errors)
}

/// The [`ContactSheet`] of these castles, and an error for each that cannot be read.
pub fn draw_castles(
    title: &str,
    inputs: &[Input],
    options: &stronghold::Options,
    job: &Context<'_>,
) -> Result<(Picture, Vec<Error>)> {
    let mut sheet = ContactSheet::default();
    let judge = |file: CastleFile| {
        let findings = file.check(&Context::default(), options)?;
        Ok((file.castle()?, findings.iter().filter(|finding| finding.severity == Severity::Error).count()))
    };
    let errors = for_each_castle(inputs, job, judge, |input, (castle, errors)| {
        sheet.add(&input.subfolders().join(name_of(&input.path)).to_string_lossy(), &castle, errors)
    })?;
    let picture = sheet.draw(title).map_err(|empty| errors.first().cloned().unwrap_or(empty))?;
    Ok((picture, errors))
}

/// These castles under their paths, and an error for each that cannot be read.
///
/// A lord is one that a pack among `paths` describes, or else castles that their folder or their names put together.
pub fn gather_castles(paths: &[PathBuf], inputs: &[Input], job: &Context<'_>) -> Result<(CastleSet, Vec<Error>)> {
    let (mut set, mut added) = (CastleSet::default(), Vec::new());
    let take = |input: &Input, footprint| {
        set.add(input.path.to_string_lossy(), footprint);
        added.push(input.path.clone());
        Ok(())
    };
    let errors = for_each_castle(inputs, job, |file| Footprint::of_file(&file), take)?;

    let mut free: HashMap<&Path, usize> = added.iter().map(PathBuf::as_path).zip(0..).collect();
    let folders = paths.iter().filter(|path| path.is_dir());
    for pack in folders.filter_map(|path| PackFolder::open(path, &Choice::default()).ok()) {
        // UCP2 ties no castle to a personality but by its name.
        for lord in pack.pack().lords().iter().filter(|lord| lord.layout() != Layout::Ucp2 && lord.has_personality()) {
            let own = lord.castles().iter().filter_map(|castle| free.remove(&*pack.path_of(&castle.path)));
            let own: Vec<usize> = own.collect();
            if !own.is_empty() {
                set.add_lord(lord.name(), own);
            }
            let home = pack.path_of(lord.path());
            free.retain(|path, _| !path.starts_with(&home));
        }
    }
    for format in CASTLE_FORMATS {
        let has_format = |path: &Path| Format::split_name(&name_of(path)).is_some_and(|(_, own)| own == *format);
        let own = (0..).zip(&added).filter(|(_, path)| free.contains_key(path.as_path()) && has_format(path));
        let (indexes, names): (Vec<usize>, Vec<String>) =
            own.map(|(index, path)| (index, path.to_string_lossy().replace('\\', "/"))).unzip();
        for (name, members) in group_by_lord(&names.iter().map(String::as_str).collect::<Vec<_>>()) {
            if (2..=MOST_CASTLES_OF_A_LORD).contains(&members.len()) {
                let name = match name.rsplit(" / ").next() {
                    None | Some("" | "." | "..") => name_of(&real_path(folder_of(&added[indexes[members[0]]]))),
                    Some(name) => name.to_owned(),
                };
                set.add_lord(name, members.into_iter().map(|member| indexes[member]));
            }
        }
    }
    Ok((set, errors))
}

/// Writes each AI player's plan in a saved game as `player-N.aiv` in `out_dir`: all of them, or none.
pub fn extract_plans(save: &MapFile, out_dir: &Path, output: &Output) -> Result<Vec<(PathBuf, SavedPlan)>> {
    let (mut files, mut plans) = (Vec::new(), Vec::new());
    for mut plan in save.saved_plans()? {
        let path = out_dir.join(format!("player-{}.aiv", plan.player));
        // Nothing of the user's is at stake, and one odd plan must not hold up the others.
        let converted = plan.castle.to_file(Edition::Classic, Loss::Allow)?;
        plan.findings.extend(converted.findings);
        files.push((path.clone(), converted.bytes));
        plans.push((path, plan));
    }
    output.write_together(&files).map(|()| plans)
}
