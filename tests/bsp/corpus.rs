//! Real maps and materials, and a mod that another implementation wrote.

use serde_json::json;

use crate::common::{Scratch, corpus, corpus_files};
use crate::level::Level;
use crate::{assert_findings, findings, rows};

fn path(relative: &str) -> String {
    corpus(relative).to_str().unwrap().to_owned()
}

fn listing(relative: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_path(corpus(relative)).unwrap().records().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_synthetic_mod_has_its_materials_and_lacks_nothing() {
    let (scratch, map) = (Scratch::new(), path("titanfall/synthetic/Test.Props/mod/maps/mp_props.bsp"));
    let found = rows(&scratch, "materials", &[&map]);
    let found: Vec<_> =
        found.iter().map(|row| json!([row["material"], row["kind"], row["guid"], row["textures"]])).collect();
    let wanted = listing("titanfall/synthetic/materials.csv");
    let wanted =
        wanted.iter().map(|row| json!([row[0], row[1], row[2], row[4].split_whitespace().collect::<Vec<_>>()]));
    assert_eq!(found, wanted.collect::<Vec<_>>());
    assert_eq!(scratch.expect(0, &["info", &map, "--json"]).json()[0]["static_props"], 8);
    scratch.expect(0, &["check", "--strict", &map]);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn real_vmt_files_equal_their_listing() {
    let (scratch, wanted) = (Scratch::new(), listing("titanfall/expected/materials.csv"));
    let level = wanted.iter().fold(Level::default(), |level, row| level.face(&row[0], [0.0; 3], [9.0, 9.0, 0.0], 1));
    scratch.write("a.bsp", level.to_bsp());
    let found = rows(&scratch, "materials", &["a.bsp", "--game", &path("titanfall")]);
    assert_eq!(found.len(), 5);
    for (found, row) in found.iter().zip(&wanted) {
        let wanted = json!([row[0], &row[1] == "0", &row[2] == "1", row[3].split(' ').collect::<Vec<_>>()]);
        assert_eq!(json!([found["material"], found["translucent"], found["two_sided"], found["textures"]]), wanted);
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_real_map_finds_its_materials_in_its_archive() {
    let (scratch, map) = (Scratch::new(), path("maps/mp_mirror_city.bsp"));
    let vmts =
        |arguments: &[&str]| rows(&scratch, "materials", arguments).iter().filter(|row| row["kind"] == "vmt").count();
    assert_eq!([vmts(&[&map]), vmts(&[&map, "--game", &path("titanfall/vpk")])], [0, 6]);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn real_maps_list_just_their_entity_files() {
    for map in corpus_files("maps", "bsp") {
        let mut found = findings(&Scratch::new(), &[map.to_str().unwrap()]);
        found.retain(|(code, _)| !["missing-model", "missing-brush-model", "no-uv-area"].contains(&code.as_str()));
        assert_findings(&found, &[]);
    }
}
