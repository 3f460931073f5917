//! The routes of the castle editor.

use std::collections::BTreeSet;

use axum::Json;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use worldkiln::stronghold::editing::{Applied, Edit, History, MirrorCentre};
use worldkiln::stronghold::{Castle, Cost, Edition, GRID, Item, ItemKind, Loss, Marker, MarkerKind, Placement, Tile};
use worldkiln::{Context, Finding};

use super::Server;
use super::drafts::Draft;
use super::reply::{Answer, Refusal};
use super::routes::{Named, Nothing};

/// The folder under which a castle is listed until it is saved.
pub const NEW: &str = "new: not on disk/";

pub fn catalogue(server: &Server, _: Nothing) -> Answer {
    let items: Vec<Value> = Item::all().map(|item| describe_item(server, item)).collect();
    Ok(Json(
        json!({ "side": GRID, "items": items, "markers": MarkerKind::all().map(describe_marker).collect::<Value>() }),
    ))
}

fn describe_item(server: &Server, item: Item) -> Value {
    json!({
        "id": item,
        "name": item.to_string(),
        "label": item.label(),
        "kind": item.kind(),
        "group": item.kind().name(),
        "side": item.side(),
        "yards": item.yards(),
        "colour": item.colour().to_string(),
        "is_painted": item.is_painted(),
        "only_in": only_in(|edition| item.is_in(edition)),
        "cost": server.options.castle.costs.of(item),
    })
}

fn describe_marker(kind: MarkerKind) -> Value {
    json!({ "id": kind, "name": kind.to_string(), "label": kind.label(), "only_in": only_in(|edition| kind.is_in(edition)) })
}

fn only_in(is_in: impl Fn(Edition) -> bool) -> Option<Edition> {
    let editions = [Edition::Classic, Edition::Definitive];
    editions.into_iter().find(|&edition| is_in(edition)).filter(|_| !editions.into_iter().all(&is_in))
}

/// Placements of one item. A wall of thousands of tiles names its item once.
#[derive(Serialize)]
struct Part {
    item: Item,
    tiles: Vec<Tile>,
}

fn parts(placements: &[Placement]) -> Vec<Part> {
    let runs = placements.chunk_by(|a, b| a.item == b.item);
    runs.map(|run| Part { item: run[0].item, tiles: run.iter().map(|placed| placed.tile).collect() }).collect()
}

#[derive(Serialize)]
struct Step {
    pause: bool,
    parts: Vec<Part>,
}

/// All that the page shows of a castle.
#[derive(Serialize)]
pub struct State {
    revision: u64,
    unsaved: bool,
    can_undo: bool,
    can_redo: bool,
    pause_length: i32,
    steps: Vec<Step>,
    markers: Vec<Marker>,
    /// What the castle uses and the catalogue does not offer.
    other_items: Vec<Value>,
    other_markers: Vec<Value>,
    mirror_centres: Value,
    findings: Vec<Finding>,
    costs: Cost,
    applied: Option<Applied>,
}

fn state_of(server: &Server, draft: &Draft, applied: Option<Applied>) -> Answer<Json<State>> {
    let (castle, options, unsaved) = (draft.history.castle(), &server.options.castle, draft.is_unsaved());
    let used: BTreeSet<Item> = castle.placements().map(|(_, placed)| placed.item).collect();
    let is_offered = |item: &Item| item.kind() != ItemKind::Unknown && Item::all().any(|offered| offered == *item);
    let kinds: BTreeSet<MarkerKind> = castle.markers.iter().map(|marker| marker.kind).collect();
    Ok(Json(State {
        revision: draft.revision,
        unsaved,
        can_undo: draft.history.can_undo(),
        can_redo: draft.history.can_redo(),
        pause_length: castle.pause_length,
        steps: castle.steps.iter().map(|step| Step { pause: step.pause, parts: parts(&step.placements) }).collect(),
        markers: castle.markers.clone(),
        other_items: used
            .into_iter()
            .filter(|item| !is_offered(item))
            .map(|item| describe_item(server, item))
            .collect(),
        other_markers: kinds.into_iter().filter(|kind| !kind.is_in(Edition::Definitive)).map(describe_marker).collect(),
        mirror_centres: json!({ "keep": MirrorCentre::Keep.point(castle), "grid": MirrorCentre::Grid.point(castle) }),
        // The file's own check adds the faults of its container, which saving an edit mends.
        findings: match unsaved {
            true => castle.check(options.target.unwrap_or(draft.file.edition()), &options.costs),
            false => draft.file.check(&Context::default(), options)?,
        },
        costs: castle.placements().map(|(_, placed)| options.costs.of(placed.item)).sum(),
        applied,
    }))
}

pub fn state(server: &Server, Named { file }: Named) -> Answer<Json<State>> {
    server.with_draft(&file, |draft| state_of(server, draft, None))
}

#[derive(Deserialize)]
pub struct New {
    edition: Edition,
}

pub fn create(server: &Server, New { edition }: New, _: Nothing) -> Answer {
    let bytes = Castle::with_keep().to_file(edition, Loss::Refuse)?.bytes;
    let path = server.shelf.hold(|number| format!("{NEW}castle{number}.{}", edition.format().extension()), bytes);
    Ok(Json(json!({ "path": path })))
}

pub fn preview(server: &Server, Named { file }: Named, edit: Edit) -> Answer {
    let preview = server.with_draft(&file, |draft| Ok(draft.history.castle().preview(&edit)))?;
    Ok(Json(json!({
        "placed": parts(&preview.placed),
        "refused": parts(&preview.refused),
        "markers": preview.markers,
        "marked": preview.marked,
        "refusal": preview.refusal,
    })))
}

/// A castle as the page last saw it.
#[derive(Deserialize)]
pub struct Seen {
    file: String,
    revision: u64,
}

impl Seen {
    fn change(
        self,
        server: &Server,
        change: impl FnOnce(&mut History) -> Answer<Option<Applied>>,
    ) -> Answer<Json<State>> {
        server.with_draft(&self.file, |draft| {
            if draft.revision != self.revision {
                let refusal = Refusal::ordinary("stale", "the castle has changed in another tab");
                return Err(refusal.with_fix("it is now shown as it is; make your edit again"));
            }
            let applied = change(&mut draft.history)?;
            draft.advance();
            state_of(server, draft, applied)
        })
    }
}

pub fn edit(server: &Server, seen: Seen, edit: Edit) -> Answer<Json<State>> {
    seen.change(server, |history| Ok(Some(history.apply(&edit)?)))
}

pub fn undo(server: &Server, seen: Seen, _: Nothing) -> Answer<Json<State>> {
    seen.change(server, |history| Ok(history.undo()).map(|_| None))
}

pub fn redo(server: &Server, seen: Seen, _: Nothing) -> Answer<Json<State>> {
    seen.change(server, |history| Ok(history.redo()).map(|_| None))
}

pub fn discard(server: &Server, Named { file }: Named, _: Nothing) -> Answer {
    server.drafts.lock().remove(&file);
    server.recent.forget(&file);
    Ok(Json(json!({})))
}
