//! Reading a `.bsp`.

use proptest::prelude::*;
use worldkiln::Context;
use worldkiln::titanfall::bake::{self, Scene};

use crate::level::{bsp_of, cube, field, words};
use crate::{Level, Scratch, assert_near, assert_says, bake, bake_in, common, look, refusal_in, scratch_with};

#[test]
fn all_four_vertex_kinds_read_alike() {
    let mut kinds = [0x000, 0x200, 0x400, 0x600].into_iter().cycle();
    let mixed = cube().with_last(6, |face| face.flags = kinds.next().unwrap());
    assert_eq!(look(&mixed, "90 200 64").cells, look(&cube(), "90 200 64").cells);
}

#[test]
fn an_external_lump_replaces_the_inner_one() {
    let (scratch, mut lumps) = (Scratch::new(), cube().lumps());
    let indices = std::mem::take(&mut lumps[0x4F]);
    scratch.write("map.bsp", bsp_of(&lumps));
    assert_says(&refusal_in(&scratch, "map.bsp", &[]), ".bsp.004f.bsp_lump");
    scratch.write("map.bsp.004f.bsp_lump", indices);
    scratch.write("map.bsp.002b.bsp_lump", "World\\Tile\0".repeat(6));
    assert_eq!(Vec::from_iter(bake_in(&scratch, "map.bsp", &[]).materials()), ["world/tile"]);
}

#[test]
fn brush_models_stand_where_their_entities_say() {
    let door = || {
        cube().face("world/door", [128.0, -64.0, -64.0], [128.0, 64.0, 64.0], -1).with_last(1, |face| face.model = 1)
    };
    let placed =
        |class, angles| door().entity(class, &[("model", "*1"), ("origin", "256 256 256"), ("angles", angles)]);
    assert_near(look(&placed("func_brush", "0 0 0"), "256 256 256").coverage_of("world/door"), 0.25);
    // Turned left, the door is to the north; an eye that has moved north sees it fill a face.
    assert_near(look(&placed("func_brush", "0 90 0"), "256 320 256").coverage_of("world/door"), 1.0);
    assert_near(look(&placed("trigger_hurt", "0 0 0"), "256 256 256").coverage_of("world/door"), 0.0);
    assert_says(bake(&door(), &[]).finding("unplaced-brush-model").unwrap(), "*1");
    assert_says(
        bake(&cube().entity("func_brush", &[("model", "*7")]), &[]).finding("missing-brush-model").unwrap(),
        "*7",
    );
}

#[test]
fn static_props_are_counted_and_reported() {
    let mut lumps = cube().lumps();
    let offset = 2064 + lumps[..0x23].concat().len() as u32 + 20;
    let header = words(&[1, u32::from_le_bytes(*b"prps"), 13 << 16, offset, 264], 20);
    lumps[0x23] = [header, words(&[2], 4 + 256), words(&[1234], 4)].concat();
    let scratch = Scratch::new();
    scratch.write("map.bsp", bsp_of(&lumps));
    let baked = bake_in(&scratch, "map.bsp", &[]);
    assert_says(baked.finding("static-props-left-out").unwrap(), "1,234 static props");
    assert_eq!(baked.report["static_props_left_out"], 1234);
}

#[test]
fn other_versions_and_other_files_are_refused_by_name() {
    let scratch = Scratch::new();
    for (start, name) in [
        (&b"rBSP\x1D\0\0\0"[..], "Titanfall 1 map (rBSP version 29)"),
        (b"rBSP\x32\0\x01\0", "Apex Legends map (rBSP version 50)"),
        (b"rBSP\x24\0\0\0", "rBSP version 36"),
        (b"VBSP\x14\0\0\0", "Source engine"),
        (b"PK\x03\x04....", "neither a .bsp map nor a glTF scene"),
    ] {
        scratch.write("map.bsp", [start, &cube().to_bsp()[8..]].concat());
        assert_says(&refusal_in(&scratch, "map.bsp", &[]), name);
    }
}

#[test]
fn damage_is_named() {
    let (scratch, whole) = (Scratch::new(), cube().to_bsp());
    scratch.write("map.bsp", &whole[..whole.len() - 1]);
    assert_says(&refusal_in(&scratch, "map.bsp", &[]), "lump 0x52 (material sorts) is cut off");

    let scratch = scratch_with(&cube());
    scratch.write("map_script.ent", "ENTITIES01\n{\n\"origin\" 1 2 3\n}");
    assert_says(&refusal_in(&scratch, "map.bsp", &[]), "in map_script.ent, on line 3");

    let stray =
        cube().face("world/wall", [0.0; 3], [9.0, 9.0, 0.0], 1).with_last(1, |face| face.corners[0][1] = f32::NAN);
    assert_says(bake(&stray, &[]).finding("out-of-reach").unwrap(), "2 triangles left out");
}

#[test]
fn the_outline_is_the_walls_and_the_edges_of_floors() {
    let level = field().solid("world/hut", [100.0, 100.0, 0.0], [300.0, 200.0, 90.0]);
    let level: Level = level.room(crate::level::SKY, [-900.0; 3], [2000.0; 3]);
    let mut outline = Scene::read(&level.to_bsp(), Context::default()).unwrap().outline();
    assert_eq!(outline.len(), 8);
    assert_eq!(outline.split_off(6), [[[100.0, 100.0], [100.0, 200.0]], [[300.0, 100.0], [300.0, 200.0]]]);
}

proptest! {
    #![proptest_config(common::seeded(400))]

    #[test]
    fn a_damaged_map_bakes_or_is_refused(changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6)) {
        let mut bytes = cube().spawn("9 9 0").to_bsp();
        let body = bytes.len() - 2064;
        for (place, byte) in changes {
            bytes[2064 + place.index(body)] = byte;
        }
        let mut options = bake::Options::default();
        options.bounds = Some([[0.0; 2], [256.0; 2]]);
        if let Ok(baked) = Scene::read(&bytes, Context::default()).and_then(|scene| bake::bake(&scene, &options, &|_, _| {})) {
            prop_assert!(worldkiln::Document::read(&baked.bytes, &Default::default()).is_ok());
        }
    }
}
