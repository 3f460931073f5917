//! The command line.

use serde_json::json;

use crate::common::{Scratch, corpus, corpus_files};
use crate::raw::{CONCRETE, Raw};

fn scratch_with(raw: &Raw) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.stbsp", raw.bytes());
    scratch
}

#[test]
fn query_charts_the_cell_that_holds_a_position() {
    let scratch = scratch_with(&Raw::small());
    let chart = scratch.expect(0, &["stbsp", "query", "a.stbsp", "--at", "-384.5,384"]);
    let wanted = [
        "cell -4,3 (x -512 to -384, y 384 to 512): 2 materials, covering 1.3750 cube faces".to_owned(),
        "coverage                        bin 0   4   8   12    finest  material".to_owned(),
        format!("  1.1250  ████████████████████      ···█▂···········       3  {CONCRETE}"),
        "  0.2500  ████▌                     ·····█··········       5  dev/water".to_owned(),
    ];
    assert_eq!(chart.stdout.lines().collect::<Vec<_>>(), wanted);
    assert!(chart.stderr.contains("note[convention-assumed]"));
    let found = scratch.expect(0, &["stbsp", "query", "a.stbsp", "--at", "-384 383 64", "--json"]).json();
    assert_eq!((&found[0]["cell"], &found[0]["materials"][0]["bins"][0]["bin"]), (&json!([-3, 2]), &json!(1)));
    assert!(scratch.expect(0, &["stbsp", "query", "a.stbsp", "--at", "0, 256"]).stdout.contains("nothing is seen"));
    let outside = scratch.expect(1, &["stbsp", "query", "a.stbsp", "--at", "512,256"]);
    assert!(outside.stderr.contains("x -512 to 512 and y 256 to 768"));
    for bad in ["1", "nan,0", "1,5 2,5"] {
        scratch.expect(2, &["stbsp", "query", "a.stbsp", "--at", bad]);
    }
}

#[test]
fn materials_are_ranked() {
    let ranked = scratch_with(&Raw::small()).expect(0, &["stbsp", "materials", "a.stbsp", "--csv"]);
    let wanted = [
        "material,index,kind,seen,cells,finest_bin,peak_coverage,guid".to_owned(),
        "dev/water,2,vmt,true,2,1,0.50001,0x0000000000000000".to_owned(),
        format!("{CONCRETE},0,world,true,1,3,1.125,0x3C9AF4B3C2D1E723"),
        "code_private/depth_vsm,1,prop,false,0,,0,0x43A9D8D429698B9F".to_owned(),
    ];
    assert_eq!(ranked.stdout.lines().collect::<Vec<_>>(), wanted);
}

#[test]
fn a_material_must_be_named_clearly() {
    let scratch = scratch_with(&Raw::small());
    let render = |code, flags: &[&str]| scratch.expect(code, &[&["render", "a.stbsp", "a.svg"], flags].concat()).stderr;
    assert!(render(1, &["--material", "de"]).contains("could be any of 2 materials"));
    assert!(render(1, &["--material", "lava"]).contains("no material has `lava`"));
    assert!(render(2, &["--heat", "finest-bin"]).contains("needs --material"));
    assert!(render(0, &["--material", "#1"]).contains("no cell from which the material is seen"));
}

#[test]
fn names_stay_text_in_exports() {
    let mut raw = Raw::small();
    raw.names[67..76].copy_from_slice(b"=1,\nv 9 #");
    let scratch = scratch_with(&raw);
    let csv = scratch.expect(0, &["convert", "a.stbsp", "-", "--to", "csv"]).stdout;
    assert!(csv.lines().count() == 5 && csv.contains("\n-3,2,\"'=1,\\nv 9 #\",1,0.5000"), "{csv}");
    scratch.expect(0, &["convert", "a.stbsp", "my map.obj", "--cells", "--heat", "dominant"]);
    let obj = String::from_utf8(scratch.read("my map.obj")).unwrap();
    let lines = |start: &str| obj.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!([lines("v "), lines("f "), lines("usemtl "), lines("mtllib my_map.mtl")], [128, 32, 3, 1]);
    assert!(obj.contains("v -384 0 -256\nv -256 0 -256\nv -256 0 -384\nv -384 0 -384\n"));
    assert!(scratch.read("my_map.mtl").starts_with(b"newmtl 00_world_concrete"));
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn the_five_forms_give_the_expected_entries_and_come_back_exactly() {
    let expected = std::fs::read_to_string(corpus("synthetic/stbsp/expected.csv")).unwrap();
    let files = corpus_files("synthetic/stbsp", "stbsp");
    assert_eq!(files.len(), 5);
    for path in &files {
        let (scratch, name) = (Scratch::new(), path.to_str().unwrap());
        let csv = scratch.expect(0, &["convert", name, "-", "--to", "csv"]).stdout;
        assert_eq!((csv.lines().next(), csv.lines().count()), (expected.lines().next(), expected.lines().count()));
        for (found, wanted) in csv.lines().zip(expected.lines()).skip(1) {
            let [found, wanted] = [found, wanted].map(|line| line.rsplit_once(',').unwrap());
            let error = found.1.parse::<f64>().unwrap() - wanted.1.parse::<f64>().unwrap();
            assert!(found.0 == wanted.0 && error.abs() < 1e-4, "{name}: {found:?} is not {wanted:?}");
        }
        scratch.expect(0, &["convert", name, "a.json"]);
        scratch.expect(0, &["convert", "a.json", "a.stbsp"]);
        assert!(scratch.read("a.stbsp") == std::fs::read(path).unwrap(), "{name}");
        scratch.expect(0, &["check", "--strict", name]);
        scratch.expect(0, &["diff", name, files[0].to_str().unwrap()]);
    }
}
