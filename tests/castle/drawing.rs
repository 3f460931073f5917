//! Pictures of castles.

use worldkiln::Context;
use worldkiln::picture::Image;
use worldkiln::stronghold::{CastleFile, ContactSheet, Options, contact_sheet};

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
fn each_frame_of_an_animation_is_the_picture_of_its_step() {
    let walls = [step("high crenel", &[[40, 40], [41, 40]]), step("high crenel", &[[42, 40], [42, 39]])];
    let others = [
        step("barracks", &[[55, 36]]),
        step("moat", &[[60, 41]]),
        step("small gate B", &[[43, 36]]),
        step("well", &[[36, 60]]),
    ];
    let file = CastleFile::read(&aivjson(&castle(walls.into_iter().chain(others)))).unwrap();
    let apng = file.animate(&Context::default(), &Options::default()).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(apng)).read_info().unwrap();
    let (width, mut frame) = (reader.info().width as usize, vec![0; reader.output_buffer_size().unwrap()]);
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 7);
    reader.next_frame(&mut frame).unwrap();
    let mut shown = vec![[0; 4]; frame.len() / 4];
    for step in 1..=7 {
        let size = reader.next_frame(&mut frame).unwrap().buffer_size();
        let place = reader.info().frame_control.unwrap();
        for (at, &pixel) in frame[..size].as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] != 0) {
            let (x, y) = (
                at % place.width as usize + place.x_offset as usize,
                at / place.width as usize + place.y_offset as usize,
            );
            shown[y * width + x] = pixel;
        }
        let mut options = Options::default();
        options.step = Some(step);
        let still = file.render(&Context::default(), &options).unwrap().to_image().unwrap();
        assert!(shown.as_flattened() == still.rgba(), "step {step}");
    }
}

#[test]
fn a_gate_shows_which_way_it_leads() {
    let mut options = Options::default();
    options.bare = true;
    // The pixels at the top edge and at the left edge, where one side of the way through ends.
    let lit = |name| {
        let image = castle([step(name, &[[10, 10]])]).render("", &options).to_image().unwrap();
        [[110, 103], [103, 110]].map(|[x, y]| image.rgba()[4 * (y * 1000 + x) + 2] > 0x80)
    };
    assert_eq!([lit("small gate A"), lit("small gate B")], [[true, false], [false, true]]);
}

#[test]
fn a_contact_sheet_has_a_heading_for_each_lord_and_marks_errors() {
    let mut sheet = ContactSheet::default();
    let paths =
        ["aiv/Set/rat1.aiv", "aiv/Set/Wolf1.aiv", "aiv/Set/Rat2.aiv", "resources/ai/Anna/aiv/a1.aiv", "Bo/x.aivjson"];
    for (index, path) in paths.into_iter().enumerate() {
        sheet.add(path, &castle([]), if index == 1 { 2 } else { 0 }).unwrap();
    }
    let svg = sheet.draw("pack").unwrap().to_svg().unwrap();
    let texts: Vec<&str> = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next()).collect();
    let wanted = "pack|5 castles, 1 with errors|Set / rat|rat1.aiv|Rat2.aiv|Set / Wolf|2 errors|Wolf1.aiv|Anna|a1.aiv|Bo|x.aivjson|keep";
    assert_eq!(texts.join("|"), wanted);
}

#[test]
fn text_in_a_png_is_skipped_however_long() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    let text = [&b"XML:com.adobe.xmp\0\0\0\0\0"[..], &vec![b' '; 40 << 20]].concat();
    writer.write_chunk(png::chunk::iTXt, &text).unwrap();
    writer.write_image_data(&[1, 2, 3, 4]).unwrap();
    writer.finish().unwrap();
    assert_eq!(Image::from_png(&bytes).unwrap().rgba(), [1, 2, 3, 4]);
}
