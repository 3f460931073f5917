//! Commands on whole folders.

use serde_json::json;

use crate::common::Scratch;
use crate::stored::stored_files;

/// `pack/` with two lords of two castles each.
fn with_pack() -> Scratch {
    let scratch = stored_files();
    for name in ["Rat/a.aiv", "Rat/b.aiv", "Wolf/a.aivjson", "Wolf/b.aivjson"] {
        scratch.write(&format!("pack/{name}"), scratch.read(&format!("stored.{}", name.split_once('.').unwrap().1)));
    }
    scratch
}

#[test]
fn two_models_never_share_a_material_file() {
    let scratch = stored_files();
    ["two/a b.stbsp", "two/a_b.stbsp"].iter().for_each(|name| scratch.write(name, scratch.read("stored.stbsp")));
    let [one, two] = ["1", "2"]
        .map(|jobs| scratch.expect_line(1, &format!("convert two --to obj --out-dir o --force --jobs {jobs}")));
    assert_eq!(one.stderr, two.stderr);
    assert!(one.stderr.contains("already goes to") && !scratch.path("o/a_b.obj").exists(), "{one:?}");
}

#[test]
fn every_file_that_is_written_is_named() {
    let scratch = stored_files();
    assert!(scratch.expect(0, &["convert", "stored.stbsp", "c d.obj"]).stdout.contains("c_d.mtl"));
    let line = &scratch.expect(0, &["convert", "stored.stbsp", "c d.obj", "--force", "--json"]).json()[0];
    assert_eq!(line["companions"], json!(["c_d.mtl"]));
}

#[test]
fn no_input_is_replaced_by_another_inputs_output() {
    let scratch = stored_files();
    scratch.write("same/a.aiv", scratch.read("stored.aiv"));
    scratch.expect_line(0, "convert stored.aivjson same/a.json");
    let document = scratch.read("same/a.json");
    scratch.expect_line(1, "convert same --to json --out-dir same --force");
    assert_eq!(scratch.read("same/a.json"), document);
}

#[test]
fn summaries_and_a_misspelled_code_go_to_stderr() {
    let ran = with_pack().expect_line(0, "check pack --allow drawbrige-only");
    assert!(!ran.stdout.contains("checked") && ran.stderr.contains("checked 4 files"), "{ran:?}");
    assert!(ran.stderr.contains("`drawbrige-only`; the nearest is `drawbridge-only`"), "{ran:?}");
}

#[test]
fn many_findings_are_summed_up_unless_all_are_asked_for() {
    let scratch = stored_files();
    scratch.expect_line(0, "castle transform stored.aiv mirrored.aiv --mirror x");
    (0..40).for_each(|number| scratch.write(&format!("many/{number}.aiv"), scratch.read("mirrored.aiv")));
    let headings = |line| scratch.expect_line(0, line).stdout.matches("[yard-blocked]").count();
    assert!(headings("check many") == 1 && headings("check many --verbose") >= 40);
    assert!(scratch.expect_line(0, "check many").stdout.contains("in 40 files"));
}

#[test]
fn castle_commands_keep_subfolders() {
    let scratch = with_pack();
    scratch.write("pack/Rat/broken.aiv", "junk");
    scratch.write("pack/level.stbsp", scratch.read("stored.stbsp"));
    assert!(scratch.expect_line(1, "castle repair pack --out-dir mended").stderr.contains("level.stbsp"));
    assert_eq!(scratch.read("mended/Wolf/b.aivjson"), scratch.read("stored.aivjson"));
    scratch.expect_line(0, "castle transform mended --out-dir moved --shift 1,0");
    scratch.expect_line(0, "castle transform stored.aiv moved.aiv --shift 1,0");
    assert_eq!(scratch.read("moved/Rat/a.aiv"), scratch.read("moved.aiv"));
    assert_eq!(scratch.expect_line(0, "castle stats moved --csv").stdout.lines().count(), 5);
    scratch.expect_line(0, "render moved --out-dir pictures");
    assert!(scratch.read("pictures/Wolf/a.png").starts_with(b"\x89PNG"));
}

#[test]
fn folders_are_compared_file_by_file_across_editions() {
    let scratch = with_pack();
    scratch.expect_line(0, "convert pack --to aivjson --out-dir new");
    scratch.expect_line(0, "diff pack new");
    scratch.expect_line(0, "castle transform stored.aiv new/Rat/b.aivjson --shift 1,0 --force");
    std::fs::rename(scratch.path("new/Wolf/b.aivjson"), scratch.path("new/Wolf/c.aivjson")).unwrap();
    let lines = scratch.expect_line(1, "diff pack new --json").json();
    let first: Vec<_> = lines.iter().map(|line| line["changes"][0]["code"].as_str()).collect();
    assert!(matches!(first[..], [None, Some(_), None, Some("file-removed"), Some("file-added")]), "{first:?}");
}

#[test]
fn a_bake_and_its_probes_can_go_to_unrelated_folders() {
    let scratch = Scratch::new();
    let files = worldkiln::titanfall::bake::sample().unwrap();
    scratch.write("maps/level.bsp", &files[0].1);
    scratch
        .expect_line(0, "stbsp bake maps/level.bsp maps/out.stbsp --bounds 0,0,1,1 --save-probes maps/../probes.txt");
    assert!(!scratch.read("probes.txt").is_empty() && !scratch.read("maps/out.stbsp").is_empty());
}
