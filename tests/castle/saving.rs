//! An edited `.aivjson` keeps its author's keys, spelling and layout.

use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Marker, MarkerKind, Options, Tile, Transform};

use crate::support::*;

const OWN: &str = r#"{
	"author": "Ænne",
	"frames": [
		{ "ItemType": 61, "tilePositionOffsets": [5643], "why": "home" },
		{ "ItemType": 25, "tilePositionOffsets": [ 8010, 8011 ], "why": "west" },
		{ "ItemType": 54, "tilePositionOffsets": [7010], "why": "beds" }
	],
	"miscItems": [
		{ "positionOfset": 505, "itemType": 9006, "number": 4, "post": 1.50 }
	]
}
"#;

fn saved(text: &str, edit: impl FnOnce(&mut Castle)) -> String {
    let file = CastleFile::read(text.as_bytes()).unwrap();
    let mut castle = file.castle().unwrap();
    edit(&mut castle);
    String::from_utf8(file.save(&castle, Edition::Definitive, Loss::Refuse).unwrap().bytes).unwrap()
}

#[test]
fn an_edit_changes_only_its_own_text() {
    for own in [OWN.to_owned(), format!("\u{FEFF}{}", OWN.replace('\n', "\r\n"))] {
        assert_eq!(saved(&own, |castle| castle.steps[2].placements[0].tile.x += 2), own.replace("7010", "7012"));
        assert_eq!(saved(&own, |castle| castle.markers[0].tile.x += 2), own.replace("505", "507"));
        let longer = saved(&own, |castle| castle.steps[1].placements.push(item("high wall").at(Tile::new(12, 19))));
        assert_eq!(longer, own.replace("8011 ]", "8011, 8012 ]"));
        let paused = saved(&own, |castle| castle.steps[0].pause = true);
        assert_eq!(paused, own.replace(r#""home""#, r#""home", "shouldPause": true"#));
    }
}

#[test]
fn keys_follow_their_steps_and_new_steps_look_like_the_others() {
    let lines: Vec<&str> = OWN.lines().collect();
    let swapped = saved(OWN, |castle| castle.steps.swap(0, 1));
    assert_eq!(swapped.lines().collect::<Vec<_>>()[3..5], [lines[4], lines[3]]);
    let inserted = saved(OWN, |castle| castle.steps.insert(1, step("hovel", &[[30, 29]])));
    let new = "\t\t{ \"ItemType\": 54, \"tilePositionOffsets\": [ 7030 ], \"shouldPause\": false },";
    assert_eq!(inserted, OWN.replace(lines[4], &format!("{new}\n{}", lines[4])));
    let marked =
        saved(OWN, |castle| castle.markers.push(Marker { kind: MarkerKind::from_id(7), tile: Tile::new(6, 94) }));
    assert_eq!(
        marked,
        OWN.replace("1.50 }", "1.50 },\n\t\t{ \"positionOfset\": 506, \"itemType\": 7, \"number\": 0 }")
    );
}

#[test]
fn a_key_that_goes_with_its_step_is_named() {
    let file = CastleFile::read(OWN.as_bytes()).unwrap();
    let mut castle = file.castle().unwrap();
    castle.steps.pop();
    let findings = file.save(&castle, Edition::Definitive, Loss::Refuse).unwrap().findings;
    assert_eq!(findings[0].detail("dropped"), Some(&["why"].into()));
}

#[test]
fn a_transform_changes_only_positions() {
    let file = CastleFile::read(OWN.as_bytes()).unwrap();
    let moved = file.transform(&[Transform::Shift(0, 1)], Edition::Definitive, &Options::default()).unwrap();
    let wanted = OWN.replace("5643", "5543").replace("801", "791").replace("7010", "6910").replace("505", "405");
    assert_eq!(String::from_utf8(moved.bytes).unwrap(), wanted);
}
