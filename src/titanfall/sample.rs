//! A small archive of our own, laid out like one of the game's: a map with props, their model and a `.vmt`.

use glam::Vec3;

use super::bake;
use crate::Result;

const LEVEL: &str = "mp_depot";
const MODEL: &str = "models/depot/drum.mdl";
const SKINS: [&str; 2] = ["models/depot/drum_blue", "models/depot/drum_rusty"];
const GLASS: &str =
    "\"LightmappedGeneric\"\n{\n\t\"$basetexture\" \"world/outpost/glass_col\"\n\t\"$translucent\" 1\n}\n";
/// Around the drum, in units.
const RIM: [[f32; 2]; 8] =
    [[24., 10.], [10., 24.], [-10., 24.], [-24., 10.], [-24., -10.], [-10., -24.], [10., -24.], [24., -10.]];
const DRUM_HEIGHT: f32 = 72.0;

/// An archive to try things on, as the names and bytes of its directory and its data file.
///
/// It holds the level of [`bake::sample`] with drums strewn over it, and only what worldkiln reads of each file.
pub(crate) fn sample_archive() -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for (name, bytes) in bake::unbaked_sample() {
        if name.ends_with(".bsp") {
            files.push((["bsp", "maps", LEVEL].map(String::from), with_props(bytes)));
        } else if name.ends_with("_spawn.ent") {
            files.push((["ent".into(), "maps".into(), format!("{LEVEL}_spawn")], bytes));
        }
    }
    files.push((["mdl", "models/depot", "drum"].map(String::from), drum()));
    files.push((["vmt", "materials/world/outpost", "glass"].map(String::from), GLASS.into()));

    let (mut tree, mut data) = (Vec::new(), Vec::new());
    for (names, bytes) in files {
        tree.extend(names.join("\0").bytes().chain([0]).chain(crc32fast::hash(&bytes).to_le_bytes()));
        tree.extend([0, 0, 0, 0, 1, 1, 0, 0, 0, 0]);
        tree.extend([data.len(), bytes.len(), bytes.len()].into_iter().flat_map(|field| (field as u64).to_le_bytes()));
        tree.extend([0xFF, 0xFF, 0, 0]);
        data.extend(bytes);
    }
    let directory = [words([0x55AA_1234, 3 << 16 | 2, tree.len() + 1, 0]), tree, vec![0]].concat();
    let name = format!("client_{LEVEL}.bsp.pak000");
    Ok(vec![(format!("english{name}_dir.vpk"), directory), (format!("{name}_000.vpk"), data)])
}

fn words(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

fn padded(bytes: impl Into<Vec<u8>>, size: usize) -> Vec<u8> {
    bytes.into().into_iter().chain(std::iter::repeat(0)).take(size).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The map with a game lump added at its end.
fn with_props(mut map: Vec<u8>) -> Vec<u8> {
    const DRUMS: u16 = 40;
    const GAME_LUMP_ENTRY: usize = 16 + 16 * 0x23;
    let mut props = [words([1]), padded(MODEL, 128), words([DRUMS.into(); 3])].concat();
    for drum in 0..DRUMS {
        let (x, y) = (f32::from(drum % 10) * 360.0 - 1700.0, f32::from(drum / 10 * 130 + drum * 37 % 50) - 330.0);
        let scale = 1.0 + f32::from(drum % 3) / 4.0;
        // Every seventh has fallen over.
        let (z, pitch) = if drum % 7 == 0 { (24.0 * scale, 90.0) } else { (0.0, 0.0) };
        let place = floats(&[x, y, z, pitch, f32::from(drum * 50), 0.0, scale]);
        props.extend(padded([place, vec![0, 0, 6, 0, (drum % 2) as u8]].concat(), 64));
    }
    let lump = [words([1]), b"prps".into(), words([13 << 16, map.len() + 20, props.len()]), props].concat();
    let entry = words([map.len(), lump.len()]);
    map[GAME_LUMP_ENTRY..][..entry.len()].copy_from_slice(&entry);
    [map, lump].concat()
}

/// An eight-sided drum with two skins. Each triangle has vertices of its own.
fn drum() -> Vec<u8> {
    let mut corners = Vec::new();
    for (side, (&[x0, y0], &[x1, y1])) in (0_u8..).zip(RIM.iter().zip(RIM.iter().cycle().skip(1))) {
        let (u0, u1) = (f32::from(side) / 8.0, f32::from(side + 1) / 8.0);
        let [low, next_low] = [(Vec3::new(x0, y0, 0.0), [u0, 0.0]), (Vec3::new(x1, y1, 0.0), [u1, 0.0])];
        let [high, next_high] = [low, next_low].map(|(at, [u, _])| (at.with_z(DRUM_HEIGHT), [u, 0.5]));
        let [top, bottom] = [(Vec3::Z * DRUM_HEIGHT, [u0, 0.7]), (Vec3::ZERO, [u0, -0.2])];
        corners.extend([low, high, next_high, low, next_high, next_low, top, next_high, high, bottom, low, next_low]);
    }
    let number = corners.len();
    let vertex =
        |&(at, uv): &(Vec3, [f32; 2])| [vec![0; 16], floats(&at.to_array()), vec![0; 12], floats(&uv)].concat();
    let vertex_header = [padded([b"IDSV".into(), words([4, 0, 0, number])].concat(), 56), words([60])].concat();
    let vertices = [vertex_header, corners.iter().flat_map(vertex).collect()].concat();

    // The body part, its choice, level, mesh and group follow one another.
    let mut strips = [padded(words([7]), 28), words([1, 36, 1, 8, 1, 8, 1, 12, 0, 1, 9]), vec![0]].concat();
    strips.extend(padded(words([number, 33, number, 33 + 9 * number]), 33));
    strips.extend((0..number).flat_map(|index| padded(words([0, index]), 9)));
    strips.extend((0..number as u16).flat_map(u16::to_le_bytes));

    let part =
        [words([0, 1, 0, 16]), vec![0; 72], padded(words([1, 148]), 76), padded(words([0, 0, number]), 116)].concat();
    let names = SKINS.map(|name| padded(name, 44)).concat();
    let materials = [padded(words([88]), 44), padded(words([88]), 44), names].concat();
    let blocks = [materials, words([1 << 16]), part, strips, vertices];
    let at = |block: usize| 460 + blocks[..block].iter().map(Vec::len).sum::<usize>();
    let mut header = padded([b"IDST".into(), words([53])].concat(), 156);
    header.extend(padded(words([0x10]), 52));
    header.extend(padded(words([SKINS.len(), at(0), 0, 0, 1, SKINS.len(), at(1), 1, at(2)]), 220));
    header.extend(words([at(3), at(4), 0, 0, blocks[3].len(), blocks[4].len(), 0, 0]));
    [header, blocks.concat()].concat()
}
