//! Reading, checking, comparing and converting.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use worldkiln::report::Value;
use worldkiln::stronghold::Tile;
use worldkiln::stronghold::map::{Ground, MapFile};
use worldkiln::{Context, Document, ErrorKind, Format, Options};

use crate::common::seeded;
use crate::support::{Draft, RIVER, check, codes, convert, packed, sample, words};

/// A file with no terrain, which is quick to convert.
fn small(draft: Draft) -> Draft {
    Draft { plain: [(1050, words(&[400])), (1085, vec![7; 14]), (1064, vec![1; 900])].into(), ..draft }
}

fn fact(bytes: &[u8], key: &str) -> Value {
    let options = Options::default();
    Document::read(bytes, &options).unwrap().summary(&Context::default(), &options).unwrap().get(key).unwrap().clone()
}

fn document(bytes: &[u8]) -> Json {
    serde_json::from_slice(&convert(bytes, Format::Json).unwrap()).unwrap()
}

fn rebuilt(document: &Json) -> worldkiln::Result<Vec<u8>> {
    convert(
        format!("{{\"format\":\"map\",{}", &document.to_string()[1..].replace("\"format\":\"map\",", "")).as_bytes(),
        Format::Map,
    )
}

fn position(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes.windows(wanted.len()).position(|window| window == wanted).unwrap()
}

#[test]
fn every_variant_comes_back_from_its_document() {
    let de = || small(Draft::definitive());
    let (mut trail, mut blank, mut short, mut latin) = (de(), de(), small(Draft::classic()), small(Draft::classic()));
    trail.blocks.insert(6, b"a lobby".to_vec());
    trail.tail = [&b"PK\x03\x04"[..], &[9; 700]].concat();
    blank.packed.push((1190, 18, vec![0; 27]));
    short.blocks = vec![packed(b""), vec![1, 2, 3], words(&[1]), Vec::new(), words(&[3, 0, 0, 5]), Vec::new()];
    latin.blocks[1] = [words(&[1, 40]), packed(b"K\xF6nig")].concat();
    let mut campaign = de().bytes();
    let directory = position(&campaign, &words(&[4036]));
    campaign[directory..directory + 4].copy_from_slice(&words(&[1076]));

    assert_eq!((fact(&trail.bytes(), "kind"), fact(&trail.bytes(), "tail")), ("trail-mission".into(), 704.into()));
    assert_eq!(codes(&check(&blank.bytes())), ["blank-stream", "unknown-layout"]);
    assert_eq!(
        (codes(&check(&campaign)), fact(&campaign, "description")),
        (vec!["unknown-layout"], "Flat land".into())
    );
    for bytes in [trail.bytes(), blank.bytes(), short.bytes(), latin.bytes(), campaign, sample().to_vec()] {
        assert!(convert(&convert(&bytes, Format::Json).unwrap(), Format::Map).unwrap() == bytes);
        assert_eq!(Document::inspect(&bytes, &Options::default()).unwrap().unexplained, []);
    }
}

#[test]
fn an_edited_document_gets_new_sizes_and_checksums() {
    let mut edited = document(sample());
    edited["blocks"][1]["content"]["description"]["text"] = "Wider, and wet".into();
    edited["blocks"][4]["fields"]["locked"] = 1.into();
    edited["directory"]["sections"][0]["content"]["rows"][199] = "0x8000*150 0x1*100 32768*150".into();
    let sections = edited["directory"]["sections"].as_array_mut().unwrap();
    sections.push(json!({"id": 7, "compressed": 1, "content": {"bytes": "c0ffee"}}));
    let bytes = rebuilt(&edited).unwrap();
    assert_eq!(check(&bytes), []);
    assert_eq!((fact(&bytes, "description"), fact(&bytes, "locked")), ("Wider, and wet".into(), true.into()));
    let file = MapFile::read(&bytes).unwrap();
    let terrain = file.terrain().unwrap();
    assert_eq!(
        [149, 150, 249, 250].map(|x| terrain.ground(Tile::new(x, 199)) == Some(Ground::Sea)),
        [false, true, true, false]
    );
    assert_eq!(file.section(7).unwrap(), Some(vec![0xC0, 0xFF, 0xEE]));
}

