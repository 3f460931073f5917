use std::io::{Seek, SeekFrom, Write};

use serde_json::json;
use worldkiln::Severity;
use worldkiln::firefall::vtex::{INDEX_NAME, TileRow};

use crate::support::*;

#[test]
fn a_packed_set_is_clean_in_every_mode() {
    for mode in [1, 13, 15, 16] {
        assert_eq!(Files::pack("row-major", 4, mode, waves).check(false), []);
    }
}

#[test]
fn one_changed_byte_names_level_row_and_assets() {
    let tile = Files::usual().row(0, 2052);
    for at in [5, 9, 12, 13, tile.size / 2, tile.size - 3, tile.size - 1] {
        let mut files = Files::usual();
        files.level(0)[(tile.offset + u64::from(at)) as usize] ^= 0x10;
        let findings = serde_json::to_value(files.check(false)).unwrap();
        let seen = ["code", "severity", "level", "row", "x", "y", "assets"].map(|key| findings[0][key].clone());
        assert_eq!(json!(seen), json!(["tile-damaged", "error", 0, 2052, 4, 2, [20, 21, 22]]), "byte {at}");
        assert_eq!(findings.as_array().unwrap().len(), 1);
        assert_eq!(files.check(true), []);
    }
}

#[test]
fn damage_to_a_levels_only_tile_is_not_taken_for_another_build() {
    for mode in [13, 16] {
        let mut files = Files::pack("row-major", 4, mode, waves);
        files.level(4)[100] ^= 1;
        assert_eq!(codes(&files.check(false)), ["tile-damaged"]);
    }
}

#[test]
fn a_few_wrong_checksums_are_not_taken_for_another_build() {
    let mut files = Files::usual();
    (1..=3).for_each(|row| files.set_row(0, row, TileRow { crc: 0, ..files.row(0, row) }));
    assert_eq!(codes(&files.check(false)), ["tile-damaged"; 3]);
}

#[test]
fn a_cut_file_is_one_finding() {
    let boundary = Files::usual().row(0, 1025).offset as usize;
    for length in [0, 5, boundary, boundary + 100, Files::usual().level(0).len() - 1] {
        let mut files = Files::usual();
        files.level(0).truncate(length);
        for quick in [false, true] {
            assert_eq!(codes(&files.check(quick)), ["level-cut"], "{length} bytes");
        }
    }
}

#[test]
fn a_file_from_another_build_is_one_finding() {
    let other = Files::pack("row-major", 4, 16, |width, height, seed| waves(width, height, seed + 100));
    for (index, mut levels) in [(Files::usual(), other.clone()), (other, Files::usual())] {
        for level in [0, 2, 5] {
            let mut files = index.clone();
            *files.level(level) = levels.level(level).clone();
            for quick in [false, true] {
                assert_eq!(codes(&files.check(quick)), ["level-other-build"], "level {level}");
            }
        }
    }
}

#[test]
fn bad_rows_and_modes_are_named_and_the_other_tiles_still_checked() {
    let mut files = Files::usual();
    let [first, second, third, fourth] = [1, 2, 3, 1025].map(|row| files.row(0, row).offset as usize);
    files.level(0)[first + 8] = 0;
    files.level(0)[second + 8] = 77;
    files.level(0)[third + 5..][..3].fill(0xFF);
    files.level(0)[fourth..][..200].fill(0);
    files.set_row(0, 1026, TileRow { offset: u64::MAX - 1, ..files.row(0, 1026) });
    files.set_row(0, 1027, TileRow { size: u32::MAX, ..files.row(0, 1027) });
    files.set_row(0, 1028, TileRow { crc: 1, ..files.row(0, 1028) });
    let findings = files.check(false);
    let found: Vec<_> =
        findings.iter().map(|finding| format!("{} {}", finding.code, finding.detail("row").unwrap())).collect();
    let expected = [
        "tile-damaged 3",
        "tile-damaged 1025",
        "tile-damaged 1028",
        "tile-mode-unknown 2",
        "tile-mode-unsupported 1",
        "tile-outside-file 1026",
        "tile-outside-file 1027",
    ];
    assert_eq!(found, expected);
    assert!(findings[0].message.contains("16,777,215") && findings[1].message.contains("zeros"));
}

