use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::Result;
use crate::stronghold::{Castle, CastleFile, Costs, Edition, Item, Loss, Marker, MarkerKind, Step, Tile};

const NONE: Mirror = Mirror { left_right: false, top_bottom: false, centre: MirrorCentre::Keep };
const BOTH: Mirror = Mirror { left_right: true, top_bottom: true, ..NONE };

fn path<const N: usize>(points: [[i32; 2]; N]) -> Shape {
    Shape::Path(points.map(Tile::from).to_vec())
}

fn placing(castle: &Castle, item: &str, shape: Shape, mirror: Mirror) -> Edit {
    Edit::Place { item: item.parse().unwrap(), shape, mirror, after: castle.steps.len(), join: false }
}

fn place(castle: &mut Castle, item: &str, shape: Shape, mirror: Mirror) -> Result<Applied> {
    castle.apply(&placing(castle, item, shape, mirror))
}

fn tiles(castle: &Castle) -> Vec<Vec<[i32; 2]>> {
    castle.steps[1..].iter().map(|step| step.placements.iter().map(|placed| placed.tile.into()).collect()).collect()
}

fn select<const N: usize>(items: [(usize, [i32; 2]); N]) -> Selection {
    Selection { items: items.map(|(step, tile)| (step, tile.into())).into(), ..Selection::default() }
}

fn draw(castle: &mut Castle, item: &str, shape: Shape, over: Over) -> Result<Applied> {
    let (item, after) = (item.parse().unwrap(), castle.steps.len());
    castle.apply(&Edit::Draw { item, shape, mirror: NONE, after, join: false, over })
}

fn order(castle: &Castle) -> Vec<String> {
    let name = |step: &Step| {
        format!("{} {}{}", step.placements[0].item, step.placements.len(), ["", " pause"][usize::from(step.pause)])
    };
    castle.steps[1..].iter().map(name).collect()
}

#[test]
fn drawing_over_keeps_the_place_in_the_order() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "low wall", path([[0, 10], [19, 10]]), NONE).unwrap();
    place(&mut castle, "moat", path([[0, 20], [4, 20]]), NONE).unwrap();
    place(&mut castle, "hovel", path([[30, 30]]), NONE).unwrap();
    castle.apply(&Edit::SetPause { step: 2, pause: true }).unwrap();
    assert!(draw(&mut castle, "small gate A", path([[0, 8]]), Over::Nothing).is_err());
    assert!(draw(&mut castle, "well", path([[0, 8]]), Over::Alike).is_err());
    draw(&mut castle, "small gate A", path([[0, 8]]), Over::Alike).unwrap();
    draw(&mut castle, "drawbridge", path([[0, 18]]), Over::Alike).unwrap();
    let applied = draw(&mut castle, "high wall", path([[15, 10], [21, 10]]), Over::Alike).unwrap();
    let expected = ["low wall 10", "high wall 5", "small gate A 1 pause", "drawbridge 1", "hovel 1", "high wall 2"];
    assert_eq!((order(&castle), applied.step), (expected.map(String::from).into(), Some(7)));
    draw(&mut castle, "well", path([[32, 32]]), Over::Anything).unwrap();
    assert_eq!(order(&castle)[4], "well 1");
    assert!(draw(&mut castle, "well", path([[44, 44]]), Over::Anything).is_err());
}

#[test]
fn a_flood_stays_inside_a_ring_and_a_brush_has_its_size() {
    let (mut castle, ends) = (Castle::with_keep(), [Tile::new(20, 20), Tile::new(22, 20)]);
    place(&mut castle, "high wall", Shape::Ring(ends), NONE).unwrap();
    place(&mut castle, "moat", Shape::Flood(ends[0]), NONE).unwrap();
    draw(&mut castle, "low wall", Shape::Flood(ends[1]), Over::Alike).unwrap();
    place(&mut castle, "pitch ditch", Shape::Brush { path: vec![Tile::new(5, 5), Tile::new(9, 5)], size: 3 }, NONE)
        .unwrap();
    assert_eq!(order(&castle), ["low wall 16", "moat 5", "pitch ditch 21"]);
}

