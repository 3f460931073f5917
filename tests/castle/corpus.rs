//! Real castles, and the official conversions of 144 of them.

use std::fs;
use std::path::Path;

use worldkiln::stronghold::{CastleFile, Edition, Loss, Transform};
use worldkiln::{ErrorKind, Format, Severity};

use crate::common::{corpus, corpus_files};
use crate::support::*;

fn pairs() -> impl Iterator<Item = (String, Vec<u8>, Vec<u8>)> {
    let paths = corpus_files("castles/pairs", "aiv");
    assert_eq!(paths.len(), 144);
    paths.into_iter().map(|path| {
        (path.display().to_string(), fs::read(&path).unwrap(), fs::read(path.with_extension("aivjson")).unwrap())
    })
}

fn all_castles() -> impl Iterator<Item = (String, Vec<u8>)> {
    corpus_files("castles", "aiv").into_iter().map(|path| (path.display().to_string(), fs::read(path).unwrap()))
}

fn synthetic(name: &str) -> Vec<u8> {
    fs::read(corpus("synthetic/castles").join(name)).unwrap()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn every_aiv_converts_to_its_official_aivjson() {
    for (name, aiv, official) in pairs() {
        assert!(convert(&aiv, Format::AivJson).unwrap() == official, "{name}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn official_aivjson_rebuilds_the_original_grids_and_comes_back() {
    let mut same_grids = 0;
    for (name, original, official) in pairs() {
        let rebuilt = convert(&official, Format::Aiv).unwrap();
        assert!(convert(&rebuilt, Format::AivJson).unwrap() == official, "{name}");
        same_grids +=
            usize::from([2007, 2008].iter().all(|&id| section_data(&rebuilt, id) == section_data(&original, id)));
        let items = section_data(&original, 2007);
        for id in [2004, 2005] {
            let (ours, theirs) = (section_data(&rebuilt, id), section_data(&original, id));
            let mut buildings = (0..10_000).filter(|index| items[2 * index] >= 30);
            assert!(buildings.all(|index| ours[index] == theirs[index]), "{name}: section {id}");
        }
    }
    assert_eq!(same_grids, 142);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn every_aiv_comes_back_from_its_document_by_compressing_again() {
    for (name, bytes) in all_castles() {
        let document = String::from_utf8(convert(&bytes, Format::Json).unwrap()).unwrap();
        assert!(!document.contains("stream"), "{name} carries a packed stream");
        assert!(convert(document.as_bytes(), Format::Aiv).unwrap() == bytes, "{name}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_only_error_in_real_castles_is_the_one_with_too_many_walls() {
    let official = pairs().map(|(name, _, official)| (name, official));
    let errors: Vec<_> = all_castles()
        .chain(official)
        .flat_map(|(name, bytes)| check(&bytes).into_iter().map(move |finding| (name.clone(), finding)))
        .filter(|(_, finding)| finding.severity == Severity::Error)
        .collect();
    let [(name, finding)] = errors.as_slice() else { panic!("{errors:?}") };
    assert!(Path::new(name).ends_with("over-limit/wolf7.aiv"));
    assert_eq!((finding.code, finding.detail("count")), ("too-many-wall-tiles", Some(&4499.into())));
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn pairs_differ_only_by_two_dropped_stairs() {
    let file = |bytes: &[u8]| CastleFile::read(bytes).unwrap();
    let changes: Vec<_> = pairs().flat_map(|(_, aiv, official)| file(&aiv).diff(&file(&official)).unwrap()).collect();
    assert_eq!(change_codes(&changes), ["item-removed"; 2]);
    assert!(changes.iter().all(|change| change.message.contains("stairs")), "{changes:?}");
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn repair_keeps_sound_castles_and_settles_at_once() {
    let repair = |bytes: &[u8]| CastleFile::read(bytes).unwrap().repair(Edition::Classic, &Default::default()).unwrap();
    let mut mended = 0;
    for (name, bytes) in all_castles() {
        let once = repair(&bytes);
        assert_eq!(once.changes.is_empty(), once.bytes == bytes, "{name}");
        if !once.changes.is_empty() {
            mended += 1;
            assert!(repair(&once.bytes).bytes == once.bytes, "{name}");
        }
    }
    assert!((1..40).contains(&mended), "{mended} castles were changed");
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn four_turns_or_two_mirrors_through_files_give_the_same_castle() {
    for (name, bytes) in all_castles().step_by(3) {
        for (transform, times) in [(Transform::QuarterTurn, 4), (Transform::MirrorX, 2), (Transform::MirrorY, 2)] {
            let start = CastleFile::read(&bytes).unwrap();
            let end = (0..times).fold(start.clone(), |file, _| {
                let mut castle = file.castle().unwrap();
                castle.transform(&[transform], Loss::Refuse).unwrap();
                CastleFile::read(&file.save(&castle, Edition::Classic, Loss::Refuse).unwrap().bytes).unwrap()
            });
            assert_eq!(start.diff(&end).unwrap(), [], "{name}: {transform:?}");
        }
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn each_synthetic_trait_is_found_and_mended() {
    for (name, wanted) in [
        ("junk-items.aiv", &["unknown-item"][..]),
        ("pauses-repeated-no-delay.aiv", &["idle-pauses", "no-pause-length"]),
        ("stale-editor-layers.aiv", &["stale-editor-layers"]),
        ("step-1003.aiv", &["too-many-steps"]),
        ("step-count-too-high.aiv", &["wrong-step-count"]),
    ] {
        let bytes = synthetic(name);
        let found = codes(&check(&bytes));
        assert!(wanted.iter().all(|code| found.contains(code)), "{name}: {found:?}");
        assert!(convert(&convert(&bytes, Format::Json).unwrap(), Format::Aiv).unwrap() == bytes, "{name}");
        let repaired = CastleFile::read(&bytes).unwrap().repair(Edition::Classic, &Default::default()).unwrap();
        assert_eq!(repaired.remaining, [], "{name}");
        let again = CastleFile::read(&repaired.bytes).unwrap().repair(Edition::Classic, &Default::default()).unwrap();
        assert!(again.bytes == repaired.bytes, "{name}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn synthetic_castles_convert_or_are_refused_with_their_cause() {
    let refusal = |name, format| convert(&synthetic(name), format).unwrap_err();
    assert!(refusal("a-path-not-a-castle.aiv", Format::AivJson).message().contains("holds a path"));
    assert_eq!(refusal("definitive-only.aivjson", Format::Aiv).kind(), ErrorKind::Loss);
    assert_eq!(refusal("junk-items.aiv", Format::AivJson).kind(), ErrorKind::Loss);
    let gaps = synthetic("empty-frames.aivjson");
    assert_eq!(read(&gaps).diff(&read(&convert(&gaps, Format::Aiv).unwrap())), []);
    for name in ["pauses-repeated-no-delay.aiv", "stale-editor-layers.aiv", "step-1003.aiv", "step-count-too-high.aiv"]
    {
        let bytes = synthetic(name);
        assert_eq!(read(&bytes).diff(&read(&convert(&bytes, Format::AivJson).unwrap())), [], "{name}");
    }
}
