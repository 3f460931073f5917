//! Files from a separate implementation of the formats, and the published listing of zone 12.

use std::fs;

use worldkiln::Context;
use worldkiln::firefall::minimap::{Options, WorldDir};
use worldkiln::picture::Image;

use crate::common::{Scratch, corpus, corpus_files};
use crate::files::{mirrored, psnr};

fn path(name: &str) -> String {
    corpus("synthetic/minimap").join(name).to_string_lossy().into_owned()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn zone_12_has_the_published_rows_and_five_nested_outlines() {
    let directory = WorldDir::read(&fs::read(path("12.worldDir")).unwrap()).unwrap();
    let zone = directory.zone(&Context::default()).unwrap();
    let rows: Vec<_> =
        zone.tiles().iter().map(|tile| (&tile.name[..], tile.length, tile.size, tile.position.unwrap())).collect();
    let published = [
        ("5_10_0000259802_opt.worldMap", 18_650, 1024.0, [222, 878]),
        ("5_11_0000259802_opt.worldMap", 11_822, 512.0, [444, 1756]),
        ("5_08_0000063194_opt.worldMap", 38_218, 4096.0, [55, 219]),
        ("5_09_0000259802_opt.worldMap", 26_356, 2048.0, [111, 439]),
        ("5_07_0000014042_opt.worldMap", 45_008, 8192.0, [27, 109]),
    ];
    assert_eq!(rows, published);
    let outlines: Vec<_> =
        zone.stitch(&Options::default()).unwrap().placements.iter().map(|at| [at.x, at.y, at.width]).collect();
    assert_eq!(outlines, [[0, 0, 896], [448, 0, 448], [672, 0, 224], [672, 112, 112], [672, 168, 56]]);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn zone_77_renders_within_30_db() {
    let expected = Image::from_png(&fs::read(path("expected.png")).unwrap()).unwrap();
    for name in ["77.worldDir", "77-embedded.worldDir"] {
        let scratch = Scratch::new();
        scratch.expect(0, &["check", &path(name), "--strict"]);
        for (flag, expected) in
            [("--y-down", &expected), ("--flip-y", &mirrored(&expected)), ("--quiet", &mirrored(&expected))]
        {
            scratch.expect(0, &["render", &path(name), "zone.png", "--bare", "--force", flag]);
            assert!(psnr(&Image::from_png(&scratch.read("zone.png")).unwrap(), expected) >= 30.0, "{name} {flag}");
        }
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn every_directory_comes_back_from_json() {
    for file in corpus_files("synthetic/minimap", "worldDir") {
        let scratch = Scratch::new();
        scratch.expect(0, &["convert", &file.to_string_lossy(), "a.json"]);
        scratch.expect(0, &["convert", "a.json", "a.worldDir"]);
        assert_eq!(scratch.read("a.worldDir"), fs::read(file).unwrap());
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn each_form_of_zone_77_is_built_from_the_other() {
    for (from, to, flag) in
        [("77.worldDir", "77-embedded.worldDir", "--embedded"), ("77-embedded.worldDir", "77.worldDir", "--quiet")]
    {
        let scratch = Scratch::new();
        scratch.expect(0, &["minimap", "extract", &path(from), "--out-dir", "tiles"]);
        scratch.expect(0, &["minimap", "build", "tiles", "--output", "new.worldDir", "--like", &path(from), flag]);
        assert_eq!(scratch.read("new.worldDir"), fs::read(path(to)).unwrap());
        scratch.expect(0, &["check", "new.worldDir", "--strict"]);
    }
}
