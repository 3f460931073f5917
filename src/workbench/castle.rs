//! Showing and changing a castle.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;

use super::catalogue::{describe_item, describe_marker};
use super::draft::{Draft, castle_file};
use super::files::NEW;
use super::refusal::{Answer, Refusal};
use super::reply::{CastleState, Reply, StepState, parts};
use super::request::Seen;
use super::session::Session;
use crate::stronghold::editing::{Applied, Changed, Edit, History, MirrorCentre, TrackedStep};
use crate::stronghold::{Castle, Edition, Item, Loss, MarkerKind};
use crate::{Context, Finding, Result};

/// The check of a castle as it is now, to run when the draft is free again.
pub(super) fn checker<'a>(session: &'a Session, draft: &Draft) -> impl FnOnce() -> Result<Vec<Finding>> + use<'a> {
    let (options, stored) = (&session.options.castle, draft.stored.clone());
    let unsaved = draft.is_unsaved().then(|| (draft.base.clone(), draft.castle().clone()));
    move || {
        let Some((base, castle)) = unsaved else { return castle_file(&stored)?.check(&Context::default(), options) };
        // A saved file keeps its author's keys and its unknown sections, and with them their findings.
        match base.save(&castle, base.edition(), Loss::Refuse) {
            Ok(saved) if saved.findings.is_empty() => castle_file(&saved.bytes)?.check(&Context::default(), options),
            _ => Ok(castle.check(options.target.unwrap_or(base.edition()), &options.costs)),
        }
    }
}

/// With `unchanged` it is a brief reply.
fn state_of(session: &Session, draft: &Draft, unchanged: Option<[usize; 2]>) -> Answer<CastleState> {
    let (castle, tracked, costs) = (draft.castle(), draft.history.tracked(), &session.options.castle.costs);
    let runs = castle.steps.iter().flat_map(|step| step.placements.chunk_by(|a, b| a.item == b.item));
    let mut others: BTreeSet<Item> = runs.map(|run| run[0].item).collect();
    Item::all().for_each(|offered| _ = others.remove(&offered));
    let kinds: BTreeSet<MarkerKind> = castle.markers.iter().map(|marker| marker.kind).collect();
    let step = |step: &TrackedStep| {
        let (piece_ids, placements) = step.pieces.iter().copied().unzip();
        StepState { id: step.id, pause: step.pause, placements, piece_ids }
    };
    let [start, end] = unchanged.unwrap_or_default();
    let step_costs: Vec<_> = castle.step_costs(costs).collect();
    Ok(CastleState {
        revision: draft.revision,
        unsaved: draft.is_unsaved(),
        can_undo: draft.history.can_undo(),
        can_redo: draft.history.can_redo(),
        pause_length: castle.pause_length,
        unchanged: [start, end],
        steps: tracked.steps[start..tracked.steps.len() - end].iter().map(step).collect(),
        markers: castle.markers.clone(),
        marker_ids: tracked.markers.iter().map(|&(id, _)| id).collect(),
        findings: if unchanged.is_some() { Vec::new() } else { checker(session, draft)()? },
        costs: step_costs.iter().copied().sum(),
        step_costs,
        applied: None,
        cursor: None,
        draft_problem: draft.problem.clone(),
        other_items: others.into_iter().map(|item| describe_item(costs, item)).collect(),
        other_markers: kinds.into_iter().filter(|kind| !kind.is_in(Edition::Definitive)).map(describe_marker).collect(),
        mirror_centres: json!({ "keep": MirrorCentre::Keep.point(castle), "grid": MirrorCentre::Grid.point(castle) }),
    })
}

pub(super) fn state(session: &Session, file: &str) -> Answer<Reply> {
    Ok(Reply::Castle(Box::new(state_of(session, session.draft(&mut session.drafts(), file)?, None)?)))
}

/// It is null if the castle's draft is gone, as after a discard or a save under another name.
pub(super) fn revision(session: &Session, file: &str) -> Reply {
    Reply::json(&json!({ "revision": session.drafts().get(file).map(|draft| draft.revision) }))
}

