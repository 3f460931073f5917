//! Models and game lumps, written from the description of the formats.

use crate::level::{Level, bsp_of, words};

fn put(bytes: &mut [u8], at: usize, values: &[usize]) {
    let values: Vec<u32> = values.iter().map(|&value| value as u32).collect();
    bytes[at..at + 4 * values.len()].copy_from_slice(&words(&values, 4 * values.len()));
}

/// A static model of one square, 64 units a side, around the origin and facing +x. It has a skin for each material.
pub fn square_model(materials: &[&str]) -> Vec<u8> {
    const PART: usize = 500;
    const STRIPS: usize = 800;
    const VERTICES: usize = 1000;
    const SKINS: usize = 1300;
    const MATERIALS: usize = 1400;
    let mut file = vec![0; MATERIALS + 44 * materials.len()];
    put(&mut file, 0, &[u32::from_le_bytes(*b"IDST") as usize, 53]);
    put(&mut file, 156, &[0x10]);
    put(&mut file, 208, &[materials.len(), MATERIALS, 0, 0, 1, materials.len(), SKINS, 1, PART]);
    put(&mut file, 428, &[STRIPS, VERTICES, 0, 0, 200, 300]);
    put(&mut file, PART, &[0, 1, 0, 16]);
    put(&mut file, PART + 16 + 72, &[1, 148]);
    // The body part, its choice, the level, the mesh and the group, each just after the one before.
    put(&mut file, STRIPS + 28, &[1, 8 + 28, 1, 8, 1, 8, 1, 12, 0, 1, 9]);
    put(&mut file, STRIPS + 73, &[4, 33, 6, 33 + 36]);
    put(&mut file, VERTICES, &[u32::from_le_bytes(*b"IDSV") as usize, 4, 0, 0, 4]);
    put(&mut file, VERTICES + 56, &[64]);
    for (index, [y, z]) in [[-1.0_f32, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].into_iter().enumerate() {
        file[STRIPS + 106 + 9 * index + 4] = index as u8;
        let fields = [0.0, 32.0 * y, 32.0 * z, 1.0, 0.0, 0.0, y, z];
        put(&mut file, VERTICES + 64 + 48 * index + 16, &fields.map(|field| field.to_bits() as usize));
    }
    [0, 1, 2, 0, 2, 3].into_iter().enumerate().for_each(|(index, corner)| file[STRIPS + 142 + 2 * index] = corner);
    for (index, name) in materials.iter().enumerate() {
        let (record, end) = (MATERIALS + 44 * index, file.len());
        file[SKINS + 2 * index] = index as u8;
        put(&mut file, record, &[end - record]);
        file.extend(name.bytes().chain([0]));
    }
    file
}

#[derive(Clone, Copy)]
pub struct RawProp {
    pub model: u16,
    pub origin: [f32; 3],
    pub angles: [f32; 3],
    pub scale: f32,
    pub skin: u16,
}

pub fn prop(model: u16) -> RawProp {
    RawProp { model, origin: [128.0, 256.0, 256.0], angles: [0.0; 3], scale: 1.0, skin: 0 }
}

/// With the offset of a lump that is a file of its own, which points nowhere.
pub fn game_lump(models: &[&str], props: &[RawProp]) -> Vec<u8> {
    let mut lump = words(&[1, u32::from_le_bytes(*b"prps"), 13 << 16, 0, 1, models.len() as u32], 24);
    models.iter().for_each(|path| lump.extend(format!("{path:\0<128}").bytes()));
    lump.extend(words(&[props.len() as u32], 12));
    for RawProp { model, origin: [x, y, z], angles: [pitch, yaw, roll], scale, skin } in props {
        let floats = [x, y, z, pitch, yaw, roll, scale].map(|field| field.to_bits());
        lump.extend(words(&[&floats[..], &[u32::from(*model) | 0x5406 << 16, (*skin).into()]].concat(), 64));
    }
    lump
}

/// The level with some lumps replaced.
pub fn map_with(level: &Level, replaced: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let mut lumps = level.lumps();
    replaced.iter().for_each(|(number, bytes)| lumps[*number].clone_from(bytes));
    bsp_of(&lumps)
}