#[test]
fn markers_spread_evenly_as_far_as_there_is_room() {
    let mut castle = Castle::with_keep();
    let mut spread = |shape, count| {
        let edit = Edit::PlaceMarkers { kind: MarkerKind::from_id(6), shape, mirror: NONE, count };
        let tiles: Vec<[i32; 2]> = castle.preview(&edit).markers.iter().map(|marker| marker.tile.into()).collect();
        castle.apply(&edit).map(|_| tiles)
    };
    assert_eq!(spread(Shape::Frame([Tile::new(1, 1), Tile::new(9, 9)]), 4).unwrap(), [[1, 1], [9, 1], [9, 9], [1, 9]]);
    assert_eq!(spread(path([[10, 5], [20, 5]]), 3).unwrap(), [[10, 5], [15, 5], [20, 5]]);
    assert_eq!(spread(path([[10, 7], [20, 7]]), 10).unwrap().len(), 3);
    assert!(spread(path([[10, 9]]), 1).is_err());
}

#[test]
fn a_selection_turns_with_its_gates_and_four_turns_lead_back() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "small gate A", path([[10, 10]]), NONE).unwrap();
    place(&mut castle, "high wall", path([[15, 10], [17, 10]]), NONE).unwrap();
    let (before, mut selection) =
        (castle.clone(), select([(2, [10, 10]), (3, [15, 10]), (3, [16, 10]), (3, [17, 10])]));
    for turns in 1..=4 {
        selection = castle.apply(&Edit::Turn { selection, turn: Turn::Clockwise }).unwrap().selection;
        if turns == 1 {
            assert_eq!(order(&castle)[0], "small gate B 1");
            assert_eq!(tiles(&castle), [vec![[11, 9]], vec![[15, 14], [15, 15], [15, 16]]]);
        }
    }
    assert_eq!(castle, before);

    let steps = before.steps.iter().skip(1).map(|step| step.placements.clone()).collect();
    let mut other = Castle::with_keep();
    other
        .apply(&Edit::Paste {
            steps,
            markers: Vec::new(),
            turns: vec![Turn::LeftRight],
            centre: Tile::new(24, 22),
            after: 1,
        })
        .unwrap();
    assert_eq!(tiles(&other), [vec![[23, 20]], vec![[22, 20], [21, 20], [20, 20]]]);
}

#[test]
fn a_turn_puts_no_building_on_the_yard_of_another_that_turns_with_it() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "barracks", path([[20, 20]]), NONE).unwrap();
    place(&mut castle, "hovel", path([[16, 20]]), NONE).unwrap();
    let turn = Edit::Turn { selection: select([(2, [20, 20]), (3, [16, 20])]), turn: Turn::LeftRight };
    assert!(castle.apply(&turn).unwrap_err().message().contains("yard"));
}

#[test]
fn steps_move_merge_and_split_by_the_many() {
    let mut castle = Castle::with_keep();
    for (item, row, end) in [("moat", 1, 0), ("low wall", 2, 1), ("moat", 3, 2), ("high wall", 4, 3)] {
        place(&mut castle, item, path([[0, row], [end, row]]), NONE).unwrap();
    }
    castle.apply(&Edit::MoveSteps { steps: [2, 4].into(), to: 99 }).unwrap();
    assert_eq!(order(&castle), ["low wall 2", "high wall 4", "moat 1", "moat 3"]);
    assert!(castle.apply(&Edit::MergeSteps { steps: [2, 3].into() }).is_err());
    assert!(castle.apply(&Edit::MoveSteps { steps: [2, 3].into(), to: 1 }).is_err());
    castle.apply(&Edit::SetPause { step: 5, pause: true }).unwrap();
    castle.apply(&Edit::MergeSteps { steps: [4, 5].into() }).unwrap();
    castle.apply(&Edit::SplitStep { step: 4, tiles: [Tile::new(1, 3)].into() }).unwrap();
    castle.apply(&Edit::SplitStep { step: 3, tiles: [].into() }).unwrap();
    castle.apply(&Edit::DeleteSteps { steps: [2, 3].into() }).unwrap();
    assert_eq!(order(&castle), ["high wall 2", "moat 3", "moat 1 pause"]);
}

