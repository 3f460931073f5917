//! Making a castle fit an edition's file, and saying what that costs.
//!
//! A finding of severity error is a loss: something that the source's game would have used.

use std::collections::BTreeMap;

use super::ground::Ground;
use super::rules::{at_tile, located};
use super::{Castle, Edition, Item, ItemKind, MARKERS_PER_KIND, Marker, MarkerKind, Placement, Step, Tile, limits};
use crate::Finding;
use crate::report::{count, list};

/// Changes `castle`, which comes from edition `from`, until a file of edition `to` can hold it.
pub(super) fn fit(castle: &mut Castle, from: Edition, to: Edition) -> Vec<Finding> {
    let mut findings = Vec::new();
    fit_items(castle, to, &mut findings);
    fit_markers(castle, to, &mut findings);
    match (from, to) {
        (Edition::Classic, Edition::Classic) => {}
        (Edition::Definitive, Edition::Classic) => {
            settle_overlaps(castle, &mut findings);
            split_steps(castle, Step::is_crowded, &mut findings);
        }
        (Edition::Classic, Edition::Definitive) => {
            build_as_classic(castle, &mut findings);
            castle.close_gaps();
        }
        (Edition::Definitive, Edition::Definitive) => {
            let is_mixed =
                |step: &Step| step.placements.windows(2).any(|pair| pair[0].item.json_id() != pair[1].item.json_id());
            split_steps(castle, is_mixed, &mut findings);
        }
    }
    if to == Edition::Classic {
        for (step, paused) in (1..).zip(&mut castle.steps).filter(|(_, step)| step.pause).skip(limits::STORED_PAUSES) {
            paused.pause = false;
            let message =
                format!("the pause after step {step} is dropped: an .aiv has room for {}", limits::STORED_PAUSES);
            findings.push(Finding::error("too-many-pauses", message).with("step", step as usize));
        }
    }
    findings
}

/// The classic item of the same size and use.
fn stand_in(item: Item) -> Option<Item> {
    let (mercenary_post, shrine) = (39, 93);
    match item.json_id()? {
        79 => Some(Item::from_aiv_id(mercenary_post)),
        160 => Some(Item::from_aiv_id(shrine)),
        _ => None,
    }
}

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

fn fit_items(castle: &mut Castle, to: Edition, findings: &mut Vec<Finding>) {
    let has_id_and_place = |placed: &Placement| match to {
        Edition::Classic => (placed.item.aiv_id().is_some(), placed.is_on_grid()),
        Edition::Definitive => (placed.item.json_id().is_some(), placed.tile.position().is_some()),
    };
    let mut reserved = 0;
    for (number, step) in (1..).zip(&mut castle.steps) {
        if step.placements.iter().all(|placed| has_id_and_place(placed) == (true, true)) {
            continue;
        }
        step.placements.retain_mut(|placed| {
            let (has_id, has_place) = has_id_and_place(placed);
            let original = *placed;
            let (code, fate, kept) = match placed.item.kind() {
                _ if has_id && has_place => return true,
                ItemKind::Reserved if !has_id => {
                    reserved += 1;
                    return false;
                }
                _ if !has_place => ("off-grid", "does not lie on the grid, and is dropped".to_owned(), false),
                _ => match stand_in(placed.item) {
                    Some(other) => {
                        placed.item = other;
                        ("definitive-only", format!("is only in the Definitive Edition, and becomes a {other}"), true)
                    }
                    None => ("unknown-item", "has no counterpart, and is dropped".to_owned(), false),
                },
            };
            findings.push(located(
                Finding::error(code, format!("the {original} in step {number} {fate}")),
                number,
                original.tile,
            ));
            kept
        });
    }
    if reserved > 0 {
        let message = format!(
            "{} that belong to no building are dropped: an .aivjson holds no yards",
            count(reserved, "yard tile")
        );
        findings.push(Finding::warning("reserved-ground", message));
    }
}

