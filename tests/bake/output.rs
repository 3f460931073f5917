//! What is written, and what is said.

use worldkiln::titanfall::stbsp::{self, Material, StbspFile, Version};

use crate::level::{cube, field};
use crate::*;

fn written(scratch: &Scratch) -> StbspFile {
    StbspFile::read(&scratch.read("out.stbsp"), &stbsp::Options::default()).unwrap()
}

fn with_materials(number: u16) -> Level {
    (1..number).fold(cube(), |level, n| level.face(&format!("world/m{n}"), [1.0, 0.0, 0.0], [1.0, 1.0, 1.0], 1))
}

#[test]
fn materials_get_their_guid_unless_they_are_listed_as_vmt() {
    let level = cube().face("World\\Concrete\\concrete_plates_plain_wet_bm", [0.0, 0.0, 1.0], [99.0, 99.0, 1.0], 1);
    let scratch = scratch_with(&level);
    scratch.write("vmt.txt", "# mine\r\nmaterials\\World\\Wall.vmt world/wall_col.vtf\r\nworld/typo\r\n");
    assert_says(bake_in(&scratch, "map.bsp", &["--vmt", "vmt.txt"]).finding("unused-vmt").unwrap(), "world/typo");
    let materials = written(&scratch).materials();
    assert_eq!(materials[0].guid, 0x3C9A_F4B3_C2D1_E723);
    assert_eq!(materials[1], Material::vmt("world/wall", ["world/wall_col"]));
}

#[test]
fn too_many_materials_for_the_version_are_refused() {
    assert_eq!(bake(&with_materials(1024), &[]).report["materials"], 1024);
    let scratch = scratch_with(&with_materials(1025));
    assert_says(&refusal_in(&scratch, "map.bsp", &[]), "1,025 materials, and version 8.0 holds at most 1,024");
    bake_in(&scratch, "map.bsp", &["--stbsp-version", "8.1"]);
    assert_eq!(written(&scratch).version(), Version::Apex);
}

#[test]
fn like_takes_version_and_conventions_from_another_file() {
    let scratch = scratch_with(&field());
    let plain = bake_in(&scratch, "map.bsp", &[]);
    let form = ["--stbsp-version", "8.1", "--pair-order", "coverage-first", "--column-order", "y-outer"];
    scratch.expect(0, &[&["stbsp", "bake", "map.bsp", "retail.stbsp"][..], &form].concat());
    assert_ne!(scratch.read("out.stbsp"), scratch.read("retail.stbsp"));
    assert_eq!(bake_in(&scratch, "map.bsp", &["--like", "retail.stbsp"]).cells, plain.cells);
    assert_eq!(scratch.read("out.stbsp"), scratch.read("retail.stbsp"));
    bake_in(&scratch, "map.bsp", &["--like", "retail.stbsp", "--stbsp-version", "8.0"]);
    assert_eq!(written(&scratch).version(), Version::Titanfall2);
}

#[test]
fn the_summary_gives_probes_cells_materials_and_time() {
    let scratch =
        scratch_with(&field().spawn("64 64 500").face("world/hidden", [0.0, 0.0, -9.0], [9.0, 9.0, -9.0], -1));
    let said = scratch.expect(0, &["stbsp", "bake", "map.bsp", "out.stbsp"]).stdout;
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&said, " s: streaming data stbsp version 8.0 probes 73 cells 64 materials 2 (1 seen)");
    assert_eq!(scratch.command(&["stbsp", "bake", "map.bsp", "-"]).output().unwrap().stdout, scratch.read("out.stbsp"));
    assert_says(&scratch.expect(1, &["stbsp", "bake", "map.bsp", "out.stbsp"]).stderr, "--force");
    scratch.expect(2, &["stbsp", "bake", "map.bsp", "map.bsp", "--force"]);
}

#[test]
fn probes_that_see_nothing_are_reported() {
    let baked = look(&field(), "500 500 -64");
    assert!(baked.cells.is_empty());
    assert_says(baked.finding("nothing-seen").unwrap(), "1 cell");
}

#[test]
fn progress_ends_at_the_number_of_probes() {
    use worldkiln::titanfall::bake::{Options, Scene, bake};
    let reports = std::sync::Mutex::new(BTreeSet::new());
    let scene = Scene::read(&field().to_bsp(), worldkiln::Context::default()).unwrap();
    bake(&scene, &Options::default(), &|done, total| assert!(reports.lock().unwrap().insert((done, total)))).unwrap();
    assert_eq!(reports.into_inner().unwrap(), [16, 32, 48, 64].map(|done| (done, 64)).into());
}

#[test]
fn the_sample_bakes_to_its_own_streaming_data_and_draws_with_its_outline() {
    let scratch = Scratch::new();
    worldkiln::titanfall::bake::sample().unwrap().iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    let baked = bake_in(&scratch, "mp_outpost.bsp", &[]);
    assert_eq!((baked.cells.len(), baked.heights_in([-7, 6])), (32 * 24, vec![72, 272, 480]));
    assert_eq!(scratch.read("out.stbsp"), scratch.read("mp_outpost.stbsp"));
    scratch.expect(0, &["render", "out.stbsp", "plain.svg"]);
    scratch.expect(0, &["render", "out.stbsp", "outlined.svg", "--map", "mp_outpost.bsp"]);
    assert!(scratch.read("outlined.svg").len() > scratch.read("plain.svg").len() + 1000);
}
