//! Each fault gives its own finding, and a sound zone gives none.

use worldkiln::firefall::minimap::{Options, WorldDir, WorldMap};
use worldkiln::{Context, ErrorKind, Finding};

use crate::files::*;

fn check(directory: &[u8], present: &[Tile]) -> Vec<Finding> {
    WorldDir::read(directory).unwrap().check(&Context::new("", &folder(present)), &Options::default()).unwrap()
}

fn changed(change: impl FnOnce(&mut Tile)) -> [Tile; 1] {
    let mut tile = Tile::plain([3, 11, 5, 9], RED);
    change(&mut tile);
    [tile]
}

#[test]
fn faults_of_one_tile() {
    type Change = fn(&mut Tile);
    let cases: [(Change, &[&str]); 12] = [
        (|_| {}, &[]),
        (|tile| tile.face = 4, &["name-mismatch"]),
        (|tile| tile.name = "map.worldMap".into(), &["odd-name"]),
        (|tile| tile.bytes[16] ^= 1, &["entry-mismatch"]),
        (|tile| tile.bytes[35] ^= 1, &["entry-mismatch"]),
        (|tile| *tile.bytes.last_mut().unwrap() ^= 1, &["damaged-stream"]),
        (|tile| tile.store_stream(10, &zlib(&vec![0; 1 << 20])), &["damaged-stream"]),
        (|tile| tile.store_stream(u32::MAX, &zlib(&[])), &["damaged-stream"]),
        (|tile| tile.bytes.truncate(80), &["damaged-tile"]),
        (|tile| tile.bytes = [tile.head(0, &[]), words(&[10, 500, 0])].concat(), &["damaged-tile"]),
        (|tile| *tile = Tile::new([6, 11, 5, 9], &layer(10, b"?")), &["bad-face", "unreadable-texture"]),
        (|tile| *tile = Tile::new([3, 11, 5, 9], &layer(50, b"?")), &["no-texture"]),
    ];
    for (number, (change, expected)) in cases.into_iter().enumerate() {
        let tiles = changed(change);
        assert_eq!(codes(&check(&loose(&tiles), &tiles)), expected, "case {number}, loose");
        assert_eq!(codes(&check(&embedded(&tiles), &[])), expected, "case {number}, embedded");
    }
}

#[test]
fn faults_of_the_directory() {
    let sound = changed(|_| {});
    assert_eq!(codes(&check(&loose(&sound), &[])), ["missing-tile"]);
    assert_eq!(codes(&check(&loose(&changed(|tile| tile.bytes.push(0))), &sound)), ["wrong-length"]);
    assert_eq!(codes(&check(&loose(&[sound.clone(), sound.clone()].concat()), &sound)), ["duplicate-tile"]);
    let same_place = [sound.clone(), changed(|tile| tile.name = tile.name.replace("opt", "two"))].concat();
    assert_eq!(codes(&check(&loose(&same_place), &same_place)), ["duplicate-tile"]);
    assert_eq!(codes(&check(&with_header(0, 0, &[], &sound[0].entry(0, &[])), &[])), ["wrong-count"]);
    assert_eq!(
        codes(&check(&loose(&changed(|tile| tile.zoom = 17)), &[])),
        ["bad-zoom", "name-mismatch", "missing-tile"]
    );
    let mut wrong_size = embedded(&sound);
    wrong_size[31] += 1;
    assert_eq!(codes(&check(&wrong_size, &[])), ["wrong-size"]);
    let whole = embedded(&sound);
    assert_eq!(codes(&check(&whole[..whole.len() - 1], &[])), ["wrong-length", "damaged-tile"]);
    assert_eq!(codes(&check(&whole[..loose(&sound).len()], &sound)), ["not-embedded"]);
    let two = [sound[0].clone(), Tile::plain([3, 11, 6, 9], RED)];
    assert_eq!(codes(&check(&embedded_with(&two, |_, _| 0), &[])), ["offset-reading"]);
    let mut too_long = embedded(&two);
    too_long[80] += 1;
    assert_eq!(codes(&check(&too_long, &[])), ["overlapping-tiles", "extra-bytes"]);
}

#[test]
fn a_name_with_a_path_is_not_looked_for() {
    let tiles = changed(|tile| tile.name.insert_str(0, "../"));
    assert_eq!(codes(&check(&loose(&tiles), &tiles)), ["unsafe-name", "missing-tile"]);
}

#[test]
fn a_remembered_tile_does_not_vouch_for_a_damaged_copy() {
    let options = Options::default();
    let check =
        |[tile]: [Tile; 1]| codes(&WorldMap::read(&tile.bytes).unwrap().check(&Context::default(), &options).unwrap());
    for _ in 0..2 {
        assert_eq!(check(changed(|_| {})), [""; 0]);
        assert_eq!(check(changed(|tile| *tile.bytes.last_mut().unwrap() ^= 1)), ["damaged-stream"]);
    }
}

#[test]
fn unreadable_directories_are_explained() {
    let error = |bytes: &[u8]| WorldDir::read(bytes).unwrap_err();
    let mut bytes = loose(&changed(|_| {}));
    assert_eq!(error(&bytes[..60]).field(), Some("entry 0 > body"));
    assert_eq!(error(&with_header(u32::MAX as usize, 0, &[], &[])).kind(), ErrorKind::Limit);
    bytes[12] = 4;
    assert_eq!(error(&bytes).message(), "this is a version 4 mini-map directory");
}
