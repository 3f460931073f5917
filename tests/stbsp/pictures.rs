//! Heat maps.

use worldkiln::Context;
use worldkiln::titanfall::stbsp::{Heat, Options};

use crate::raw::{Raw, key};

fn showing(heat: Heat) -> Options {
    let mut options = Options::default();
    (options.heat, options.material) = (heat, Some("Concrete".into()));
    options
}

#[test]
fn each_heat_map_has_its_values_north_up() {
    for (heat, north_west, south_east) in [
        (Heat::Coverage, 1.375, Some(0.5)),
        (Heat::Scale, 1.0 / 65535.0, Some(1.0 / 65535.0)),
        (Heat::Materials, 2.0, Some(1.0)),
        (Heat::Dominant, 0.0, Some(2.0)),
        (Heat::FinestBin, 3.0, None),
    ] {
        let map = Raw::small().read().heat_map(&showing(heat)).unwrap();
        assert_eq!(map.bounds(), [[-512.0, 256.0], [512.0, 768.0]]);
        let mut wanted = [None; 32];
        (wanted[16], wanted[25]) = (Some(north_west), south_east);
        let close = |(found, wanted): (Option<f32>, Option<f32>)| {
            found.zip(wanted).map_or(found == wanted, |(found, wanted)| (found - wanted).abs() <= wanted * 1e-4)
        };
        assert!(map.values().zip(wanted).all(close), "{heat}");
        let pixels = map.image().rgba().as_chunks::<4>().0;
        assert!((0..32).filter(|&at| pixels[at][3] > 0).eq([16, 25]), "{heat}");
        assert!(map.legend().rows.iter().any(|(colour, _)| colour.0 == pixels[16]), "{heat}");
    }
}

#[test]
fn a_picture_has_axes_in_world_units_and_a_clipped_outline() {
    let (file, mut options) = (Raw::small().read(), showing(Heat::Dominant));
    let svg = |options: &Options| file.render(&Context::default(), options).unwrap().to_svg().unwrap();
    let plain = svg(&options);
    assert!([">-512<", ">768<", ">dev/water<"].iter().all(|label| plain.contains(label)), "{plain}");
    options.outline = vec![[[-1e30, 5000.0], [1e30, 5000.0]], [[f32::NAN, 300.0], [0.0, 300.0]]];
    assert_eq!(svg(&options), plain);
    options.outline = vec![[[-1e6, 300.0], [1e6, 300.0]]];
    assert!(svg(&options).contains(">the level<"));
}

#[test]
fn columns_over_the_whole_range_and_bad_scales_give_a_bounded_picture() {
    let (mut raw, cells) = (Raw::bare(), vec![vec![[key(0, 1), 65535]]; 16]);
    raw.add_column([-32768, -32768, -32764, -32764], 1e-5, &cells);
    raw.add_column([0, 0, 4, 4], f32::NAN, &cells);
    raw.add_column([32763, 32763, 32767, 32767], 2e-5, &cells);
    for (bare, most) in [(false, 1400), (true, 2048)] {
        let mut options = Options::default();
        options.bare = bare;
        let picture = raw.read().render(&Context::default(), &options).unwrap();
        assert!(picture.width().max(picture.height()) <= most && picture.to_png().is_ok());
        let codes: Vec<_> = picture.notes().iter().map(|note| note.code).collect();
        assert!(codes.contains(&"picture-reduced") && codes.contains(&"bad-scale"), "{codes:?}");
    }
}
