//! The placement test, rule by rule.

use worldkiln::ErrorKind;
use worldkiln::stronghold::map::{CastleSet, Footprint, Obstacle};
use worldkiln::stronghold::{CastleFile, Edition, Loss, Tile};

use crate::support::{Draft, RIVER, ROCK, castle, codes, footprint};

/// South of the centre, where a castle is not turned: tile (x, y) of its grid lands on (x + 150, y + 250).
const SOUTH: [i32; 2] = [193, 293];
/// The keep has 49 tiles, and its yard 77.
const KEEP_TILES: usize = 126;

fn south() -> Draft {
    Draft::classic().keep(1, SOUTH).clone()
}

#[test]
fn a_castle_is_turned_to_face_the_centre() {
    let offsets = [[0, 90], [90, 0], [0, -90], [-90, 0], [40, 80], [-80, 40], [80, -40], [-40, -80]];
    let mut draft = Draft::classic();
    (1..).zip(offsets).for_each(|(player, [x, y])| _ = draft.keep(player, [200 + x, 200 + y]));
    let starts = draft.file().starts().unwrap();
    assert_eq!(starts.iter().map(|start| start.turn).collect::<Vec<_>>(), [0, 1, 2, 3, 1, 0, 2, 3]);
    let landed = starts[..4].iter().map(|start| <[i32; 2]>::from(start.map_tile(Tile::new(10, 20))));
    assert_eq!(landed.collect::<Vec<_>>(), [[167, 267], [267, 246], [246, 146], [146, 167]]);
}

#[test]
fn exactly_the_listed_flags_block() {
    let mut draft = south();
    (0..32).for_each(|bit| _ = draft.tile(1003, [160 + bit, 260], 1 << bit));
    let site = draft.terrain().site(1).unwrap();
    let row: Vec<[i32; 2]> = (10..42).map(|x| [x, 10]).collect();
    let mask = |item| {
        site.blocked_tiles(&footprint(&[(item, &row)])).iter().map(|(tile, _)| 1u32 << (tile.x - 10)).sum::<u32>()
    };
    assert_eq!((mask("high wall"), mask("pitch ditch")), (0x7F30_05B5, 0x7F30_05BD));
}

#[test]
fn trees_and_units_block_in_the_classic_game_only() {
    let obstacles = |mut draft: Draft, shift: i32| {
        let at = |column: i32| [160 + shift + column, 260 + shift];
        draft.keep(1, SOUTH.map(|along| along + shift));
        for (column, kind) in [(0, 1), (1, 5), (2, 15), (3, 19)] {
            draft.put(1014, kind * 156 + 0x46, 2, kind as i32).tile(1004, at(column), kind as u32).tile(
                1003,
                at(column),
                0x1000,
            );
        }
        for (column, kind) in [(4, 44), (5, 55), (6, 62), (7, 22)] {
            draft.put(1015, kind * 1168 + 0x8E, 2, kind as i32).tile(1010, at(column), kind as u32);
        }
        draft.tile(1045, at(8), 200).tile(1045, at(9), 201).tile(1004, at(10), 1).tile(1012, at(11), 30);
        let site = draft.terrain().site(1).unwrap();
        (0..12).filter_map(|column| Some((column, site.obstacle(Tile::new(10 + column, 10))?))).collect::<Vec<_>>()
    };
    let both = [(9, Obstacle::HighGround), (11, Obstacle::Building)];
    let classic = [(0, Obstacle::Tree), (2, Obstacle::Tree), (4, Obstacle::Animal), (7, Obstacle::Unit)];
    assert_eq!(obstacles(Draft::classic(), 0), [&classic[..], &both].concat());
    assert_eq!(obstacles(Draft::definitive(), 200), both);
}

#[test]
fn the_buildings_of_every_start_are_cleared_first() {
    let mut draft = south();
    draft.keep(2, [160, 260]).building(20, 2, [170, 260], 3, 0x400).building(21, 9, [175, 260], 1, 0x400);
    // Only a quarter of a stockpile is named, and the paths between the quarters have no record.
    draft.building(22, 8, [180, 260], 2, 0x502).player(2, 0xBC, 22).tile(1003, [184, 264], 0x102).tile(
        1003,
        [185, 264],
        0x102,
    );
    let site = draft.terrain().site(1).unwrap();
    let tiles = (0..10_000).map(|at| Tile::new(at % 100, at / 100)).filter(|&tile| site.obstacle(tile).is_some());
    assert_eq!(tiles.map(<[i32; 2]>::from).collect::<Vec<_>>(), [[25, 10], [35, 14]]);
}

