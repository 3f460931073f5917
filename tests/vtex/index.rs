use proptest::prelude::*;
use serde_json::json;
use worldkiln::ErrorKind;
use worldkiln::firefall::vtex::{INDEX_NAME, Index, TileRow};

use crate::common::{Scratch, seeded};
use crate::support::*;

#[test]
fn a_document_keeps_odd_values() {
    let mut files = Files::usual();
    files.edit_index(|index| index.images[0].transform[4] = f32::from_bits(0x7FC0_0123));
    files.set_row(1, 9, TileRow { offset: u64::MAX - 1, crc: 5, size: 6 });
    files.set_row(1, 10, TileRow { offset: u64::MAX, crc: 7, size: 8 });
    files.0.get_mut(INDEX_NAME).unwrap().extend(b"tail");
    let scratch = files.on_disk();
    scratch.expect(0, &words("convert vt index.json"));
    scratch.expect(0, &words("convert index.json back.vtex_idx"));
    assert!(scratch.read("back.vtex_idx") == files.0[INDEX_NAME]);
    let document = String::from_utf8(scratch.read("index.json")).unwrap();
    assert!(document.contains(r#"{"row":9,"offset":"0xFFFFFFFFFFFFFFFE","crc":5,"size":6}"#));
    let refusal = |from, to| Index::from_json(&document.replacen(from, to, 1)).unwrap_err();
    assert_eq!(refusal(r#""row":9,"#, r#""row":10,"#).message(), "row 10 is listed twice");
    assert_eq!(refusal("1048576", "4000000000").kind(), ErrorKind::Limit);
}

#[test]
fn inspect_explains_every_byte_and_a_cut_index_names_its_field() {
    let bytes = &Files::usual().0[INDEX_NAME];
    assert_eq!(Index::inspect(bytes).unexplained, []);
    let error = Index::read(&bytes[..bytes.len() - 1]).unwrap_err();
    assert_eq!((error.kind(), error.field()), (ErrorKind::Truncated, Some("tile table 6 > FastLZ block")));
    let scratch = Scratch::new();
    scratch.write("other", [&[2], &bytes[1..]].concat());
    assert!(scratch.expect(1, &words("info other")).stderr.contains("version 2"));
}

#[test]
fn diff_tells_images_and_tiles_but_not_storage() {
    let old = Files::usual().index();
    assert_eq!(old.diff(&Files::pack("row-major", 4, 13, waves).index()).unwrap(), []);
    let mut new = old.clone();
    new.images[0].hashes[0] += 3;
    new.images[1].crc = 1;
    let tile = old.table(0).unwrap().get(2052).unwrap();
    new.set_tiles(0, [(1, None), (2052, Some(TileRow { crc: !tile.crc, ..tile }))]).unwrap();
    // This tile covers both images, but only the first has changed under it.
    let shared = old.table(3).unwrap().get(0).unwrap();
    let mut kept = old.clone();
    kept.set_tiles(0, [(1, None)]).unwrap();
    (1..4).for_each(|level| kept.set_tiles(level, [(0, Some(TileRow { crc: 0, ..shared }))]).unwrap());
    assert_eq!(old.diff(&kept).unwrap().iter().filter(|change| change.code == "image-tiles-changed").count(), 1);
    let changes: Vec<String> = old.diff(&new).unwrap().iter().map(ToString::to_string).collect();
    let expected = [
        "image 0 (assets 13, 11 and 12) was added at [1, 0, 3, 2]",
        "image 1 (assets 20, 21 and 22) changed its crc",
        "image 0 (assets 10, 11 and 12) was removed",
        "image 1 (assets 20, 21 and 22) has 1 changed tile at level 0",
        "level 0: 1 tile removed (row 1)",
        "level 0: 1 tile changed (row 2052)",
    ];
    assert_eq!(changes, expected);
}

#[test]
fn names_are_listed_hashed_and_unhashed() {
    let scratch = Files::usual().on_disk();
    assert_eq!(scratch.expect(0, &words("vtex hash 113473")).stdout, "113473\t00113000\\00113473\t4264839707\n");
    let lines = scratch.expect(1, &words("vtex unhash 3852682899 0 --json")).json();
    assert_eq!((&lines[0]["asset"], &lines[1]["asset"]), (&json!(7), &json!(null)));
    scratch.expect(2, &words("vtex hash 100000000"));
    let csv = scratch.expect(0, &words("vtex images vt --csv")).stdout;
    assert!(csv.lines().nth(2).unwrap().starts_with(r"1,4,1,2,3,20,21,22,00000000\00000020,"), "{csv}");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_changed_image_record_never_panics(changes in prop::collection::vec((8..160_usize, any::<u8>()), 1..12)) {
        let mut files = Files::usual();
        changes.into_iter().for_each(|(at, byte)| files.0.get_mut(INDEX_NAME).unwrap()[at] = byte);
        prop_assert!(codes(&files.check(false)).iter().all(|code| ["places-misfit", "tiles-stray"].contains(code) || code.starts_with("image-")));
        prop_assert!(files.index().diff(&Files::usual().index()).is_ok());
    }
}
