//! Figures that bear on the format's open points. They hold no names and no pixels, so they can go in a bug report.

use std::collections::BTreeMap;

use super::grid::LAYERS;
use super::level::{Level, spread_sample};
use super::set::TextureSet;
use super::stored::HEADER_LEN;
use super::table::TileRow;
use super::tile::Tile;
use crate::firefall::normals::Packing;
use crate::report::Value;

const SAMPLED_TILES: usize = 12;
const COMMONEST_SHAPES: usize = 8;

/// How many hashes name an asset, and the commonest pairings of `bounds`, `offset` and `transform`.
pub(super) fn images(set: &TextureSet) -> Value {
    let images = &set.index().images;
    let mut named = [0_usize; LAYERS];
    let mut shapes = BTreeMap::new();
    for image in images {
        named.iter_mut().zip(image.assets()).for_each(|(named, asset)| *named += usize::from(asset.is_some()));
        let region = set.layout().offsets.region(image.offset);
        shapes.entry((image.bounds, [region.width, region.height])).or_insert((0_usize, image)).0 += 1;
    }
    let mut shapes: Vec<_> = shapes.into_values().collect();
    shapes.sort_by_key(|&(times, _)| std::cmp::Reverse(times));
    let shapes = shapes.into_iter().take(COMMONEST_SHAPES).map(|(times, image)| {
        Value::Map(vec![
            ("images", times.into()),
            ("bounds", image.bounds.into()),
            ("offset", image.offset.into()),
            ("transform", image.transform.into()),
        ])
    });
    Value::Map(vec![
        ("count", images.len().into()),
        ("named_hashes", named.into()),
        ("commonest_shapes", shapes.collect()),
    ])
}

/// For each level at hand, what a few of its tiles are like.
pub(super) fn levels(set: &TextureSet) -> Value {
    set.levels_at_hand().map(sample_level).collect()
}

fn sample_level(level: Level<'_>) -> Value {
    let rows: Vec<u32> = level.table.tiles().map(|(row, _)| row).collect();
    let sample: Vec<TileRow> =
        spread_sample(&rows, SAMPLED_TILES).into_iter().filter_map(|row| level.table.get(row)).collect();
    let mode = |tile: &TileRow| level.file.read_range(tile.offset, HEADER_LEN).ok()?.pop();
    let unpacked: Vec<_> = level.unpack_all(&sample).into_iter().flatten().collect();
    let means = (0..LAYERS).map(|layer| channel_means(unpacked.iter().map(|unpacked| &unpacked.tile), layer));
    let like_normals = |layer| {
        let packings = unpacked.iter().map(|unpacked| {
            Packing::recognise(&unpacked.tile.texels(layer).into_iter().step_by(7).collect::<Vec<_>>())
        });
        let packings: Vec<_> = packings.flatten().collect();
        let tiles = |packing| packings.iter().filter(|&&found| found == packing).count().into();
        Value::Map(vec![("x_in_alpha", tiles(Packing::XInAlpha)), ("x_in_red", tiles(Packing::XInRed))])
    };
    Value::Map(vec![
        ("level", level.number.into()),
        ("rows", level.table.row_count().into()),
        ("sampled", sample.len().into()),
        ("sound", unpacked.len().into()),
        ("clean_ends", unpacked.iter().filter(|unpacked| unpacked.clean).count().into()),
        ("modes", sample.iter().map(mode).collect()),
        ("channel_means", means.collect()),
        ("like_normals", (0..LAYERS).map(like_normals).collect()),
    ])
}

/// A normal map gives itself away by means of 128, and a swizzle by where they fall.
fn channel_means<'a>(tiles: impl Iterator<Item = &'a Tile>, layer: usize) -> Value {
    let (mut sums, mut texels) = ([0_u64; 4], 0);
    for texel in tiles.flat_map(|tile| tile.texels(layer)) {
        sums = std::array::from_fn(|channel| sums[channel] + u64::from(texel[channel]));
        texels += 1;
    }
    sums.map(|sum| sum.checked_div(texels)).into()
}
