//! A marker's `number`: its place in the room that the game has for its kind.

use std::collections::BTreeMap;

use super::AivJsonFile;
use crate::Finding;
use crate::stronghold::codes;
use crate::stronghold::findings::{MENDS, REPAIR, at_marker};
use crate::stronghold::{MARKERS_PER_KIND, Marker, MarkerKind, Tile};

pub(super) enum Fault {
    OutOfRange,
    Twice,
}

impl AivJsonFile {
    /// For each kind, the indexes of its markers in the order of their numbers.
    pub(super) fn marker_rows(&self) -> BTreeMap<MarkerKind, Vec<usize>> {
        let (markers, mut rows) = (&self.content.markers, BTreeMap::<_, Vec<_>>::new());
        for (index, marker) in markers.iter().enumerate() {
            rows.entry(MarkerKind::from_id(marker.kind)).or_default().push(index);
        }
        rows.values_mut().for_each(|row| row.sort_by_key(|&index| markers[index].number));
        rows
    }

    /// The markers of a row with a wrong number. More markers than there is room for are another rule's matter.
    pub(super) fn misnumbered<'a>(&'a self, row: &'a [usize]) -> impl Iterator<Item = (usize, Fault)> + 'a {
        let number = |at: usize| self.content.markers[row[at]].number;
        let room = 0..row.len().max(MARKERS_PER_KIND) as i32;
        (0..row.len()).filter_map(move |at| match number(at) {
            own if !room.contains(&own) => Some((row[at], Fault::OutOfRange)),
            own => (at > 0 && number(at - 1) == own).then_some((row[at], Fault::Twice)),
        })
    }

    pub(in crate::stronghold) fn marker_number_findings(&self) -> Vec<Finding> {
        const UNKNOWN: &str = "no official castle does that, and what the game does with it is not known";
        let mut findings = Vec::new();
        for (kind, row) in self.marker_rows() {
            for (index, fault) in self.misnumbered(&row) {
                let marker = &self.content.markers[index];
                let (number, tile) = (marker.number, Tile::from_position(marker.position));
                let finding = match fault {
                    Fault::OutOfRange => codes::MARKER_NUMBER_OUT_OF_RANGE
                        .finding(format!("the {kind} marker at {tile} has number {number}, outside 0 to 9; {UNKNOWN}")),
                    Fault::Twice => codes::MARKER_NUMBER_TWICE
                        .finding(format!("two {kind} markers have number {number}, the second at {tile}; {UNKNOWN}")),
                };
                findings
                    .push(at_marker(finding.with_remedy(REPAIR, MENDS), Marker { kind, tile }).with("number", number));
            }
        }
        findings
    }
}
