//! Each rule of the game, tripped and nearly tripped.

use worldkiln::Severity::{self, Error, Note, Warning};
use worldkiln::stronghold::{Castle, Costs, Edition, Item, Step, Tile};

use crate::support::*;

#[track_caller]
fn assert_rule(code: &str, severity: Severity, tripped: &Castle, near_miss: &Castle) {
    let findings = check_classic(tripped);
    let finding = findings.iter().find(|finding| finding.code == code).unwrap_or_else(|| panic!("{findings:?}"));
    assert_eq!(finding.severity, severity);
    assert!(finding.fix.is_some(), "{finding}");
    assert!(!codes(&check_classic(near_miss)).contains(&code), "{:?}", check_classic(near_miss));
}

fn ring(name: &str, from: i32, to: i32, without: impl Fn(Tile) -> bool) -> Step {
    let tiles = (from..=to).flat_map(|y| (from..=to).map(move |x| Tile::new(x, y)));
    let on_ring = |tile: &Tile| [tile.x, tile.y].iter().any(|at| [from, to].contains(at));
    Step::new(item(name), tiles.filter(on_ring).filter(|&tile| !without(tile)))
}

#[test]
fn the_sample_is_clean() {
    assert_eq!(check(&sample()), []);
}

#[test]
fn counts_trip_one_past_their_limit() {
    assert_rule("too-many-steps", Error, &one_a_step("high wall", 999), &one_a_step("high wall", 998));
    let mixed = |number| {
        let tiles: Vec<Tile> = free_tiles().take(number).collect();
        let names = ["high wall", "low crenel", "moat", "pitch ditch", "low wall"];
        castle(tiles.chunks(1000).zip(names).map(|(tiles, name)| Step::new(item(name), tiles.to_vec())))
    };
    assert_rule("too-many-wall-tiles", Error, &mixed(4001), &mixed(4000));
    assert_rule("too-many-killing-pits", Warning, &one_a_step("killing pit", 101), &one_a_step("killing pit", 100));
    let cages = |number| castle((0..number).map(|index| step("dog cage", &[[2 + 4 * index, 5]])));
    assert_rule("too-many-dog-cages", Warning, &cages(11), &cages(10));
}

#[test]
fn pauses_have_a_limit_and_a_length() {
    let paused = |number| {
        let mut castle = one_a_step("high wall", 60);
        castle.steps.iter_mut().take(number).for_each(|step| step.pause = true);
        castle
    };
    assert_rule("too-many-pauses", Warning, &paused(20), &paused(19));
    let for_definitive = |castle: Castle| codes(&castle.check(Edition::Definitive, &Costs::default()));
    assert_eq!((for_definitive(paused(49)), for_definitive(paused(50))), (vec![], vec!["too-many-pauses"]));
    let lasting = |length| {
        let mut castle = paused(1);
        castle.pause_length = length;
        castle
    };
    assert_rule("no-pause-length", Warning, &lasting(0), &lasting(1));
}

#[test]
fn markers_have_rules_by_row() {
    for row in 2..=5 {
        assert_rule("siege-marker-crash", Error, &with_markers(row, 9), &with_markers(row, 8));
    }
    assert_eq!(check_classic(&with_markers(6, 10)), []);
    assert_rule("too-many-markers", Warning, &with_markers(6, 11), &with_markers(6, 10));
    for row in [9, 11, 18] {
        assert_rule("ignored-markers", Note, &with_markers(row, 1), &with_markers(row + 1, 1));
    }
    assert_rule("unknown-marker", Warning, &with_markers(30, 1), &with_markers(29, 1));
    assert_rule("definitive-only", Warning, &with_markers(9022, 1), &with_markers(21, 1));
}

#[test]
fn items_must_be_known_and_buildable() {
    let with = |item: Item| castle([Step::new(item, [Tile::new(10, 10)])]);
    assert_rule("unknown-item", Error, &with(Item::from_aiv_id(109)), &with(Item::from_aiv_id(108)));
    assert_rule("never-built", Note, &with(Item::from_aiv_id(96)), &with(Item::from_aiv_id(95)));
    assert_rule("definitive-only", Warning, &with(Item::from_json_id(79)), &with(Item::from_json_id(86)));
    assert_eq!(with(Item::from_json_id(79)).check(Edition::Definitive, &Costs::default()), []);
}

#[test]
fn a_castle_has_one_keep() {
    assert_rule("no-keep", Error, &Castle::default(), &Castle::with_keep());
    assert_rule("second-keep", Error, &castle([step("keep", &[[10, 10]])]), &Castle::with_keep());
}

#[test]
fn items_need_their_ground() {
    let hovels = |tiles: &[[i32; 2]]| castle(tiles.iter().map(|&tile| step("hovel", &[tile])));
    assert_rule("off-grid", Error, &hovels(&[[97, 10]]), &hovels(&[[96, 10]]));
    assert_rule("overlap", Warning, &hovels(&[[10, 10], [13, 13]]), &hovels(&[[10, 10], [14, 13]]));
    assert_rule("yard-blocked", Warning, &hovels(&[[54, 45]]), &hovels(&[[55, 45]]));
    let overlap = &check_classic(&hovels(&[[10, 10], [13, 13]]))[0];
    assert_eq!(["step", "x", "y"].map(|key| overlap.detail(key).cloned()), [3, 13, 13].map(|at| Some(at.into())));
}

#[test]
fn only_walls_moat_and_pitch_share_a_step() {
    let tiles = [[10, 10], [20, 10]];
    assert_rule("crowded-step", Warning, &castle([step("stairs 1", &tiles)]), &castle([step("moat", &tiles)]));
    let mut mixed = step("high wall", &tiles);
    mixed.placements[1].item = item("low wall");
    assert_rule("crowded-step", Warning, &castle([mixed]), &castle([step("high wall", &tiles)]));
}

#[test]
fn paths_are_estimated_from_the_keep() {
    let walled = |gap: Option<Tile>| castle([ring("high wall", 30, 70, |tile| Some(tile) == gap)]);
    assert_rule("no-way-out", Warning, &walled(None), &walled(Some(Tile::new(50, 30))));
    let under_gate = |tile: Tile| tile.y == 30 && (48..53).contains(&tile.x);
    let gated = castle([ring("high wall", 30, 70, under_gate), step("small gate A", &[[48, 28]])]);
    assert_eq!(check_classic(&gated), []);

    let moated = |gap: Option<Tile>| {
        castle([ring("moat", 30, 70, |tile| under_gate(tile) || Some(tile) == gap), step("drawbridge", &[[48, 28]])])
    };
    assert_rule("drawbridge-only", Warning, &moated(None), &moated(Some(Tile::new(50, 70))));

    let penned =
        |gap: Option<Tile>| castle([ring("high wall", 9, 14, |tile| Some(tile) == gap), step("bakery", &[[10, 10]])]);
    assert_rule("unreachable", Warning, &penned(None), &penned(Some(Tile::new(11, 9))));
    assert!(check_classic(&penned(None))[0].message.starts_with("estimate"));
}

#[test]
fn workers_need_beds_as_the_costs_count_them() {
    let bakeries = |number| castle((0..number).map(|index| step("bakery", &[[2 + 5 * index, 5]])));
    assert_rule("too-few-hovels", Warning, &bakeries(11), &bakeries(10));
    let roomy = Costs::read(b"item,housing\nkeep,11").unwrap();
    assert_eq!(bakeries(11).check(Edition::Classic, &roomy), []);
    let cost = bakeries(11).cost(&Costs::default());
    assert_eq!((cost.wood, cost.gold, cost.workers, cost.housing), (110, 0, 11, 10));
}
