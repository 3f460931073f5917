//! `stbsp compare`, and the suffixes of GUIDs.

use serde_json::{Value, json};
use worldkiln::titanfall::stbsp::{
    Builder, Conventions, CoverageUnit, Entry, Material, StbspFile, Suffix, Suffixes, Version,
};
use worldkiln::{Document, Format, Options};

use crate::common::Scratch;
use crate::raw::codes;

const PIXEL: f32 = 1.0 / 65536.0;

/// One column. Each entry is the index of a cell, a material, a bin and a coverage.
fn file(version: Version, unit: CoverageUnit, materials: &[Material], entries: &[(usize, u16, u8, f32)]) -> StbspFile {
    let (mut cells, mut conventions) = (vec![Vec::new(); 16], Conventions::default());
    conventions.coverage_unit = unit;
    entries.iter().for_each(|&(cell, material, bin, coverage)| cells[cell].push(Entry { material, bin, coverage }));
    let builder = Builder::new(version, conventions, materials).unwrap();
    let column = builder.encode([4, -8], &cells).unwrap();
    builder.finish([column]).unwrap()
}

/// The second has another version, unit and order of materials.
fn pair() -> Scratch {
    let [floor, sign, speck] = ["secret/floor", "secret/sign", "secret/speck"].map(Material::world);
    let entries = [
        (0, 0, 2, 1.0),
        (0, 1, 5, 8.0 * PIXEL),
        (0, 2, 5, 7.0 * PIXEL),
        (1, 0, 2, 0.5),
        (1, 0, 3, 0.5),
        (2, 0, 0, 1.0),
    ];
    let a = file(Version::Titanfall2, CoverageUnit::CubeFaces, &[floor.clone(), sign, speck], &entries);
    let entries = [(0, 1, 2, 1.0), (1, 1, 3, 1.0), (1, 0, 9, 0.25), (7, 1, 0, 1.0), (8, 1, 0, 1.0)];
    let b = file(Version::Apex, CoverageUnit::Pixels, &[Material::prop("secret/speck"), floor], &entries);
    let scratch = Scratch::new();
    scratch.write("a.stbsp", a.to_bytes().unwrap());
    scratch.write("b.stbsp", b.to_bytes().unwrap());
    scratch
}

#[test]
fn the_figures_are_those_worked_out_by_hand() {
    let figures = pair().expect(0, &["stbsp", "compare", "a.stbsp", "b.stbsp", "--json"]).json().remove(0);
    assert_eq!(figures["cells"], json!({"common": 2, "only_a": 1, "only_b": 2}));
    assert_eq!(figures["materials"], json!({"common": 2, "other_guid": 1, "only_a": 1, "only_b": 0}));
    assert_eq!(figures["missed_by_b"], json!({"missed": 1, "of": 3, "share": 0.33333}));
    assert_eq!(figures["missed_by_a"], json!({"missed": 1, "of": 3, "share": 0.33333}));
    let near = |value: &Value, wanted: f64| (value.as_f64().unwrap() - wanted).abs() < 1e-4;
    assert!(
        near(&figures["coverage_error"]["worst"], 1.25) && near(&figures["error_without_mips"]["worst"], 0.25),
        "{figures}"
    );
    let mips = &figures["finest_mip"];
    assert_eq!([&mips["same"], &mips["coarser_by_one"], &mips["mean_shift"]], [&json!(1), &json!(1), &json!(0.5)]);
}

#[test]
fn a_file_is_no_way_from_itself() {
    let figures = pair().expect(0, &["stbsp", "compare", "b.stbsp", "b.stbsp", "--json"]).json().remove(0);
    assert_eq!(figures["coverage_error"], json!({"median": 0.0, "p90": 0.0, "worst": 0.0}));
    assert_eq!([&figures["missed_by_b"]["missed"], &figures["total_coverage"]], [&json!(0), &json!(1.0)]);
}

#[test]
fn names_are_shown_only_when_asked_for() {
    let scratch = pair();
    let ran = scratch.expect(0, &["stbsp", "compare", "a.stbsp", "b.stbsp", "--picture", "heat.svg"]);
    assert!(ran.stdout.contains("2 in common") && !format!("{ran:?}").contains("secret"), "{ran:?}");
    assert!(String::from_utf8(scratch.read("heat.svg")).unwrap().contains("only in B"));
    let table = scratch.expect(0, &["stbsp", "compare", "a.stbsp", "b.stbsp", "--materials", "--csv"]).stdout;
    assert_eq!(table.lines().nth(1), Some("secret/sign,A,1,1,0,0"));
}

#[test]
fn files_with_no_cell_in_common_have_no_error_figure() {
    let [a, b] =
        [0, 1].map(|cell| file(Version::Apex, CoverageUnit::CubeFaces, &[Material::world("a")], &[(cell, 0, 0, 1.0)]));
    let comparison = a.compare(&b).unwrap();
    assert_eq!(json!(comparison.summary())["coverage_error"], Value::Null);
    assert!(!comparison.summary().to_string().contains("median") && comparison.render("").is_ok());
}

#[test]
fn every_suffix_is_known_and_survives_the_document() {
    let mut materials: Vec<Material> = Suffix::ALL.iter().map(|&suffix| Material::in_rpak("a", suffix)).collect();
    materials.push(Material::in_rpak("b", Suffix::Skn));
    let file = file(Version::Apex, CoverageUnit::CubeFaces, &materials, &[(0, 0, 0, 1.0)]);
    assert_eq!(codes(&file), [""; 0]);
    assert_eq!((file.suffixes().world, file.suffixes().prop), (Suffixes::of(Version::Apex).world, Suffix::Skn));

    let (bytes, options) = (file.to_bytes().unwrap(), Options::default());
    let convert =
        |bytes: &[u8], format| Document::read(bytes, &options).unwrap().convert(format, "a", &options).unwrap().bytes;
    assert_eq!(convert(&convert(&bytes, Format::Json), Format::Stbsp), bytes);
}

#[test]
fn a_survey_of_the_game_gives_the_commands_that_compare_a_level() {
    let scratch = Scratch::new();
    for level in ["mp_a", "mp_no_archive", "sp_a"] {
        scratch.write(&format!("My Game/r2/maps/{level}.stbsp"), pair().read("a.stbsp"));
    }
    for level in ["mp_a", "sp_a"] {
        scratch.write(&format!("My Game/vpk/englishclient_{level}.bsp.pak000_dir.vpk"), "");
    }
    for folder in ["My Game", "My Game/r2/maps"] {
        let ran = scratch.expect(0, &["survey", folder]);
        let wanted = "bake mp_a/maps/mp_a.bsp mp_a/ours.stbsp --game \"My Game\" --like \"My Game/r2/maps/mp_a.stbsp\"";
        assert!(ran.stderr.replace('\\', "/").contains(wanted) && !ran.stdout.contains("mp_a"), "{ran:?}");
    }
}
