//! The routes of streaming data.

use axum::Json;
use serde::Deserialize;
use serde_json::json;
use worldkiln::titanfall::bake::Scene;
use worldkiln::titanfall::stbsp::{BINS, Heat, StbspFile};
use worldkiln::{Context, Document};

use super::Server;
use super::loaded::Loaded;
use super::reply::{Answer, Binary};
use super::routes::Named;

fn file_of(loaded: &Loaded) -> Answer<&StbspFile> {
    let Document::Stbsp(file) = loaded.document()? else { return Err(loaded.wrong_format()) };
    Ok(file)
}

pub fn level(server: &Server, Named { file }: Named) -> Answer {
    let loaded = server.load(&file)?;
    let file = file_of(&loaded)?;
    Ok(Json(json!({ "cell_size": file.cell_size(), "bins": BINS, "materials": file.material_ranking() })))
}

#[derive(Deserialize)]
pub struct Choice {
    file: String,
    heat: Heat,
    material: Option<String>,
}

pub fn heat(server: &Server, choice: Choice) -> Answer<Binary> {
    let loaded = server.load(&choice.file)?;
    let mut options = server.options.stbsp.clone();
    (options.heat, options.material) = (choice.heat, choice.material);
    let map = file_of(&loaded)?.heat_map(&options)?;
    let legend = map.legend();
    let rows: Vec<_> = legend.rows.iter().map(|(colour, label)| (colour.to_string(), label)).collect();
    let description = json!({
        "bounds": map.bounds(),
        "legend": { "title": legend.title, "rows": rows, "is_gradient": legend.is_gradient },
        "notes": map.notes(),
    });
    let values: Vec<u8> = map.values().flat_map(|value| value.unwrap_or(f32::NAN).to_le_bytes()).collect();
    Ok(Binary::of_parts(&description, &[&map.image().to_png()?, &values]))
}

#[derive(Deserialize)]
pub struct Position {
    file: String,
    x: f64,
    y: f64,
}

pub fn cell(server: &Server, Position { file, x, y }: Position) -> Answer {
    Ok(Json(json!(file_of(&*server.load(&file)?)?.histogram_at([x, y])?)))
}

/// The plan of the map of the same stem. It is empty if none lies beside the file.
pub fn outline_of(loaded: &Loaded) -> &worldkiln::Result<Vec<[[f32; 2]; 2]>> {
    loaded.outline.get_or_init(|| {
        let name = format!("{}.bsp", loaded.stem());
        let Some(map) = loaded.folder.open(&name)? else { return Ok(Vec::new()) };
        Ok(Scene::read(&*map, Context::new(&name, &*loaded.folder))?.outline())
    })
}

pub fn outline(server: &Server, Named { file }: Named) -> Answer {
    Ok(Json(json!(outline_of(&*server.load(&file)?).as_ref()?)))
}
