//! The routes that every format has: listing, opening, checking and exporting.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};
use worldkiln::{Converted, Document, Format};

use super::reply::{Answer, Binary, Refusal};
use super::routes::{Named, Nothing};
use super::saving::loss_if;
use super::shelf::{MOST_DROPPED_BYTES, Place, format_by_name};
use super::{Server, stbsp};

/// The samples open on their castle, which has the most to show.
const FIRST_CHOICE: Format = Format::Aiv;

pub fn list(server: &Server, _: Nothing) -> Answer {
    let stored = server.shelf.list();
    let unsaved = server.drafts.unsaved();
    // Work on a file that has since been deleted must stay within reach.
    let orphans = unsaved.iter().filter(|path| stored.iter().all(|(name, _)| name != *path));
    let mut files: Vec<_> =
        stored.iter().map(|(path, size)| (path, Some(size))).chain(orphans.map(|it| (it, None))).collect();
    files.sort_by_cached_key(|(path, _)| {
        path.rsplit_once('/').map_or((String::new(), natural(path)), |(folder, name)| (natural(folder), natural(name)))
    });
    let of_format = |format| files.iter().find(|(path, _)| format_by_name(path) == Some(format));
    let first = server.shelf.named().or(of_format(FIRST_CHOICE).or(files.first()).map(|(path, _)| path.to_string()));
    let files = files.iter().map(|&(path, size)| {
        json!({ "path": path, "format": format_by_name(path), "size": size, "unsaved": unsaved.contains(path) })
    });
    Ok(Json(json!({ "first": first, "upload_limit": MOST_DROPPED_BYTES, "files": files.collect::<Vec<_>>() })))
}

/// A key under which `rat2` comes before `Rat10`.
fn natural(name: &str) -> String {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run }).collect()
}

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    folder: Option<String>,
    #[serde(default)]
    alone: bool,
}

pub fn upload(server: &Server, Upload { name, folder, alone }: Upload, bytes: Vec<u8>) -> Answer {
    Ok(Json(json!({ "folder": server.shelf.receive(folder.as_deref(), &name, bytes, alone)? })))
}

/// Reads the file anew, so that choosing it again shows what another program has changed.
pub fn open(server: &Server, Named { file }: Named) -> Answer {
    server.recent.forget(&file);
    let (format, targets) = match server.drafts.if_unsaved(&file, |draft| draft.file.edition().format()) {
        // Unsaved work opens whatever has become of its file, and even if its own edition cannot hold it.
        Some(format) => (format, vec![Format::Aiv, Format::AivJson, Format::Json]),
        None => {
            let loaded = server.load_stored(&file)?;
            server.drafts.drop_if_outdated(&file, &loaded.bytes);
            loaded.document().map(|document| (document.format(), document.targets()))?
        }
    };
    let targets: Vec<Value> = targets.iter().map(|it| json!({ "format": it, "extension": it.extension() })).collect();
    Ok(Json(json!({
        "path": file,
        "format": format,
        "targets": targets,
        "on_disk": matches!(server.shelf.place(&file), Ok(Place::Disk(_))),
        "has_folder": server.shelf.has_folder(),
    })))
}

pub fn summary(server: &Server, Named { file }: Named) -> Answer {
    let loaded = server.load(&file)?;
    let summary = loaded.document()?.summary(&loaded.context(), &server.options)?;
    let facts: Vec<_> =
        summary.facts.iter().filter(|fact| !fact.text.is_empty()).map(|it| (it.key, &it.text)).collect();
    Ok(Json(json!({ "title": summary.title, "facts": facts })))
}

#[derive(Deserialize)]
pub struct Check {
    file: String,
    /// Also unpack every tile of a virtual texture, which can take minutes.
    #[serde(default)]
    thorough: bool,
}

pub fn check(server: &Server, Check { file, thorough }: Check) -> Answer {
    let loaded = server.load(&file)?;
    let mut options = server.options.clone();
    options.vtex.quick = !thorough;
    Ok(Json(json!(loaded.document()?.check(&loaded.context(), &options)?)))
}

/// What a picture shows. Each format takes the choices that are its own.
#[derive(Deserialize)]
pub struct Shown {
    file: String,
    #[serde(default)]
    svg: bool,
    step: Option<usize>,
    layer: Option<String>,
    zoom: Option<u32>,
    #[serde(default)]
    flip_y: bool,
    #[serde(default)]
    heat: worldkiln::titanfall::stbsp::Heat,
    material: Option<String>,
    #[serde(default)]
    outline: bool,
}

pub fn picture(server: &Server, shown: Shown) -> Answer<Binary> {
    let loaded = server.load(&shown.file)?;
    let (document, mut options) = (loaded.document()?, server.options.clone());
    match (document, shown.layer) {
        (Document::VtexIndex(_), Some(layer)) => options.vtex.layer = layer.parse().map_err(Refusal::bad_request)?,
        (_, Some(layer)) => options.minimap.layer = layer.parse()?,
        _ => {}
    }
    options.castle.step = shown.step;
    (options.minimap.zoom, options.minimap.flip_y) = (shown.zoom, shown.flip_y);
    (options.stbsp.heat, options.stbsp.material) = (shown.heat, shown.material);
    if shown.outline {
        options.stbsp.outline = stbsp::outline_of(&loaded).clone().unwrap_or_default();
    }
    let picture = document.render(&loaded.context(), &options)?;
    Ok(Binary(if shown.svg { picture.to_svg()?.into_bytes() } else { picture.to_png()? }))
}

#[derive(Deserialize)]
pub struct Conversion {
    file: String,
    format: String,
    #[serde(default)]
    allow_loss: bool,
    /// 0 is the file itself, and the rest are its companions.
    #[serde(default)]
    part: usize,
}

impl Conversion {
    fn run(&self, server: &Server) -> Answer<(String, Converted)> {
        let format: Format = self.format.parse()?;
        let name = self.file.rsplit('/').next().unwrap_or_default();
        let stem = Format::split_name(name).map_or(name, |(stem, _)| stem);
        let mut options = server.options.clone();
        options.castle.loss = loss_if(self.allow_loss);
        let converted = match server.drafts.if_unsaved(&self.file, |draft| draft.convert(format, options.castle.loss)) {
            Some(converted) => converted?,
            None => server.load_stored(&self.file)?.document()?.convert(format, stem, &options)?,
        };
        Ok((format!("{stem}.{}", format.extension()), converted))
    }
}

/// Says what an export would give, and what it would leave out.
pub fn convert(server: &Server, conversion: Conversion) -> Answer {
    let (name, Converted { companions, findings, .. }) = conversion.run(server)?;
    let names: Vec<String> = [name].into_iter().chain(companions.into_iter().map(|(name, _)| name)).collect();
    Ok(Json(json!({ "names": names, "findings": findings })))
}

pub fn export(server: &Server, conversion: Conversion) -> Answer<Binary> {
    let (_, Converted { bytes, companions, .. }) = conversion.run(server)?;
    let mut parts = [bytes].into_iter().chain(companions.into_iter().map(|(_, bytes)| bytes));
    parts.nth(conversion.part).map(Binary).ok_or_else(|| Refusal::bad_request("the export has no such part"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["Rat10.aiv", "rat2.aiv", "pig1.aiv"];
        names.sort_by_key(|name| super::natural(name));
        assert_eq!(names, ["pig1.aiv", "rat2.aiv", "Rat10.aiv"]);
    }
}
