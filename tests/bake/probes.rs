//! Where probes stand.

use crate::level::{SKY, cube, field};
use crate::*;

#[test]
fn flat_ground_costs_one_probe_a_cell() {
    let baked = bake(&field(), &[]);
    assert_eq!((baked.probes.len(), baked.cells.len()), (64, 64));
    assert!(baked.probes.iter().all(|eye| eye[2] == 64.0 && (eye[0] % 128.0 - 64.0).abs() < 1.0));
}

#[test]
fn every_floor_has_a_probe_up_to_eight() {
    let tower = |storeys: u8| {
        (1..storeys)
            .map(|storey| f32::from(storey) * 200.0)
            .fold(field(), |level, z| level.solid("world/slab", [0.0, 0.0, z - 16.0], [256.0, 256.0, z]))
    };
    assert_eq!(bake(&tower(4), &[]).heights_in([1, 1]), [64, 264, 464, 664]);
    let heights = bake(&tower(20), &[]).heights_in([1, 1]);
    assert_eq!((heights.len(), heights[0], heights[7]), (8, 64, 3864));
}

#[test]
fn both_sides_of_a_wall_and_a_narrow_ledge_have_probes() {
    let level = field().solid("world/wall", [162.0, 0.0, 0.0], [164.0, 1024.0, 300.0]);
    let baked = bake(&level.solid("world/ledge", [528.0, 0.0, 190.0], [544.0, 1024.0, 200.0]), &[]);
    assert_eq!(baked.heights_in([1, 3])[..2], [64, 64]);
    assert_eq!(baked.heights_in([4, 3]), [64, 264]);
}

#[test]
fn a_ramp_carries_a_pilot_up_to_75_degrees() {
    let slope =
        |angle: f32| field().with_last(1, |face| face.corners = face.corners.map(|[x, y, _]| [x, y, x * angle.tan()]));
    assert_eq!(bake(&slope(1.3), &[]).cells.len(), 64);
    assert_says(&refusal_in(&scratch_with(&slope(1.32)), "map.bsp", &[]), "no floor");
}

#[test]
fn no_probe_is_in_a_solid() {
    let level = field()
        .solid("world/rock", [0.0, 0.0, -50.0], [384.0, 384.0, 500.0])
        // Buried in the rock, so that the nearest face from the ground under it is a front.
        .solid("world/buried", [100.0, 100.0, 200.0], [300.0, 300.0, 220.0])
        .solid("world/crate", [512.0, 512.0, 0.0], [640.0, 640.0, 32.0])
        .solid("common/caulk", [768.0, 0.0, 0.0], [896.0, 128.0, 300.0])
        .with_last(1, |top| top.material = "world/roof".to_owned());
    let baked = bake(&level, &[]);
    // The two eyes high over the crate are in the air.
    assert_eq!([[1, 1], [4, 4], [6, 0]].map(|cell| baked.heights_in(cell)), [&[564][..], &[96, 380, 624], &[364]]);
}

#[test]
fn no_probe_is_on_top_of_the_sky_box() {
    let sky_box = |level: Level, z: f32| {
        let level = level.face("world/ground", [0.0, 0.0, z], [512.0, 512.0, z], 1);
        let level = level.room(SKY, [0.0, 0.0, z - 8.0], [512.0, 512.0, z + 512.0]);
        level.solid("world/shell", [-16.0, -16.0, z - 24.0], [528.0, 528.0, z + 528.0])
    };
    assert_eq!(bake(&sky_box(Level::default(), 0.0), &[]).heights_in([1, 1]), [64]);
    let stacked = bake(&sky_box(sky_box(Level::default(), 0.0), 4000.0), &[]);
    assert_eq!((stacked.heights_in([1, 1]), stacked.cells.len()), (vec![64, 4064], 16));
}

#[test]
fn a_sky_box_that_faces_outwards_is_no_solid() {
    assert_eq!(bake(&field().solid(SKY, [-900.0; 3], [2000.0; 3]), &[]).cells.len(), 64);
}

#[test]
fn no_probe_is_in_a_wall_of_sky() {
    let level = field().room(SKY, [-900.0; 3], [2000.0; 3]).solid(SKY, [0.0, 0.0, -50.0], [256.0, 1024.0, 900.0]);
    assert_eq!(bake(&level, &[]).cells.len(), 48);
}

#[test]
fn a_roof_is_outside_only_if_the_level_is_sealed() {
    let shell = cube().solid("world/shell", [-16.0; 3], [528.0; 3]);
    let sealed = bake(&shell.spawn("60 60 0"), &[]);
    assert_eq!(sealed.heights_in([1, 1]), [64, 380]);
    assert!(sealed.probes.iter().all(|eye| eye[2] < 512.0));
    let shelter = field().solid("world/roof", [0.0, 0.0, 200.0], [256.0, 256.0, 216.0]).spawn("60 60 0");
    let baked = bake(&shelter, &[]);
    assert_eq!((baked.heights_in([1, 1]), baked.cells.len()), (vec![64, 280], 64));
}

