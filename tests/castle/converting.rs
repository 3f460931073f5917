//! Between the editions.

use serde_json::json;
use worldkiln::stronghold::{CastleFile, Edition, Loss, Tile};
use worldkiln::{ErrorKind, Format, Severity};

use crate::support::*;

/// The example of the format's description.
pub const PUBLISHED: &str = concat!(
    r#"{"pauseDelayAmount":100,"frames":[{"itemType":61,"tilePositionOfsets":[5643],"shouldPause":false}],"#,
    r#""miscItems":[{"positionOfset":5721,"itemType":6,"number":0}]}"#
);

fn after_the_keep(frames: &str, markers: &str) -> Vec<u8> {
    let keep = r#"{"itemType":61,"tilePositionOfsets":[5643]}"#;
    format!(r#"{{"pauseDelayAmount":100,"frames":[{keep},{frames}],"miscItems":[{markers}]}}"#).into_bytes()
}

fn numbers(bytes: &[u8], id: u32) -> Vec<i32> {
    section_data(bytes, id).chunks(4).map(|word| i32::from_le_bytes(word.try_into().unwrap())).collect()
}

#[test]
fn rows_count_from_the_bottom_in_the_definitive_edition() {
    let classic = convert(PUBLISHED.as_bytes(), Format::Aiv).unwrap();
    assert_eq!(section_data(&classic, 2007)[2 * 4343], 38);
    assert_eq!(numbers(&classic, 2012)[60], 4221);
    assert_eq!(convert(&classic, Format::AivJson).unwrap(), PUBLISHED.as_bytes());
}

#[test]
fn a_pause_after_step_2_is_stored_as_3() {
    let paused = after_the_keep(r#"{"itemType":54,"tilePositionOfsets":[8010],"shouldPause":true}"#, "");
    assert_eq!(numbers(&convert(&paused, Format::Aiv).unwrap(), 2011)[..3], [0, 3, -1]);
}

#[test]
fn an_empty_frame_is_a_gap_whose_pause_passes_to_the_frame_before() {
    let gaps = after_the_keep(r#"{},{"shouldPause":true},{"itemType":54,"tilePositionOfsets":[8010]}"#, "");
    let classic = convert(&gaps, Format::Aiv).unwrap();
    assert_eq!(numbers(&classic, 2008)[1910], 4);
    let back = read(&convert(&classic, Format::AivJson).unwrap());
    assert_eq!(back.steps.iter().map(|step| step.pause).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn what_only_the_definitive_edition_holds_is_listed_or_replaced() {
    let bytes = after_the_keep(
        r#"{"itemType":79,"tilePositionOfsets":[8010]},{"itemType":160,"tilePositionOfsets":[8040]}"#,
        r#"{"positionOfset":505,"itemType":9023,"number":0},{"positionOfset":506,"itemType":26,"number":0}"#,
    );
    let file = CastleFile::read(&bytes).unwrap();
    let refusal = file.convert(Edition::Classic, Loss::Refuse).unwrap_err();
    assert_eq!((refusal.kind(), refusal.details().len()), (ErrorKind::Loss, 4));

    let converted = file.convert(Edition::Classic, Loss::Allow).unwrap();
    assert_eq!(codes(&converted.findings), ["definitive-only"; 4]);
    assert!(converted.findings.iter().all(|finding| finding.severity == Severity::Warning));
    let classic = read(&converted.bytes);
    assert_eq!(classic.steps[1..], [step("mercenary post", &[[10, 19]]), step("shrine", &[[40, 19]])]);
    assert_eq!(classic.markers.iter().map(|marker| marker.kind.to_string()).collect::<Vec<_>>(), ["slinger"]);
}

#[test]
fn the_later_of_two_overlapping_frames_wins() {
    let walls = r#"{"itemType":25,"tilePositionOfsets":[8010,8011]},{"itemType":46,"tilePositionOfsets":[8011]}"#;
    let converted =
        CastleFile::read(&after_the_keep(walls, "")).unwrap().convert(Edition::Classic, Loss::Refuse).unwrap();
    assert_eq!(codes(&converted.findings), ["overlap"]);
    assert_eq!(read(&converted.bytes).steps[1..], [step("high wall", &[[10, 19]]), step("low wall", &[[11, 19]])]);
}

#[test]
fn a_crowded_step_converts_as_the_classic_game_builds_it() {
    let stairs = aiv(&castle([step("stairs 1", &[[12, 10], [10, 10]])]));
    let converted = CastleFile::read(&stairs).unwrap().convert(Edition::Definitive, Loss::Refuse).unwrap();
    assert_eq!(codes(&converted.findings), ["crowded-step"]);
    assert_eq!(read(&converted.bytes).steps[1], step("stairs 1", &[[10, 10]]));
}

#[test]
fn saving_keeps_what_a_castle_does_not_say() {
    let bytes = edited(&sample(), |file| {
        section(file, 2001)["value"] = json!(77);
        file["trailing"] = json!("ABCD");
    });
    let file = CastleFile::read(&bytes).unwrap();
    let mut castle = file.castle().unwrap();
    assert!(file.save(&castle, Edition::Classic, Loss::Refuse).unwrap().bytes == bytes);
    castle.steps.push(worldkiln::stronghold::Step::new(item("moat"), [Tile::new(1, 1)]));
    let saved = file.save(&castle, Edition::Classic, Loss::Refuse).unwrap().bytes;
    assert_eq!((numbers(&saved, 2001), &saved[saved.len() - 2..]), (vec![77], &[0xAB, 0xCD][..]));
    assert_eq!(read(&saved), castle);
}
