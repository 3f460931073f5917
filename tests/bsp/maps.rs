//! The map itself: its entity files, tool surfaces and brushes, and the common commands.

use serde_json::Value;

use crate::common::Scratch;
use crate::level::{Level, cube, words};
use crate::raw::{game_lump, map_with, prop};
use crate::{assert_findings, findings, rows};

const SPAWN: &str = "ENTITIES01\n{\n\"classname\" \"info_spawnpoint_human\"\n\"origin\" \"9 9 0\"\n}\n";

fn with_map(bytes: Vec<u8>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.bsp", bytes);
    scratch
}

fn info(scratch: &Scratch) -> Value {
    scratch.expect(0, &["info", "a.bsp", "--json"]).json().remove(0)
}

#[test]
fn only_the_entity_files_that_the_map_lists_are_read() {
    let scratch = with_map(map_with(&cube(), &[(0x18, b"01* env spawn extra\0".to_vec())]));
    ["a_spawn.ent", "a_extra.ent", "a_script.ent"].into_iter().for_each(|name| scratch.write(name, SPAWN));
    assert_eq!(info(&scratch)["spawn_points"], 2);
    let wanted = [("missing-entity-file", "a_env.ent"), ("unlisted-entity-file", "a_script.ent")];
    assert_findings(&findings(&scratch, &["a.bsp"]), &wanted);

    scratch.write("a.bsp", cube().to_bsp());
    assert_eq!(info(&scratch)["entity_files"], serde_json::json!(["a_script.ent", "a_spawn.ent"]));
}

#[test]
fn an_undecodable_byte_matters_only_in_a_value_that_is_used() {
    let scratch = with_map(cube().to_bsp());
    scratch.write("a_spawn.ent", [SPAWN.as_bytes(), b"// caf\xE9\n{\"message\" \"caf\xE9\"}"].concat());
    assert_findings(&findings(&scratch, &["a.bsp"]), &[]);
    scratch.write("a_script.ent", b"{\n\"classname\" \"prop_dynamic\"\n\"model\" \"models/caf\xE9.mdl\"}");
    let said = scratch.expect(1, &["check", "a.bsp"]).stdout;
    assert!(said.contains("line 3") && said.contains("UTF-8"), "{said}");
}

#[test]
fn tools_are_no_materials() {
    let tools = [
        "common/toolsnodraw",
        "TOOLS\\caulk",
        "common/caulk",
        "tools/toolsclip_titan",
        "tools/toolsplayerclip",
        "skybox/a",
    ];
    let level = tools.into_iter().fold(cube(), |level, name| level.face(name, [0.0; 3], [9.0, 9.0, 0.0], 1));
    let scratch = with_map(level.to_bsp());
    assert_eq!(rows(&scratch, "materials", &["a.bsp"]).len(), 1);
    assert_eq!((&info(&scratch)["triangles"], &info(&scratch)["clip_triangles"]), (&12.into(), &2.into()));
}

#[test]
fn the_top_bit_of_a_position_index_is_cleared() {
    let mut vertices = cube().lumps().swap_remove(0x48);
    vertices.chunks_mut(36).for_each(|vertex| vertex[3] |= 0x80);
    assert_eq!(
        info(&with_map(map_with(&cube(), &[(0x48, vertices)])))["bounds"],
        info(&with_map(cube().to_bsp()))["bounds"]
    );
}

#[test]
fn a_clip_brush_without_a_mesh_becomes_its_faces() {
    // The last face is there for its name: the world model is given only the first six.
    let level = cube().face("tools/toolsclip", [0.0; 3], [9.0, 9.0, 0.0], 1).spawn("9 9 0");
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let brush =
        |planes: u8| [floats(&[100.0, 100.0, 50.0]), vec![0, planes, 0, 0], floats(&[50.0; 3]), vec![0; 4]].concat();
    let slope = std::f32::consts::FRAC_1_SQRT_2;
    let map = |planes: u8, sides: usize| {
        with_map(map_with(
            &level,
            &[
                (0x0E, words(&[0, 0, 0, 0, 0, 0, 0, 6], 32)),
                (0x5C, brush(planes)),
                (0x5E, [6, 0].repeat(sides)),
                (0x5D, vec![1, 0]),
                (0x55, words(&[0, 0, 0, 0, 0, 0, 2], 28)),
                (0x01, floats(&[0.0, 0.0, 0.0, 0.0, slope, 0.0, slope, 150.0 * slope])),
            ],
        ))
    };
    assert_eq!(info(&map(0, 6))["clip_triangles"], 12);
    // Cut along its diagonal, the box is a wedge: three rectangles and two triangles.
    assert_eq!(info(&map(1, 7))["clip_triangles"], 8);
    assert_findings(&findings(&map(1, 6), &["a.bsp"]), &[("unreadable-brushes", "brush sides")]);
}

