//! Steps with different items, or with several of one that is built singly.

use crate::Severity;
use crate::report::list;
use crate::stronghold::codes;
use crate::stronghold::findings::{dropping, dropping_one, located};
use crate::stronghold::{Castle, Item, ItemKind, Placement, Step};
use crate::{Finding, Remedy};

const SPLIT_STEPS: Remedy = Remedy::option("split_steps");
const SPLITS: &str = "gives each item a step of its own";

pub(super) fn split(castle: &mut Castle, needs_it: impl Fn(&Step) -> bool, findings: &mut Vec<Finding>) {
    for (number, step) in (1..).zip(std::mem::take(&mut castle.steps)) {
        if !needs_it(&step) {
            castle.steps.push(step);
            continue;
        }
        let parts = step.split();
        let message = format!("step {number} becomes {} steps, so that all of it is built", parts.len());
        findings.push(located(codes::CROWDED_STEP.finding(message), number, step.placements[0].tile));
        castle.steps.extend(parts);
    }
}

/// Of each crowded step, whose placements are in grid order, keeps the keep and what the classic game would build.
pub(super) fn build_as_classic(castle: &mut Castle, findings: &mut Vec<Finding>) {
    if !castle.steps.iter().any(Step::is_crowded) {
        return;
    }
    for (number, mut step) in (1..).zip(std::mem::take(&mut castle.steps)) {
        if let Some(index) = step.placements.iter().position(|placed| placed.item == Item::KEEP)
            && step.is_crowded()
        {
            let keep = step.placements.remove(index);
            let message = format!("the {keep} shares step {number}, and gets a step of its own before the rest");
            findings.push(located(codes::CROWDED_STEP.finding(message), number, keep.tile));
            castle.steps.push(Step::new(keep.item, [keep.tile]));
        }
        if step.is_crowded() {
            keep_the_first(number, &mut step, findings);
        }
        castle.steps.push(step);
    }
}

/// Only spare stairs go without being a loss, since the official conversions drop those too.
fn keep_the_first(number: usize, step: &mut Step, findings: &mut Vec<Finding>) {
    let first = step.placements[0];
    let (mut repainted, mut stairs) = (Vec::new(), Vec::new());
    let cause = format!("step {number} is crowded: the classic game is reported to build only");
    for placed in step.placements.split_off(1) {
        if first.item.is_painted() && placed.item.is_painted() {
            repainted.extend(Some(placed).filter(|_| placed.item.canonical() != first.item.canonical()));
            step.placements.push(first.item.at(placed.tile));
        } else if placed.item.kind() == ItemKind::Stairs {
            stairs.push(placed);
        } else {
            let message = format!("the {placed} in step {number} is dropped: it shares its step with the {first}");
            findings.push(dropping_one(
                codes::CROWDED_STEP.finding(message).with_severity(Severity::Error).with_remedy(SPLIT_STEPS, SPLITS),
                number,
                placed,
            ));
        }
    }
    let mut report = |changed: Vec<Placement>, kept: String, fate: &str| {
        if !changed.is_empty() {
            let message = format!("{cause} {kept}, so the conversion {fate} the {}", list(&changed, usize::MAX));
            let finding =
                located(codes::CROWDED_STEP.finding(message).with_remedy(SPLIT_STEPS, SPLITS), number, first.tile);
            findings.push(dropping(finding, changed.into_iter().map(|placed| (number, placed))));
        }
    };
    report(repainted, first.item.to_string(), "puts that in place of");
    report(stairs, format!("the {first}"), "drops");
}
