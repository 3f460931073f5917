//! Frames that overlap. A tile of an `.aiv` holds one item, and a building is read at its top left tile.

use std::collections::HashSet;

use crate::Finding;
use crate::Severity;
use crate::stronghold::codes;
use crate::stronghold::findings::{dropping, dropping_one, located};
use crate::stronghold::ground::{Ground, Placed};
use crate::stronghold::{Castle, Item};

/// The later frame is reported to win in the Definitive Edition, so it does here, but never against the keep.
pub(super) fn settle(castle: &mut Castle, findings: &mut Vec<Finding>) {
    clear_the_keeps_corner(castle, findings);
    let ground = Ground::new(castle);
    for &((step, placed), (later_step, later), tile) in &ground.overlaps {
        let has = |tile| ground.at(tile) == Some((step, placed));
        let cause = format!("the {placed} in step {step} lies under the {} of step {later_step}", later.item);
        let finding = if has(placed.tile) {
            let finding = codes::OVERLAP.finding(format!("{cause}, which takes the tiles that they share"));
            findings.push(located(finding, step, tile));
            continue;
        } else if placed.item.is_painted() || placed == later {
            codes::OVERLAP.finding(format!("{cause}, and is dropped: the later one is reported to win"))
        } else {
            codes::OVERLAP
                .finding(format!("{cause}, and is dropped: an .aiv cannot hold it without its first tile"))
                .with_severity(Severity::Error)
        };
        findings.push(dropping(located(finding, step, tile), [(step, placed)]));
    }
    for (number, step) in (1..).zip(&mut castle.steps) {
        if !ground.overlaps.is_empty() {
            step.placements
                .retain(|&placed| !placed.item.is_built() || ground.at(placed.tile) == Some((number, placed)));
        }
        // A building that one frame lists twice is one building.
        if step.is_crowded() {
            let mut seen = HashSet::new();
            step.placements.retain(|&placed| seen.insert(placed));
        }
    }
}

fn clear_the_keeps_corner(castle: &mut Castle, findings: &mut Vec<Finding>) {
    let first: Option<Placed> = castle.placements().find(|(_, placed)| placed.item == Item::KEEP);
    let Some((keep_step, keep)) = first else { return };
    for (number, step) in (1..).zip(&mut castle.steps).skip(keep_step - 1) {
        step.placements.retain(|&placed| {
            let within = |at: i32, from: i32| (from..from + placed.item.side()).contains(&at);
            let covers = within(keep.tile.x, placed.tile.x) && within(keep.tile.y, placed.tile.y);
            if !covers || !placed.item.is_built() || (number, placed) == (keep_step, keep) {
                return true;
            }
            let message = format!("the {placed} in step {number} covers the first tile of the keep, and is dropped");
            let finding = match placed == keep {
                true => codes::OVERLAP.finding(message),
                false => codes::OVERLAP.finding(message).with_severity(Severity::Error),
            };
            findings.push(dropping_one(finding, number, placed));
            false
        });
    }
}
