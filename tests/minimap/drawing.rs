//! Textures are recognised, and tiles land where their entry ids say.

use worldkiln::Context;
use worldkiln::firefall::minimap::{Layer, Options, PixelFormat, WorldDir, WorldMap};
use worldkiln::picture::Image;

use crate::files::*;

const BC1_RED: [u8; 8] = [0x00, 0xF8, 0, 0, 0, 0, 0, 0];
const BC3_RED: [u8; 16] = [255, 255, 0, 0, 0, 0, 0, 0, 0x00, 0xF8, 0, 0, 0, 0, 0, 0];

/// `pixels` is the header's flags, four-character code, bit count and masks.
fn dds(width: u32, height: u32, pixels: [u32; 7], data: &[u8]) -> Vec<u8> {
    let header = [&[124, 0x1007, height, width][..], &[0; 14], &[32], &pixels, &[0x1000, 0, 0, 0, 0]].concat();
    [b"DDS ", &words(&header)[..], data].concat()
}

fn coded(code: &[u8; 4]) -> [u32; 7] {
    [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0]
}

fn texture(data: &[u8], options: &Options) -> worldkiln::Result<Image> {
    WorldMap::read(&Tile::new([0, 0, 0, 0], &layer(10, data)).bytes).unwrap().texture(options)
}

/// The colour in the middle of each square of `side` pixels.
fn cells(image: &Image, side: u32) -> Vec<Vec<[u8; 4]>> {
    let middles = |length: u32| (side / 2..length).step_by(side as usize);
    middles(image.height()).map(|y| middles(image.width()).map(|x| pixel(image, x, y)).collect()).collect()
}

#[test]
fn every_listed_form_of_texture_is_recognised() {
    let forms = [
        (BC1_RED.repeat(16), [16, 16]),
        (BC1_RED.repeat(16 + 4 + 1 + 1 + 1), [16, 16]),
        (BC3_RED.repeat(16), [16, 16]),
        (BC3_RED.repeat(16 + 4 + 1), [16, 16]),
        (BC3_RED.repeat(16 + 4 + 1 + 1 + 1), [16, 16]),
        (RED.repeat(64), [8, 8]),
        (RED.repeat(64 + 16 + 4 + 1), [8, 8]),
        ([words(&[256]), BC3_RED.repeat(16)].concat(), [16, 16]),
        ([words(&[144]), BC3_RED.repeat(9), b"more".into()].concat(), [12, 12]),
        (dds(6, 3, coded(b"DXT1"), &BC1_RED.repeat(2)), [6, 3]),
        (dds(8, 8, coded(b"DXT5"), &BC3_RED.repeat(4)), [8, 8]),
        (dds(4, 4, coded(b"DX10"), &[&words(&[77, 3, 0, 1, 0]), &BC3_RED[..]].concat()), [4, 4]),
        (dds(2, 2, [0x41, 0, 32, 0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000], &RED.repeat(4)), [2, 2]),
        (dds(2, 2, [0x40, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0], &[0, 0, 255, 0].repeat(4)), [2, 2]),
    ];
    for (number, (data, [width, height])) in forms.into_iter().enumerate() {
        let expected = Image::from_rgba(width, height, RED.repeat((width * height) as usize));
        assert_eq!(texture(&data, &Options::default()), expected, "form {number}");
    }
}

#[test]
fn an_override_wins_and_a_header_is_not_trusted() {
    let told = options(|options| {
        let texture = &mut options.texture;
        (texture.format, texture.size, texture.offset) = (Some(PixelFormat::Bgra), Some([3, 1]), Some(5));
    });
    let data = [b"12345", &BLUE.repeat(3)[..]].concat();
    assert!(texture(&data, &Options::default()).is_err());
    assert_eq!(texture(&data, &told).unwrap().rgba(), RED.repeat(3));
    for side in [0, 8192, u32::MAX] {
        assert!(texture(&dds(side, side, coded(b"DXT1"), &BC1_RED), &Options::default()).is_err());
    }
}

