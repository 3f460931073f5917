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
    assert_eq!(for_definitive(lasting(-50)), ["no-pause-length"]);
}

#[test]
fn markers_have_rules_by_row() {
    for row in 2..=5 {
        assert_rule("siege-marker-crash", Warning, &with_markers(row, 9), &with_markers(row, 8));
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
    assert_eq!(with(Item::from_json_id(160)).check(Edition::Definitive, &Costs::default()), []);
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

#[test]
fn a_castle_that_recruits_needs_24_beds_to_spare() {
    let with = |bakeries| {
        let bakeries = (0..bakeries).map(|index| step("bakery", &[[2 + 5 * index, 5]]));
        castle(
            [step("hovel", &[[2, 70]]), step("hovel", &[[8, 70]]), step("barracks", &[[20, 70]])]
                .into_iter()
                .chain(bakeries),
        )
    };
    assert_rule("too-few-hovels", Warning, &with(3), &with(2));
}

#[test]
fn stables_and_recruiting_buildings_need_a_path_whatever_shuts_them_in() {
    for name in ["stables", "barracks", "mercenary post", "Bedouin stockade", "engineers' guild", "tunnelers' guild"] {
        for fence in ["high wall", "moat"] {
            let penned = |gap| castle([ring(fence, 9, 20, |tile| Some(tile) == gap), step(name, &[[10, 10]])]);
            assert_rule("unreachable", Warning, &penned(None), &penned(Some(Tile::new(20, 15))));
        }
    }
    let mut climbed = castle([ring("high wall", 9, 16, |_| false), step("stables", &[[10, 10]])]);
    climbed.steps.push(step("stairs 1", &[[8, 12]]));
    assert_eq!(codes(&check_classic(&climbed)), ["unreachable"], "the top of the wall is no way in");
}

#[test]
fn each_stretch_of_moat_needs_a_path() {
    let moat = step("moat", &[[11, 11], [12, 12], [17, 17]]);
    let penned = |gap| castle([ring("high wall", 9, 20, |tile| Some(tile) == gap), moat.clone()]);
    assert_rule("unreachable-moat", Warning, &penned(None), &penned(Some(Tile::new(20, 15))));
    let counts: Vec<_> = check_classic(&penned(None)).iter().map(|finding| finding.detail("count").cloned()).collect();
    assert_eq!(counts, [Some(2.into()), Some(1.into())]);
    assert_eq!(check_classic(&castle([ring("moat", 9, 20, |_| false), moat])), [], "undug moat can be crossed");
}

#[test]
fn a_second_drawbridge_helps_only_if_it_is_another_way_out() {
    let under = |tile: Tile, rows: &[i32]| rows.contains(&tile.y) && (48..53).contains(&tile.x);
    let bridges = |rows: [i32; 2]| rows.map(|y| step("drawbridge", &[[48, y - 2]]));
    let severity = |steps: Vec<Step>| {
        check_classic(&castle(steps)).iter().map(|found| (found.code, found.severity)).collect::<Vec<_>>()
    };
    let beside = [ring("moat", 30, 70, |tile| under(tile, &[30, 70]))].into_iter().chain(bridges([30, 70]));
    assert_eq!(severity(beside.collect()), [("drawbridge-only", Note)]);
    let rings = [(30, 70), (20, 80)].map(|(from, to)| ring("moat", from, to, |tile| under(tile, &[from])));
    assert_eq!(severity(rings.into_iter().chain(bridges([30, 20])).collect()), [("drawbridge-only", Warning)]);
}

#[test]
fn one_pitch_pays_for_four_tiles_over_the_whole_castle() {
    let usual = Costs::default();
    assert_eq!([8, 9].map(|tiles| one_a_step("pitch ditch", tiles).cost(&usual).pitch), [2, 3]);
    let steps: Vec<u64> = one_a_step("pitch ditch", 5).step_costs(&usual).map(|cost| cost.pitch).collect();
    assert_eq!(steps, [0, 1, 0, 0, 0, 1]);
    let dear = Costs::read(b"item,tiles\npitch ditch,3").unwrap();
    assert_eq!(one_a_step("pitch ditch", 8).cost(&dear).pitch, 3);
    let listed = Costs::read(dear.table().to_csv().as_bytes()).unwrap();
    assert_eq!(one_a_step("pitch ditch", 8).cost(&listed).pitch, 3);
}
