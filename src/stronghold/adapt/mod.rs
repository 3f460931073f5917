//! Changing a castle until an edition's file can hold it, and saying what that costs.
//!
//! A finding of severity error is a loss. Steps keep their numbers until the end, so findings give those of the source.

mod crowding;
mod delays;
mod items;
mod markers;
mod overlaps;

use super::{Castle, Edition, Options, Placement, Step, limits};
use crate::report::count;
use crate::stronghold::codes;
use crate::{Finding, Severity};

/// Changes `castle`, which comes from edition `from`, until a file of edition `to` can hold it.
pub(super) fn adapt(castle: &mut Castle, from: Edition, to: Edition, options: &Options) -> Vec<Finding> {
    let mut findings = Vec::new();
    // One look at each step spares most castles four more.
    let is_ready = to == Edition::Definitive && castle.steps.iter().all(is_a_frame_already);
    if !is_ready {
        if to == Edition::Definitive {
            delays::drop_reserved_ground(castle, options.keep_delays, &mut findings);
        }
        items::adapt(castle, to, &mut findings);
    }
    markers::adapt(castle, to, &mut findings);
    if to == Edition::Classic {
        if from == Edition::Definitive {
            overlaps::settle(castle, &mut findings);
        }
        delays::reserve_ground_for_dummies(castle, &mut findings);
        drop_spare_pauses(castle, &mut findings);
    }
    let is_mixed =
        |step: &Step| step.placements.windows(2).any(|pair| pair[0].item.json_id() != pair[1].item.json_id());
    match (from, to) {
        (Edition::Classic, Edition::Classic) if !options.split_steps => {}
        (_, Edition::Classic) => crowding::split(castle, Step::is_crowded, &mut findings),
        (Edition::Classic, Edition::Definitive) => {
            if !is_ready {
                castle.steps.iter_mut().for_each(|step| step.placements.sort_by_key(|placed| placed.tile));
                match options.split_steps {
                    true => crowding::split(castle, Step::is_crowded, &mut findings),
                    false => crowding::build_as_classic(castle, &mut findings),
                }
            }
            if let lost @ 1.. = castle.close_gaps_losing_pauses() {
                let message = format!("dropped {} in empty steps that follow a pause or nothing", count(lost, "pause"));
                findings.push(codes::IDLE_PAUSES.finding(message).with("dropped", vec!["pause"; lost]));
            }
        }
        (Edition::Definitive, Edition::Definitive) => {
            crowding::split(castle, |step| is_mixed(step) || (options.split_steps && step.is_crowded()), &mut findings);
        }
    }
    findings
}

/// Whether an `.aivjson` holds a step as it is: one building, or one painted item in the grid's order.
fn is_a_frame_already(step: &Step) -> bool {
    let Some(Placement { item, .. }) = step.placements.first().copied() else { return true };
    let mut before = None;
    let follows_on = |placed: &Placement| {
        let index = placed.tile.index();
        (placed.item == item || placed.item.json_id() == item.json_id())
            && std::mem::replace(&mut before, index) < index
    };
    (item.is_built() && item.json_id().is_some() && (step.placements.len() == 1 || item.is_painted()))
        && step.placements.iter().all(follows_on)
}

fn drop_spare_pauses(castle: &mut Castle, findings: &mut Vec<Finding>) {
    for (step, paused) in (1usize..).zip(&mut castle.steps).filter(|(_, step)| step.pause).skip(limits::STORED_PAUSES) {
        paused.pause = false;
        let message = format!("the pause after step {step} is dropped: an .aiv has room for {}", limits::STORED_PAUSES);
        findings.push(
            codes::TOO_MANY_PAUSES
                .finding(message)
                .with_severity(Severity::Error)
                .with("step", step)
                .with("dropped", ["pause"]),
        );
    }
}