#[test]
fn a_wrong_edit_is_named() {
    let sound = document(sample());
    let edits = [
        ("/directory/sections/1/content/rows/0", json!("1*3"), "rows[0]", "the row has 3 tiles, where 2"),
        ("/directory/sections/1/content/rows/0", json!("256 1"), "sections[1]", "no number from 0 to 255"),
        ("/directory/sections/1/content/rows/0", json!("1*99999999999999"), "rows[0]", "where 2 are needed"),
        ("/directory/sections/6/content", json!({"stream": "AAY="}), "sections[6]", "stops before its end"),
        ("/blocks/1/content/description/text", json!("x".repeat(1001)), "blocks[1]", "room for 1,000"),
        ("/blocks/3/fields/keep_kinds", json!([0]), "blocks[3]", "needs 5 numbers"),
        ("/blocks/6", json!({"content": {"value": 1}}), "blocks[6]", "the last must be empty"),
    ];
    for (place, value, field, words) in edits {
        let mut edited = sound.clone();
        *edited.pointer_mut(place).unwrap() = value;
        let error = rebuilt(&edited).unwrap_err();
        assert!(error.field().unwrap().contains(field) && error.message().contains(words), "{error}");
    }
}

#[test]
fn damage_is_reported_with_its_section_and_offset() {
    let sound = Draft::classic().bytes();
    let section = position(&sound, &packed(b"hello"));
    for (at, code) in
        [(0, "wrong-size"), (4, "wrong-size"), (8, "wrong-crc"), (12, "stream-damaged"), (15, "wrong-crc")]
    {
        let mut bytes = sound.clone();
        bytes[section + at] ^= 0x40;
        let [finding] = &check(&bytes)[..] else { panic!("byte {at} makes one finding") };
        assert_eq!((finding.code, finding.detail("section")), (code, Some(&1089.into())));
        assert_eq!(finding.detail("offset"), Some(&section.into()));
        for error in [convert(&bytes, Format::Json).unwrap_err(), MapFile::read(&bytes).unwrap().terrain().unwrap_err()]
        {
            assert!(error.to_string().contains("section 1089") && error.offset() == Some(section as u64), "{error}");
        }
    }
    let mut preview = sound.clone();
    preview[16] ^= 1;
    assert!(check(&preview)[0].message.starts_with("block 1 (preview) fails its CRC-32"));
    let error = MapFile::read(&sound[..sound.len() - 1]).unwrap_err();
    assert_eq!(
        (error.kind(), error.field(), error.offset()),
        (ErrorKind::Truncated, Some("section 1089"), Some(section as u64))
    );
}

#[test]
fn a_file_that_would_unpack_past_the_limit_is_refused() {
    let mut draft = small(Draft::classic());
    draft.packed = vec![(1, 1 << 30, [words(&[1 << 30, 1 << 21, 0]), vec![0; 1 << 21]].concat())];
    assert_eq!(MapFile::read(&draft.bytes()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn other_files_that_start_alike_are_no_maps() {
    assert!(Format::recognise(&[0xFF; 8192]).is_err());
    assert!(!matches!(Format::recognise(b"// entity 0\n{\n\"classname\" \"worldspawn\"\n}\n"), Ok(Format::Map)));
}

#[test]
fn a_diff_names_what_an_author_changed() {
    let old = Draft::classic().keep(1, [193, 293]).keep(2, [193, 93]).clone();
    let mut new = old.clone();
    new.put(1013, 812 + 0xEE, 2, 190).player(2, 0x94, 0).tile(1003, [100, 200], RIVER).tile(1003, [104, 198], RIVER);
    new.put(1044, 0, 4, 2).packed.clear();
    new.blocks[1] = [words(&[0, 0]), packed(b"Wet land")].concat();
    new.blocks[4] = words(&[3, 0, 0]);
    let lines: Vec<String> = old.file().diff(&new.file()).unwrap().iter().map(ToString::to_string).collect();
    let expected = [
        "the description was \"Flat land\", and is \"Wet land\"",
        "the keep of player 1 moved from (193, 293) to (190, 293)",
        "the keep of player 2 at (193, 93) is gone",
        "river is new on 2 tiles between (100, 198) and (104, 200)",
        "block 5 (mission): locked was 1, and is 0",
        "section 1003 (logic flags): changed on 2 tiles between (100, 198) and (104, 200)",
        "section 1013 (buildings): 1 byte changed, from offset 0x41A",
        "section 1022 (players): 1 byte changed, from offset 0x747C",
        "section 1044 (camera) was 0, and is 2",
        "section 1089 is gone",
    ];
    assert_eq!(lines, expected);
    assert_eq!(old.file().diff(&old.file()).unwrap(), []);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_changed_file_is_refused_or_comes_back_whole(changes in prop::collection::vec((1150..5500usize, any::<u8>()), 1..4)) {
        let mut bytes = small(Draft::classic()).bytes();
        let size = bytes.len();
        changes.into_iter().for_each(|(at, byte)| bytes[at % size] = byte);
        if let Ok(json) = convert(&bytes, Format::Json) {
            prop_assert!(convert(&json, Format::Map).unwrap() == bytes);
        }
    }
}
