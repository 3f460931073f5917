//! Text as people save it.

use worldkiln::Format;
use worldkiln::stronghold::Costs;

use crate::converting::PUBLISHED;
use crate::support::*;

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ]
}

const INDENTED: &str = r#"
{
  "miscItems": [{ "number": 0, "itemType": 6, "positionOfset": 5721 }],
  "frames": [
    { "shouldPause": false, "tilePositionOfsets": [5643], "itemType": 61 },
    {}
  ],
  "PauseDelayAmount": 100
}
"#;

#[test]
fn any_encoding_layout_and_key_order_reads_like_a_clean_file() {
    let clean = convert(PUBLISHED.as_bytes(), Format::Aiv).unwrap();
    for bytes in as_saved(INDENTED) {
        assert!(convert(&bytes, Format::Aiv).unwrap() == clean);
        assert_eq!(convert(&bytes, Format::AivJson).unwrap(), bytes);
    }
    let document = String::from_utf8(convert(&clean, Format::Json).unwrap()).unwrap();
    assert!(as_saved(&document).iter().all(|bytes| convert(bytes, Format::Aiv).unwrap() == clean));
}

#[test]
fn utf16_without_its_mark_is_refused_with_the_cause() {
    let error =
        convert(&INDENTED.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), Format::Aiv).unwrap_err();
    assert!(error.to_string().contains("UTF-8"), "{error}");
}

#[test]
fn a_wrong_value_is_reported_with_its_line_and_frame() {
    let error = convert(INDENTED.replace("{}", r#"{"itemType": "hovel"}"#).as_bytes(), Format::Aiv).unwrap_err();
    assert_eq!(error.line(), Some(6));
    assert!(error.to_string().contains("frame 2"), "{error}");
    let off_grid = INDENTED.replace("{}", r#"{"itemType": 54, "tilePositionOfsets": [10050]}"#);
    let finding = &check(off_grid.as_bytes())[0];
    assert_eq!(
        (finding.code, finding.detail("line"), finding.detail("step")),
        ("off-grid", Some(&6.into()), Some(&2.into()))
    );
}

#[test]
fn a_misspelt_key_is_reported() {
    assert_eq!(codes(&check(INDENTED.replace("{}", r#"{"shuoldPause": true}"#).as_bytes())), ["unknown-key"]);
    assert_eq!(check(INDENTED.as_bytes()), []);
}

#[test]
fn costs_read_as_a_spreadsheet_saves_them() {
    let wanted = Costs::read(br#"{"engineers-guild": {"gold": 250}}"#).unwrap();
    assert_eq!((wanted.of(item("engineers' guild")).gold, wanted.of(item("engineers' guild")).wood), (250, 10));
    for table in [
        "item,gold\nengineers-guild,250\n",
        "Gold;Item\n250;\"Engineers' Guild\"\n",
        "item,gold,why\nengineers-guild,250,\"too\ncheap\"\n",
        "item\tgold\nengineers guild\t250",
    ] {
        assert!(as_saved(table).iter().all(|bytes| Costs::read(bytes).unwrap() == wanted), "{table}");
    }
    for (table, cause) in
        [("item,glod\nhovel,1", "glod"), ("item,gold\nhovle,1", "hovle"), ("item;gold\nhovel;1.000", "1.000")]
    {
        assert!(Costs::read(table.as_bytes()).unwrap_err().message().contains(cause), "{table}");
    }
}

#[test]
fn endless_nesting_is_past_a_limit() {
    let text = format!(r#"{{"frames":[],"miscItems":[],"x":{}"#, "[".repeat(100_000));
    let error = worldkiln::Document::read(text.as_bytes(), &Default::default()).unwrap_err();
    assert_eq!((error.kind(), error.field()), (worldkiln::ErrorKind::Limit, None));
}
