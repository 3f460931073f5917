//! Saving a castle, without overwriting anything unasked.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use serde::Deserialize;
use serde_json::json;
use worldkiln::stronghold::{Edition, Loss};
use worldkiln::{Converted, Document, Format};

use super::Server;
use super::castle::NEW;
use super::drafts::Draft;
use super::reply::{Answer, Refusal};
use super::routes::Named;
use super::shelf::{Place, format_by_name};
use crate::files::{Output, read};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Save {
    /// Where to, in the opened folder; its extension picks the edition. Without it, the castle is saved in place.
    name: Option<String>,
    overwrite: bool,
    allow_loss: bool,
}

pub fn loss_if(allowed: bool) -> Loss {
    if allowed { Loss::Allow } else { Loss::Refuse }
}

pub fn save(server: &Server, Named { file }: Named, save: Save) -> Answer {
    let (path, converted) = match save.name.as_deref().filter(|name| *name != file) {
        None => (file.clone(), server.with_draft(&file, |draft| in_place(server, &file, draft, &save))?),
        Some(name) => under_name(server, &file, name, &save)?,
    };
    server.recent.forget(&path);
    Ok(Json(json!({ "path": path, "findings": converted.findings })))
}

fn in_place(server: &Server, file: &str, draft: &mut Draft, save: &Save) -> Answer<Converted> {
    let converted = match draft.is_unsaved() {
        true => draft.convert(Format::recognise(&draft.stored)?, loss_if(save.allow_loss))?,
        false => draft.stored.to_vec().into(),
    };
    let write = |path: PathBuf| {
        let found = read(&path).ok();
        if found.as_ref() != Some(&*draft.stored) && !save.overwrite {
            let what = if found.is_some() { "changed" } else { "moved or deleted" };
            return Err(Refusal::ordinary("changed-on-disk", format!("{file} was {what} after you opened it")));
        }
        // Writing the same bytes would only disturb the file's date.
        Ok(if found.as_ref() == Some(&converted.bytes) {
            Ok(())
        } else {
            Output::new(true).write(&path, &converted.bytes)
        }?)
    };
    match server.shelf.place(file) {
        Ok(Place::Disk(path)) => write(path)?,
        Ok(Place::Memory(_)) => server.shelf.replace(file, converted.bytes.clone()),
        Err(_) => write(server.shelf.path_for_new(file)?)?,
    }
    rest_on(draft, &converted.bytes)?;
    Ok(converted)
}

fn under_name(server: &Server, file: &str, name: &str, save: &Save) -> Answer<(String, Converted)> {
    let format = format_by_name(name).filter(|&format| Edition::of(format).is_some());
    let format = format.ok_or_else(|| Refusal::ordinary("refused", "a castle's name ends in .aiv or .aivjson"))?;
    let path = server.shelf.path_for_new(name)?;
    if server.drafts.if_unsaved(name, |_| ()).is_some() {
        return Err(Refusal::ordinary("refused", format!("{name} has unsaved edits of its own"))
            .with_fix("save or discard them"));
    }
    if path.exists() && !save.overwrite {
        return Err(Refusal::ordinary("exists", format!("the opened folder has a {name} already")));
    }
    let converted = server.with_draft(file, |draft| Ok(draft.convert(format, loss_if(save.allow_loss))?))?;
    Output::new(save.overwrite).write(&path, &converted.bytes)?;

    let listed = server.shelf.name_for(&path).unwrap_or_else(|| name.to_owned());
    let mut drafts = server.drafts.lock();
    drafts.remove(&listed);
    // The work goes on under the new name, unless that file lacks some of it.
    if let Some(mut draft) = (!save.allow_loss).then(|| drafts.remove(file)).flatten() {
        rest_on(&mut draft, &converted.bytes)?;
        drafts.insert(listed.clone(), draft);
        if file.starts_with(NEW) {
            server.shelf.release(file);
            server.recent.forget(file);
        }
    }
    Ok((listed, converted))
}

/// Makes the bytes that were just written the draft's file.
fn rest_on(draft: &mut Draft, bytes: &[u8]) -> worldkiln::Result<()> {
    if let Document::Castle(file) = Document::read(bytes, &Default::default())? {
        // A file can number or drop what the draft holds, and the page should show what was really saved.
        draft.saved = file.castle()?;
        draft.history.replace(draft.saved.clone());
        (draft.stored, draft.file) = (Arc::new(bytes.to_vec()), file);
        draft.advance();
    }
    Ok(())
}
