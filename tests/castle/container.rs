//! Faults of the `.aiv` itself: each is named, kept through a document where it can be, and mended.

use serde_json::{Value, json};
use worldkiln::stronghold::{CastleFile, Edition, Loss, Options};
use worldkiln::{Document, ErrorKind, Format};

use crate::support::*;

fn small() -> Vec<u8> {
    aiv(&castle([step("hovel", &[[10, 20]]), step("high wall", &[[5, 5], [6, 5]])]))
}

#[track_caller]
fn assert_found_and_mended(code: &str, bytes: &[u8]) {
    assert_eq!(codes(&check(bytes)), [code]);
    let repaired = CastleFile::read(bytes).unwrap().repair(Edition::Classic, &Options::default()).unwrap();
    assert_eq!((change_codes(&repaired.changes), check(&repaired.bytes)), (vec![code], vec![]));
}

#[test]
fn a_new_file_is_whole() {
    let bytes = small();
    assert_eq!(check(&bytes), []);
    assert_eq!(bytes[..4], 2036u32.to_le_bytes());
    let (items, sides, parts) = (section_data(&bytes, 2007), section_data(&bytes, 2004), section_data(&bytes, 2005));
    let count = |id| items.chunks(2).filter(|tile| tile[0] == id).count();
    assert_eq!([1, 2, 38].map(count), [396, 25 + 3 + 49, 49]);
    assert_eq!((&sides[2010..2014], &parts[2010..2014]), (&[4; 4][..], &[1, 5, 5, 2][..]));
    assert_eq!((&parts[2110..2114], &parts[2310..2314]), (&[8, 9, 9, 6][..], &[4, 7, 7, 3][..]));
    assert_eq!(section_data(&bytes, 2009), 4u32.to_le_bytes());

    let random = section_data(&bytes, 2003);
    let state = u32::from_le_bytes(random[4..8].try_into().unwrap()).wrapping_mul(214_013).wrapping_add(2_531_011);
    assert_eq!((random.len(), &random[8..10]), (40_016, &((state >> 16 & 0x7FFF) as u16).to_le_bytes()[..]));
}

#[test]
fn faults_that_an_editor_leaves_are_found_and_mended() {
    type Edit = fn(&mut Value);
    let faults: [(&str, Edit); 8] = [
        ("stale-editor-layers", |file| section(file, 2005)["rows"][21][11] = json!(0)),
        ("wrong-step-count", |file| section(file, 2009)["value"] = json!(5)),
        ("idle-pauses", |file| section(file, 2011)["entries"] = json!([0, 3, 3, -1])),
        ("broken-footprint", |file| section(file, 2007)["rows"][22][12] = json!(0)),
        ("unknown-item", |file| section(file, 2007)["rows"][70][70] = json!(1024)),
        ("no-step", |file| section(file, 2008)["rows"][5][5] = json!(0)),
        ("missing-section", |file| file["sections"].as_array_mut().unwrap().retain(|kept| kept["id"] != 2006)),
        ("unknown-section", |file| {
            file["sections"].as_array_mut().unwrap().push(json!({"id": 2099, "compressed": 1, "bytes": "C0FFEE"}));
        }),
    ];
    for (code, edit) in faults {
        let bytes = edited(&small(), edit);
        assert!(edited(&bytes, |_| {}) == bytes, "{code} is lost in a document");
        assert_found_and_mended(code, &bytes);
    }
}

#[test]
fn leftovers_on_bare_ground_are_no_fault() {
    assert_eq!(check(&edited(&small(), |file| section(file, 2005)["rows"][70][70] = json!(9))), []);
}

#[test]
fn oddities_are_noted_and_kept() {
    let trailing = [small(), b"tail".to_vec()].concat();
    let version = edited(&small(), |file| file["file_version"] = json!(201));
    let unread = edited(&small(), |file| section(file, 2012)["rows"][23][0] = json!(505));
    for (code, bytes) in [("extra-bytes", trailing), ("unusual-header", version), ("unread-markers", unread)] {
        assert_eq!(codes(&check(&bytes)), [code]);
        assert!(edited(&bytes, |_| {}) == bytes, "{code}");
    }
    assert_eq!(check(&edited(&small(), |file| file["slots"] = json!(150))), []);
}

#[test]
fn damage_to_the_editors_sections_is_named_and_mended() {
    for (code, at, flip) in [("wrong-crc", 8, 1), ("wrong-size", 4, 1), ("stream-damaged", 12, 0x40)] {
        let mut bytes = small();
        let at = section_offset(&bytes, 2004) + at;
        bytes[at] ^= flip;
        assert!(check(&bytes)[0].message.starts_with("section 2004 (building sides)"));
        assert_found_and_mended(code, &bytes);
    }
}

#[test]
fn damage_to_the_plan_stops_everything_unless_loss_is_allowed() {
    let mut bytes = small();
    let crc = section_offset(&bytes, 2007) + 8;
    bytes[crc] ^= 1;
    for format in [Format::Aiv, Format::AivJson, Format::Json] {
        assert!(convert(&bytes, format).unwrap_err().message().contains("section 2007 (items) fails its CRC-32"));
    }
    let (file, mut options) = (CastleFile::read(&bytes).unwrap(), Options::default());
    assert!(file.repair(Edition::Classic, &options).is_err());
    options.loss = Loss::Allow;
    assert!(file.repair(Edition::Classic, &options).unwrap().bytes == small());
}

#[test]
fn a_section_listed_twice_is_a_bad_directory() {
    let mut bytes = small();
    bytes[836..840].copy_from_slice(&2001u32.to_le_bytes());
    assert_eq!(codes(&check(&bytes)), ["bad-directory", "missing-section"]);
}

#[test]
fn a_cut_file_names_its_section_and_can_still_be_inspected() {
    let bytes = small();
    let start = section_offset(&bytes, 2007);
    let error = CastleFile::read(&bytes[..start + 20]).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Truncated, Some(start as u64)));
    assert!(error.message().contains("section 2007 (items) is cut off"), "{error}");
    let inspection = Document::inspect(&bytes[..start + 20], &Default::default()).unwrap();
    assert!(inspection.error.is_some() && inspection.fields.iter().any(|field| field.name.contains("2006")));
    assert!((0..bytes.len()).step_by(97).all(|length| convert(&bytes[..length], Format::AivJson).is_err()));
}

#[test]
fn strangers_are_told_by_name() {
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b"PK\x03\x04 and so on", "zip archive"),
        (b"\xFF\xFF\xFF\xFF and so on, and so forth", "map or saved game"),
        (b"../vanilla/rat1.aiv", "holds a path"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
    ] {
        let error = convert(bytes, Format::AivJson).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}
