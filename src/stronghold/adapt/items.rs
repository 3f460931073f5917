//! Items that an edition's file has no id or no place for.

use crate::stronghold::codes;
use crate::stronghold::findings::dropping_one;
use crate::stronghold::{Castle, Edition, Item, Placement};
use crate::{Finding, Severity};

/// The classic item of the same size and use.
fn stand_in(item: Item) -> Option<Item> {
    let (mercenary_post, shrine) = (39, 93);
    match item.json_id()? {
        79 => Some(Item::from_aiv_id(mercenary_post)),
        160 => Some(Item::from_aiv_id(shrine)),
        _ => None,
    }
}

pub(super) fn adapt(castle: &mut Castle, to: Edition, findings: &mut Vec<Finding>) {
    let has_id_and_place = |placed: &Placement| match to {
        // Its turn comes once it is known which ground stays free.
        Edition::Classic if placed.item == Item::DUMMY => (true, true),
        Edition::Classic => (placed.item.aiv_id().is_some(), placed.is_on_grid()),
        Edition::Definitive => (placed.item.json_id().is_some(), placed.tile.position().is_some()),
    };
    for (number, step) in (1..).zip(&mut castle.steps) {
        if step.placements.iter().all(|placed| has_id_and_place(placed) == (true, true)) {
            continue;
        }
        step.placements.retain_mut(|placed| {
            let original = *placed;
            let (code, fate) = match (has_id_and_place(placed), stand_in(placed.item)) {
                ((true, true), _) => return true,
                ((_, false), _) => (codes::OFF_GRID, "does not lie on the grid, and is dropped".to_owned()),
                (_, Some(other)) => {
                    placed.item = other;
                    (codes::DEFINITIVE_ONLY, format!("is only in the Definitive Edition, and becomes a {other}"))
                }
                _ if placed.item.is_in(Edition::Definitive) => {
                    (codes::DEFINITIVE_ONLY, "is only in the Definitive Edition, and is dropped".to_owned())
                }
                _ => (codes::UNKNOWN_ITEM, "has no counterpart, and is dropped".to_owned()),
            };
            let finding =
                code.finding(format!("the {original} in step {number} {fate}")).with_severity(Severity::Error);
            findings.push(dropping_one(finding, number, original));
            *placed != original
        });
    }
}
