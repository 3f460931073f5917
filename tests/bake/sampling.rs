//! What one eye sees. From the middle of the cube, each wall fills exactly one face.

use crate::level::{SKY, TRANSLUCENT, cube, field};
use crate::*;

const MIDDLE: &str = "256 256 256";

/// Half as wide as the wall behind it, and half as far: it fills a face too.
fn with_screen(material: &str, flags: u32) -> Level {
    cube().face(material, [384.0, 128.0, 128.0], [384.0, 384.0, 384.0], -1).with_last(1, |face| face.flags = flags)
}

#[test]
fn a_bin_is_the_mip_of_a_4096_texture() {
    // A pixel is 2 units of wall. At 1.5 repeats in 256 units that is 48 texels, and log2(48) is 5.58.
    let level = cube().with_last(6, |face| face.uv = face.uv.map(|uv| uv.map(|part| part * 1.5)));
    assert_eq!(look(&level, MIDDLE).only_cell().keys().collect::<Vec<_>>(), [&("world/wall".to_owned(), 5)]);
    assert_near(look(&level, MIDDLE).coverage_of("world/wall"), 6.0);
    // The faster of the two directions decides, and the scale ends at 0 and 15.
    for (stretch, bin) in [([1.5, 12.0], 8), ([1e-4, 1e-4], 0), ([1e5, 1.0], 15)] {
        let level = cube().with_last(6, |face| face.uv = face.uv.map(|[u, v]| [u * stretch[0], v * stretch[1]]));
        assert_eq!(look(&level, MIDDLE).only_cell().keys().map(|key| key.1).collect::<Vec<_>>(), [bin]);
    }
}

#[test]
fn a_face_exactly_between_two_bins_is_not_split_by_rounding() {
    // From 64 units, a pixel of the face below is exactly 8 texels, and no pixel of the others is fewer.
    for size in [777.0, 1234.5, 3001.0, 9999.0, 20_011.0] {
        let level = Level::default().face("world/ground", [-size, -333.0, 0.0], [size * 0.7, size, 0.0], 1);
        assert_eq!(look(&level, "13.3 7.7 64").only_cell().keys().next().unwrap().1, 3, "{size}");
    }
}

#[test]
fn a_level_without_uv_area_says_so_and_bakes_at_the_coarsest_bin() {
    let baked = bake(&cube().with_last(6, |face| face.uv = [[0.5; 2]; 4]), &[]);
    assert_says(baked.finding("no-uv-area").unwrap(), "UV area");
    assert_eq!(baked.cells.len(), 16);
    assert!(baked.cells.values().flat_map(|cell| cell.keys()).all(|(_, bin)| *bin == 15));
    assert_eq!(bake(&cube(), &[]).finding("no-uv-area"), None);
}

#[test]
fn each_kind_of_surface_hides_and_counts_as_it_should() {
    for (material, flags, wall, own) in [
        ("world/screen", 0, 5.0, 1.0),
        ("world/screen", TRANSLUCENT, 6.0, 1.0),
        ("world/screen", 0x2, 5.0, 0.0),
        ("world/screen", 0x4, 5.0, 0.0),
        (SKY, 0, 5.0, 0.0),
        ("Skybox\\Blue", 0, 5.0, 0.0),
        ("world/screen", 0x2_0000, 6.0, 0.0),
        ("world/screen", 0x4_0000, 6.0, 0.0),
        ("tools\\toolsclip", 0, 6.0, 0.0),
        ("common\\CAULK", 0, 6.0, 0.0),
    ] {
        let baked = look(&with_screen(material, flags), MIDDLE);
        assert_near(baked.coverage_of("world/wall"), wall);
        assert_near(baked.only_cell().values().sum(), wall + own);
    }
}

#[test]
fn a_room_behind_a_wall_is_not_seen() {
    let level = cube().room("world/next_door", [512.0, 0.0, 0.0], [1024.0, 512.0, 512.0]);
    let level = level.face("world/glass", [600.0, 0.0, 0.0], [600.0, 512.0, 512.0], -1);
    let baked = bake(&level.with_last(1, |face| face.flags = TRANSLUCENT), &[]);
    for ([x, _], histogram) in &baked.cells {
        assert!(histogram.keys().all(|(material, _)| (material == "world/wall") == (*x < 4)), "{histogram:?}");
    }
    assert_eq!(baked.cells.len(), 32);
}

#[test]
fn a_decal_in_the_plane_of_its_wall_is_counted() {
    let level = cube().face("world/decal", [512.0, 128.0, 128.0], [512.0, 384.0, 384.0], -1);
    assert_near(look(&level.with_last(1, |face| face.flags = TRANSLUCENT), MIDDLE).coverage_of("world/decal"), 0.25);
}

#[test]
fn the_back_of_a_face_is_not_drawn() {
    let level = with_screen("world/screen", 0).with_last(1, |face| face.corners.reverse());
    assert_near(look(&level, MIDDLE).coverage_of("world/wall"), 6.0);
}

#[test]
fn no_sample_slips_through_a_seam_however_far_from_the_origin() {
    let level = Level::default().room("world/wall", [31_000.3; 3], [31_700.9; 3]);
    let scratch = scratch_with(&level);
    let eye = |cell: i32| format!("{} {} 31064.3\n", 31_040 + cell % 5 * 128, 31_040 + cell / 5 * 128);
    scratch.write("eyes.txt", (0..25).map(eye).collect::<String>());
    for quality in ["draft", "normal", "reference"] {
        for histogram in bake_in(&scratch, "map.bsp", &["--quality", quality, "--probes", "eyes.txt"]).cells.values() {
            assert!((histogram.values().sum::<f64>() - 6.0).abs() < 0.000_5, "{quality}");
        }
    }
}

#[test]
fn a_surface_smaller_than_a_sample_is_found_by_its_share_of_probes() {
    // From 2,000 units this is a quarter of a sample. Eyes this close together would all agree under a fixed pattern.
    let level = field().face("world/sign", [2000.0, 0.0, 500.0], [2000.0, 62.5, 562.5], -1);
    let found = (0..24).filter(|step| {
        let scratch = scratch_with(&level);
        scratch.write("eye.txt", format!("0.{step:03} 30 64"));
        bake_in(&scratch, "map.bsp", &["--probes", "eye.txt"]).materials().contains("world/sign")
    });
    assert!((2..=12).contains(&found.count()));
}

#[test]
fn a_busy_view_is_still_within_five_percent() {
    let level = (0..400_u16).fold(cube(), |level, tile| {
        let [x, y] = [tile % 20, tile / 20].map(|place| f32::from(place) * 25.0 + 6.0);
        level.face(&format!("world/tile{}", tile % 150), [x, y, 1.0], [x + 23.0, y + 23.0, 1.0], 1)
    });
    let scratch = scratch_with(&level);
    let reference = look_in(&scratch, "map.bsp", "250 240 90");
    let normal = bake_in(&scratch, "map.bsp", &["--probes", "eye.txt"]);
    assert!(reference.only_cell().len() > 200);
    assert!(error(normal.only_cell(), reference.only_cell()) < 0.03);
}
