//! What the findings about castles have in common.

use super::codes;
use super::{Edition, Marker, Placement, Tile};
use crate::report::{Value, count};
use crate::{Finding, Remedy};

pub(super) const REPAIR: Remedy = Remedy::job("castle repair");
pub(super) const MENDS: &str = "mends this";

/// Sorts by severity, and sums up a rule that has more to say than anyone would read.
pub(super) fn condense(mut findings: Vec<Finding>) -> Vec<Finding> {
    const MOST: usize = 50;
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.code));
    let rules = findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code));
    let condensed = rules.flat_map(|rule| {
        let shown = if rule.len() > MOST { MOST - 1 } else { rule.len() };
        let rest = rule.get(shown).map(|next| {
            let more = rule.len() - shown;
            let message = format!("and {} of this kind", count(more, "more finding"));
            Finding { message, fix: None, remedies: Vec::new(), details: Vec::new(), ..*next }.with("count", more)
        });
        rule[..shown].iter().cloned().chain(rest)
    });
    condensed.collect()
}

fn at_tile(finding: Finding, tile: Tile) -> Finding {
    finding.with("x", tile.x).with("y", tile.y)
}

/// Markers can share a tile, so the kind is part of the place.
pub(super) fn at_marker(finding: Finding, Marker { kind, tile }: Marker) -> Finding {
    at_tile(finding, tile).with("marker", kind.row())
}

pub(super) fn located(finding: Finding, step: usize, tile: Tile) -> Finding {
    at_tile(finding.with("step", step), tile)
}

/// The tile that a finding is about.
pub(super) fn tile_of(finding: &Finding) -> Option<Tile> {
    match (finding.detail("x")?, finding.detail("y")?) {
        (&Value::Int(x), &Value::Int(y)) => Some(Tile::new(x as i32, y as i32)),
        _ => None,
    }
}

pub(super) fn unknown_item(step: usize, placed: Placement, target: Edition) -> Finding {
    let effect = match target {
        Edition::Classic => "the classic game is reported to crash, scatter crenels or stop building",
        Edition::Definitive => "what the Definitive Edition does with it is not known",
    };
    let finding = codes::UNKNOWN_ITEM.finding(format!("step {step} has an {placed}; {effect}"));
    located(finding, step, placed.tile).with_remedy(REPAIR, "removes it")
}

/// Records what a finding drops or replaces, each with its step. A front end never hides such a finding.
pub(super) fn dropping(finding: Finding, placements: impl IntoIterator<Item = (usize, Placement)>) -> Finding {
    finding.with("dropped", records(placements))
}

/// Placements and their steps, as the value of a detail.
pub(super) fn records(placements: impl IntoIterator<Item = (usize, Placement)>) -> Value {
    let record = |(step, Placement { item, tile }): (usize, Placement)| {
        Value::Map(vec![("item", item.key().into()), ("step", step.into()), ("x", tile.x.into()), ("y", tile.y.into())])
    };
    placements.into_iter().map(record).collect()
}

/// A finding that drops or replaces one placement.
pub(super) fn dropping_one(finding: Finding, step: usize, placed: Placement) -> Finding {
    dropping(located(finding, step, placed.tile), [(step, placed)])
}

/// A finding that drops or replaces one marker.
pub(super) fn dropping_marker(finding: Finding, marker @ Marker { kind, tile }: Marker) -> Finding {
    let record = vec![("marker", kind.row().into()), ("x", tile.x.into()), ("y", tile.y.into())];
    at_marker(finding, marker).with("dropped", [Value::Map(record)])
}
