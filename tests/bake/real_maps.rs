//! The corpus: a room whose view was worked out by other code, and seven community maps.

use crate::common::{corpus, corpus_files};
use crate::*;

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_room_is_as_brute_force_found_it() {
    let expected = parse_csv(&std::fs::read(corpus("synthetic/room/expected.csv")).unwrap());
    let [map, probes] = ["room.bsp", "probes.txt"].map(|name| corpus(&format!("synthetic/room/{name}")));
    for (quality, tolerance) in [("reference", 0.000_5), ("normal", 0.02), ("draft", 0.05)] {
        let baked = bake_in(
            &Scratch::new(),
            map.to_str().unwrap(),
            &["--probes", probes.to_str().unwrap(), "--quality", quality],
        );
        assert!(error(&baked.cells[&[1, 1]], &expected[&[1, 1]]) < tolerance, "{quality}");
    }
}

/// Found by plain text search, not by the reader under test.
fn spawn_cells(map: &std::path::Path) -> BTreeSet<[i32; 2]> {
    let stem = map.file_stem().unwrap().to_str().unwrap();
    let files = corpus_files("maps", "ent").into_iter().filter(|file| file.to_str().unwrap().contains(stem));
    let bytes: Vec<u8> = files.chain([map.to_owned()]).flat_map(|file| std::fs::read(file).unwrap()).collect();
    let cell = |entity: &str| {
        let mut origin = entity.split_once("\"origin\" \"").unwrap().1.split(' ');
        [0, 1].map(|_| (origin.next().unwrap().parse::<f32>().unwrap() / 128.0).floor() as i32)
    };
    let is_spawn = |entity: &&str| entity.contains("\"info_spawnpoint_") || entity.contains("\"info_player_start\"");
    String::from_utf8_lossy(&bytes).split('}').filter(is_spawn).map(cell).collect()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn every_map_bakes_with_data_at_its_spawn_points() {
    for map in corpus_files("maps", "bsp") {
        // The largest map is 64,000 units wide; all its spawn points are in this part.
        let bounds = if map.ends_with("mp_sahel.bsp") { &["--bounds", "-9000,14000,5000,29000"][..] } else { &[] };
        let baked = bake_in(&Scratch::new(), map.to_str().unwrap(), &[bounds, &["--quality", "draft"]].concat());
        let spawns = spawn_cells(&map);
        assert!(!spawns.is_empty() && spawns.iter().all(|cell| baked.cells.contains_key(cell)), "{map:?}");
        assert!(baked.materials().iter().all(|name| name.starts_with("world/") || name.starts_with("dev/")), "{map:?}");
    }
}
