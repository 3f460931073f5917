//! The demo's map: a river valley with four keeps, of which one has room for the demo's castle.
//!
//! It has only the sections that worldkiln reads, and short tables, so it is no map for the game.

use super::blocks::DESCRIPTION_BYTES;
use super::diamond::Diamond;
use super::file::magic;
use super::ground::{cover, flag, unit};
use super::players::{KEEP_SIDE, STOCKPILE_SIDE, building, player};
use super::sections::{self, Known};
use super::terrain::{PLANT_KIND, UNIT_TYPE};
use crate::stronghold::container::{self, Frame, Stored};
use crate::stronghold::{Edition, Tile};

const EDITION: Edition = Edition::Classic;
const SIZE: i32 = 300;
const DESCRIPTION: &str = "A river valley for four. It was made up as a sample, and lacks most of what the game needs.";
const KEEPS: [[i32; 2]; 4] = [[196, 282], [280, 196], [196, 110], [112, 196]];
const TREE: u32 = 1;
const SHRUB: u32 = 2;
const DEER: u32 = 1;

/// Round patches as x, y and radius.
type Patches = &'static [[f32; 3]];
const CRAGS: Patches = &[[308.0, 206.0, 5.0], [222.0, 168.0, 7.0], [150.0, 232.0, 4.0], [236.0, 226.0, 5.0]];
const PLATEAUS: Patches = &[[262.0, 258.0, 24.0], [138.0, 140.0, 22.0]];
const WOODS: Patches = &[[174.0, 92.0, 13.0], [228.0, 196.0, 10.0], [160.0, 232.0, 9.0], [200.0, 338.0, 9.0]];
const MARSHES: Patches = &[[128.0, 226.0, 10.0], [262.0, 150.0, 8.0]];
const QUARRIES: Patches = &[[258.0, 262.0, 5.0], [140.0, 136.0, 5.0]];
const ORE: Patches = &[[270.0, 252.0, 3.5], [130.0, 146.0, 3.5]];
const HERDS: Patches = &[[206.0, 222.0, 7.0], [176.0, 176.0, 6.0]];

#[derive(Clone, Copy, Default)]
struct Spot {
    logic: u32,
    cover: u8,
    height: u8,
    plant: u32,
    unit: u32,
    building: u32,
}

/// From 0 to 1, and the same for the same numbers.
fn chance(x: i32, y: i32) -> f32 {
    let mixed = ((x * 7919 + y * 104_729) as u32).wrapping_mul(0x9E37_79B1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA77) >> 16) as f32 / 65536.0
}

/// From -1 to 1, and smooth over `span` tiles. It is plain arithmetic, so that every machine makes the same map.
fn swell(Tile { x, y }: Tile, span: i32) -> f32 {
    let [right, down] =
        [x, y].map(|at| (at % span) as f32 / span as f32).map(|share| share * share * (3.0 - 2.0 * share));
    let row = |y| chance(x / span, y) * (1.0 - right) + chance(x / span + 1, y) * right;
    (row(y / span) * (1.0 - down) + row(y / span + 1) * down) * 2.0 - 1.0
}

fn landscape(tile: Tile) -> Spot {
    let (x, y, rough, luck) = (tile.x as f32, tile.y as f32, swell(tile, 6), chance(tile.x, tile.y));
    // How many tiles inside the nearest patch this one is.
    let inside = |patches: Patches| {
        let depth = |&[cx, cy, radius]: &[f32; 3]| radius - ((x - cx) * (x - cx) + (y - cy) * (y - cy)).sqrt();
        patches.iter().map(depth).fold(f32::MIN, f32::max) + 2.0 * rough
    };
    let from_river = (x + y - 396.0 + 9.0 * swell(tile, 28)).abs() * 0.7 + 0.8 * rough;
    let (plateau, dryness) = (inside(PLATEAUS), from_river + 9.0 * swell(tile, 13) + 3.0 * luck);
    let cover = match dryness {
        _ if from_river < 5.5 => cover::BEACH,
        ..14.0 => cover::OASIS,
        ..22.0 => cover::THICK_SCRUB,
        ..33.0 => cover::SCRUB,
        _ if swell(tile, 19) > 0.35 => cover::DUNES,
        _ if swell(tile, 19) < -0.4 => cover::STONES,
        _ => 0,
    };
    let height = 8.0 + (plateau * 18.0).clamp(0.0, 72.0) + (inside(CRAGS) * 9.0).max(0.0);
    let logic = match () {
        () if from_river < 4.0 && ((x - y).abs() - 24.0).abs() < 4.0 => flag::FORD,
        () if from_river < 4.0 => flag::RIVER,
        () if inside(CRAGS) > 0.0 || ((0.0..4.0).contains(&plateau) && (x - y).abs() > 9.0) => flag::ROCK,
        () if inside(QUARRIES) > 0.0 => flag::BOULDERS,
        () if inside(ORE) > 0.0 => flag::IRON,
        () if inside(MARSHES) > 7.0 => flag::MARSH | flag::OIL,
        () if inside(MARSHES) > 0.0 => flag::MARSH,
        () => flag::ORDINARY,
    };
    let spot = Spot { logic, cover, height: height as u8, ..Spot::default() };
    match logic {
        flag::ORDINARY if luck < 0.09 && inside(WOODS) > 0.0 => {
            Spot { logic: logic | flag::PLANT, plant: TREE, ..spot }
        }
        flag::ORDINARY if luck < 0.012 && dryness < 40.0 => Spot { logic: logic | flag::PLANT, plant: SHRUB, ..spot },
        flag::ORDINARY if luck > 0.93 && inside(HERDS) > 0.0 => Spot { unit: DEER, ..spot },
        _ => spot,
    }
}

