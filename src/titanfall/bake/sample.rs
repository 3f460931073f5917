//! A small map of our own: a walled yard with a house, a tower and a bridge.

use glam::Vec3;

use super::options::Options;
use super::run::bake;
use super::scene::Scene;
use crate::{Context, MemoryFolder, Result};

const NAME: &str = "mp_outpost";
const SKY: &str = "tools/toolsskybox";
const GLASS: &str = "world/outpost/glass";
const SPAWN_POINTS: [[i16; 3]; 3] = [[-1500, -1000, 0], [1500, 1000, 0], [-900, 600, 208]];

/// A map to try the bake on, with its spawn points and its baked streaming data, as file names and bytes.
pub fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = unbaked_sample();
    let folder = MemoryFolder::from_iter(files.clone());
    let scene = Scene::read(&files[0].1, Context::new(&files[0].0, &folder))?;
    files.push((format!("{NAME}.stbsp"), bake(&scene, &Options::default(), &|_, _| {})?.bytes));
    Ok(files)
}

/// The map and its spawn points alone.
pub(crate) fn unbaked_sample() -> Vec<(String, Vec<u8>)> {
    let spawn =
        |[x, y, z]: [i16; 3]| format!("{{\n\"classname\" \"info_spawnpoint_human\"\n\"origin\" \"{x} {y} {z}\"\n}}\n");
    let spawns = format!("ENTITIES01\n{}", SPAWN_POINTS.map(spawn).concat());
    vec![(format!("{NAME}.bsp"), write(&outpost())), (format!("{NAME}_spawn.ent"), spawns.into_bytes())]
}

/// A material, and two opposite corners.
type Brush = (&'static str, [i16; 3], [i16; 3]);

fn outpost() -> Vec<Brush> {
    let [grass, road, wall, brick, planks, steel, crates] = [
        "world/outpost/grass",
        "world/outpost/road",
        "world/outpost/concrete",
        "world/outpost/brick",
        "world/outpost/planks",
        "world/outpost/steel",
        "world/outpost/crate",
    ];
    let mut brushes = vec![
        // From the higher corner to the lower turns a brush inside out.
        (SKY, [2048, 1536, 1536], [-2048, -1536, -64]),
        (grass, [-2048, -1536, -32], [2048, -256, 0]),
        (road, [-2048, -256, -32], [2048, 128, 0]),
        (grass, [-2048, 128, -32], [2048, 1536, 0]),
        (steel, [1024, -1152, 0], [1408, -768, 640]),
        (planks, [384, -640, 240], [576, 512, 256]),
        (steel, [384, -640, 0], [576, -512, 240]),
        (steel, [384, 384, 0], [576, 512, 240]),
        (planks, [-1408, 384, 0], [-384, 1152, 8]),
        (planks, [-1408, 384, 192], [-384, 1152, 208]),
        (steel, [-1440, 352, 400], [-352, 1184, 416]),
        (brick, [-1408, 1136, 0], [-384, 1152, 400]),
        (brick, [-1408, 384, 0], [-1392, 1152, 400]),
        (brick, [-400, 384, 0], [-384, 1152, 400]),
        (brick, [-1408, 384, 0], [-1024, 400, 400]),
        (brick, [-768, 384, 0], [-384, 400, 400]),
        (GLASS, [-1024, 388, 208], [-768, 396, 400]),
    ];
    for side in [1, -1] {
        brushes.push((wall, [-2048, 1504 * side - 32, 0], [2048, 1504 * side + 32, 256]));
        brushes.push((wall, [2016 * side - 32, -1472, 0], [2016 * side + 32, 1472, 256]));
    }
    let piles =
        [[-1200, -900, 96], [-1090, -860, 48], [-500, -1100, 96], [-300, -700, 48], [1100, 700, 96], [1400, 480, 48]];
    brushes.extend(piles.map(|[x, y, height]| (crates, [x, y, 0], [x + 96, y + 96, height])));
    brushes
}

/// Writes only the lumps that a bake reads, so the game cannot load the result.
fn write(brushes: &[Brush]) -> Vec<u8> {
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    const UNLIT: u32 = 0x400;
    const TRANSLUCENT: u32 = 0x10;
    let mut lumps = vec![Vec::<u8>::new(); 128];
    let mut put = |lump: usize, words: &[u32]| lumps[lump].extend(words.iter().flat_map(|word| word.to_le_bytes()));
    let mut names = String::new();
    for (number, &(material, from, to)) in (0..).zip(brushes) {
        let corner =
            |bits: usize| Vec3::from_array([0, 1, 2].map(|axis| [from, to][bits >> (2 - axis) & 1][axis].into()));
        (0..8).for_each(|bits| put(0x03, &corner(bits).to_array().map(f32::to_bits)));
        for (face, corners) in FACES.into_iter().enumerate() {
            for bits in [0, 1, 2, 0, 2, 3].map(|index| corners[index]) {
                let Vec3 { x, y, z } = corner(bits) / 256.0;
                let uv = [[x, y], [y, z], [x, z]][face / 2].map(f32::to_bits);
                put(0x47, &[number * 8 + bits as u32, 0, uv[0], uv[1], 0]);
            }
        }
        put(0x50, &[0, 12, 0, 0, 0, number << 16, UNLIT | if material == GLASS { TRANSLUCENT } else { 0 }]);
        put(0x52, &[number, 0, number * 36]);
        put(0x02, &[0, 0, 0, number, 0, 0, 0, 0, 0]);
        put(0x2C, &[names.len() as u32]);
        names.extend([material, "\0"]);
    }
    put(0x0E, &[0, 0, 0, 0, 0, 0, 0, brushes.len() as u32]);
    lumps[0x2B] = names.into_bytes();
    lumps[0x4F] = (0..36).flat_map(u16::to_le_bytes).collect();

    let mut header = vec![u32::from_le_bytes(*b"rBSP"), 37, 0, 127];
    let mut offset = 16 + 128 * 16;
    for lump in &lumps {
        header.extend([offset, lump.len() as u32, 0, 0]);
        offset += lump.len() as u32;
    }
    header.into_iter().flat_map(u32::to_le_bytes).chain(lumps.concat()).collect()
}
