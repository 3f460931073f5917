//! The routes of the field tree and the hex view. Both come in pages, so that a file of any size can be browsed.

use axum::Json;
use serde::Deserialize;
use serde_json::json;
use worldkiln::{Document, Field, Finding, Inspection};

use super::Server;
use super::loaded::Loaded;
use super::reply::{Answer, Refusal};
use super::routes::Named;

const MOST_FIELDS: usize = 1000;
const MOST_BYTES: usize = 1 << 16;

fn inspection<'a>(server: &Server, loaded: &'a Loaded) -> Answer<&'a Inspection> {
    Ok(loaded.inspection.get_or_init(|| Document::inspect(&loaded.bytes, &server.options)).as_ref()?)
}

pub fn inspect(server: &Server, Named { file }: Named) -> Answer {
    let loaded = server.load(&file)?;
    let inspection = inspection(server, &loaded)?;
    Ok(Json(json!({
        "size": inspection.size,
        "fields": inspection.fields.len(),
        "unexplained": inspection.unexplained.iter().map(|gap| gap.end - gap.start).sum::<u64>(),
        "stopped": inspection.error.as_ref().map(Finding::from),
    })))
}

#[derive(Deserialize)]
pub struct Page {
    file: String,
    /// The group's index at each depth, with dots between.
    at: String,
    first: usize,
    count: usize,
}

pub fn fields(server: &Server, page: Page) -> Answer {
    let loaded = server.load(&page.file)?;
    let mut fields = &inspection(server, &loaded)?.fields;
    for index in page.at.split_terminator('.') {
        let group = index.parse().ok().and_then(|index: usize| fields.get(index));
        fields = &group.ok_or_else(|| Refusal::bad_request("there is no such field"))?.fields;
    }
    let shown = fields.iter().skip(page.first).take(page.count.min(MOST_FIELDS));
    let row = |Field { name, value, offset, size, fields, .. }: &Field| json!({ "name": name, "value": value, "offset": offset, "size": size, "fields": fields.len() });
    Ok(Json(shown.map(row).collect()))
}

#[derive(Deserialize)]
pub struct Span {
    file: String,
    offset: u64,
    #[serde(default)]
    length: usize,
}

pub fn locate(server: &Server, Span { file, offset, .. }: Span) -> Answer {
    let loaded = server.load(&file)?;
    let Inspection { fields, unexplained, .. } = inspection(server, &loaded)?;
    let gap = unexplained.iter().find(|gap| gap.contains(&offset));
    let next_gap = unexplained.iter().find(|gap| gap.start > offset).or(unexplained.first());
    let path = smallest_at(fields, offset).filter(|_| gap.is_none()).map(|(path, _)| path).unwrap_or_default();
    Ok(Json(json!({ "path": path, "gap": gap, "next_gap": next_gap.map(|gap| gap.start) })))
}

/// The way to the smallest field that holds `offset`, and its size. Groups can overlap, so each is tried.
fn smallest_at(fields: &[Field], offset: u64) -> Option<(Vec<usize>, u64)> {
    let holding =
        fields.iter().enumerate().filter(|(_, field)| (field.offset..field.offset + field.size).contains(&offset));
    let ways = holding.map(|(index, field)| {
        let (mut path, size) = smallest_at(&field.fields, offset).unwrap_or((Vec::new(), field.size));
        path.insert(0, index);
        (path, size)
    });
    ways.min_by_key(|&(_, size)| size)
}

pub fn range(server: &Server, Span { file, offset, length }: Span) -> Answer {
    let loaded = server.load(&file)?;
    let rest = usize::try_from(offset).ok().and_then(|start| loaded.bytes.get(start..)).unwrap_or_default();
    let bytes = &rest[..length.min(MOST_BYTES).min(rest.len())];
    let gaps = inspection(server, &loaded)?.unexplained.iter();
    let unexplained: Vec<_> = gaps.filter(|gap| gap.end > offset && gap.start < offset + bytes.len() as u64).collect();
    Ok(Json(json!({ "bytes": bytes, "unexplained": unexplained })))
}