/// A table with these 16-bit fields, each as its record, its offset and its value.
fn table(known: Known, records: usize, fields: &[(usize, usize, i32)]) -> (Known, Vec<u8>) {
    let mut data = vec![0; records * known.width(EDITION)];
    for &(record, offset, value) in fields {
        data[record * known.width(EDITION) + offset..][..2].copy_from_slice(&(value as i16).to_le_bytes());
    }
    (known, data)
}

fn contents() -> Vec<(Known, Vec<u8>)> {
    let diamond = Diamond::of(EDITION);
    let border = Spot { logic: flag::BORDER, height: 8, ..Spot::default() };
    let spot = |tile| match diamond.size_to(tile) {
        size if size > SIZE => border,
        size if size > SIZE - 4 => Spot { logic: flag::BORDER, ..landscape(tile) },
        _ => landscape(tile),
    };
    let mut spots: Vec<Spot> = diamond.tiles().map(spot).collect();
    let (mut buildings, mut players) = (Vec::new(), Vec::new());
    for (owner, keep) in (1..).zip(KEEPS.map(Tile::from)) {
        let parts = [
            (player::KEEP, 41, keep, KEEP_SIDE, flag::KEEP),
            (player::STOCKPILE, 10, keep.offset(KEEP_SIDE, 2), STOCKPILE_SIDE, flag::STOCKPILE | flag::WALL),
        ];
        for (record, (field, kind, tile, side, logic)) in (2 * owner - 1..).zip(parts) {
            let values = [2, kind, owner as i32, tile.x, tile.y, record as i32];
            let offsets = [building::STATE, building::TYPE, building::OWNER, building::X, building::Y, building::GROUP];
            buildings.extend(offsets.into_iter().zip(values).map(|(offset, value)| (record, offset, value)));
            players.push((owner, field, record as i32));
            for index in tile.area(side, side).filter_map(|tile| diamond.index(tile)) {
                spots[index] = Spot { logic, building: record as u32, plant: 0, ..spots[index] };
            }
        }
    }
    let layer = |known: Known, value: fn(&Spot) -> u32| {
        let (width, mut data) = (known.width(EDITION), Vec::new());
        spots.iter().for_each(|spot| data.extend_from_slice(&value(spot).to_le_bytes()[..width]));
        (known, data)
    };
    vec![
        layer(sections::LOGIC, |spot| spot.logic),
        layer(sections::COVER, |spot| spot.cover.into()),
        layer(sections::PLANT_LAYER, |spot| spot.plant),
        layer(sections::HEIGHT, |spot| spot.height.into()),
        layer(sections::UNIT_LAYER, |spot| spot.unit),
        layer(sections::BUILDING_LAYER, |spot| spot.building),
        table(sections::BUILDINGS, 2 * KEEPS.len() + 1, &buildings),
        table(sections::PLANTS, 3, &[(TREE as usize, PLANT_KIND, 1), (SHRUB as usize, PLANT_KIND, 16)]),
        table(sections::UNITS, 2, &[(DEER as usize, UNIT_TYPE, unit::DEER.into())]),
        table(sections::PLAYERS, 9, &players),
        table(sections::CAMERA, 1, &[]),
        table(sections::SIZE, 1, &[(0, 0, SIZE)]),
        table(sections::GAME_MODE, 1, &[]),
        table(sections::PLANS, 1, &[]),
    ]
}

pub(super) fn sample() -> Vec<(String, Vec<u8>)> {
    let numbers = |values: &[i32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let mut description = DESCRIPTION.as_bytes().to_vec();
    description.resize(DESCRIPTION_BYTES, 0);
    let blocks = [
        container::pack(&[0; 40_512], None),
        [numbers(&[0, 0]), container::pack(&description, None)].concat(),
        numbers(&[0, 0]),
        numbers(&[1, 0, 0, 0, 0, 0, KEEPS.len() as i32]),
        numbers(&[3, 0, 0]),
        [numbers(&[0; 4]), numbers(&[-1; 16])].concat(),
        Vec::new(),
    ];
    let mut bytes = magic(EDITION).to_vec();
    blocks.into_iter().for_each(|block| bytes.extend([numbers(&[block.len() as i32]), block].concat()));
    let stored = |(known, data): (Known, Vec<u8>)| {
        let (unpacked, is_packed) = (data.len(), data.len() > 4);
        let body = if is_packed { container::pack(&data, None) } else { data }.into();
        Stored { id: known.classic_id, compression: is_packed.into(), unpacked, body, gap: &[], rank: 0 }
    };
    container::write(&mut bytes, &Frame::new(150, 172), &contents().into_iter().map(stored).collect::<Vec<_>>());
    vec![("kiln-valley.map".to_owned(), bytes)]
}
