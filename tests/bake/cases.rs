//! The corpus's cases: scenes as they circulate, places that only a pilot reaches, and a mod with props.

use std::fs;

use crate::common::corpus;
use crate::*;

fn path(name: &str) -> String {
    corpus(name).to_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_scene_bakes_as_the_room_whatever_else_it_holds() {
    let scratch = Scratch::new();
    let bake =
        |name: &str| (bake_in(&scratch, &path(&format!("cases/gltf/{name}.gltf")), &[]), scratch.read("out.stbsp"));
    let room = bake("room").1;
    for (name, finding) in [
        ("empty-first-scene", None),
        ("empty-first-scene-no-default", Some("no-default-scene")),
        ("extras-not-an-object", None),
        ("animation-pointer", None),
        ("version-2", None),
        ("min-version-2.9", Some("newer-gltf")),
        ("unknown-required-extension", Some("unknown-extension")),
        ("harmless-required-extension", None),
        ("quantized-uvs-normal-map", None),
        ("quantized-uvs-base-colour", None),
    ] {
        let (baked, bytes) = bake(name);
        assert!(bytes == room, "{name}");
        assert_eq!(baked.report["findings"][0]["code"].as_str(), finding, "{name}");
    }
    assert_says(&refusal_in(&scratch, &path("cases/gltf/version-1.0.gltf"), &[]), "glTF version 1.0");
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn thin_triangles_give_the_histograms_of_fat_ones() {
    let [fat, thin] = ["fat", "thin"]
        .map(|name| bake_in(&Scratch::new(), &path(&format!("cases/gltf/{name}-triangles.gltf")), &[]).cells);
    assert!(fat.len() == 1104 && fat.keys().eq(thin.keys()));
    let mut errors: Vec<f64> = fat.iter().map(|(cell, histogram)| error(&thin[cell], histogram)).collect();
    errors.sort_by(f64::total_cmp);
    assert!(errors[errors.len() / 2] < 0.001, "{errors:?}");
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_wall_run_and_a_clip_bridge_have_data_and_the_far_sky_has_none() {
    for (name, last_x, rows) in [("wall-run", 7, 3..=3), ("clip-bridge", 11, 1..=2)] {
        let baked = bake_in(&Scratch::new(), &path(&format!("cases/reach/{name}.bsp")), &[]);
        assert!(
            rows.flat_map(|y| (0..=last_x).map(move |x| [x, y])).all(|cell| baked.cells.contains_key(&cell)),
            "{name}"
        );
        assert!(baked.cells.keys().all(|cell| (-1..=4).contains(&cell[1])), "{name}");
        assert!(baked.materials().iter().all(|material| !material.starts_with("tools/")), "{name}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_mod_with_props_is_as_brute_force_found_it() {
    let expected = parse_csv(&fs::read(corpus("titanfall/synthetic/expected.csv")).unwrap());
    let [map, probes] =
        ["Test.Props/mod/maps/mp_props.bsp", "probes.txt"].map(|name| path(&format!("titanfall/synthetic/{name}")));
    for (quality, tolerance) in [("reference", 0.005), ("normal", 0.03)] {
        let baked = bake_in(&Scratch::new(), &map, &["--probes", &probes, "--quality", quality]);
        assert!(baked.cells.keys().eq(expected.keys()) && baked.report["static_props"] == 8);
        for (cell, histogram) in &expected {
            assert!(error(&baked.cells[cell], histogram) < tolerance, "{quality} at {cell:?}");
        }
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn its_materials_get_the_guids_of_each_version() {
    let (scratch, map) = (Scratch::new(), path("titanfall/synthetic/Test.Props/mod/maps/mp_props.bsp"));
    let listed = fs::read_to_string(corpus("titanfall/synthetic/materials.csv")).unwrap().to_lowercase();
    for (version, column) in [("8.0", 2), ("8.1", 3)] {
        bake_in(&scratch, &map, &["--quality", "draft", "--stbsp-version", version]);
        let ours = scratch.expect_line(0, "stbsp materials out.stbsp --csv").stdout.to_lowercase();
        assert_eq!(ours.lines().count(), listed.lines().count());
        for row in listed.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()).filter(|row| row[1] != "vmt")
        {
            let guid = row[column].trim_start_matches("0x");
            assert!(ours.lines().any(|line| line.contains(row[0]) && line.contains(guid)), "{row:?} in {ours}");
        }
    }
}
