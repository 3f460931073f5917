//! A pack of lords, as its files are stored.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::names;
use super::refusal::{Answer, Refusal};
use super::reply::Reply;
use super::request::PackChoice;
use super::session::Session;
use crate::stronghold::CastleFile;
use crate::stronghold::lord::{Choice, Lord, Pack};
use crate::{Context, Folder, Result};

/// The folders that are packs. Each name is empty or ends in `/`.
pub(super) fn packs(session: &Session) -> Vec<String> {
    Pack::folders_among(&session.files.all_names())
}

/// A pack's own name, and its files.
pub(super) fn pack_folder<'a>(session: &Session, folder: &'a str) -> Answer<(&'a str, Box<dyn Folder>)> {
    if !packs(session).iter().any(|pack| pack == folder) {
        let gone = Refusal::new("no-such-file", format!("there is no pack of lords in {folder}"));
        return Err(gone.with_fix("it may have been moved or deleted"));
    }
    Ok((names::split(folder.trim_end_matches('/')).1, session.files.folder(folder)))
}

pub(super) fn pack(
    session: &Session,
    PackChoice { folder, aic, aiv, troops }: PackChoice,
    caller: &Context<'_>,
) -> Answer<Reply> {
    let (name, files) = pack_folder(session, &folder)?;
    let context = caller.with_file(name, &*files);
    let pack = Pack::read(&context, &Choice { aic, aiv, troops })?;
    let describe = |lord: &Lord| {
        // With a choice open, the lords are not what a game would load.
        let is_chosen = pack.alternatives().is_empty();
        let findings = is_chosen.then(|| lord.check(&context, &session.options.castle)).transpose()?;
        Ok(json!({ "name": lord.name(), "layout": lord.layout(), "castles": lord.castles(), "findings": findings }))
    };
    let lords: Vec<Value> = pack.lords().par_iter().map(describe).collect::<Result<_>>()?;
    Ok(Reply::json(&json!({ "lords": lords, "alternatives": pack.alternatives(), "findings": pack.findings() })))
}

pub(super) fn thumbnail(session: &Session, file: &str) -> Answer<Reply> {
    Ok(Reply::File(CastleFile::read(&session.files.read(file)?)?.castle()?.thumbnail()?.to_png()?))
}
