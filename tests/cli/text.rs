//! Text and pictures as people save them, from the corpus's cases.

use serde_json::{Value, json};

use crate::common::{Ran, Scratch, corpus};

/// Runs a command in which `@NAME` is a file of the corpus.
#[track_caller]
fn run(scratch: &Scratch, code: i32, line: &str) -> Ran {
    let word = |word: &str| word.strip_prefix('@').map_or(word.to_owned(), |name| corpus(name).display().to_string());
    let words: Vec<String> = line.split(' ').map(word).collect();
    scratch.expect(code, &words.iter().map(String::as_str).collect::<Vec<_>>())
}

#[track_caller]
fn bake(scratch: &Scratch, code: i32, flags: &str) -> Ran {
    run(scratch, code, &format!("stbsp bake @synthetic/room/room.bsp a.stbsp --force --quality draft {flags}"))
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_byte_of_another_encoding_in_a_name_is_refused_with_its_line() {
    for name in ["one-bad-byte", "windows-1252"] {
        let ran = run(&Scratch::new(), 1, &format!("stbsp materials @cases/files/{name}.json"));
        assert!(ran.stderr.contains("UTF-8") && ran.stderr.contains("line "), "{ran:?}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn comments_and_quotes_in_a_list_of_materials_make_no_textures() {
    let scratch = Scratch::new();
    for (name, textures) in [
        ("comment", json!([{ "name": "world/test/floor_col" }, { "name": "world/test/wall_col" }])),
        ("comment-with-comma", json!([{ "name": "world/test/wall_col" }])),
        ("quoted-spaces", json!([{ "name": "world/test/old brick" }])),
    ] {
        assert_eq!(bake(&scratch, 0, &format!("--vmt @cases/files/vmt-{name}.txt")).stderr, "");
        let document: Value = serde_json::from_str(&run(&scratch, 0, "convert a.stbsp - --to json").stdout).unwrap();
        assert_eq!(document["textures"], textures);
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn separators_in_a_list_of_probes_are_never_misread() {
    let scratch = Scratch::new();
    for name in ["point", "comma"] {
        let ran = bake(&scratch, 1, &format!("--probes @cases/files/probes-thousands-{name}.csv"));
        assert!(ran.stderr.contains("line "), "{ran:?}");
    }
    assert_eq!(bake(&scratch, 0, "--json --probes @cases/files/probes-quoted-semicolon.csv").json()[0]["probes"], 2);
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn quotes_in_a_table_of_costs_hide_separators() {
    for name in ["quoted-semicolon", "semicolon-and-space"] {
        let ran = run(&Scratch::new(), 0, &format!("castle costs --csv --costs @cases/files/costs-{name}.csv"));
        assert!(ran.stdout.contains("\nhovel,9,"), "{ran:?}");
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn a_pictures_text_chunks_are_skipped() {
    let packed = std::fs::File::open(corpus("cases/files/large-xmp.png.gz")).unwrap();
    let mut png = Vec::new();
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(packed), &mut png).unwrap();
    assert_eq!(worldkiln::picture::Image::from_png(&png).unwrap().width(), 120);
}
