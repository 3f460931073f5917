//! The `minimap` commands, on disk.

use serde_json::json;
use worldkiln::picture::Image;

use crate::common::Scratch;
use crate::files::*;

fn tiles() -> [Tile; 3] {
    [Tile::plain([5, 11, 444, 1756], RED), Tile::plain([5, 10, 222, 878], GREEN), Tile::plain([5, 11, 445, 1756], BLUE)]
}

#[test]
fn tiles_are_found_in_any_letter_case_and_never_outside() {
    let (scratch, mut tiles) = (Scratch::new(), tiles());
    tiles[2].name = "../outside.worldMap".into();
    scratch.write("maps/1.worldDir", loose(&tiles));
    scratch.write(&format!("maps/{}", tiles[0].name.to_lowercase()), &tiles[0].bytes);
    scratch.write(&format!("maps/WorldMapChunks/{}", tiles[1].name.to_uppercase()), &tiles[1].bytes);
    scratch.write("outside.worldMap", &tiles[2].bytes);
    let listed = &scratch.expect(0, &["minimap", "tiles", "maps/1.worldDir", "--json"]).json()[0]["tiles"];
    assert_eq!(
        [0, 1, 2].map(|row| listed[row]["location"].clone()),
        [json!("beside"), json!("worldmapchunks"), json!(null)]
    );
    let csv = scratch.expect(0, &["minimap", "tiles", "maps/1.worldDir", "--csv"]).stdout;
    let length = tiles[1].bytes.len();
    let row = format!(
        "5_10_0000259802_opt.worldMap,5,10,259802,222,878,1024,{length},5_0444_1756,5_0445_1757,true,worldmapchunks"
    );
    assert_eq!(csv.lines().nth(2), Some(row.as_str()));
}

#[test]
fn extract_then_build_gives_the_same_files() {
    let (scratch, tiles) = (Scratch::new(), tiles());
    scratch.write("1.worldDir", embedded(&tiles));
    scratch.expect(0, &["minimap", "extract", "1.worldDir", "--out-dir", "out"]);
    let stem = "out/5_11_0000259802_opt";
    assert_eq!(scratch.read(&format!("{stem}/layer-10.bin")), RED.repeat(64));
    assert_eq!(Image::from_png(&scratch.read(&format!("{stem}/diffuse.png"))).unwrap().rgba(), RED.repeat(64));

    scratch.expect(0, &["minimap", "build", "out", "--output", "like.worldDir", "--embedded", "--like", "1.worldDir"]);
    assert_eq!(scratch.read("like.worldDir"), embedded(&tiles));
    scratch.expect(0, &["minimap", "build", "out", "--output", "maps/1.worldDir"]);
    assert_eq!(scratch.read("maps/1.worldDir"), loose(&[1, 0, 2].map(|at| tiles[at].clone())));
    assert_eq!(scratch.read(&format!("maps/worldmapchunks/{}", tiles[2].name)), tiles[2].bytes);
    let again = scratch.expect(0, &["minimap", "build", "out", "--output", "maps/2.worldDir", "--json"]);
    assert_eq!(again.json()[0]["copied"], 0);
}

#[test]
fn extract_stays_in_its_folder_and_goes_past_damage() {
    let (scratch, mut tiles) = (Scratch::new(), tiles());
    tiles[0].name = "../escaped.worldMap".into();
    tiles[1].bytes.truncate(70);
    scratch.write("1.worldDir", embedded(&tiles));
    let ran = scratch.expect(1, &["minimap", "extract", "1.worldDir", "--out-dir", "out"]);
    assert!(ran.stderr.contains("tile-renamed") && ran.stderr.contains("damaged-tile"), "{ran:?}");
    assert!(!scratch.path("escaped.worldMap").exists());
    for (name, tile) in ["5_11_0000259802_entry0_opt.worldMap", &tiles[1].name, &tiles[2].name].into_iter().zip(&tiles)
    {
        assert_eq!(scratch.read(&format!("out/{name}")), tile.bytes);
    }
}

#[test]
fn build_refuses_to_guess_or_to_lose() {
    let (scratch, [a, b, _]) = (Scratch::new(), tiles());
    let build = |code, more: &[&str]| {
        scratch.expect(code, &[&["minimap", "build", "in", "-o", "new.worldDir", "--embedded"], more].concat())
    };
    scratch.write("in/mine.worldMap", &a.bytes[..a.bytes.len() - 1]);
    assert!(build(1, &[]).stderr.contains("cut off"));
    scratch.write("in/mine.worldMap", &a.bytes);
    assert!(build(1, &[]).stderr.contains("--face"));
    scratch.write("old.worldDir", loose(&[b]));
    assert!(build(1, &["--face", "5", "--like", "old.worldDir"]).stderr.contains("--allow-loss"));
    assert!(!scratch.path("new.worldDir").exists());
    build(0, &["--face", "5", "--like", "old.worldDir", "--allow-loss"]);
    assert_eq!(scratch.read("new.worldDir"), embedded(&[Tile { name: "mine.worldMap".into(), ..a }]));
}

#[test]
fn the_sample_zone_is_sound_and_the_flags_reach_its_picture() {
    let scratch = Scratch::new();
    worldkiln::firefall::minimap::sample().unwrap().iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    assert!(scratch.expect(0, &["check", "."]).stderr.contains("33 files: 0 errors, 0 warnings, 0 notes"));
    let render = |code, more: &[&str]| {
        scratch.expect(code, &[&["render", "100.worldDir", "a.png", "--bare", "--force"], more].concat())
    };
    assert!(render(0, &[]).stdout.contains("768 x 512"));
    assert!(
        render(0, &["--zoom", "10", "--texture-size", "64", "--texture-format", "rgba"]).stdout.contains("192 x 128")
    );
    assert!(render(0, &["--layer", "normal"]).stderr.contains("normal texture of 24 tiles as BC3, 128 x 128"));
    assert!(render(1, &["--zoom", "3"]).stderr.contains("it has zoom 9, 10 and 11"));
    render(2, &["--layer", "specular"]);
}
