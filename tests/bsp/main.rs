//! `.bsp` maps with their models and materials, through the library and the command line.
#![cfg(feature = "cli")]

#[path = "../vpk/raw.rs"]
mod archive;
#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the bake's tests use the rest")]
#[path = "../bake/level.rs"]
mod level;

mod corpus;
mod maps;
mod materials;
mod models;
mod raw;

use common::Scratch;
use serde_json::Value;

/// What `check` says of a map: each finding's code and message. The note that nearly every map here would get is left out.
fn findings(scratch: &Scratch, arguments: &[&str]) -> Vec<(String, String)> {
    let report = scratch.run(&[&["check", "--json", "--allow", "no-game-folder"], arguments].concat()).json().remove(0);
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    report["findings"].as_array().unwrap().iter().map(|found| (text(found, "code"), text(found, "message"))).collect()
}

/// There are just these findings, each with these words.
#[track_caller]
fn assert_findings(found: &[(String, String)], wanted: &[(&str, &str)]) {
    let fits = |((code, message), (wanted, words)): (&(String, String), &(&str, &str))| {
        code == wanted && message.contains(words)
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

/// The rows of `bsp models` or `bsp materials`.
fn rows(scratch: &Scratch, what: &str, arguments: &[&str]) -> Vec<Value> {
    let mut report = scratch.expect(0, &[&["bsp", what, "--json"], arguments].concat()).json().remove(0);
    serde_json::from_value(report[what].take()).unwrap()
}
