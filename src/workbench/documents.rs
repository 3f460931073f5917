//! What every format has: listing, opening, a summary and a check.

use std::collections::BTreeMap;

use serde_json::json;

use super::files::MOST_DROPPED_BYTES;
use super::names;
use super::refusal::Answer;
use super::reply::{ListedFile, Listing, Opened, Reply};
use super::request::{CheckChoice, Dropped, Joining};
use super::session::Session;
use super::{castle, lords};
use crate::firefall::vtex::{INDEX_NAME, Index};
use crate::{Context, Document, Format};

/// The samples open on their castle, which has the most to show.
const FIRST_CHOICE: Format = Format::Aiv;

pub(super) fn list(session: &Session) -> Reply {
    let listed = |path: String, size| ListedFile { format: names::format_of(&path), path, size, unsaved: false };
    let stored = session.files.list().into_iter().map(|(path, size)| (path.clone(), listed(path, Some(size))));
    let mut files: BTreeMap<String, ListedFile> = stored.collect();
    // Work on a file that has since been deleted must stay within reach.
    for (path, _) in session.drafts().iter().filter(|(_, draft)| draft.is_unsaved()) {
        files.entry(path.clone()).or_insert_with(|| listed(path.clone(), None)).unsaved = true;
    }
    let mut files: Vec<ListedFile> = files.into_values().collect();
    files.sort_by_cached_key(|file| names::sort_key(&file.path));
    let best = files.iter().min_by_key(|file| (!file.unsaved, file.format != Some(FIRST_CHOICE)));
    let first = session.files.store.first().or(best.map(|file| file.path.clone()));
    Reply::Files(Listing { first, upload_limit: MOST_DROPPED_BYTES, files, packs: lords::packs(session) })
}

pub(super) fn upload(session: &Session, Dropped { name, folder, alone }: Dropped, bytes: Vec<u8>) -> Answer<Reply> {
    Ok(Reply::json(&json!({ "folder": session.files.receive(folder.as_deref(), &name, bytes, alone)? })))
}

pub(super) fn join(session: &Session, Joining { file, folder }: Joining) -> Answer<Reply> {
    let open = session.shown(&file)?;
    let Ok(document) = open.document() else { return Ok(Reply::json(&json!({ "joined": 0 }))) };
    let tiles = match document {
        Document::WorldDir(directory) => {
            directory.zone(&open.context())?.tiles().iter().map(|it| it.name.clone()).collect()
        }
        _ => Vec::new(),
    };
    let stem = names::stem(&file).to_lowercase();
    let is_namesake = |name: &str| name.to_lowercase().strip_prefix(&stem).is_some_and(|it| it.starts_with(['.', '_']));
    let belongs = |name: &str| match document.format() {
        Format::VtexIndex => Index::name_beside(name)
            .is_some_and(|index| [open.name(), INDEX_NAME].iter().any(|own| own.eq_ignore_ascii_case(&index))),
        Format::WorldDir => {
            is_namesake(name) || tiles.iter().any(|tile| names::stem(tile).eq_ignore_ascii_case(names::stem(name)))
        }
        // Its level, with that level's lumps and entities.
        format => format == Format::Stbsp && is_namesake(name),
    };
    let joined = session.files.join(&file, &folder, document.format(), belongs);
    session.forget(&file);
    Ok(Reply::json(&json!({ "joined": joined })))
}

/// Reads the file anew, so that choosing it again shows what another program has changed.
pub(super) fn open(session: &Session, file: &str) -> Answer<Reply> {
    session.forget(file);
    // Unsaved work opens whatever has become of its file, and even if its own edition cannot hold it.
    let unsaved = session.if_edited(file, None, |draft| Ok(draft.is_unsaved().then(|| draft.base.clone())))?;
    let describe = |document: &Document| (document.format(), document.targets());
    let (format, targets) = match unsaved.flatten() {
        Some(base) => describe(&Document::Castle(base)),
        None => {
            let open = session.stored(file)?;
            session.drafts().retain(|name, draft| name != file || draft.is_unsaved() || draft.stored == open.bytes);
            describe(open.document()?)
        }
    };
    let store = &session.files.store;
    let is_stored = !session.files.is_in_memory(file) && store.open(file).is_ok_and(|found| found.is_some());
    let on_disk = is_stored && store.saves_in_place(file);
    Ok(Reply::Opened(Opened { path: file.to_owned(), format, targets, on_disk, has_folder: store.has_folder() }))
}

pub(super) fn summary(session: &Session, file: &str) -> Answer<Reply> {
    let open = session.shown(file)?;
    let summary = open.document()?.summary(&open.context(), &session.options)?;
    let facts: Vec<_> =
        summary.facts.iter().filter(|fact| !fact.text.is_empty()).map(|it| (it.key, &it.text)).collect();
    Ok(Reply::json(&json!({ "title": summary.title, "facts": facts })))
}

pub(super) fn check(
    session: &Session,
    CheckChoice { file, thorough }: CheckChoice,
    caller: &Context<'_>,
) -> Answer<Reply> {
    // The check runs after the lock is let go, so that it holds up no edit.
    if let Some(check) = session.if_edited(&file, None, |draft| Ok(castle::checker(session, draft)))? {
        return Ok(Reply::Findings(check()?));
    }
    let open = session.stored(&file)?;
    let mut options = session.options.clone();
    options.vtex.quick = !thorough;
    Ok(Reply::Findings(open.document()?.check(&open.context_for(caller), &options)?))
}
