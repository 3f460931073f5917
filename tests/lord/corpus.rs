//! Real packs, and the Definitive Edition's own Rat.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, corpus};

fn run(scratch: &Scratch, code: i32, command: &str, pack: &str, more: &[&str]) -> Vec<Value> {
    let pack = corpus("lords").join(pack);
    let out: &[&str] = if command == "port" { &["--out-dir", "out"] } else { &[] };
    scratch.expect(code, &[&["lord", command, pack.to_str().unwrap(), "--json"], out, more].concat()).json()
}

fn lordjson(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_slice::<Value>(&scratch.read(&format!("out/{name}/{name}.lordjson"))).unwrap()["lord"].take()
}

/// Each lord with the codes of its findings, but for the notes on markers.
fn found(lines: &[Value]) -> Vec<String> {
    let line = |lord: &Value| {
        let codes = lord["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap());
        let codes: Vec<&str> = codes.filter(|code| !code.contains("marker")).collect();
        format!("{}: {}", lord["name"].as_str().unwrap(), codes.join(" "))
    };
    lines.iter().map(line).collect()
}

fn listed(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn official(name: &str) -> Vec<u8> {
    fs::read(corpus("lords/rat/expected/Rat").join(name)).unwrap()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_classic_rat_becomes_the_definitive_editions_own() {
    let scratch = Scratch::new();
    run(&scratch, 0, "port", "rat/classic", &[]);
    assert_eq!(listed(&scratch, "out/Rat"), ["Rat.lordjson", "rat1.aivjson", "rat2.aivjson"]);
    assert_eq!(lordjson(&scratch, "Rat"), serde_json::from_slice::<Value>(&official("Rat.lordjson")).unwrap()["lord"]);
    assert!(
        ["rat1.aivjson", "rat2.aivjson"].iter().all(|name| scratch.read(&format!("out/Rat/{name}")) == official(name))
    );
    assert_eq!(found(&run(&scratch, 0, "check", "rat/expected", &[])), ["Rat: too-few-hovels"]);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_traits_of_real_ucp3_packs_are_found_and_ported() {
    let scratch = Scratch::new();
    let misfit = "Misfit: recruit-odds sells-own-weapons sells-own-weapons no-recruiting-building no-recruiting-building \
                  raid-engines-capped no-recruiting-building";
    let wanted =
        ["Old Names: unknown-field", misfit, "OnlyCastles: incomplete-lord", "OnlyPersonality: incomplete-lord"];
    assert_eq!(found(&run(&scratch, 0, "check", "ucp3-quirks", &[])), wanted);
    run(&scratch, 0, "port", "ucp3-quirks", &[]);
    assert_eq!(listed(&scratch, "out/Old Names"), ["Fort.aivjson", "Old Names.lordjson"]);
    assert_eq!(
        [listed(&scratch, "out/OnlyCastles"), listed(&scratch, "out/OnlyPersonality")],
        [["fort.aivjson"], ["OnlyPersonality.lordjson"]]
    );
    let (old, rat) =
        (lordjson(&scratch, "Old Names"), serde_json::from_slice::<Value>(&official("Rat.lordjson")).unwrap());
    let differs = |(key, value): &(&String, &Value)| rat["lord"][key] != **value && !key.starts_with("starting_troops");
    let others: Value =
        old.as_object().unwrap().iter().filter(differs).map(|(key, value)| (key.clone(), value.clone())).collect();
    // Its `OuterPatrolGroupsMove` is "true", where the Rat's is "False".
    assert_eq!(
        others,
        json!({ "defense_patrol_style": 1, "fletchers_make": -999, "lord_hps_percent": 125, "lord_power_display_level": 7 })
    );
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn of_two_broken_lords_one_is_ported() {
    let scratch = Scratch::new();
    let wanted =
        ["BadMapping: missing-castle missing-castle missing-castle", "BadValues: bad-value bad-value missing-field"];
    assert_eq!(found(&run(&scratch, 1, "check", "ucp3-broken", &[])), wanted);
    run(&scratch, 1, "port", "ucp3-broken", &[]);
    assert_eq!((listed(&scratch, "out"), listed(&scratch, "out/BadMapping").len()), (vec!["BadMapping".to_owned()], 2));
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn real_packs_port_and_pass_their_check() {
    for (pack, choice, lords) in [
        ("ucp3-seraphine", &[][..], 2),
        ("ucp2-practice", &[], 3),
        ("ucp2-patch", &["--aic", "UCP-AI-Patch", "--aiv", "Tatha"], 16),
        ("ucp2-patch", &["--aic", "Krarilotus-aggressiveAI-v1.3", "--aiv", "PitchSiege"], 16),
    ] {
        let scratch = Scratch::new();
        run(&scratch, 0, "port", pack, choice);
        assert_eq!(scratch.expect(0, &["lord", "check", "out", "--json"]).json().len(), lords, "{pack}");
        if pack == "ucp3-seraphine" {
            assert_eq!(listed(&scratch, "out/Seraphine"), ["Palmwedel.aivjson", "Seraphine.lordjson", "avatar.png"]);
        }
    }
}
