//! Version 1 documents as a release wrote them. They are never regenerated: a later release must open them as they are.

use serde_json::Value;
use worldkiln::{Document, ErrorKind, Format, Options};

use crate::common::Scratch;

/// Each with the CRC-32 of its file, where the bytes are promised.
const DOCUMENTS: [(Format, &str, Option<u32>); 6] = [
    (Format::Aiv, include_str!("documents/aiv.json"), Some(0x2E69_9881)),
    (Format::AivJson, include_str!("documents/aivjson.json"), Some(0x7CF3_D79A)),
    (Format::VtexIndex, include_str!("documents/vtex-index.json"), None),
    (Format::WorldDir, include_str!("documents/worlddir.json"), Some(0x2D5A_A560)),
    (Format::WorldMap, include_str!("documents/worldmap.json"), None),
    (Format::Stbsp, include_str!("documents/stbsp.json"), Some(0xF1D6_A02E)),
];

/// Those of formats that the transcripts' folder does not have.
const LATER_DOCUMENTS: [(Format, &str, Option<u32>); 1] =
    [(Format::Map, include_str!("documents/map.json"), Some(0xB61C_C17A))];

fn convert(bytes: &[u8], format: Format) -> Vec<u8> {
    let options = Options::default();
    Document::read(bytes, &options).unwrap().convert(format, "stored", &options).unwrap().bytes
}

/// A folder with `stored.aiv`, `stored.stbsp` and so on.
pub fn stored_files() -> Scratch {
    let scratch = Scratch::new();
    for (format, text, _) in DOCUMENTS {
        scratch.write(&format!("stored.{}", format.extension()), convert(text.as_bytes(), format));
    }
    scratch
}

#[test]
fn each_document_gives_its_file_with_all_its_content() {
    for (format, text, crc) in DOCUMENTS.into_iter().chain(LATER_DOCUMENTS) {
        let file = convert(text.as_bytes(), format);
        assert!(crc.is_none_or(|crc| crc == crc32fast::hash(&file)), "{format}");
        let again: Value = serde_json::from_slice(&convert(&file, Format::Json)).unwrap();
        assert!(again == serde_json::from_str::<Value>(text).unwrap(), "{format}");
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    for (format, text, _) in DOCUMENTS.into_iter().chain(LATER_DOCUMENTS) {
        let newer = text.replacen("\"version\": 1,", "\"version\": 2, \"new\": true,", 1);
        let error = Document::read(newer.as_bytes(), &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{format}");
        assert!(error.to_string().contains("version 2"), "{error}");
    }
}