#[test]
fn thousands_of_damaged_tiles_are_summed_up() {
    let mut files = Files::usual();
    let end = files.level(0).len() as u64;
    files.level(0).resize(end as usize + 5000 * 20, 0);
    files.edit_index(|index| {
        let rows = (0..5000).map(|at| {
            (
                10 * 1024 + at / 100 * 1024 + at % 100,
                Some(TileRow { offset: end + u64::from(at) * 20, crc: 0, size: 20 }),
            )
        });
        index.set_tiles(0, rows).unwrap();
        index.images.push(worldkiln::firefall::vtex::ImageRecord {
            offset: [0, 10, 100, 50],
            hashes: [3_852_682_899, 0, 0],
            ..index.images[0]
        });
    });
    let findings = serde_json::to_value(files.check(false)).unwrap();
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
    assert_eq!(json!(["code", "tiles", "assets"].map(|key| &findings[0][key])), json!(["tile-damaged", 5000, [7]]));
}

#[test]
fn a_table_that_unpacks_to_a_huge_size_spoils_only_its_level() {
    let mut files = Files::usual();
    let index = files.0.get_mut(INDEX_NAME).unwrap();
    let start = 8 + 2 * 76;
    let length = u32::from_le_bytes(index[start..][..4].try_into().unwrap()) as usize;
    // FastLZ level 2: one literal, then one match of about a gigabyte.
    let bomb = [&[0x20, 0xFF, 0xE0][..], &[0xFF; 4 << 20], &[0, 0]].concat();
    index.splice(start..start + 4 + length, (bomb.len() as u32).to_le_bytes().into_iter().chain(bomb));
    files.level(1)[50] ^= 1;
    assert_eq!(codes(&files.check(false)), ["table-too-large", "tile-damaged"]);
    assert_eq!(Files::usual().index().diff(&files.index()).unwrap()[0].code, "table-unreadable");
    let scratch = files.on_disk();
    assert!(scratch.expect(0, &words("vtex export vt --asset 20 --out-dir out")).stdout.contains("level 1"));
}

#[test]
fn an_ordinary_install_passes_and_is_explained() {
    let files = Files::usual().without_levels(0..3);
    let findings = files.check(false);
    assert_eq!((codes(&findings), findings[0].severity), (vec!["level-missing"], Severity::Note));
    let message = &findings[0].message;
    assert!(
        message.starts_with("levels 3 to 6 are here, as in an ordinary install; levels 0 to 2 (18 tiles,")
            && message.contains("8 times"),
        "{message}"
    );
    files.on_disk().expect(0, &words("check vt/static.vtex4 --strict"));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a file system that makes sparse files unasked")]
fn tiles_beyond_4_gib_are_read_and_appended_to() {
    const GAP: u64 = (1 << 32) + 12_345;
    let mut files = Files::usual();
    files.edit_index(|index| {
        let moved: Vec<_> = index
            .table(0)
            .unwrap()
            .tiles()
            .map(|(row, tile)| (row, Some(TileRow { offset: tile.offset + GAP, ..tile })))
            .collect();
        index.set_tiles(0, moved).unwrap();
    });
    let scratch = files.on_disk();
    let mut file = std::fs::File::create(scratch.path("vt/static.vtex0")).unwrap();
    file.seek(SeekFrom::Start(GAP)).unwrap();
    file.write_all(files.level(0)).unwrap();
    scratch.write("new.png", waves(360, 240, 77).to_png().unwrap());
    scratch.expect(0, &words("vtex replace vt --asset 11 new.png"));
    assert_eq!(scratch.expect(0, &words("check vt --json")).json()[0]["findings"], json!([]));
    scratch.expect(0, &words("vtex export vt --asset 11,20 --out-dir out"));
    assert!(psnr(&read_png(&scratch, "out/11.png"), &waves(360, 240, 77)) > 30.0);
    assert!(psnr(&read_png(&scratch, "out/20.png"), &waves(240, 360, 20)) > 30.0);
}