#[test]
fn shapes_cover_their_tiles() {
    let covered =
        |shape: Shape| shape.tiles(&Castle::default()).unwrap().into_iter().map(<[i32; 2]>::from).collect::<Vec<_>>();
    assert_eq!(covered(path([[0, 0], [4, 2], [4, 0]])), [[0, 0], [1, 1], [2, 1], [3, 2], [4, 2], [4, 1], [4, 0]]);
    let corners = [Tile::new(4, 3), Tile::new(1, 1)];
    assert_eq!([covered(Shape::Frame(corners)).len(), covered(Shape::Area(corners)).len()], [10, 12]);
    assert_eq!(covered(path([[i32::MIN, 0], [i32::MAX, 0]])).len(), 301);
}

#[test]
fn a_wall_goes_around_what_stands_and_shares_a_step() {
    let mut castle = Castle::with_keep();
    let edit = placing(&castle, "high wall", path([[41, 43], [51, 43]]), NONE);
    assert_eq!(castle.preview(&edit).marked, (43..50).map(|x| Tile::new(x, 43)).collect::<Vec<_>>());
    castle.apply(&edit).unwrap();
    assert_eq!(tiles(&castle), [[[41, 43], [42, 43], [50, 43], [51, 43]]]);
    let Edit::Place { item, .. } = edit else { unreachable!() };
    castle.apply(&Edit::Place { item, shape: path([[0, 0]]), mirror: NONE, after: 2, join: true }).unwrap();
    assert_eq!(tiles(&castle), [[[0, 0], [41, 43], [42, 43], [50, 43], [51, 43]]]);
}

#[test]
fn a_refusal_names_what_is_in_the_way() {
    let mut castle = Castle::with_keep();
    let mut why = |item, at| place(&mut castle, item, path([at]), NONE).unwrap_err().message().to_owned();
    assert_eq!(why("hovel", [40, 40]), "the hovel would run into the keep of step 1");
    assert_eq!(why("well", [44, 56]), "the well would run into the yard of the keep of step 1");
    assert_eq!(why("barracks", [35, 35]), "the yard of the barracks would run into the keep of step 1");
    assert_eq!(why("barracks", [92, 10]), "the yard of the barracks would leave the grid");
    assert_eq!(why("keep", [10, 10]), "the castle has its keep already");
    assert_eq!(castle, Castle::with_keep());
}

#[test]
fn mirrors_cross_at_the_keep_or_at_the_middle() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "moat", path([[40, 30]]), BOTH).unwrap();
    place(&mut castle, "hovel", path([[10, 20]]), Mirror { centre: MirrorCentre::Grid, top_bottom: false, ..BOTH })
        .unwrap();
    place(&mut castle, "small gate A", path([[44, 20]]), BOTH).unwrap();
    let moat = vec![[40, 30], [52, 30], [40, 62], [52, 62]];
    assert_eq!(tiles(&castle), [moat, vec![[10, 20]], vec![[86, 20]], vec![[44, 20]], vec![[44, 68]]]);
}

#[test]
fn a_line_of_buildings_is_packed_with_a_step_each() {
    let mut castle = Castle::with_keep();
    assert_eq!(place(&mut castle, "hovel", path([[0, 5], [9, 5]]), NONE).unwrap().step, Some(4));
    assert_eq!(tiles(&castle), [[[0, 5]], [[4, 5]], [[8, 5]]]);
}

#[test]
fn things_move_and_copy_together_or_not_at_all() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "hovel", path([[0, 5], [9, 5]]), NONE).unwrap();
    let selection = select([(2, [0, 5]), (3, [4, 5])]);
    assert!(castle.apply(&Edit::Move { selection: selection.clone(), by: [1, 0] }).is_err());
    let selection = castle.apply(&Edit::Move { selection, by: [0, 1] }).unwrap().selection;
    assert!(castle.apply(&Edit::Copy { selection: selection.clone(), by: [0, 3], after: 4 }).is_err());
    let copies = castle.apply(&Edit::Copy { selection, by: [0, 4], after: 1 }).unwrap().selection;
    assert_eq!(copies, select([(2, [0, 10]), (3, [4, 10])]));
    assert_eq!(tiles(&castle), [[[0, 10]], [[4, 10]], [[0, 6]], [[4, 6]], [[8, 5]]]);
}

