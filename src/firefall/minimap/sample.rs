//! A made-up island for the demo.

use rayon::prelude::*;

use super::quadtree::{self, CHUNK_SIDE, Cell, Frame};
use super::roads::ROAD_LAYER;
use super::tile::Shell;
use super::{Builder, Layer, TILE_FOLDER, WorldMap, layers, zone_file};
use crate::Result;
use crate::codec::blocks::BlockFormat;
use crate::picture::Colour;

const FACE: u32 = 2;
const SIDE: u32 = 128;
const ZOOM: u32 = 11;
/// The first of the zone's tiles at [`ZOOM`], and how many there are east and north.
const CORNER: [u32; 2] = [1200, 640];
const SPAN: [u32; 2] = [6, 4];
/// The colour of the ground at each height.
const GROUND: [(f32, u32); 8] = [
    (-0.5, 0x12395C),
    (-0.12, 0x1F6F94),
    (-0.005, 0x6CC5C2),
    (0.01, 0xE6D8A6),
    (0.07, 0x86B05A),
    (0.28, 0x3E7A45),
    (0.48, 0x8A7B62),
    (0.68, 0xF4F1EA),
];

/// A small zone as relative names and bytes: its directory, its tiles of three zooms, and its `.zone`.
pub fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let finest =
        (0..SPAN[0] * SPAN[1]).map(|at| Cell { zoom: ZOOM, x: CORNER[0] + at % SPAN[0], y: CORNER[1] + at / SPAN[0] });
    let mut cells: Vec<Cell> = finest.flat_map(|cell| (ZOOM - 2..=ZOOM).map(move |zoom| cell.ancestor(zoom))).collect();
    cells.sort();
    cells.dedup();
    let mut builder = Builder::new(false);
    let mut files = Vec::new();
    for (cell, tile) in cells.iter().zip(cells.par_iter().map(|&cell| tile(cell)).collect::<Result<Vec<_>>>()?) {
        let name = quadtree::name_for(FACE, cell.zoom, cell.entry_id());
        files.push((format!("{TILE_FOLDER}/{name}"), tile.to_bytes()?));
        builder.add(&name, tile, None)?;
    }
    files.insert(0, ("100.worldDir".to_owned(), builder.finish(false)?.0.to_bytes()?));
    files.push(("100.zone".to_owned(), zone_file()));
    Ok(files)
}

/// A `.zone` that holds only the range of chunks.
fn zone_file() -> Vec<u8> {
    let mut body = Vec::new();
    layers::write_words(&mut body, [FACE, CORNER[0], CORNER[0] + SPAN[0] - 1, CORNER[1], CORNER[1] + SPAN[1] - 1]);
    for id in [zone_file::CHUNK_RANGE, zone_file::CHUNK_LIST, zone_file::ROOT] {
        let mut layer = zone_file::MARKER.to_vec();
        layers::write(&mut layer, id, &body);
        body = layer;
    }
    let mut bytes = zone_file::MAGIC.to_vec();
    layers::write_words(&mut bytes, [8, 0, 0]);
    layers::RawString::new("Island").write(&mut bytes);
    [bytes, body].concat()
}

/// The pieces of a ring road that start in `cell`, as a tile's layer.
fn roads(cell: Cell) -> Option<Vec<u8>> {
    const PIECES: u32 = 96;
    const HALF_WIDTH: f32 = 7.5;
    let chunk = CHUNK_SIDE as f32;
    let centre = [0, 1].map(|axis| cell.centre()[axis] as f32 - CORNER[axis] as f32 * chunk);
    let edge = |piece: u32, side: f32| {
        let angle = piece as f32 / PIECES as f32 * std::f32::consts::TAU;
        let radius = 0.46 + 0.05 * libm::sinf(3.0 * angle);
        let [x, y] = [(0, libm::cosf(angle)), (1, libm::sinf(angle))]
            .map(|(axis, along)| SPAN[axis] as f32 * chunk / 2.0 * (1.0 + radius * along) + side * along);
        // Whole decimetres, so that the bytes do not depend on the system's sine.
        [x - centre[0], y - centre[1], 200.0 * height(x / chunk, y / chunk)]
            .map(|metres| (metres * 10.0).round() / 10.0)
    };
    let starts_here = |&piece: &u32| edge(piece, 0.0)[..2].iter().all(|at| (at / cell.side() + 0.5).floor() == 0.0);
    let pieces: Vec<u32> = (0..PIECES).filter(starts_here).collect();
    let corners = |&piece: &u32| [piece, piece + 1].map(|at| [edge(at, -HALF_WIDTH), edge(at, HALF_WIDTH)]);
    let (mut body, number) = (Vec::new(), pieces.len() as u32);
    layers::write_words(&mut body, [4 * number]);
    layers::write_words(&mut body, pieces.iter().flat_map(corners).flatten().flatten().map(f32::to_bits));
    body.extend([0, 255].repeat(2 * pieces.len()));
    layers::write_words(&mut body, [6 * number]);
    body.extend(
        (0..number as u16).flat_map(|piece| [0, 1, 2, 2, 1, 3].map(|at| 4 * piece + at)).flat_map(u16::to_le_bytes),
    );
    (number > 0).then_some(body)
}

