//! `stbsp bake` and `stbsp merge`, on levels that are built here and on real maps.
#![cfg(feature = "cli")]

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod gltf;
mod level;
mod output;
mod probes;
mod reading;
mod real_maps;
mod sampling;
mod shards;

use std::collections::{BTreeMap, BTreeSet};

use common::Scratch;
use level::Level;

/// Coverage by cell, then by material and bin.
type Cells = BTreeMap<[i32; 2], Histogram>;
type Histogram = BTreeMap<(String, u8), f64>;

struct Baked {
    cells: Cells,
    probes: Vec<[f32; 3]>,
    report: serde_json::Value,
}

impl Baked {
    fn only_cell(&self) -> &Histogram {
        assert_eq!(self.cells.len(), 1);
        self.cells.values().next().unwrap()
    }

    fn coverage_of(&self, material: &str) -> f64 {
        self.only_cell().iter().filter(|((name, _), _)| name == material).map(|(_, coverage)| coverage).sum()
    }

    fn materials(&self) -> BTreeSet<&str> {
        self.cells.values().flat_map(|cell| cell.keys()).map(|(name, _)| name.as_str()).collect()
    }

    fn finding(&self, code: &str) -> Option<&str> {
        let findings = self.report["findings"].as_array().unwrap();
        findings.iter().find(|finding| finding["code"] == code)?["message"].as_str()
    }

    /// The heights of the eyes in a cell, lowest first.
    fn heights_in(&self, cell: [i32; 2]) -> Vec<i32> {
        let inside = self.probes.iter().filter(|eye| [0, 1].map(|axis| (eye[axis] / 128.0).floor() as i32) == cell);
        let mut heights: Vec<i32> = inside.map(|eye| eye[2].round() as i32).collect();
        heights.sort_unstable();
        heights
    }
}

fn parse_csv(bytes: &[u8]) -> Cells {
    let mut cells = Cells::new();
    for line in str::from_utf8(bytes).unwrap().lines().skip(1) {
        let [x, y, material, bin, coverage] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let cell = cells.entry([x, y].map(|part| part.parse().unwrap())).or_default();
        cell.insert((material.to_owned(), bin.parse().unwrap()), coverage.parse().unwrap());
    }
    cells
}

/// Bakes `map` to `out.stbsp`, which must pass `check`.
#[track_caller]
fn bake_in(scratch: &Scratch, map: &str, flags: &[&str]) -> Baked {
    let command = ["stbsp", "bake", map, "out.stbsp", "--force", "--json", "--save-probes", "used.txt"];
    let report = scratch.expect(0, &[&command, flags].concat()).json().remove(0);
    scratch.expect(0, &["check", "--strict", "out.stbsp"]);
    scratch.expect(0, &["convert", "--force", "out.stbsp", "out.csv"]);
    let probes = worldkiln::titanfall::bake::read_probes(&scratch.read("used.txt")).unwrap();
    Baked { cells: parse_csv(&scratch.read("out.csv")), probes, report }
}

fn scratch_with(level: &Level) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("map.bsp", level.to_bsp());
    scratch
}

#[track_caller]
fn bake(level: &Level, flags: &[&str]) -> Baked {
    bake_in(&scratch_with(level), "map.bsp", flags)
}

/// The view from one eye, at reference quality.
#[track_caller]
fn look_in(scratch: &Scratch, map: &str, eye: &str) -> Baked {
    scratch.write("eye.txt", eye);
    bake_in(scratch, map, &["--probes", "eye.txt", "--quality", "reference"])
}

#[track_caller]
fn look(level: &Level, eye: &str) -> Baked {
    look_in(&scratch_with(level), "map.bsp", eye)
}

/// The message of a bake that must fail and write nothing.
#[track_caller]
fn refusal_in(scratch: &Scratch, map: &str, flags: &[&str]) -> String {
    let ran = scratch.expect(1, &[&["stbsp", "bake", map, "never.stbsp"], flags].concat());
    assert!(!scratch.path("never.stbsp").exists());
    ran.stderr
}

/// The sum of absolute differences over the total coverage.
fn error(found: &Histogram, expected: &Histogram) -> f64 {
    let keys: BTreeSet<_> = found.keys().chain(expected.keys()).collect();
    let difference = |key| (found.get(key).unwrap_or(&0.0) - expected.get(key).unwrap_or(&0.0)).abs();
    keys.into_iter().map(difference).sum::<f64>() / expected.values().sum::<f64>()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.002, "{found} is not {expected}");
}

#[track_caller]
fn assert_says(message: &str, words: &str) {
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
