//! Pictures of maps and of castles on them.

use worldkiln::Context;
use worldkiln::picture::Image;
use worldkiln::stronghold::map::{CastleSet, Options};

use crate::support::{Draft, RIVER, ROCK, footprint};

/// The middle of the pixels that pass `test`, as shares of the image's width and height.
fn middle_of(image: &Image, test: impl Fn([u8; 4]) -> bool) -> [f64; 2] {
    let width = image.width() as usize;
    let found: Vec<usize> =
        (0..).zip(image.rgba().as_chunks().0).filter(|(_, pixel)| test(**pixel)).map(|(at, _)| at).collect();
    let mean =
        |part: &dyn Fn(usize) -> usize| found.iter().map(|&at| part(at)).sum::<usize>() as f64 / found.len() as f64;
    [mean(&|at| at % width) / width as f64, mean(&|at| at / width) / f64::from(image.height())]
}

#[test]
fn a_map_is_turned_as_its_preview_is() {
    let mut draft = Draft::classic();
    // A pond around (x - y, x + y + 1 - 400) = (98, 50), in a view that reaches 198 each way.
    (0..49).for_each(|at| _ = draft.tile(1003, [270 + at % 7, 172 + at / 7], RIVER));
    let mut options = Options::default();
    options.bare = true;
    for (camera, expected) in [(0, [98.0, 49.0]), (6, [-49.0, 98.0])] {
        let image =
            draft.put(1044, 0, 4, camera).file().render(&Context::default(), &options).unwrap().to_image().unwrap();
        let found = middle_of(&image, |[red, _, blue, _]| blue > red).map(|share| (share - 0.5) * 396.0);
        assert!((0..2).all(|axis| (found[axis] - expected[axis]).abs() < 1.0), "{found:?}");
    }
}

#[test]
fn the_picture_of_a_fit_has_the_best_castle_and_its_blocked_tiles() {
    let terrain =
        Draft::classic().keep(1, [193, 293]).tile(1003, [160, 260], ROCK).tile(1003, [161, 260], ROCK).terrain();
    let mut set = CastleSet::default();
    set.add("worse.aiv", footprint(&[("hovel", &[[10, 10]])]));
    set.add("<better>.aiv", footprint(&[("well", &[[30, 30]]), ("granary", &[[10, 10]])]));
    let svg = set.fit("flat.map", &terrain, Some(1)).unwrap().picture().unwrap().to_svg().unwrap();
    for wanted in ["&lt;better&gt;.aiv", "granary (rock)", "2 of 151 tiles blocked, from step 3", "reconstructed"] {
        assert!(svg.contains(wanted), "{wanted}");
    }
    assert!(!svg.contains("worse.aiv"));
    assert_eq!(svg.lines().filter(|line| line.contains("<circle") && line.contains("#f0000f")).count(), 2);
}
