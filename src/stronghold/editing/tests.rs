use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::stronghold::{CastleFile, Costs, Edition, Loss};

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

#[test]
fn shapes_cover_their_tiles() {
    let covered = |shape: Shape| shape.tiles().unwrap().into_iter().map(<[i32; 2]>::from).collect::<Vec<_>>();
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
    let sketch = (0..20u8, any::<Index>(), [point(), point()], any::<[Index; 3]>(), any::<[bool; 4]>());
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
        let items: Vec<Item> =
            Item::all().filter(|item| is_usable(item) && item.is_painted() == (self.kind < 3)).collect();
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
            _ => Edit::SetPause { step, pause: join },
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
            let standing: HashSet<Placement> = castle.placements().map(|(_, placed)| placed).collect();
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
