//! The corpus's zones of one land with an arrow that points north, written by a separate implementation.

use std::fs;

use serde_json::json;
use worldkiln::picture::Image;

use crate::common::{Ran, Scratch, corpus};
use crate::files::*;

const CORNER_TILE: &str = "2_11_0002616472_opt";

fn path(name: &str) -> String {
    corpus("cases/firefall").join(name).to_string_lossy().into_owned()
}

fn expected(name: &str) -> Image {
    Image::from_png(&fs::read(path(&format!("minimap-expected/{name}.png"))).unwrap()).unwrap()
}

fn draw(file: &str, flags: &[&str]) -> (Image, Ran) {
    let scratch = Scratch::new();
    let ran = scratch.expect(0, &[&["render", &path(file), "out.png"], flags].concat());
    (Image::from_png(&scratch.read("out.png")).unwrap(), ran)
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn north_is_up_whichever_way_the_rows_run() {
    for edge in ["south", "north"] {
        let zone = format!("minimap-rows-from-{edge}/90.worldDir");
        let (map, ran) = draw(&zone, &["--bare"]);
        assert!(psnr(&map, &expected("map")) >= 30.0, "{edge}");
        assert!(ran.stderr.contains(&format!("rows run from the {edge}, as the seams show")), "{ran:?}");
        assert_eq!(draw(&zone, &["--bare", "--flip-y"]).0, map);
        assert_eq!(draw(&zone, &["--bare", "--y-down"]).0, mirrored(&map));
        // A tile by itself is judged by the files beside it.
        let (tile, _) = draw(&format!("minimap-rows-from-{edge}/worldmapchunks/{CORNER_TILE}.worldMap"), &["--bare"]);
        assert!((0..128).all(|at| pixel(&tile, at, at / 2) == pixel(&map, 256 + at, at / 2)), "{edge}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn alpha_is_data() {
    let (zone, scratch) = ("minimap-alpha-0/90.worldDir", Scratch::new());
    let (bare, _) = draw(zone, &["--bare"]);
    assert!(is_opaque(&bare) && psnr(&bare, &expected("map")) >= 30.0);
    assert!(psnr(&draw(zone, &[]).0, &draw("minimap-rows-from-south/90.worldDir", &[]).0) >= 45.0);
    scratch.expect(0, &["minimap", "extract", &path(zone), "--out-dir", "."]);
    assert!(is_opaque(&Image::from_png(&scratch.read("2_11_0003402904_opt/diffuse.png")).unwrap()));
    assert!(scratch.read("2_11_0003402904_opt/layer-10.bin")[4..].chunks(16).all(|block| block[..2] == [0, 0]));
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn normals_are_decoded() {
    let (normals, _) = draw("minimap-roads-normals/90.worldDir", &["--bare", "--layer", "normal"]);
    assert!(is_opaque(&normals) && psnr(&normals, &expected("normal")) >= 30.0);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn roads_are_counted_and_drawn_in_white() {
    let tile = path(&format!("minimap-roads-normals/worldmapchunks/{CORNER_TILE}.worldMap"));
    assert!(Scratch::new().expect(0, &["info", &tile]).stdout.contains("8 vertices and 6 triangles"));
    let zone = "minimap-roads-normals/90.worldDir";
    let (plain, with_roads, mask) =
        (draw(zone, &["--bare"]).0, draw(zone, &["--bare", "--roads"]).0, expected("roads"));
    assert!(psnr(&plain, &expected("map")) >= 30.0);
    let mut inner_pixels = 0;
    for (x, y) in (1..255).flat_map(|y| (1..383).map(move |x| (x, y))) {
        // The edges are smoothed.
        match (0..9).filter(|at| pixel(&mask, x + at % 3 - 1, y + at / 3 - 1)[0] == 255).count() {
            0 => assert_eq!(pixel(&with_roads, x, y), pixel(&plain, x, y), "{x}, {y}"),
            9 => {
                assert_eq!(pixel(&with_roads, x, y), [255; 4], "{x}, {y}");
                inner_pixels += 1;
            }
            _ => {}
        }
    }
    assert!(inner_pixels > 50, "{inner_pixels}");
    assert_ne!(draw(zone, &[]).0, draw(zone, &["--no-roads"]).0);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_worked_example_of_the_games_coordinates() {
    let scratch = Scratch::new();
    scratch.expect(0, &["minimap", "build", &path("minimap-roads-normals"), "--output", "90.worldDir"]);
    scratch.write("90.zone", zone_file([2, 300, 302, 700, 701]));
    let tiles = scratch.expect(0, &["minimap", "tiles", "90.worldDir", "--json"]).json().remove(0);
    let tile = tiles["tiles"].as_array().unwrap().iter().find(|tile| tile["x"] == 302 && tile["y"] == 701).unwrap();
    assert_eq!(json!([tile["game_x"], tile["game_y"]]), json!([512, 256]));
    let model = scratch.expect(0, &["minimap", "roads", "90.worldDir", "--output", "-", "--to", "obj"]).stdout;
    assert!(model.contains("\nv 376.5 391.5 "), "{model}");
}