fn tile(cell: Cell) -> Result<WorldMap> {
    let mut payload = Vec::new();
    for (layer, pixels) in Layer::ALL.into_iter().zip(textures(cell)) {
        let blocks = BlockFormat::Bc3.encode(&pixels, SIDE as usize, SIDE as usize);
        layers::write(&mut payload, layer.id(), &[&(blocks.len() as u32).to_le_bytes(), &blocks[..]].concat());
    }
    roads(cell).into_iter().for_each(|body| layers::write(&mut payload, ROAD_LAYER, &body));
    let half = cell.side() / 2.0;
    let frame = Frame {
        entry_id: cell.entry_id(),
        zoom: cell.zoom,
        origin: [-half; 2],
        size: cell.side(),
        bounds_min: [-half, -half, 0.0],
        bounds_max: [half, half, 0.0],
    };
    WorldMap::assemble(&Shell { frame, compressed_flag: 1, ..Shell::default() }, &payload, &[])
}

/// The diffuse and the normal pixels.
fn textures(cell: Cell) -> [Vec<u8>; 2] {
    let step = (1 << (ZOOM - cell.zoom)) as f32 / SIDE as f32;
    let along = |first: u32, axis: usize, at: u32| ((first * SIDE + at) as f32 + 0.5) * step - CORNER[axis] as f32;
    let stride = SIDE + 1;
    let heights: Vec<f32> =
        (0..stride * stride).map(|at| height(along(cell.x, 0, at % stride), along(cell.y, 1, at / stride))).collect();
    let [mut diffuse, mut normal] = [Vec::new(), Vec::new()];
    for at in (0..SIDE * SIDE).map(|pixel| (pixel / SIDE * stride + pixel % SIDE) as usize) {
        let [east, north] =
            [1, stride as usize].map(|next| (heights[at + next].max(0.0) - heights[at].max(0.0)) / step * 0.4);
        let light = ((east - north) * 0.55).clamp(-0.6, 0.4);
        diffuse.extend(ground(heights[at]).mix(if light > 0.0 { Colour::WHITE } else { Colour::INK }, light.abs()).0);
        let length = (east * east + north * north + 1.0).sqrt();
        let [x, y] = [-east, -north].map(|part| (128.0 + 127.5 * part / length) as u8);
        normal.extend([0, y, 0, x]);
    }
    [diffuse, normal]
}

fn ground(height: f32) -> Colour {
    let above = GROUND.partition_point(|(level, _)| *level < height).clamp(1, GROUND.len() - 1);
    let [(low, from), (high, to)] = [GROUND[above - 1], GROUND[above]];
    Colour::hex(from).mix(Colour::hex(to), ((height - low) / (high - low)).clamp(0.0, 1.0))
}

/// The height above the sea, at a place in tiles from the zone's corner.
fn height(x: f32, y: f32) -> f32 {
    let [across, down] = [2.0 * x / SPAN[0] as f32 - 1.0, 2.0 * y / SPAN[1] as f32 - 1.0];
    let octave = |octave: u8| {
        let frequency = f32::from(1u8 << octave) * 1.1;
        // Turned against the tiles, so that the lattice does not show.
        noise((0.8 * x + 0.6 * y + 9.0) * frequency, (0.8 * y - 0.6 * x + 17.0) * frequency) / frequency
    };
    0.42 - 0.8 * (across * across + down * down) + 0.62 * (0..6).map(octave).sum::<f32>()
}

/// Smooth value noise from -0.5 to 0.5, for positive coordinates.
fn noise(x: f32, y: f32) -> f32 {
    let corner = |right: u32, down: u32| {
        let seed = (x as u32 + right).wrapping_mul(0x9E37_79B1) ^ (y as u32 + down).wrapping_mul(0x85EB_CA77);
        ((seed ^ seed >> 15).wrapping_mul(0x2C1B_3C6D) >> 16) as f32 / 65535.0 - 0.5
    };
    let blend = |from: f32, to: f32, at: f32| {
        let share = at - at as u32 as f32;
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    };
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y)
}
