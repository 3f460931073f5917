//! The corpus's sets with one odd record each, written by a separate implementation.

use std::fs;

use serde_json::json;
use worldkiln::picture::Image;

use crate::common::{Scratch, corpus};
use crate::support::*;

/// A copy of the set in `vt/`, and the source of asset 120010 as `new.png`.
fn copy_of(set: &str) -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(corpus("cases/firefall").join(set)).unwrap().map(Result::unwrap) {
        scratch.write(&format!("vt/{}", entry.file_name().to_str().unwrap()), fs::read(entry.path()).unwrap());
    }
    scratch.write("new.png", fs::read(corpus("cases/firefall/vtex-expected/120010.png")).unwrap());
    scratch
}

/// Exports both assets with no flag, and gives the warnings.
#[track_caller]
fn assert_both_match(scratch: &Scratch) -> String {
    let warnings = scratch.expect(0, &words("vtex export vt --asset 120010,250022 --out-dir out --force")).stderr;
    for name in ["120010.png", "250022.png"] {
        let expected = Image::from_png(&fs::read(corpus("cases/firefall/vtex-expected").join(name)).unwrap()).unwrap();
        assert!(colour_psnr(&read_png(scratch, &format!("out/{name}")), &expected) >= 30.0, "{name}");
    }
    warnings
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_stray_tile_is_reported_and_holds_nothing_up() {
    let scratch = copy_of("vtex-stray-tile");
    assert!(assert_both_match(&scratch).contains("1 tile of level 0 lies in no image, at (9, 6)"));
    scratch.expect(0, &words("vtex replace vt --asset 120010 new.png"));
    assert_both_match(&scratch);
    let findings = &scratch.expect(0, &words("check vt --strict --json")).json()[0]["findings"];
    assert_eq!(json!([findings[0]["code"], findings[0]["places"]]), json!(["tiles-stray", [[9, 6]]]));
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn an_empty_record_is_reported_and_kept() {
    let scratch = copy_of("vtex-empty-record");
    assert!(assert_both_match(&scratch).contains("image 1 is all zeros"));
    let records = scratch.read("vt/static.vtex_idx")[..8 + 3 * 76].to_vec();
    scratch.expect(0, &words("vtex replace vt --asset 120010 new.png"));
    assert!(scratch.read("vt/static.vtex_idx").starts_with(&records));
    assert_both_match(&scratch);
    scratch.expect(0, &words("vtex export vt --all --out-dir all"));
    assert_eq!(fs::read_dir(scratch.path("all")).unwrap().count(), 6);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn bounds_neither_crop_nor_overrule_resizing() {
    let scratch = copy_of("vtex-other-bounds");
    assert_both_match(&scratch);
    assert!(scratch.expect(0, &words("vtex replace vt --asset 120010 vt/small.png")).stderr.contains("picture-padded"));
    let resized = scratch.expect(0, &words("vtex replace vt --asset 120010 vt/small.png --resize"));
    assert!(!resized.stderr.contains("picture-padded"));
    assert_both_match(&scratch);
}
