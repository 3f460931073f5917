//! Pictures of castles.

use worldkiln::Context;
use worldkiln::picture::Image;
use worldkiln::stronghold::{CastleFile, Options, contact_sheet};

use crate::support::*;

fn file() -> CastleFile {
    CastleFile::read(&aiv(&castle([step("moat", &[[10, 80]]), step("hovel", &[[70, 10]])]))).unwrap()
}

fn bare(step: Option<usize>) -> Image {
    let mut options = Options::default();
    (options.bare, options.step) = (true, step);
    file().render(&Context::default(), &options).unwrap().to_image().unwrap()
}

fn colour_at(image: &Image, [x, y]: [usize; 2]) -> &[u8] {
    let (width, tile) = (image.width() as usize, image.width() as usize / 100);
    &image.rgba()[4 * ((y * tile + tile / 2) * width + x * tile + tile / 2)..][..3]
}

#[test]
fn a_bare_picture_has_each_item_on_its_tiles_as_built_so_far() {
    let (whole, early) = (bare(None), bare(Some(2)));
    assert_eq!(colour_at(&whole, [10, 80]), [0x5F, 0xA8, 0xD8]);
    assert_eq!(colour_at(&early, [10, 80]), colour_at(&whole, [10, 80]));
    assert_eq!(colour_at(&whole, [71, 10]), [0x44, 0xAA, 0x99]);
    assert_ne!(colour_at(&early, [71, 10]), colour_at(&whole, [71, 10]));
}

#[test]
fn names_stay_text_in_svg() {
    let sheet = contact_sheet("a & b", [("<script>.aiv".to_owned(), file().castle().unwrap())]).unwrap();
    let svg = sheet.to_svg().unwrap();
    assert!(svg.contains("&lt;script&gt;.aiv") && svg.contains("a &amp; b") && !svg.contains("<script"));
}

#[test]
fn an_animation_has_a_frame_for_each_step() {
    let apng = file().animate(&Context::default(), &Options::default()).unwrap();
    let reader = png::Decoder::new(std::io::Cursor::new(apng)).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 3);
}
