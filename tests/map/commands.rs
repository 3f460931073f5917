//! `worldkiln castle fit` and `extract`.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Scratch, corpus};

fn demo() -> Scratch {
    let scratch = Scratch::new();
    scratch.expect_line(0, "demo .");
    scratch
}

#[test]
fn a_pack_is_tried_on_a_folder_of_maps_and_each_lord_gets_a_choice() {
    let scratch = demo();
    scratch.write("map/editor.map", "{\n\"classname\" \"worldspawn\"\n}\n");
    let ran = scratch.expect_line(0, "castle fit lords --map map");
    assert!(ran.stdout.contains("for Potter,") && ran.stdout.contains("for Stoker,"), "{ran:?}");
    assert!(ran.stderr.contains("editor.map") && ran.stderr.contains("reconstructed"), "{ran:?}");
    let rows = scratch.expect_line(0, "castle fit lords --map map --player 2 --json").json();
    assert!(rows.len() == 3 && rows.iter().all(|row| row["player"] == 2 && row["lord"].is_string()), "{rows:?}");
}

#[test]
fn one_bad_castle_or_map_stops_no_other() {
    let scratch = demo();
    scratch.write("castle/bad.aiv", "junk");
    let ran = scratch.expect_line(1, "castle fit castle --map absent.map --map map --player 1 --csv");
    assert!(ran.stdout.starts_with("map,player,castle,turn,score,tested,blocked\n") && ran.stdout.lines().count() == 3);
    scratch.expect_line(0, "castle fit lords --map map --picture fit.png");
    assert!(scratch.read("fit.png").starts_with(b"\x89PNG"));
    assert!(scratch.expect_line(1, "castle fit lords --map map --player 8").stderr.contains("no keep for player 8"));
    assert!(scratch.expect_line(1, "castle extract map --out-dir plans").stderr.contains("no AI player"));
}

#[test]
#[ignore = "needs the corpus"]
fn the_csv_is_that_expected() {
    let expected = fs::read_to_string(corpus("stronghold-maps/expected/fit.csv")).unwrap();
    let column = |index| expected.lines().skip(1).map(move |line| line.split(',').nth(index).unwrap());
    let mut arguments = vec!["castle", "fit", "--csv"];
    arguments.extend(column(2).collect::<BTreeSet<_>>());
    arguments.extend(column(0).collect::<BTreeSet<_>>().into_iter().flat_map(|map| ["--map", map]));
    let output = Scratch::new().command(&arguments).current_dir(corpus("")).output().unwrap();
    let sorted = |text: &str| text.lines().map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(sorted(&String::from_utf8(output.stdout).unwrap()), sorted(&expected));
}

#[test]
#[ignore = "needs the corpus"]
fn a_save_gives_a_castle_for_each_player_and_says_what_is_missing() {
    let (scratch, save) = (Scratch::new(), corpus("stronghold-maps/three-lords.msv"));
    let ran = scratch.expect(0, &["castle", "extract", save.to_str().unwrap(), "--out-dir", "plans"]);
    assert!(ran.stdout.contains("player-5.aiv (castle 3 of Wolf)") && ran.stderr.contains("left-out"), "{ran:?}");
    assert_eq!(scratch.expect_line(0, "info plans --json").json().len(), 3);
}
