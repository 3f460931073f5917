//! Steps that only pass time: reserved ground in an `.aiv`, and the dummy step of an `.aivjson`.
//!
//! That the two mean the same is a guess from how authors use them.

use std::collections::HashSet;

use crate::report::{count, list};
use crate::stronghold::codes;
use crate::stronghold::findings::{dropping, dropping_one};
use crate::stronghold::{Castle, Item, Tile};
use crate::{Finding, Remedy};

/// An `.aivjson` holds no yards. With `keep_delays`, a step of nothing else becomes a dummy step on its first tile.
pub(super) fn drop_reserved_ground(castle: &mut Castle, keep_delays: bool, findings: &mut Vec<Finding>) {
    let (mut delays, mut dropped) = (Vec::new(), Vec::new());
    for (number, step) in (1..).zip(&mut castle.steps) {
        if step.is_delay() {
            delays.push((number, step.placements[0]));
            if keep_delays {
                step.placements[0].item = Item::DUMMY;
            }
        }
        let reserved = step.placements.extract_if(.., |placed| placed.item == Item::RESERVED);
        dropped.extend(reserved.map(|placed| (number, placed)));
    }
    let steps = count(delays.len(), "step");
    if keep_delays && !delays.is_empty() {
        let message = format!(
            "kept {steps} of only reserved ground as dummy steps (item 200), which is one editor's convention for waiting"
        );
        findings.push(codes::KEPT_DELAYS.finding(message).with("count", delays.len()));
    }
    if dropped.is_empty() {
        return;
    }
    let places = list(dropped.iter().map(|(step, placed)| format!("{} in step {step}", placed.tile)), 3);
    let message = format!(
        "dropped {} of no building, at {places}: an .aivjson holds no yards",
        count(dropped.len(), "yard tile")
    );
    let finding = match keep_delays || delays.is_empty() {
        true => codes::RESERVED_GROUND.finding(message).with("steps", 0),
        false => {
            let message = format!(
                "{message}. That drops {steps} with nothing else, which the author may have meant as delays; \
                 the lord would then build sooner"
            );
            codes::RESERVED_GROUND
                .finding(message)
                .with_remedy(Remedy::option("keep_delays"), "keeps them as dummy steps")
                .with("steps", delays.len())
        }
    };
    findings.push(dropping(finding.with("count", dropped.len()), dropped));
}

/// A dummy step becomes a step of reserved ground where its tile is free, and else a gap in the numbers.
pub(super) fn reserve_ground_for_dummies(castle: &mut Castle, findings: &mut Vec<Finding>) {
    if castle.placements().all(|(_, placed)| placed.item != Item::DUMMY) {
        return;
    }
    let others = castle.placements().map(|(_, placed)| placed).filter(|placed| placed.item != Item::DUMMY);
    let mut taken: HashSet<Tile> = others.flat_map(|placed| placed.footprint().chain(placed.yard())).collect();
    let mut reserved = Vec::new();
    for (number, step) in (1..).zip(&mut castle.steps) {
        step.placements.retain_mut(|placed| {
            if placed.item != Item::DUMMY {
                return true;
            } else if placed.tile.is_on_grid() && taken.insert(placed.tile) {
                reserved.push((number, *placed));
                placed.item = Item::RESERVED;
                return true;
            }
            let message = format!(
                "the {placed} in step {number} becomes a gap in the step numbers: an .aiv needs a free tile for it"
            );
            findings.push(dropping_one(codes::DUMMY_STEP.finding(message), number, *placed));
            false
        });
    }
    if let Some(&(step, first)) = reserved.first() {
        let message = format!(
            "wrote {}, first at {} in step {step}, as reserved ground, which looks like the classic way to wait",
            count(reserved.len(), "dummy step"),
            first.tile
        );
        findings.push(dropping(codes::DUMMY_STEP.finding(message).with("count", reserved.len()), reserved));
    }
}