pub(super) fn create(session: &Session, edition: Edition) -> Answer<Reply> {
    let bytes = Castle::with_keep().to_file(edition, Loss::Refuse)?.bytes;
    // The lock keeps two clients from taking one name.
    let _drafts = session.drafts();
    let mut names = (1..).map(|number| format!("{NEW}castle{number}.{}", edition.format().extension()));
    let path = names.find(|name| !session.files.is_in_memory(name)).unwrap_or_default();
    session.files.put(&path, Arc::new(bytes));
    Ok(Reply::json(&json!({ "path": path })))
}

pub(super) fn preview(session: &Session, file: &str, edit: &Edit) -> Answer<Reply> {
    let castle = session.draft(&mut session.drafts(), file)?.castle().clone();
    let preview = castle.preview(edit);
    Ok(Reply::json(&json!({
        "placed": parts(&preview.placed),
        "refused": parts(&preview.refused),
        "markers": preview.markers,
        "marked": preview.marked,
        "refusal": preview.refusal,
    })))
}

fn change(
    session: &Session,
    seen: &Seen,
    work: impl FnOnce(&mut History) -> Result<(Option<Applied>, Option<Changed>)>,
) -> Answer<Reply> {
    let revision = seen.revision.ok_or_else(|| Refusal::bad_request("missing field `revision`"))?;
    let mut drafts = session.drafts();
    let draft = session.draft(&mut drafts, &seen.file)?;
    draft.require(Some(revision))?;
    let (applied, changed) = work(&mut draft.history)?;
    if changed.is_some() {
        session.commit(&seen.file, draft);
    }
    let unchanged = changed.map_or([draft.castle().steps.len(), 0], |changed| changed.shared);
    let cursor = changed.map_or(applied.as_ref().and_then(|applied| applied.step), |changed| changed.cursor);
    let state = state_of(session, draft, seen.brief.then_some(unchanged))?;
    Ok(Reply::Castle(Box::new(CastleState { applied, cursor, ..state })))
}

pub(super) fn edit(session: &Session, seen: &Seen, edit: &Edit) -> Answer<Reply> {
    change(session, seen, |history| {
        history.apply_at(edit, seen.cursor).map(|(applied, changed)| (Some(applied), changed))
    })
}

pub(super) fn undo(session: &Session, seen: &Seen) -> Answer<Reply> {
    change(session, seen, |history| Ok((None, history.go_back())))
}

pub(super) fn redo(session: &Session, seen: &Seen) -> Answer<Reply> {
    change(session, seen, |history| Ok((None, history.go_forward())))
}

/// Also starts the draft of a file that is too damaged to be opened as it is.
pub(super) fn repair(session: &Session, Seen { file, revision, .. }: &Seen) -> Answer<Reply> {
    let mut drafts = session.drafts();
    if revision.is_some() {
        session.draft(&mut drafts, file)?.require(*revision)?;
    }
    // What a repair drops is among its changes, and nothing is written until the user has seen those.
    let mut options = session.options.castle.clone();
    options.loss = Loss::Allow;
    if let Some(draft) = drafts.get_mut(file).filter(|draft| draft.is_unsaved()) {
        let mut castle = draft.castle().clone();
        let changes = castle.repair(options.target.unwrap_or(draft.base.edition()));
        draft.history.replace(castle);
        session.commit(file, draft);
        return Ok(Reply::json(&json!({ "changes": changes })));
    }
    let stored = drafts.get(file).map_or_else(|| session.files.read(file), |draft| Ok(draft.stored.clone()))?;
    let damaged = castle_file(&stored)?;
    let repaired = damaged.repair(damaged.edition(), &options)?;
    if !repaired.changes.is_empty() {
        let mut mended = Draft::new(stored, castle_file(&repaired.bytes)?)?;
        if let Some(Draft { mut history, .. }) = drafts.remove(file) {
            history.replace(mended.castle().clone());
            mended.history = history;
        }
        mended.saved = None;
        session.commit(file, drafts.entry(file.clone()).or_insert(mended));
    }
    Ok(Reply::json(&json!({ "changes": repaired.changes })))
}
