//! Saving and discarding a castle's edits, without overwriting or dropping anything that the user has not seen.

use std::sync::Arc;

use serde_json::json;

use super::draft::Draft;
use super::files::NEW;
use super::names;
use super::refusal::{Answer, Refusal};
use super::reply::{Reply, Saved};
use super::request::{SaveAs, Seen};
use super::session::{Drafts, Session};
use crate::stronghold::Edition;
use crate::stronghold::Loss;
use crate::{Error, Finding};

pub(super) fn save(session: &Session, Seen { file, revision, .. }: &Seen, how: &SaveAs) -> Answer<Reply> {
    let (mut drafts, store) = (session.drafts(), &session.files.store);
    session.draft(&mut drafts, file)?.require(*revision)?;
    let target = how.name.as_deref().filter(|name| name != file).map(|name| store.resolve(name)).transpose()?;
    let is_own = |target: &String| !session.files.is_in_memory(file) && store.resolve(file).as_ref() == Ok(target);
    let (path, findings) = match target.filter(|target| !is_own(target)) {
        Some(target) => (target.clone(), under_name(session, &mut drafts, file, &target, how)?),
        None => (file.clone(), in_place(session, file, session.draft(&mut drafts, file)?, how)?),
    };
    session.forget(&path);
    Ok(Reply::Saved(Saved { path, findings }))
}

fn in_place(session: &Session, file: &str, draft: &mut Draft, how: &SaveAs) -> Answer<Vec<Finding>> {
    let converted = draft.convert(draft.stored_format()?, Loss::allowed_if(how.allow_loss))?;
    if session.files.is_in_memory(file) {
        session.files.put(file, Arc::new(converted.bytes.clone()));
    } else {
        let found = session.files.read(file);
        let is_written = found.as_ref().is_ok_and(|found| **found == converted.bytes);
        if found.as_ref().ok() != Some(&draft.stored) && !is_written && !how.overwrite {
            session.files.store.resolve(file)?;
            let is_gone = found.is_err_and(|refusal| refusal.code() == "no-such-file");
            let what = if is_gone { "moved or deleted" } else { "changed" };
            return Err(Refusal::new("changed-on-disk", format!("the file {file} was {what} after you opened it")));
        }
        // Writing the same bytes would only disturb the file's date.
        if !is_written {
            session.files.store.write(file, &converted.bytes, true)?;
        }
    }
    if draft.is_unsaved() {
        draft.mark_saved(&converted.bytes)?;
        session.commit(file, draft);
    }
    Ok(converted.findings)
}

fn under_name(session: &Session, drafts: &mut Drafts, file: &str, name: &str, how: &SaveAs) -> Answer<Vec<Finding>> {
    let format = names::format_of(name).filter(|&format| Edition::of(format).is_some());
    let format = format.ok_or_else(|| Error::refused("a castle's name ends in .aiv or .aivjson"))?;
    if drafts.get(name).is_some_and(Draft::is_unsaved) {
        let refusal = Error::refused(format!("the castle {name} has unsaved edits of its own"));
        return Err(refusal.with_hint("save or discard them").into());
    }
    if !how.overwrite && session.files.store.open(name)?.is_some() {
        return Err(Refusal::new("exists", format!("the opened folder has a {name} already")));
    }
    let converted = session.draft(drafts, file)?.convert(format, Loss::allowed_if(how.allow_loss))?;
    session.files.store.write(name, &converted.bytes, how.overwrite)?;

    drafts.remove(name);
    // The work goes on under the new name, unless that file lacks some of it.
    if !how.allow_loss
        && let Some(mut draft) = session.take_draft(drafts, file)?
    {
        draft.mark_saved(&converted.bytes)?;
        session.commit(name, drafts.entry(name.to_owned()).or_insert(draft));
        if file.starts_with(NEW) {
            session.files.remove(file);
        }
    }
    Ok(converted.findings)
}

pub(super) fn discard(session: &Session, Seen { file, revision, .. }: &Seen) -> Answer<Reply> {
    let mut drafts = session.drafts();
    drafts.get(file).map(|draft| draft.require(*revision)).transpose()?;
    session.take_draft(&mut drafts, file)?;
    Ok(Reply::json(&json!({})))
}
