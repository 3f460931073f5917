//! Streaming data.

use serde_json::json;

use super::names;
use super::open_file::{LevelPlan, OpenFile};
use super::refusal::Answer;
use super::reply::Reply;
use super::request::{HeatChoice, Position};
use super::session::Session;
use crate::titanfall::bake::Scene;
use crate::titanfall::stbsp::{BINS, StbspFile};
use crate::{Context, Document};

fn file_of(open: &OpenFile) -> Answer<&StbspFile> {
    let Document::Stbsp(file) = open.document()? else { return Err(open.wrong_format()) };
    Ok(file)
}

pub(super) fn level(session: &Session, file: &str) -> Answer<Reply> {
    let open = session.shown(file)?;
    let file = file_of(&open)?;
    let damaged = file.columns().filter(|column| !column.is_readable()).map(|column| file.bounds_of(column.grid()));
    let damaged: Vec<_> = damaged.collect();
    Ok(Reply::json(
        &json!({ "cell_size": file.cell_size(), "bins": BINS, "damaged": damaged, "materials": file.material_ranking() }),
    ))
}

pub(super) fn heat(session: &Session, choice: HeatChoice) -> Answer<Reply> {
    let open = session.shown(&choice.file)?;
    let mut options = session.options.stbsp.clone();
    (options.heat, options.material) = (choice.heat, choice.material);
    let map = file_of(&open)?.heat_map(&options)?;
    let legend = map.legend();
    let rows: Vec<_> = legend.rows.iter().map(|(colour, label)| (colour.to_string(), label)).collect();
    let description = json!({
        "bounds": map.bounds(),
        "legend": { "title": legend.title, "rows": rows, "is_gradient": legend.is_gradient },
        "notes": map.notes(),
    });
    let values: Vec<u8> = map.values().flat_map(|value| value.unwrap_or(f32::NAN).to_le_bytes()).collect();
    Ok(Reply::parts(&description, vec![map.image().to_png()?, values]))
}

pub(super) fn cell(session: &Session, Position { file, x, y }: Position) -> Answer<Reply> {
    Ok(Reply::json(&json!(file_of(&*session.shown(&file)?)?.histogram_at([x, y])?)))
}

/// The level of the same stem. It is empty if none lies beside the file.
pub(super) fn level_beside(open: &OpenFile) -> Answer<&LevelPlan> {
    let read = || {
        let name = format!("{}.bsp", names::stem(&open.path));
        let Some(map) = open.folder.open(&name)? else { return Ok(LevelPlan::default()) };
        let scene = Scene::read(&*map, Context::new(&name, &*open.folder))?;
        Ok(LevelPlan {
            outline: scene.outline(),
            spawn_points: scene.spawn_points.iter().map(|at| at.to_array()).collect(),
        })
    };
    Ok(open.level.get_or_init(read).as_ref()?)
}

pub(super) fn outline(session: &Session, file: &str) -> Answer<Reply> {
    Ok(Reply::json(&level_beside(&*session.shown(file)?)?.outline))
}

pub(super) fn spawn_points(session: &Session, file: &str) -> Answer<Reply> {
    Ok(Reply::json(&level_beside(&*session.shown(file)?)?.spawn_points))
}
