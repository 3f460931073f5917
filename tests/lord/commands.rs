//! `worldkiln lord`.

use serde_json::json;

use crate::common::Scratch;
use crate::support::*;

fn scratch(files: &Files) -> Scratch {
    let scratch = Scratch::new();
    files.0.iter().for_each(|(name, bytes)| scratch.write(&format!("pack/{name}"), bytes));
    scratch
}

fn two_lords() -> Files {
    Files::ucp2(&[("Rat", "Good"), ("Wolf", "Bad")])
}

#[test]
fn one_bad_lord_does_not_stop_the_pack_and_leaves_nothing() {
    let scratch = scratch(&two_lords().with("resources/aiv/Mine/wolf2.aiv", "junk"));
    let ran = scratch.expect(1, &["lord", "port", "pack", "--out-dir", "out", "--quiet"]);
    assert!(ran.stderr.contains("wolf2.aiv"), "{ran:?}");
    assert!(scratch.path("out/Good/Good.lordjson").exists() && !scratch.path("out/Bad").exists());
    scratch.expect(0, &["lord", "check", "out", "--strict"]);
}

#[test]
fn a_lord_with_a_file_in_the_way_is_not_half_written() {
    let scratch = scratch(&two_lords());
    scratch.write("out/Bad/Wolf1.aivjson", "mine");
    scratch.write("out/Good/old.aivjson", "mine");
    let lines = scratch.expect(1, &["lord", "port", "pack", "--out-dir", "out", "--json"]).json();
    assert!(lines[0]["findings"].as_array().unwrap().iter().any(|finding| finding["code"] == "other-files"));
    assert_eq!((&lines[1]["output"], scratch.read("out/Bad/Wolf1.aivjson")), (&json!(null), b"mine".to_vec()));
    assert!(!scratch.path("out/Bad/Bad.lordjson").exists());
    scratch.expect(0, &["lord", "port", "pack", "--out-dir", "out", "--force"]);
}

#[test]
fn a_choice_is_asked_for_by_name() {
    let scratch = scratch(&two_lords().with("resources/aiv/Other/rat1.aiv", "junk"));
    assert!(scratch.expect(0, &["lord", "list", "pack"]).stdout.contains("2 castle sets: Mine and Other"));
    assert!(scratch.expect(2, &["lord", "port", "pack", "--out-dir", "out"]).stderr.contains("--aiv"));
    assert!(!scratch.path("out").exists());
    scratch.expect(0, &["lord", "check", "pack", "--aiv", "mine"]);
}

#[test]
fn a_pack_can_be_one_personality_file_or_one_lords_folder() {
    let names = |files: &Files, path| {
        let lines = scratch(files).expect(0, &["lord", "list", path, "--json"]).json();
        lines.iter().map(|lord| (lord["name"].clone(), lord["castles"].as_array().unwrap().len())).collect::<Vec<_>>()
    };
    assert_eq!(names(&two_lords(), "pack/resources/aic/Mine.json"), [(json!("Good"), 0), (json!("Bad"), 0)]);
    assert_eq!(names(&Files::ucp3(), "pack/Potter/aiv/.."), [(json!("Potter"), 1)]);
    let ran = scratch(&Files::default().with("x.aic", "")).expect(1, &["lord", "list", "pack/x.aic"]);
    assert!(ran.stderr.contains("older text format"), "{ran:?}");
}

#[test]
fn warnings_fail_a_check_only_if_it_is_strict() {
    let scratch = scratch(&Files::ucp3().with_fields(json!({ "RecruitProbDefWeak": 90 })));
    assert!(scratch.expect(0, &["lord", "check", "pack"]).stdout.contains("add up to 90"));
    scratch.expect(1, &["lord", "check", "pack", "--strict"]);
    scratch.expect(0, &["lord", "check", "pack", "--strict", "--allow", "recruit-odds"]);
}

#[test]
fn a_port_into_the_pack_can_be_repeated() {
    let scratch = scratch(&Files::ucp3());
    let port = ["lord", "port", "pack", "--out-dir", "pack/new", "--force", "--json"];
    scratch.expect(0, &port);
    let outputs: Vec<bool> = scratch.expect(0, &port).json().iter().map(|lord| lord["output"].is_string()).collect();
    assert_eq!(outputs, [true, false]);
}
