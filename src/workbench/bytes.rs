//! The field tree and the hex view. Both come in pages, so that a file of any size can be browsed.

use serde_json::json;

use super::open_file::{OpenFile, with_offset};
use super::refusal::{Answer, Refusal};
use super::reply::Reply;
use super::request::{FieldPage, Span};
use super::session::Session;
use crate::{Document, Field, Finding, Inspection};

const MOST_FIELDS: usize = 1000;
const MOST_BYTES: usize = 1 << 16;

fn inspection<'a>(session: &Session, open: &'a OpenFile) -> Answer<&'a Inspection> {
    Ok(open.inspection.get_or_init(|| Document::inspect(&open.bytes, &session.options)).as_ref()?)
}

pub(super) fn inspect(session: &Session, file: &str) -> Answer<Reply> {
    let open = session.shown(file)?;
    let inspection = inspection(session, &open)?;
    Ok(Reply::json(&json!({
        "size": inspection.size,
        "fields": inspection.fields.len(),
        "unexplained": inspection.unexplained.iter().map(|gap| gap.end - gap.start).sum::<u64>(),
        "stopped": inspection.error.clone().map(|error| Finding::from(&with_offset(error, &open.bytes))),
    })))
}

pub(super) fn fields(session: &Session, page: FieldPage) -> Answer<Reply> {
    let open = session.shown(&page.file)?;
    let mut fields = &inspection(session, &open)?.fields;
    for index in page.at.split_terminator('.') {
        let group = index.parse().ok().and_then(|index: usize| fields.get(index));
        fields = &group.ok_or_else(|| Refusal::bad_request("there is no such field"))?.fields;
    }
    let shown = fields.iter().skip(page.first).take(page.count.min(MOST_FIELDS));
    let row = |Field { name, value, offset, size, fields, .. }: &Field| json!({ "name": name, "value": value, "offset": offset, "size": size, "fields": fields.len() });
    Ok(Reply::json(&shown.map(row).collect::<Vec<_>>()))
}

pub(super) fn locate(session: &Session, Span { file, offset, .. }: Span) -> Answer<Reply> {
    let open = session.shown(&file)?;
    let Inspection { fields, unexplained, .. } = inspection(session, &open)?;
    let gap = unexplained.iter().find(|gap| gap.contains(&offset));
    let next_gap = unexplained.iter().find(|gap| gap.start > offset).or(unexplained.first());
    let path = smallest_at(fields, offset).filter(|_| gap.is_none()).map(|(path, _)| path).unwrap_or_default();
    Ok(Reply::json(&json!({ "path": path, "gap": gap, "next_gap": next_gap.map(|gap| gap.start) })))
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

pub(super) fn range(session: &Session, Span { file, offset, length }: Span) -> Answer<Reply> {
    let open = session.shown(&file)?;
    let rest = usize::try_from(offset).ok().and_then(|start| open.bytes.get(start..)).unwrap_or_default();
    let bytes = &rest[..length.min(MOST_BYTES).min(rest.len())];
    let gaps = inspection(session, &open)?.unexplained.iter();
    let unexplained: Vec<_> = gaps.filter(|gap| gap.end > offset && gap.start < offset + bytes.len() as u64).collect();
    Ok(Reply::json(&json!({ "bytes": bytes, "unexplained": unexplained })))
}