#[test]
fn check_says_what_a_bake_would_lack() {
    let lacks = |level: Level, wanted: &[(&str, &str)]| {
        assert_findings(&findings(&with_map(level.to_bsp()), &["a.bsp"]), wanted)
    };
    lacks(cube().spawn("9 9 0"), &[]);
    lacks(cube(), &[("no-spawn-point", "")]);
    lacks(cube().spawn("9 9 0").with_last(6, |face| face.uv = [[0.0; 2]; 4]), &[("no-uv-area", "")]);
    lacks(
        cube().spawn("9 9 0").with_last(6, |face| face.material = "tools/toolsskybox".into()),
        &[("no-material", "")],
    );
    let many =
        (0..1024).fold(cube(), |level, index| level.face(&format!("world/{index}"), [0.0; 3], [9.0, 9.0, 0.0], 1));
    lacks(many.spawn("9 9 0"), &[("over-material-limit", "1,025 materials")]);
}

#[test]
fn check_says_when_the_game_s_materials_were_not_searched() {
    let scratch = with_map(cube().spawn("9 9 0").to_bsp());
    let said = scratch.expect(0, &["check", "a.bsp", "--strict"]).stdout;
    assert!(said.contains("note[no-game-folder]") && said.contains("--game DIR"), "{said}");
    assert_eq!(scratch.expect(0, &["check", "a.bsp", "--game", "."]).stdout, "");
}

#[test]
fn an_entity_without_a_place_does_not_block_the_others() {
    let scratch = with_map(cube().spawn("9,5 9 0").spawn("9 9 0").to_bsp());
    assert_findings(&findings(&scratch, &["a.bsp"]), &[("misplaced-entity", "1 entity left out")]);
    assert_eq!(info(&scratch)["spawn_points"], 1);
}

#[test]
fn a_survey_has_what_the_props_show_and_no_name() {
    let scratch = with_map(map_with(&cube(), &[(0x23, game_lump(&["models/secret.mdl"], &[prop(0)]))]));
    let ran = scratch.expect(0, &["survey", "a.bsp", "--json"]);
    let shown = &ran.json()[0]["evidence"]["contents"];
    assert_eq!((&shown["prop_solid_values"], &shown["prop_flag_bits"]), (&serde_json::json!([6]), &0x54.into()));
    assert!(ran.stdout.contains("missing-model") && !ran.stdout.contains("secret"), "{ran:?}");
}

#[test]
fn inspect_names_lumps_and_props_and_stops_at_damage() {
    let map = map_with(&cube(), &[(0x23, game_lump(&["models/a.mdl"], &[prop(0)]))]);
    let listed = with_map(map.clone()).expect(0, &["inspect", "a.bsp"]).stdout;
    for words in
        ["lump 0x50 (meshes)", "6 records of 28 bytes", "prop 0: models/a.mdl at [128, 256, 256]", " 0 unexplained"]
    {
        assert!(listed.contains(words), "{listed}");
    }
    let ran = with_map(map[..map.len() - 1].to_vec()).expect(1, &["inspect", "a.bsp"]);
    assert!(ran.stdout.contains("(meshes)") && ran.stderr.contains("(material sorts) is cut off"), "{ran:?}");
}

#[test]
fn a_folder_s_maps_of_other_games_are_passed_over() {
    let scratch = Scratch::new();
    scratch.write("maps/a.bsp", cube().spawn("9 9 0").to_bsp());
    scratch.write("maps/source.bsp", b"VBSP\x14\0\0\0");
    scratch.write("maps/apex.bsp", b"rBSP\x32\0\x01\0");
    assert_eq!(scratch.expect(0, &["check", "maps", "--json"]).json().len(), 1);
    assert!(scratch.expect(1, &["info", "maps/apex.bsp"]).stderr.contains("Apex Legends"));
}