#[test]
fn a_spawn_point_has_a_probe_even_in_mid_air() {
    let scratch = scratch_with(&field().spawn("300 300 900"));
    scratch.write(
        "MAP_spawn.ENT",
        "ENTITIES01\r\n{\r\n\"origin\" \"-500 10 300\"\r\n\"classname\" \"info_spawnpoint_titan\"\r\n}\0",
    );
    let baked = bake_in(&scratch, "map.bsp", &[]);
    assert_eq!(baked.heights_in([2, 2]), [64, 964]);
    assert!(baked.probes.contains(&[-500.0, 10.0, 364.0]) && baked.cells.contains_key(&[-4, 0]));
}

#[test]
fn a_gap_has_probes_only_if_it_can_be_jumped() {
    let over_the_gap = |gap: f32| {
        let level = field().face("world/ground", [1024.0 + gap, 0.0, 0.0], [2048.0 + gap, 1024.0, 0.0], 1);
        let baked = bake(&level.spawn("60 60 0"), &[]);
        (baked.heights_in([9, 3]).len(), baked.report["scenery_cells"].as_u64().unwrap())
    };
    assert_eq!([over_the_gap(384.0), over_the_gap(2048.0)], [(1, 0), (0, 64)]);
}

#[test]
fn scenery_is_counted_and_can_be_left_out() {
    let island = field().face("world/ground", [4096.0, 0.0, 0.0], [5120.0, 1024.0, 0.0], 1).spawn("60 60 0");
    let scratch = scratch_with(&island);
    let said = scratch.expect(0, &["stbsp", "bake", "map.bsp", "all.stbsp"]).stdout;
    assert_says(&said, "64 (50%) that no pilot is seen to reach from a spawn point; --reachable-only");
    assert!(bake_in(&scratch, "map.bsp", &["--reachable-only"]).cells.keys().all(|cell| cell[0] < 8));
}

#[test]
fn a_level_without_a_floor_says_so() {
    let wall = Level::default().face("world/wall", [0.0; 3], [0.0, 512.0, 512.0], 1);
    assert_says(&refusal_in(&scratch_with(&wall), "map.bsp", &[]), "no floor");
    assert_says(&refusal_in(&scratch_with(&Level::default()), "map.bsp", &[]), "no floor");
    assert_says(bake(&wall.spawn("100 100 0"), &[]).finding("no-floor").unwrap(), "no floor");
}

#[test]
fn given_probes_are_used_exactly_and_saved_ones_repeat_the_bake() {
    let scratch = scratch_with(&field().spawn("700 700 0"));
    let placed = bake_in(&scratch, "map.bsp", &[]);
    scratch.write("again.txt", scratch.read("used.txt"));
    assert_eq!(bake_in(&scratch, "map.bsp", &["--probes", "again.txt"]).cells, placed.cells);

    let crowd: String = (1..=20).map(|step| format!("-0,5;10;{step}\r\n")).collect();
    scratch.write("crowd.csv", format!("\u{FEFF}x;y;z\r\n{crowd}"));
    let baked = bake_in(&scratch, "map.bsp", &["--probes", "crowd.csv"]);
    assert_eq!((baked.heights_in([-1, 0]), baked.probes.len()), ((1..=20).collect(), 20));

    scratch.write("far.txt", "-3e6 -3e6 0\n3e6 3e6 0");
    assert_says(&refusal_in(&scratch, "map.bsp", &["--probes", "far.txt"]), "--bounds");
}

#[test]
fn bounds_pick_cells_without_changing_them() {
    let scratch = scratch_with(&field().solid("world/rock", [600.0, 600.0, 0.0], [700.0, 700.0, 300.0]));
    let whole = bake_in(&scratch, "map.bsp", &[]);
    let part = bake_in(&scratch, "map.bsp", &["--bounds", "-50,130,256,256"]);
    assert_eq!(part.cells.keys().collect::<Vec<_>>(), [&[0, 1], &[1, 1]]);
    assert!(part.cells.iter().all(|(cell, histogram)| error(histogram, &whole.cells[cell]) < 0.001));
    assert_says(&refusal_in(&scratch, "map.bsp", &["--bounds", "5000,5000,6000,6000"]), "within the bounds");
    scratch.expect(2, &["stbsp", "bake", "map.bsp", "x.stbsp", "--bounds", "1,2,3"]);
}