fn fit_markers(castle: &mut Castle, to: Edition, findings: &mut Vec<Finding>) {
    // Sorted, the classic kinds take their places before any stand-in can.
    castle.markers.sort_by_key(|marker| (!marker.kind.is_in(Edition::Classic), marker.kind));
    let mut taken = BTreeMap::new();
    castle.markers.retain_mut(|marker| {
        let Marker { kind, tile } = *marker;
        let mut report = |code, fate: &str| {
            findings.push(at_tile(Finding::error(code, format!("the {kind} marker at {tile} {fate}")), tile))
        };
        if to == Edition::Definitive {
            if tile.position().is_none() {
                report("off-grid", "does not lie on the grid, and is dropped");
            }
            return tile.position().is_some();
        }
        let classic = Some(kind).filter(|kind| kind.is_in(to)).or_else(|| marker_stand_in(kind));
        let has_room = |kind| taken.get(&kind).is_none_or(|&taken| taken < MARKERS_PER_KIND);
        match classic.filter(|&kind| has_room(kind)) {
            _ if !tile.is_on_grid() => report("off-grid", "does not lie on the grid, and is dropped"),
            _ if tile == Tile::new(0, 0) => report("off-grid", "is dropped: an .aiv takes that tile to mean no marker"),
            Some(classic) => {
                if classic != kind {
                    report(
                        "definitive-only",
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
            None if kind.is_in(to) => report("too-many-markers", "is dropped: there is room for 10 of a kind"),
            None if kind.is_in(Edition::Definitive) => {
                report(
                    "definitive-only",
                    &format!("(type {}) is only in the Definitive Edition, and is dropped", kind.json_id()),
                );
            }
            None => report("unknown-marker", "has no counterpart, and is dropped"),
        }
        false
    });
}

/// A tile of an `.aiv` holds one item. The later frame is reported to win in the Definitive Edition, so it does here.
fn settle_overlaps(castle: &mut Castle, findings: &mut Vec<Finding>) {
    let ground = Ground::new(castle);
    for &((step, placed), (later_step, later), tile) in &ground.overlaps {
        let has = |tile| ground.at(tile) == Some((step, placed));
        let cause = format!("the {placed} in step {step} lies under the {} of step {later_step}", later.item);
        let finding = if has(placed.tile) {
            Finding::warning("overlap", format!("{cause}, which takes the tiles that they share"))
        } else if placed.footprint().any(has) {
            Finding::error(
                "overlap",
                format!("{cause}, and is dropped: an .aiv cannot hold a building without its corner"),
            )
        } else {
            Finding::warning("overlap", format!("{cause}, and is dropped: the later one is reported to win"))
        };
        findings.push(located(finding, step, tile));
    }
    if !ground.overlaps.is_empty() {
        for (number, step) in (1..).zip(&mut castle.steps) {
            step.placements.retain(|&placed| ground.at(placed.tile) == Some((number, placed)));
        }
    }
}

fn split_steps(castle: &mut Castle, needs_it: impl Fn(&Step) -> bool, findings: &mut Vec<Finding>) {
    for (number, step) in (1..).zip(std::mem::take(&mut castle.steps)) {
        if !needs_it(&step) {
            castle.steps.push(step);
            continue;
        }
        let parts = step.split();
        let message = format!("step {number} becomes {} steps, so that all of it is built", parts.len());
        findings.push(located(Finding::warning("crowded-step", message), number, step.placements[0].tile));
        castle.steps.extend(parts);
    }
}

/// Of a crowded step, keeps what the classic game is reported to build, as the official conversion does.
fn build_as_classic(castle: &mut Castle, findings: &mut Vec<Finding>) {
    for (number, step) in (1..).zip(&mut castle.steps) {
        step.placements.sort_by_key(|placed| placed.tile);
        if !step.is_crowded() {
            continue;
        }
        let (first, others) = (step.placements[0], &step.placements[1..]);
        let (fate, placements) = if first.item.is_painted() {
            let mut tiles: Vec<Tile> =
                step.placements.iter().flat_map(|placed| placed.footprint()).filter(|tile| tile.is_on_grid()).collect();
            tiles.sort_unstable();
            tiles.dedup();
            (format!("all of it becomes {}", first.item), Step::new(first.item, tiles).placements)
        } else {
            (format!("the {first} is kept, and the {} dropped", list(others, 3)), vec![first])
        };
        let finding = Finding::warning(
            "crowded-step",
            format!("step {number} is crowded: {fate}, as the classic game is reported to do"),
        );
        findings.push(
            located(finding, number, first.tile)
                .with_fix("`worldkiln castle repair` first gives each item a step of its own"),
        );
        step.placements = placements;
    }
}
