use worldkiln::firefall::vtex::{Basis, OffsetReading, RowOrder};
use worldkiln::picture::Image;

use crate::support::*;

const ORDERS: [&str; 3] = ["row-major", "column-major", "morton"];

fn scramble(x: u32, y: u32, seed: u32) -> u32 {
    let mixed = (x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA6B) ^ seed).wrapping_mul(0x2C1B_3C6D);
    (mixed ^ mixed >> 15).wrapping_mul(0x297A_2D39)
}

fn noise(width: u32, height: u32, seed: u32) -> Image {
    picture(width, height, |x, y| scramble(x, y, seed).to_le_bytes())
}

fn ramp(width: u32, height: u32, seed: u32) -> Image {
    picture(width, height, |x, y| [(x * 255 / width) as u8, (y * 255 / height) as u8, seed as u8 * 9, 255])
}

fn checks(width: u32, height: u32, seed: u32) -> Image {
    picture(width, height, |x, y| {
        if (x / 11 + y / 13 + seed).is_multiple_of(2) { [230, 200, 40, 255] } else { [20, 30, 90, 255] }
    })
}

#[test]
fn every_order_and_border_is_found_unaided() {
    let mut wrong = Vec::new();
    for (kind, paint) in [waves, noise, ramp, checks].into_iter().enumerate() {
        for border in 0..=8 {
            let order = ORDERS[(kind + border as usize) % 3];
            let mut files = Files::pack(order, border, 13, paint);
            // Leave nothing but the pixels, except where they cannot tell: noise and flat patches show no border 0,
            // and BC3 turns a gentle ramp into stairs that only block-aligned borders repeat.
            if !matches!((kind, border), (1 | 3, 0) | (2, 1 | 3 | 5 | 7)) {
                files.edit_index(|index| index.images.iter_mut().for_each(|image| image.bounds = [0; 4]));
            }
            let survey = *files.open().survey();
            let found = (survey.layout.order.to_string(), survey.layout.border, survey.allows_assets());
            if found != (order.to_owned(), border, true) {
                wrong.push(format!("kind {kind}, {order}, border {border}: {survey:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_levels_of_an_ordinary_install_can_be_enough() {
    let survey = *Files::pack("column-major", 3, 13, waves).without_levels(0..1).open().survey();
    assert_eq!((survey.layout.order, survey.layout.border), (RowOrder::ColumnMajor, 3));
    assert!(matches!(survey.border_basis, Basis::Pixels { .. }), "{survey:?}");
}

#[test]
fn flat_colours_leave_it_to_the_index() {
    let survey = *Files::pack("morton", 2, 13, |width, height, _| picture(width, height, |_, _| [9; 4]))
        .without_levels(1..7)
        .open()
        .survey();
    assert_eq!((survey.layout.order, survey.layout.border), (RowOrder::Morton, 2));
    assert_eq!((survey.order_basis, survey.border_basis), (Basis::Index, Basis::Index));
}

#[test]
fn unrelated_tiles_refuse_assets_until_flags_are_given() {
    let mut files = Files::pack("row-major", 0, 13, noise).without_levels(1..7);
    files.edit_index(|index| index.images.iter_mut().for_each(|image| image.bounds = [0, 0, 2048, 2048]));
    let scratch = files.on_disk();
    assert!(scratch.expect(0, &words("info vt")).stdout.contains("unclear"));
    let refusal = scratch.expect(1, &words("vtex export vt --asset 10 --out-dir out")).stderr;
    assert!(refusal.contains("--region") && refusal.contains("--border"), "{refusal}");
    assert!(!scratch.path("out").exists());
    assert!(
        scratch.expect(0, &words("vtex export vt --region 1,0,1,1 --out-dir out")).stderr.contains("layout-unclear")
    );
    scratch.expect(0, &words("vtex export vt --asset 10 --border 0 --out-dir out"));
    assert_eq!(read_png(&scratch, "out/10.png").width(), 384);
}

#[test]
fn a_set_is_refused_only_if_no_reading_fits_most_of_it() {
    let mut files = Files::usual();
    files.edit_index(|index| index.images.iter_mut().for_each(|image| image.offset[0] += 500));
    assert_eq!(codes(&files.check(true)), ["places-misfit"]);
    let scratch = files.on_disk();
    assert!(scratch.expect(1, &words("vtex export vt --all --out-dir out")).stderr.contains("--region"));
    scratch.expect(0, &words("vtex export vt --asset 10 --offsets size --out-dir out"));
    scratch.expect(0, &words("render vt atlas.png --offsets size"));
}

#[test]
fn offsets_that_are_corners_are_recognised() {
    let mut files = Files::usual();
    files.edit_index(|index| {
        for (image, [x, y, width, height]) in index.images.iter_mut().zip(PLACES) {
            image.offset = [x, y, x + width, y + height];
        }
    });
    let set = files.open();
    assert_eq!(set.survey().layout.offsets, OffsetReading::Corners);
    assert_eq!(set.images()[1].region.to_string(), "4,1,2,3");
}