#[test]
fn erasing_drops_emptied_steps_but_not_pauses_or_the_keep() {
    let mut castle = Castle::with_keep();
    place(&mut castle, "hovel", path([[0, 5], [9, 5]]), NONE).unwrap();
    castle.apply(&Edit::SetPause { step: 3, pause: true }).unwrap();
    castle.apply(&Edit::Erase { shape: path([[3, 8], [4, 8], [45, 45]]), mirror: NONE }).unwrap();
    assert_eq!(tiles(&castle), [vec![], vec![[8, 5]]]);
    for edit in [
        Edit::DeleteStep { step: 1 },
        Edit::MoveStep { step: 3, to: 1 },
        Edit::Delete { selection: select([(1, [43, 43])]) },
    ] {
        assert!(castle.apply(&edit).is_err(), "{edit:?}");
    }
    castle
        .apply(&Edit::Place {
            item: "well".parse().unwrap(),
            shape: path([[0, 0]]),
            mirror: NONE,
            after: 2,
            join: false,
        })
        .unwrap();
    assert_eq!((tiles(&castle), castle.steps[1].pause), (vec![vec![[0, 0]], vec![[8, 5]]], true));
}

#[test]
fn stacked_markers_are_told_apart_and_ten_fit() {
    let mut castle = Castle::with_keep();
    let [archer, flag] = [6, 21].map(|row| Marker { kind: MarkerKind::from_id(row), tile: Tile::new(45, 45) });
    let placing = |Marker { kind, tile }| Edit::PlaceMarker { kind, tile, mirror: NONE };
    [flag, archer].into_iter().for_each(|marker| drop(castle.apply(&placing(marker)).unwrap()));
    castle.apply(&Edit::Move { selection: Selection { markers: [1, 99].into(), ..select([]) }, by: [1, 0] }).unwrap();
    assert_eq!(castle.markers, [archer, Marker { tile: Tile::new(46, 45), ..flag }]);
    assert_eq!((0..20).filter(|_| castle.apply(&placing(archer)).is_ok()).count(), 9);
}

/// An edit in outline. Its steps and its selection are drawn from the castle that it meets.
#[derive(Debug, Clone)]
struct Sketch {
    kind: u8,
    item: Index,
    points: [[i32; 2]; 2],
    picks: [Index; 3],
    flags: [bool; 4],
}

fn sketches() -> impl Strategy<Value = Vec<Sketch>> {
    let point = || [-4..104, -4..104];
    let sketch = (0..27u8, any::<Index>(), [point(), point()], any::<[Index; 3]>(), any::<[bool; 4]>());
    prop::collection::vec(
        sketch.prop_map(|(kind, item, points, picks, flags)| Sketch { kind, item, points, picks, flags }),
        1..30,
    )
}

impl Sketch {
    fn edit(&self, castle: &Castle) -> Edit {
        let Self { points: [a, b], picks, flags: [left_right, top_bottom, join, about_grid], .. } = *self;
        let mirror =
            Mirror { left_right, top_bottom, centre: if about_grid { MirrorCentre::Grid } else { MirrorCentre::Keep } };
        let [step, to, _] = picks.map(|pick| pick.index(castle.steps.len()) + 1);
        let all: Vec<_> = castle.placements().map(|(step, placed)| (step, placed.tile)).collect();
        let selection =
            Selection { items: picks.map(|pick| *pick.get(&all)).into(), markers: [picks[2].index(8)].into() };
        let is_usable = |item: &Item| item.is_in(Edition::Classic) && item.is_in(Edition::Definitive);
        let items: Vec<Item> = Item::all()
            .filter(|item| is_usable(item) && item.is_painted() == (self.kind < 3 || (self.kind >= 20 && join)))
            .collect();
        let (item, by, corners) = (*self.item.get(&items), [a[0] % 15 - 7, a[1] % 15 - 7], [a.into(), b.into()]);
        let place = |shape| Edit::Place { item, shape, mirror, after: step, join };
        match self.kind {
            0 | 3 => place(path([a, b])),
            1 => place(Shape::Frame(corners)),
            2 => place(Shape::Area([a.into(), Tile::from(a).offset(by[0], by[1])])),
            4..=7 => place(path([a])),
            8 | 9 => Edit::PlaceMarker {
                kind: MarkerKind::from_id(b[0].rem_euclid(3) + 6),
                tile: Tile::from(a).max(Tile::new(1, 0)),
                mirror: NONE,
            },
            10 => Edit::Erase { shape: path([a, b]), mirror },
            11 => Edit::EraseMarkers { shape: Shape::Area(corners), mirror },
            12 | 13 => Edit::Move { selection, by },
            14 => Edit::Copy { selection, by, after: step },
            15 => Edit::Delete { selection },
            16 => Edit::InsertStep { after: step },
            17 => Edit::MoveStep { step, to },
            18 => Edit::DeleteStep { step },
            19 => Edit::SetPause { step, pause: join },
            20 => Edit::Draw { item, shape: path([a, b]), mirror, after: step, join, over: Over::Alike },
            21 => Edit::Draw { item, shape: Shape::Ring(corners), mirror, after: step, join, over: Over::Anything },
            22 => Edit::Turn { selection, turn: if join { Turn::Clockwise } else { Turn::TopBottom } },
            23 => Edit::MergeSteps { steps: [step, to].into() },
            24 => Edit::SplitStep { step, tiles: [].into() },
            25 => Edit::MoveSteps { steps: [step, to].into(), to: a[0].unsigned_abs() as usize % 9 },
            _ => Edit::DeleteSteps { steps: [step, to].into() },
        }
    }
}

