//! Rules about what stands where.

use crate::report::{count, list};
use crate::stronghold::codes;
use crate::stronghold::findings::{MENDS, REPAIR, at_marker, located, unknown_item};
use crate::stronghold::ground::Ground;
use crate::stronghold::{Castle, Edition, Item, ItemKind, Marker};
use crate::{Finding, Remedy};

pub(super) fn check(castle: &Castle, ground: &Ground, target: Edition, findings: &mut Vec<Finding>) {
    keeps(ground, findings);
    items(ground, target, findings);
    findings.extend(item_zero(castle));
    findings.extend(castle.markers.iter().filter_map(|&placed| marker(placed, target)));
    findings.extend(blocked_yards(ground));
    for &((step, placed), (later_step, later), tile) in &ground.overlaps {
        let message = format!(
            "the {later} in step {later_step} overlaps the {placed} of step {step}; the later one is reported to win"
        );
        findings
            .push(located(codes::OVERLAP.finding(message), later_step, tile).with_fix("move or remove one of them"));
    }
    for (number, step) in castle.numbered_steps().filter(|(_, step)| target == Edition::Classic && step.is_crowded()) {
        let Some(first) = step.built().min_by_key(|placed| placed.tile) else { continue };
        let others =
            step.built().filter(|placed| *placed != first && !(placed.item == first.item && first.item.is_painted()));
        let effect = match first.item.is_painted() {
            true => format!("to build all of it as {}", first.item),
            false => "to build only the first".to_owned(),
        };
        let message = format!(
            "step {number} holds the {first} and the {}; the classic game is reported {effect}",
            list(others, 2)
        );
        findings.push(located(codes::CROWDED_STEP.finding(message), number, first.tile).with_remedy(REPAIR, MENDS));
    }
}

fn keeps(ground: &Ground, findings: &mut Vec<Finding>) {
    let mut keeps = ground.placements.iter().filter(|(_, placed)| placed.item == Item::KEEP);
    if keeps.next().is_none() {
        let finding = codes::NO_KEEP.finding("the castle has no keep, and the game lays a plan out around its keep");
        findings.push(finding.with_fix(format!("place one in step 1; the usual tile is {}", Castle::USUAL_KEEP)));
    }
    for &(step, placed) in keeps {
        let finding =
            codes::SECOND_KEEP.finding(format!("step {step} has a second {placed}, and a lord can have only one"));
        findings.push(located(finding, step, placed.tile).with_fix("remove one of them"));
    }
}

fn items(ground: &Ground, target: Edition, findings: &mut Vec<Finding>) {
    let mut ponds = Vec::new();
    for &(step, placed) in &ground.placements {
        let mut report = |finding| findings.push(located(finding, step, placed.tile));
        if !placed.is_on_grid() {
            let message = format!(
                "the {placed} in step {step} does not lie on the 100 x 100 grid, so it cannot be built as planned"
            );
            report(codes::OFF_GRID.finding(message).with_fix("move it; positions in an .aivjson run from 0 to 9999"));
        }
        if placed.item.kind() == ItemKind::Unknown {
            findings.push(unknown_item(step, placed, target));
        } else if !placed.item.is_in(target) {
            report(definitive_only(format!("the {placed} in step {step}")));
        } else if target == Edition::Classic && matches!(placed.item.aiv_id(), Some(96 | 97)) {
            ponds.push((step, placed));
        }
    }
    if let Some(&(step, first)) = ponds.first() {
        let ponds = count(ponds.len(), "pond");
        let message =
            format!("{ponds}, first at {} in step {step}; the classic game is reported not to build ponds", first.tile);
        findings.push(located(codes::NEVER_BUILT.finding(message), step, first.tile).with_fix("use a garden instead"));
    }
}

fn item_zero(castle: &Castle) -> Option<Finding> {
    let mut all = castle.placements().filter(|(_, placed)| placed.item == Item::NOTHING);
    let (step, first) = all.next()?;
    let message = format!(
        "item 0, the Definitive Edition's id for no item, has {}, first {} in step {step}; \
         what the game does there is not known",
        count(all.count() + 1, "position"),
        first.tile
    );
    Some(located(codes::ITEM_ZERO.finding(message), step, first.tile).with_fix("a step that only waits is item 200"))
}

fn marker(Marker { kind, tile }: Marker, target: Edition) -> Option<Finding> {
    let finding = if !tile.is_on_grid() {
        codes::OFF_GRID
            .finding(format!("the {kind} marker at {tile} does not lie on the 100 x 100 grid"))
            .with_fix("move it")
    } else if !kind.is_in(Edition::Definitive) {
        let message = format!("the marker at {tile} is of an {kind}; what the game does with it is not known");
        codes::UNKNOWN_MARKER.finding(message).with_fix("kinds run from 1 to 21, and from 9022 to 9029")
    } else if !kind.is_in(target) {
        definitive_only(format!("the {kind} marker at {tile}"))
    } else {
        return None;
    };
    Some(at_marker(finding, Marker { kind, tile }))
}

fn definitive_only(what: String) -> Finding {
    codes::DEFINITIVE_ONLY
        .finding(format!("{what} is only in the Definitive Edition, so an .aiv cannot hold it"))
        .with_fix("replace it")
        .with_remedy(Remedy::job("convert").with_option("allow_loss"), "replaces or drops it")
}

/// One finding for each building whose yard is built over, runs into an earlier yard, or leaves the grid.
pub(in crate::stronghold) fn blocked_yards(ground: &Ground) -> Vec<Finding> {
    let mut yards = std::collections::HashMap::new();
    let mut findings = Vec::new();
    for &(step, placed) in
        ground.placements.iter().filter(|(_, placed)| !placed.item.yards().is_empty() && placed.is_on_grid())
    {
        let mut first = None;
        for tile in placed.yard() {
            let other_yard = yards.insert(tile, (step, placed));
            first = first.or_else(|| match (ground.at(tile), other_yard) {
                (Some((step, other)), _) => Some((tile, format!("runs into the {} of step {step}", other.item))),
                (_, Some((step, other))) => {
                    Some((tile, format!("runs into the yard of the {} of step {step}", other.item)))
                }
                _ => (!tile.is_on_grid()).then(|| (tile, "leaves the grid".to_owned())),
            });
        }
        if let Some((tile, clash)) = first {
            let message = format!(
                "the yard of the {placed} in step {step} {clash} at {tile}; the game may find no room for one of them"
            );
            let fix = "move one of them; in the file a yard always lies right of or below its building";
            findings.push(located(codes::YARD_BLOCKED.finding(message), step, tile).with_fix(fix));
        }
    }
    findings
}
