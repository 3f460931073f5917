use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::{INDEX_NAME, ReplaceOptions, TileView};

use crate::support::*;

#[test]
fn every_level_comes_out_as_if_packed_anew() {
    let old = Files::usual();
    let scratch = old.on_disk();
    scratch.write("new.png", waves(360, 240, 99).to_png().unwrap());
    scratch.expect(0, &words("vtex replace vt --asset 11 new.png"));
    assert!(scratch.read("vt/static.vtex_idx.1.bak") == old.0[INDEX_NAME]);
    let new = Files(old.0.keys().map(|name| (name.clone(), scratch.read(&format!("vt/{name}")))).collect());
    assert_eq!(new.check(false), []);

    let anew = Files::pack("row-major", 4, 13, |width, height, asset| {
        waves(width, height, if asset == 11 { 99 } else { asset })
    });
    let (old, new, anew) = (old.open(), new.open(), anew.open());
    for level in 0..7 {
        for (row, _) in new.index().table(level).unwrap().tiles() {
            let [old, new, anew] = [&old, &new, &anew].map(|set| set.tile(level, row).unwrap());
            assert!(psnr(&new.image(1).unwrap(), &anew.image(1).unwrap()) > 38.0, "level {level}, row {row}");
            assert!(old.blocks(0) == new.blocks(0) && old.blocks(2) == new.blocks(2));
        }
    }
    // The neighbouring image's border follows, and its own texels stay.
    assert_ne!(old.tile(0, 1028), new.tile(0, 1028));
    assert!(matches!(old.tile_view(0, 4, 1, 1), Ok(TileView::Pixels(_))));
    assert_eq!(old.tile_view(0, 4, 1, 1), new.tile_view(0, 4, 1, 1));
}

#[test]
fn the_set_passes_check_at_every_moment_before_the_swap() {
    let mut files = Files::usual();
    let replacement = files
        .open()
        .replace(AssetId::new(20).unwrap(), &waves(240, 360, 5), ReplaceOptions::default(), &|_, _| {})
        .unwrap();
    assert_eq!(replacement.appendices.len(), 7);
    for appendix in &replacement.appendices {
        assert_eq!(files.level(appendix.level).len() as u64, appendix.offset);
        for part in appendix.bytes.chunks(appendix.bytes.len() / 2 + 1) {
            files.level(appendix.level).extend(part);
            for quick in [false, true] {
                assert!(codes(&files.check(quick)).iter().all(|code| *code == "level-unused-bytes"));
            }
        }
    }
}

#[test]
fn an_ordinary_install_takes_its_own_export_or_the_full_size() {
    let scratch = Files::usual().without_levels(0..3).on_disk();
    for (name, [width, height], colour) in
        [("small.png", [45, 30], [255, 0, 0, 255]), ("full.png", [360, 240], [0, 0, 255, 255])]
    {
        scratch.write(name, picture(width, height, |_, _| colour).to_png().unwrap());
        assert!(scratch.expect(0, &["vtex", "replace", "vt", "--asset", "10", name]).stderr.contains("levels 0 to 2"));
        scratch.expect(0, &words("vtex export vt --asset 10 --out-dir out --force"));
        assert!(psnr(&read_png(&scratch, "out/10.png"), &picture(45, 30, |_, _| colour)) > 25.0);
    }
    assert!(scratch.path("vt/static.vtex_idx.2.bak").exists());
}

#[test]
fn a_refusal_changes_nothing() {
    let (mut damaged, mut cut) = (Files::usual(), Files::usual());
    damaged.level(5)[40] ^= 1;
    cut.level(1).pop();
    for (files, flags, cause) in [
        (Files::usual(), "--asset 10", "--resize"),
        (Files::usual(), "--asset 99", "not in this index"),
        (damaged, "--asset 10 --resize", "row 0 of level 5"),
        (cut, "--asset 10 --resize", "lacks 1 tile"),
    ] {
        let scratch = files.on_disk();
        scratch.write("new.png", waves(100, 100, 1).to_png().unwrap());
        let stderr = scratch.expect(1, &words(&format!("vtex replace vt new.png {flags}"))).stderr;
        assert!(stderr.contains(cause), "{stderr}");
        assert!(files.0.iter().all(|(name, bytes)| scratch.read(&format!("vt/{name}")) == *bytes));
        assert_eq!(std::fs::read_dir(scratch.path("vt")).unwrap().count(), 8);
    }
}