#[test]
fn the_score_counts_the_steps_before_the_first_obstacle() {
    let castle = footprint(&[("hovel", &[[10, 10]]), ("low wall", &[[20, 10], [21, 10]]), ("granary", &[[30, 10]])]);
    let fit = |rocks: &[[i32; 2]]| {
        let mut draft = south();
        rocks.iter().for_each(|&tile| _ = draft.tile(1003, tile, ROCK));
        let fit = draft.terrain().site(1).unwrap().fit(&castle);
        (fit.score, fit.tested, fit.blocked, fit.is_refused())
    };
    let tested = KEEP_TILES + 16 + 2 + 16;
    assert_eq!(fit(&[[159, 260]]), (None, tested, 0, false));
    assert_eq!(fit(&[[183, 263], [171, 260]]), (Some(2), tested, 2, false));
    assert_eq!(fit(&[[193, 301]]), (Some(0), tested, 1, true));
}

#[test]
fn tiles_beyond_the_diamond_are_tested_but_not_blocked() {
    let fit = Draft::classic().keep(1, [196, 380]).terrain().site(1).unwrap().fit(&footprint(&[("hovel", &[[5, 90]])]));
    assert_eq!((fit.tested, fit.is_full()), (KEEP_TILES + 16, true));
}

#[test]
fn gates_and_the_granary_are_named_first() {
    let items: [(&str, &[[i32; 2]]); 5] = [
        ("high wall", &[[10, 10], [11, 10], [12, 10]]),
        ("hovel", &[[20, 10]]),
        ("barracks", &[[30, 5]]),
        ("granary", &[[45, 10]]),
        ("small gate A", &[[55, 10]]),
    ];
    let mut draft = south();
    [161, 162, 170, 180, 195, 205].into_iter().for_each(|x| _ = draft.tile(1003, [x, 260], ROCK));
    let site = draft.tile(1003, [196, 261], RIVER).terrain().site(1).unwrap();
    for edition in [Edition::Classic, Edition::Definitive] {
        let file = CastleFile::read(&castle(&items).to_file(edition, Loss::Refuse).unwrap().bytes).unwrap();
        let blocked = site.blocked_items(&Footprint::of_file(&file).unwrap());
        let lines: Vec<String> = blocked.iter().map(|item| format!("{} {} {item}", item.step, item.tile)).collect();
        let expected = [
            "5 (45, 10) granary (river and rock)",
            "6 (55, 10) small gate A (rock)",
            "3 (20, 10) hovel (rock)",
            "4 (30, 5) yard of the barracks (rock)",
            "2 (11, 10) 2 tiles of high wall (rock)",
        ];
        assert_eq!(lines, expected);
    }
}

#[test]
fn a_lord_gets_the_castle_that_its_edition_would_choose() {
    let mut set = CastleSet::default();
    let early = set.add("early", footprint(&[("hovel", &[[10, 10]])]));
    let late = set.add("late", footprint(&[("well", &[[30, 30]]), ("hovel", &[[10, 10]])]));
    set.add_lord("Rat", [early, late]);
    let chosen = |draft: &Draft| {
        let terrain = draft.terrain();
        let report = set.fit("map", &terrain, None).unwrap();
        (report.rows().map(|row| row.chosen_at_turn).collect::<Vec<_>>(), report.to_string())
    };
    assert_eq!(chosen(&south()).0, [Some(0), Some(0)]);
    let (turns, text) = chosen(south().tile(1003, [160, 260], ROCK));
    assert_eq!(turns, [None, Some(0)]);
    assert!(text.contains("for Rat, the classic game would choose\n  keep 1: late (best score)"), "{text}");
    assert!(chosen(south().tile(1003, [193, 301], ROCK)).1.contains("bare keep"));
    assert_eq!(chosen(Draft::definitive().keep(1, [393, 493]).tile(1003, [360, 460], ROCK)).0, [Some(1), Some(1)]);
}

#[test]
fn what_the_rule_is_not_known_for_is_said() {
    let said = |draft: &Draft| codes(CastleSet::default().fit("map", &draft.terrain(), None).unwrap().findings());
    assert_eq!(said(&south()), [""; 0]);
    assert_eq!(said(south().put(1050, 0, 4, 160)), ["unknown-rule"]);
    assert_eq!(said(&Draft { version: 161, ..south() }), ["unknown-rule"]);
    assert_eq!(said(south().keep(2, [200, 200])), ["unknown-rule"]);
    assert_eq!(said(south().put(1106, 0, 4, 99)), ["saved-game"]);
    assert_eq!(said(&Draft::classic()), ["no-keeps"]);

    let mut other_layout = south();
    other_layout.plain.insert(1003, vec![0; 400]);
    let error = other_layout.file().terrain().unwrap_err();
    assert_eq!((error.kind(), error.message().contains("section 1003")), (ErrorKind::Unsupported, true));
    assert!(south().terrain().site(2).unwrap_err().to_string().contains("it has keeps for 1"));
}
