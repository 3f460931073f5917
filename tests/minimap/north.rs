//! North is up, whichever way a texture's rows run; alpha is data; normals are decoded.

use worldkiln::firefall::minimap::{FirstRow, Layer, WorldDir};
use worldkiln::picture::{Image, Picture};
use worldkiln::{Context, ErrorKind};

use crate::files::*;

/// A tile of 8 x 8 pixels of a land whose red grows to the north, by 16 a row at zoom 11. Its alpha is 0.
fn slope(zoom: u32, y: u32, rows_from: FirstRow) -> Tile {
    let mut rows: Vec<_> = (0..8).map(|row| [(((y * 8 + row) * 16) << (11 - zoom)) as u8, 0, 0, 0].repeat(8)).collect();
    if rows_from == FirstRow::North {
        rows.reverse();
    }
    Tile::new([0, zoom, 0, y], &layer(10, &rows.concat()))
}

fn reds(picture: &Picture) -> Vec<u8> {
    let image = picture.to_image().unwrap();
    assert!(is_opaque(&image));
    (0..image.height()).map(|y| pixel(&image, 0, y)[0] / 16).collect()
}

fn said(picture: &Picture) -> String {
    picture.notes().last().unwrap().to_string()
}

#[test]
fn neighbours_or_a_parent_tell_the_order_of_rows() {
    for edge in [FirstRow::South, FirstRow::North] {
        for (places, top) in [([(11, 0), (11, 1)], 16), ([(11, 0), (10, 0)], 8)] {
            let tiles = places.map(|(zoom, y)| slope(zoom, y, edge));
            let picture = render(&tiles, &tiles, &options(|_| {}));
            assert_eq!(reds(&picture), Vec::from_iter((0..top).rev()));
            assert!(said(&picture).contains(&format!("from the {edge}, as the seams show")), "{}", said(&picture));
            assert_eq!(reds(&render(&tiles, &tiles, &options(|o| o.flip_y = true))), reds(&picture));
            assert_eq!(reds(&render(&tiles, &tiles, &options(|o| o.y_down = true))), Vec::from_iter(0..top));
        }
    }
}

#[test]
fn where_nothing_tells_it_is_a_guess_that_can_be_overruled() {
    let tiles = [slope(11, 0, FirstRow::North)];
    let picture = render(&tiles, &tiles, &options(|_| {}));
    assert!(said(&picture).contains("from the south, which is a guess"));
    assert_eq!(reds(&picture), Vec::from_iter(0..8));
    for told in [options(|o| o.texture.rows = Some(FirstRow::North)), options(|o| o.texture.flip = true)] {
        assert_eq!(reds(&render(&tiles, &tiles, &told)), Vec::from_iter((0..8).rev()));
    }
}

#[test]
fn an_order_that_the_seams_contradict_is_obeyed_with_a_warning() {
    let tiles = [0, 1].map(|y| slope(11, y, FirstRow::South));
    let picture = render(&tiles, &tiles, &options(|o| o.texture.flip = true));
    assert_eq!(codes(picture.notes()), ["texture-reading", "poor-seams"]);
    assert_eq!(reds(&picture), Vec::from_iter((8..16).chain(0..8)));
}

#[test]
fn normals_have_x_in_alpha_and_y_in_green() {
    let tiles = [Tile::new([0, 11, 0, 0], &layer(11, &[0, 64, 0, 191].repeat(64)))];
    let picture = render(&tiles, &tiles, &options(|o| o.layer = Layer::Normal));
    assert_eq!(picture.to_image(), Image::from_rgba(8, 8, [191, 64, 218, 255].repeat(64)));
}

#[test]
fn work_on_a_zone_can_be_cancelled() {
    let directory = WorldDir::read(&embedded(&[slope(11, 0, FirstRow::South)])).unwrap();
    let (context, options) = (Context::default().with_cancel(&|| true), options(|_| {}));
    let errors = [
        directory.check(&context, &options).unwrap_err(),
        directory.summary(&context, &options).unwrap_err(),
        directory.render(&context, &options).unwrap_err(),
        directory.diff(&directory, [&context; 2]).unwrap_err(),
        directory.zone(&context).unwrap().roads(None).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Cancelled; 5]);
}
