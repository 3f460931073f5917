use serde_json::json;
use worldkiln::firefall::vtex::{INDEX_NAME, Index};
use worldkiln::picture::Image;

use crate::common::{Scratch, corpus, corpus_files};
use crate::support::*;

const SETS: [(&str, &str, u32); 2] = [
    ("synthetic/vtex-row-major-border-4", "row-major", 4),
    ("synthetic/vtex-column-major-border-2", "column-major", 2),
];

fn load(set: &str) -> Files {
    let paths =
        std::fs::read_dir(corpus(set)).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    Files(
        paths
            .map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(path).unwrap()))
            .collect(),
    )
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn both_sets_are_understood_unaided() {
    for (set, order, border) in SETS {
        let (scratch, folder) = (Scratch::new(), corpus(set));
        let folder = folder.to_str().unwrap();
        let info = &scratch.expect(0, &["info", folder, "--json"]).json()[0];
        assert_eq!(
            json!([info["order"], info["border"], info["evidence_border"]["basis"]]),
            json!([order, border, "pixels"])
        );
        assert_eq!(scratch.expect(0, &["check", folder, "--json"]).json()[0]["findings"], json!([]));
        scratch.expect(0, &["vtex", "export", folder, "--all", "--out-dir", "."]);
        for expected in corpus_files(set, "png") {
            let exported = read_png(&scratch, expected.file_name().unwrap().to_str().unwrap());
            // Alpha is exact, so the colours alone are 1.25 dB lower.
            assert!(
                psnr(&exported, &Image::from_png(&std::fs::read(&expected).unwrap()).unwrap()) > 31.25,
                "{expected:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn an_index_survives_writing_and_json() {
    for (set, ..) in SETS {
        let files = load(set);
        let (index, back) = (files.index(), Index::from_json(&files.index().to_json().unwrap()).unwrap());
        assert!(index.to_bytes().unwrap() == files.0[INDEX_NAME]);
        assert_eq!(index.images, back.images);
        (0..7).for_each(|level| assert_eq!(index.table(level), back.table(level)));
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn damage_and_the_other_sets_files_are_told_apart() {
    let [first, second] = SETS.map(|(set, ..)| load(set));
    for (own, mut other) in [(first.clone(), second.clone()), (second, first)] {
        for level in 0..7 {
            let mut files = own.clone();
            *files.level(level) = other.level(level).clone();
            assert_eq!(codes(&files.check(false)), ["level-other-build"], "level {level}");
        }
        for (_, tile) in own.index().table(0).unwrap().tiles() {
            let mut files = own.clone();
            files.level(0)[(tile.offset + u64::from(tile.size) / 2) as usize] ^= 1;
            assert_eq!(codes(&files.check(false)), ["tile-damaged"]);
        }
    }
}
