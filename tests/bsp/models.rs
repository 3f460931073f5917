//! Static props, their models, and where those are looked for.

use proptest::prelude::*;
use worldkiln::{Context, Document, MemoryFolder, Options};

use crate::archive::{RawFile, stored, write_archive};
use crate::common::{self, Scratch};
use crate::level::cube;
use crate::raw::{RawProp, game_lump, map_with, prop, square_model};
use crate::{assert_findings, findings, rows};

const MAP: &str = "Mod/mod/maps/mp_a.bsp";

fn map_of(models: &[&str], props: &[RawProp]) -> Vec<u8> {
    map_with(&cube().spawn("9 9 0"), &[(0x23, game_lump(models, props))])
}

fn mod_with(models: &[&str], props: &[RawProp]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(MAP, map_of(models, props));
    scratch
}

fn prop_materials(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let on_props = rows(scratch, "materials", arguments).into_iter().filter(|row| row["kind"] == "prop");
    on_props.map(|row| row["material"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_first_place_that_has_a_model_wins() {
    let scratch = mod_with(&["Models\\Crate.mdl"], &[prop(0)]);
    let places = [
        ("Mod/mod/MODELS", ""),
        ("Mod/vpk", "mp_other"),
        ("first/models", ""),
        ("first/mod/models", ""),
        ("first/r2/models", ""),
        ("first", "mp_z"),
        ("first/vpk", "mp_a"),
        ("first/vpk", "mp_common"),
        ("first/vpk", "mp_b"),
        ("second/models", ""),
    ];
    for (number, (folder, level)) in places.into_iter().enumerate().rev() {
        let model = square_model(&[&format!("models/{number}")]);
        match level {
            "" => scratch.write(&format!("{folder}/crate.mdl"), model),
            _ => drop(write_archive(&scratch, folder, level, &[stored("models/crate.mdl", model)])),
        }
        std::fs::create_dir_all(scratch.path("first")).unwrap();
        let arguments = [MAP, "--game", "first", "--game", "second"];
        assert_eq!(prop_materials(&scratch, &arguments), [format!("models/{number}")]);
        let borrowed = [("borrowed-archive", level)];
        assert_findings(
            &findings(&scratch, &arguments),
            if ["mp_z", "mp_b"].contains(&level) { &borrowed } else { &[] },
        );
    }
}

#[test]
fn the_mod_is_found_from_inside_its_maps_folder() {
    let scratch = mod_with(&["models/a.mdl"], &[prop(0)]);
    write_archive(&scratch, "Mod/vpk", "mp_a", &[stored("models/a.mdl", square_model(&["models/a"]))]);
    let mut command = scratch.command(&["check", "--strict", "mp_a.bsp"]);
    assert!(command.current_dir(scratch.path("Mod/mod/maps")).output().unwrap().status.success());
}

#[test]
fn a_model_that_is_missing_or_unreadable_is_named_and_the_rest_are_used() {
    let names = ["gone", "empty", "old", "cut", "lost", "sound"].map(|name| format!("models/{name}.mdl"));
    let scratch = mod_with(&names.each_ref().map(String::as_str), &[0, 0, 1, 2, 3, 4, 5].map(prop));
    let model = square_model(&["models/sound"]);
    scratch.write("Mod/mod/models/empty.mdl", "");
    scratch.write("Mod/mod/models/old.mdl", [&b"IDST\x34\0\0\0"[..], &model[8..]].concat());
    scratch.write("Mod/mod/models/cut.mdl", &model[..1100]);
    let files = [RawFile { data_file: 1, ..stored(&names[4], &model) }, stored(&names[5], &model)];
    write_archive(&scratch, "game/vpk", "mp_common", &files);
    std::fs::remove_file(scratch.path("game/vpk/client_mp_common.bsp.pak000_001.vpk")).unwrap();
    scratch.write("game/vpk/englishclient_mp_b.bsp.pak000_dir.vpk", "version https://git-lfs.github.com/spec/v1");
    let found = findings(&scratch, &[MAP, "--game", "game"]);
    assert_findings(
        &found,
        &[
            ("static-props-left-out", "6 static props"),
            ("missing-model", "models/gone.mdl"),
            ("unreadable-model", "no room for"),
            ("unreadable-model", "the file is empty"),
            ("unreadable-model", "pak000_001.vpk is missing"),
            ("unreadable-model", "the first Titanfall"),
            ("unreadable-archive", "Git LFS"),
        ],
    );
    assert!(found[1].1.replace('\\', "/").contains("Mod/mod, game and englishclient_mp_common"), "{found:?}");
    assert_eq!(prop_materials(&scratch, &[MAP, "--game", "game"]), ["models/sound"]);
    let gone = &rows(&scratch, "models", &[MAP])[2];
    assert_eq!(
        (&gone["model"], &gone["static_props"], &gone["state"]),
        (&names[0].as_str().into(), &2.into(), &"missing".into())
    );
    assert!(scratch.expect(0, &["check", MAP]).stdout.contains("--game"));
    assert!(scratch.expect(1, &["check", MAP, "--game", "nowhere"]).stderr.contains("nowhere"));
}

#[test]
fn only_worn_skins_count_and_one_that_is_lacking_is_the_first() {
    let scratch = mod_with(&["models/a.mdl"], &[RawProp { skin: 2, ..prop(0) }, RawProp { skin: 7, ..prop(0) }]);
    scratch.write("Mod/mod/models/a.mdl", square_model(&["Models\\Plain", "models/unworn", "world/wall"]));
    assert_eq!(prop_materials(&scratch, &[MAP]), ["models/plain", "world/wall"]);
    assert_eq!(rows(&scratch, "materials", &[MAP]).len(), 3, "the wall is also the world's");
}

#[test]
fn an_odd_prop_does_not_block_the_sound_ones() {
    let scratch = mod_with(&["models/a.mdl"], &[prop(9), RawProp { scale: f32::NAN, ..prop(0) }, prop(0)]);
    scratch.write("Mod/mod/models/a.mdl", square_model(&["models/a"]));
    assert_findings(
        &findings(&scratch, &[MAP]),
        &[("static-props-left-out", "2 static props left out: prop 0 has model 9")],
    );
    assert_eq!(rows(&scratch, "models", &[MAP])[0]["triangles"], 2);

    let mut lump = game_lump(&["models/a.mdl"], &[prop(0)]);
    lump[10] = 12;
    scratch.write(&format!("{MAP}.0023.bsp_lump"), lump);
    assert_findings(&findings(&scratch, &[MAP]), &[("static-props-left-out", "version 12")]);
}

#[test]
fn only_solid_models_of_prop_entities_are_needed_and_they_bring_no_material() {
    let level = cube()
        .entity("prop_dynamic", &[("model", "models/step.mdl"), ("solid", "6")])
        .entity("prop_dynamic_lightweight", &[("model", "models/step.mdl"), ("origin", "1,5 2 3")])
        .entity("prop_dynamic", &[("model", "models/ghost.mdl"), ("solid", "0")])
        .entity("info_spawnpoint_human", &[("model", "models/pilot.mdl")]);
    let scratch = Scratch::new();
    scratch.write("a.bsp", level.to_bsp());
    scratch.write("models/step.mdl", square_model(&["models/step"]));
    assert_findings(&findings(&scratch, &["a.bsp"]), &[("misplaced-entity", "1,5 2 3")]);
    let models = rows(&scratch, "models", &["a.bsp"]);
    assert_eq!((models.len(), &models[0]["entities"]), (1, &1.into()));
    assert_eq!(prop_materials(&scratch, &["a.bsp"]), [""; 0]);
}

#[test]
fn an_animated_model_is_stood_up_to_fit_its_hull() {
    let scratch = mod_with(&["models/a.mdl"], &[RawProp { angles: [0.0, 0.0, 90.0], scale: 4.0, ..prop(0) }]);
    let picture_with = |hull: [f32; 6]| {
        let mut model = square_model(&["models/a"]);
        model[156] = 0;
        model[108..132].copy_from_slice(&hull.map(f32::to_le_bytes).concat());
        scratch.write("Mod/mod/models/a.mdl", model);
        scratch.expect(0, &["render", MAP, "top.png", "--force"]);
        worldkiln::picture::Image::from_png(&scratch.read("top.png")).unwrap()
    };
    // As stored it faces +x, and is edge-on from above. Stood up it faces +y, which the roll turns upwards.
    let is_prop = |pixel: &&[u8]| **pixel == [0xF2, 0x8E, 0x2B, 0xFF];
    let [as_stored, turned] = [[0.0, -32.0, -32.0, 0.0, 32.0, 32.0], [-32.0, 0.0, -32.0, 32.0, 0.0, 32.0]]
        .map(|hull| picture_with(hull).rgba().chunks(4).filter(is_prop).count());
    assert!(as_stored < 200 && turned > 200_000, "{as_stored} and {turned}");
    assert_findings(&findings(&scratch, &[MAP]), &[("animated-model", "models/a.mdl")]);
}

proptest! {
    #![proptest_config(common::seeded(500))]

    #[test]
    fn a_damaged_model_is_read_or_named(changes in prop::collection::vec((0..1450_usize, any::<u8>()), 1..40)) {
        let mut model = square_model(&["models/a", "models/b"]);
        changes.into_iter().for_each(|(at, byte)| model[at] = byte);
        let (folder, options) = (MemoryFolder::from_iter([("models/a.mdl".to_owned(), model)]), Options::default());
        let document = Document::read(&map_of(&["models/a.mdl"], &[prop(0)]), &options).unwrap();
        let found = document.check(&Context::new("a.bsp", &folder), &options).unwrap();
        let codes: Vec<&str> = found.iter().map(|finding| finding.code).filter(|code| *code != "no-game-folder").collect();
        prop_assert!(matches!(codes[..], [] | ["animated-model"] | ["static-props-left-out", "unreadable-model"]), "{codes:?}");
    }
}
