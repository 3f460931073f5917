//! Markers that an edition's file has no place for.

use std::collections::BTreeMap;

use crate::stronghold::codes;
use crate::stronghold::findings::dropping_marker;
use crate::stronghold::{Castle, Edition, MARKERS_PER_KIND, Marker, MarkerKind, Tile};
use crate::{Code, Finding, Severity};

/// The classic troop with the nearest role. This is a judgement, and a healer has none.
fn marker_stand_in(kind: MarkerKind) -> Option<MarkerKind> {
    let (maceman, knight, slave, slinger, horse_archer, fire_thrower) = (10, 12, 13, 14, 17, 19);
    Some(MarkerKind::from_id(match kind.row() {
        22 => knight,
        24 | 29 => maceman,
        25 => fire_thrower,
        26 => slinger,
        27 => horse_archer,
        28 => slave,
        _ => return None,
    }))
}

pub(super) fn adapt(castle: &mut Castle, to: Edition, findings: &mut Vec<Finding>) {
    // Sorted, the classic kinds take their places before any stand-in can.
    castle.markers.sort_by_key(|marker| (!marker.kind.is_in(Edition::Classic), marker.kind));
    let mut taken = BTreeMap::new();
    castle.markers.retain_mut(|marker| {
        let original @ Marker { kind, tile } = *marker;
        let mut report = |code: Code, fate: &str| {
            findings.push(dropping_marker(
                code.finding(format!("the {kind} marker at {tile} {fate}")).with_severity(Severity::Error),
                original,
            ))
        };
        if to == Edition::Definitive {
            if tile.position().is_none() {
                report(codes::OFF_GRID, "does not lie on the grid, and is dropped");
            }
            return tile.position().is_some();
        }
        let classic = Some(kind).filter(|kind| kind.is_in(to)).or_else(|| marker_stand_in(kind));
        let has_room = |kind| taken.get(&kind).is_none_or(|&taken| taken < MARKERS_PER_KIND);
        match classic.filter(|&kind| has_room(kind)) {
            _ if !tile.is_on_grid() => report(codes::OFF_GRID, "does not lie on the grid, and is dropped"),
            _ if tile == Tile::new(0, 0) => {
                report(codes::OFF_GRID, "is dropped: an .aiv takes that tile to mean no marker")
            }
            Some(classic) => {
                if classic != kind {
                    report(
                        codes::DEFINITIVE_ONLY,
                        &format!(
                            "(type {}) is only in the Definitive Edition, and becomes a {classic} marker",
                            kind.json_id()
                        ),
                    );
                }
                marker.kind = classic;
                *taken.entry(classic).or_insert(0) += 1;
                return true;
            }
            None if kind.is_in(to) => report(codes::TOO_MANY_MARKERS, "is dropped: there is room for 10 of a kind"),
            None if kind.is_in(Edition::Definitive) => {
                report(
                    codes::DEFINITIVE_ONLY,
                    &format!("(type {}) is only in the Definitive Edition, and is dropped", kind.json_id()),
                );
            }
            None => report(codes::UNKNOWN_MARKER, "has no counterpart, and is dropped"),
        }
        false
    });
}