#[test]
fn holes_are_filled_from_coarser_tiles_within_the_finest_extent() {
    let halves = [[GREEN; 4], [BLUE; 4]].as_flattened().as_flattened().repeat(8);
    let tiles = [
        Tile::plain([1, 11, 7, 4], RED),
        Tile::plain([1, 11, 9, 5], RED),
        Tile::new([1, 10, 4, 2], &layer(10, &halves)),
    ];
    let picture = render(&tiles, &tiles, &options(|_| {}));
    assert_eq!(codes(picture.notes()), ["texture-reading", "holes-filled", "row-order"]);
    assert_eq!(cells(&picture.to_image().unwrap(), 8), [[[0; 4], GREEN, RED], [RED, GREEN, BLUE]]);
    let drawn = |present: &[Tile], options| render(&tiles, present, &options).to_image().unwrap();
    assert_eq!(cells(&drawn(&tiles, options(|o| o.y_down = true)), 8), [[RED, GREEN, BLUE], [[0; 4], GREEN, RED]]);
    assert_eq!(drawn(&tiles, options(|o| o.zoom = Some(10))).rgba(), halves);
    assert_eq!(cells(&drawn(&tiles[2..], options(|_| {})), 8), [[[0; 4], GREEN, BLUE]; 2]);
}

#[test]
fn the_layer_is_chosen_and_a_damaged_tile_is_left_out() {
    let both = [layer(10, &RED.repeat(64)), layer(11, &BLUE.repeat(64))].concat();
    let mut tiles = [Tile::new([1, 11, 0, 0], &both), Tile::new([1, 11, 1, 0], &both)];
    tiles[1].bytes.pop();
    let picture = render(&tiles, &tiles, &options(|options| options.layer = Layer::Normal));
    assert_eq!(codes(picture.notes()), ["texture-reading", "tile-left-out", "row-order"]);
    assert_eq!(cells(&picture.to_image().unwrap(), 8), [[BLUE, [0; 4]]]);
}

#[test]
fn distant_tiles_and_faces_are_split_and_a_large_picture_is_scaled() {
    let tiles =
        [Tile::plain([0, 11, 0, 0], RED), Tile::plain([0, 11, 2047, 2047], GREEN), Tile::plain([5, 9, 7, 7], BLUE)];
    let directory = WorldDir::read(&embedded(&tiles)).unwrap();
    let zone = directory.zone(&Context::default()).unwrap();
    for (options, side, note) in
        [(options(|_| {}), 8, "picture-split"), (options(|o| o.most_pixels = Some(100)), 4, "picture-scaled")]
    {
        let mosaic = zone.stitch(&options).unwrap();
        assert!(mosaic.width.max(mosaic.height) < 100 && codes(&mosaic.notes).contains(&note), "{mosaic:?}");
        let image = mosaic.image.unwrap();
        let seen: Vec<_> = mosaic.placements.iter().map(|at| (at.tile, at.width, pixel(&image, at.x, at.y))).collect();
        assert_eq!(seen, [(0, side, RED), (1, side, GREEN), (2, side, BLUE)]);
    }
}

#[test]
fn a_long_diagonal_that_cannot_be_split_stays_small() {
    let tiles: Vec<_> = (0..600).map(|at| Tile::plain([0, 11, at, at], RED)).collect();
    let picture = render(&tiles, &tiles, &options(|_| {}));
    assert_eq!((picture.width(), picture.height()), (2400, 2400));
    assert_eq!(codes(picture.notes()), ["texture-reading", "row-order", "picture-scaled"]);
}

#[test]
fn outlines_say_why() {
    let tiles = [Tile::new([0, 11, 0, 0], &layer(10, b"junk!")), Tile::new([4, 11, 2047, 0], &[])];
    for (present, why) in [(&tiles[..], "its 5 bytes fit no square"), (&[], "the tiles are missing")] {
        let picture = render(&tiles, present, &Options::default());
        assert_eq!(codes(picture.notes()), ["outlines-only", "picture-split"]);
        assert!(picture.notes()[0].message.contains(why), "{}", picture.notes()[0]);
    }
}
