use worldkiln::firefall::vtex::{TileFault, TileView};

use crate::support::*;

#[test]
fn every_asset_comes_out_as_it_went_in_whatever_the_threads() {
    let scratch = Files::pack("morton", 3, 1, waves).on_disk();
    scratch.expect(0, &words("vtex export vt --all --out-dir one --jobs 1"));
    scratch.expect(0, &words("vtex export vt --all --out-dir many --jobs 5"));
    for (asset, [width, height]) in [(10, [366, 244]), (12, [366, 244]), (21, [244, 366])] {
        assert!(psnr(&read_png(&scratch, &format!("one/{asset}.png")), &waves(width, height, asset)) > 30.0);
        assert_eq!(scratch.read(&format!("one/{asset}.png")), scratch.read(&format!("many/{asset}.png")));
    }
    assert!(scratch.expect(1, &words("vtex export vt --all --out-dir one")).stderr.contains("--force"));
}

#[test]
fn a_coarse_level_is_the_picture_averaged_down() {
    let scratch = Files::usual().without_levels(0..1).on_disk();
    scratch.expect(0, &words("vtex export vt --asset 10 --out-dir out"));
    let full = waves(360, 240, 10);
    let averaged = picture(180, 120, |x, y| {
        let channel =
            |channel, (dx, dy)| u32::from(full.rgba()[(((2 * y + dy) * 360 + 2 * x + dx) * 4 + channel) as usize]);
        [0, 1, 2, 3]
            .map(|at| ([(0, 0), (1, 0), (0, 1), (1, 1)].map(|step| channel(at, step)).iter().sum::<u32>() / 4) as u8)
    });
    assert!(psnr(&read_png(&scratch, "out/10.png"), &averaged) > 30.0);
    assert!(
        scratch.expect(1, &words("vtex export vt --asset 10 --level 0 --out-dir no")).stderr.contains("levels 1 to 6")
    );
}

#[test]
fn a_region_a_tile_and_the_viewers_tile_agree() {
    let mut files = Files::usual();
    let scratch = files.on_disk();
    scratch.expect(0, &words("vtex export vt --region 2,1,1,1 --layer 2 --out-dir out"));
    let region = read_png(&scratch, "out/region-2-1-1x1-layer2.png");
    assert_eq!(files.open().tile_view(0, 2, 1, 2), Ok(TileView::Pixels(region.clone())));

    scratch.expect(0, &words("vtex tile vt --level 0 --x 2 --y 1 --layer 2 --output tile.PNG"));
    assert_eq!(read_png(&scratch, "tile.PNG").rgba()[(4 * 128 + 4) * 4..][..480], region.rgba()[..480]);
    scratch.expect(0, &words("vtex tile vt --level 0 --row 1026 --output tile.bin"));
    let row = files.row(0, 1026);
    assert_eq!(scratch.read("tile.bin"), files.level(0)[row.offset as usize..][..row.size as usize]);
    assert!(
        scratch
            .expect(1, &words("vtex tile vt --level 0 --row 0 --output no.bin"))
            .stderr
            .contains("nearest row with a tile is 1")
    );
}

#[test]
fn a_damaged_tile_is_reported_and_the_rest_exported() {
    let mut files = Files::usual().without_levels(6..7);
    files.level(0)[8] = 77;
    let set = files.open();
    let views = [(0, 1, 0), (0, 0, 0), (6, 0, 0)].map(|(level, x, y)| set.tile_view(level, x, y, 0).unwrap());
    assert_eq!(views, [TileView::Damaged(TileFault::UnknownMode(77)), TileView::Empty, TileView::Missing]);

    let scratch = files.on_disk();
    assert!(scratch.expect(1, &words("vtex export vt --all --out-dir out")).stderr.contains("tile-mode-unknown"));
    let full = waves(360, 240, 10);
    let holed =
        picture(
            360,
            240,
            |x, y| if x < 120 && y < 120 { [0; 4] } else { full.rgba().as_chunks().0[(y * 360 + x) as usize] },
        );
    assert!(psnr(&read_png(&scratch, "out/10.png"), &holed) > 30.0);
    assert!(psnr(&read_png(&scratch, "out/20.png"), &waves(240, 360, 20)) > 30.0);
}

#[test]
fn shared_and_unknown_hashes_get_names_of_their_own() {
    let mut files = Files::usual();
    files.edit_index(|index| index.images[1].hashes = [index.images[0].hashes[1], 1, 0]);
    let written = files.on_disk().expect(0, &words("vtex export vt --all --out-dir . --json")).json();
    let names: Vec<_> = written.iter().map(|line| &line["output"].as_str().unwrap()[2..]).collect();
    assert_eq!(names, ["10.png", "11.png", "12.png", "11-image1-layer0.png", "image1-layer1.png"]);
}

#[test]
fn a_bare_overview_is_the_used_part_of_the_atlas() {
    let scratch = Files::usual().on_disk();
    scratch.expect(0, &words("render vt bare.png --bare --layer 1"));
    scratch.expect(0, &words("vtex export vt --region 1,0,5,4 --out-dir ."));
    assert_eq!(read_png(&scratch, "bare.png"), read_png(&scratch, "region-1-0-5x4-layer1.png"));
}