/// What a file must keep: the order of tiles within a step and empty steps are the format's own affair.
fn meaning(mut castle: Castle) -> Castle {
    castle.close_gaps();
    castle.steps.iter_mut().for_each(|step| step.placements.sort());
    castle
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_run_of_edits_breaks_a_castle(sketches in sketches()) {
        let mut castle = Castle::with_keep();
        for sketch in sketches {
            let (edit, before) = (sketch.edit(&castle), castle.clone());
            let (preview, applied) = (castle.preview(&edit), castle.apply(&edit));
            prop_assert_eq!(preview.refusal.as_ref(), applied.as_ref().err());
            let standing: HashSet<crate::stronghold::Placement> = castle.placements().map(|(_, placed)| placed).collect();
            prop_assert!(if applied.is_ok() { preview.placed.iter().all(|it| standing.contains(it)) } else { castle == before }, "{edit:?}");
        }
        let mut taken = HashSet::new();
        for tile in castle.placements().flat_map(|(_, placed)| placed.footprint().chain(placed.yard())) {
            prop_assert!(tile.is_on_grid() && taken.insert(tile), "{tile}");
        }
        let faults = ["overlap", "yard-blocked", "off-grid", "crowded-step", "no-keep", "second-keep", "too-many-markers"];
        let findings = castle.check(Edition::Classic, &Costs::default());
        prop_assert!(findings.iter().all(|finding| !faults.contains(&finding.code)), "{findings:?}");
        prop_assert_eq!(castle.steps[0].placements[0].item, Item::KEEP);
        for edition in [Edition::Classic, Edition::Definitive] {
            let bytes = castle.to_file(edition, Loss::Refuse).unwrap().bytes;
            prop_assert_eq!(meaning(CastleFile::read(&bytes).unwrap().castle().unwrap()), meaning(castle.clone()));
        }
    }

    #[test]
    fn undo_and_redo_pass_through_every_state(sketches in sketches()) {
        let mut history = History::new(Castle::with_keep());
        let mut states = vec![Castle::with_keep()];
        for sketch in sketches {
            let _ = history.apply(&sketch.edit(history.castle()));
            states.push(history.castle().clone());
        }
        states.dedup();
        for state in states.iter().rev().skip(1) {
            prop_assert!(history.undo() && history.castle() == state);
        }
        prop_assert!(!history.undo());
        for state in &states[1..] {
            prop_assert!(history.redo() && history.castle() == state);
        }
        prop_assert!(!history.redo());
    }

    #[test]
    fn a_mirrored_stroke_is_symmetric(points in [[0..100, 0..100], [0..100, 0..100]]) {
        let mut castle = Castle::default();
        place(&mut castle, "moat", path(points), Mirror { centre: MirrorCentre::Grid, ..BOTH }).unwrap();
        let dug: HashSet<Tile> = castle.placements().map(|(_, placed)| placed.tile).collect();
        prop_assert!(points.iter().all(|&point| dug.contains(&point.into())));
        prop_assert!(dug.iter().all(|it| dug.contains(&Tile::new(99 - it.x, it.y)) && dug.contains(&Tile::new(it.x, 99 - it.y))));
    }
}
