//! A small set of made-up materials, with the pictures and the manifest that it is packed from.

use rayon::prelude::*;

use super::grid::{LAYERS, LEVELS, Layout, cells};
use super::manifest::Manifest;
use super::set::{INDEX_NAME, level_name};
use crate::picture::{Colour, Image};
use crate::{MemoryFolder, Result};

/// The colour and the height, from 0 to 1, at a pixel.
type Surface = fn(f32, f32) -> (Colour, f32);

/// Each material's name, first asset, size in tiles and surface.
const MATERIALS: [(&str, u32, [u32; 2], Surface); 4] = [
    ("brick", 113_473, [3, 2], brick),
    ("planks", 113_480, [2, 3], planks),
    ("rock", 240_001, [3, 2], rock),
    ("panels", 240_010, [2, 1], panels),
];
const LAYER_NAMES: [&str; LAYERS] = ["colour", "normal", "height"];

/// The files of a sample set, by name: the index, seven levels, and under `source/` what they were packed from.
pub fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let mut sources = Vec::new();
    let mut entries = Vec::new();
    for (name, first_asset, tiles, surface) in MATERIALS {
        let mut layers = Vec::new();
        for ((asset, layer), picture) in (first_asset..).zip(LAYER_NAMES).zip(paint(tiles, surface)) {
            let file = format!("{name}-{layer}.png");
            layers.push(format!("      {{\"asset\": {asset}, \"file\": \"{file}\"}}"));
            sources.push((file, picture?.to_png()?));
        }
        entries.push(format!("    {{\"layers\": [\n{}\n    ]}}", layers.join(",\n")));
    }
    let manifest = format!(
        "{{\n  \"order\": \"row-major\",\n  \"border\": 4,\n  \"images\": [\n{}\n  ]\n}}\n",
        entries.join(",\n")
    );
    let mut files: Vec<_> = (0..LEVELS).map(|level| (level_name(INDEX_NAME, level), Vec::new())).collect();
    let mut append = |level: usize, bytes: &[u8]| {
        files[level].1.extend(bytes);
        Ok(())
    };
    let packed = Manifest::read(manifest.as_bytes())?.pack(
        &MemoryFolder::from_iter(sources.clone()),
        &mut append,
        &|_, _| {},
    )?;
    files.push((INDEX_NAME.to_owned(), packed.index.to_bytes()?));
    sources.push(("manifest.json".to_owned(), manifest.into_bytes()));
    files.extend(sources.into_iter().map(|(name, bytes)| (format!("source/{name}"), bytes)));
    Ok(files)
}

fn paint(tiles: [u32; 2], surface: Surface) -> [Result<Image>; LAYERS] {
    let [width, height] = tiles.map(|tiles| tiles * Layout::USUAL.inner_side());
    let points: Vec<_> = cells([0..width + 1, 0..height + 1]).collect();
    let points: Vec<_> = points.into_par_iter().map(|[x, y]| surface(x as f32, y as f32)).collect();
    let at = |x: u32, y: u32| points[(y * (width + 1) + x) as usize];
    std::array::from_fn(|layer| {
        let pixel = |[x, y]: [u32; 2]| {
            let (colour, level) = at(x, y);
            let slope = |other: f32| (128.0 + 320.0 * (level - other)) as u8;
            let grey = (level * 255.0) as u8;
            [colour.0, [slope(at(x + 1, y).1), slope(at(x, y + 1).1), 255, 255], [grey, grey, grey, 255]][layer]
        };
        Image::from_rgba(width, height, cells([0..width, 0..height]).flat_map(pixel).collect())
    })
}

/// A fixed number from 0 to 1 for each point of the whole-number grid.
fn lattice(x: f32, y: f32) -> f32 {
    let mixed = (x as i32 as u32).wrapping_mul(0x9E37_79B1) ^ (y as i32 as u32).wrapping_mul(0x85EB_CA6B);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 16) as f32 / 65536.0
}

/// Cloudy noise from 0 to 1, with features about one unit wide.
fn clouds(x: f32, y: f32) -> f32 {
    let octave = |scale: f32| {
        let (x, y) = (x * scale + 17.3 * scale, y * scale + 5.7 * scale);
        let between = |from: f32, to: f32, part: f32| from + (to - from) * part * part * (3.0 - 2.0 * part);
        let line = |y: f32| between(lattice(x, y), lattice(x + 1.0, y), x.fract());
        between(line(y), line(y + 1.0), y.fract()) / scale
    };
    [1.0, 2.0, 4.0, 8.0].map(octave).iter().sum::<f32>() / 1.875
}

/// 0 on the lines of a grid with this period, rising to 1 at `width` from them.
fn bevel(at: f32, period: f32, width: f32) -> f32 {
    let within = at % period;
    (within.min(period - within) / width).min(1.0)
}

fn brick(x: f32, y: f32) -> (Colour, f32) {
    let x = x + (y / 30.0).floor() % 2.0 * 36.0;
    let (face, grain) = (bevel(x, 72.0, 4.0).min(bevel(y, 30.0, 4.0)), clouds(x / 14.0, y / 14.0));
    let clay = Colour::hex(0x7E3524).mix(Colour::hex(0xC9764A), 0.5 * lattice(x / 72.0, y / 30.0) + 0.5 * grain);
    (Colour::hex(0xB8AE9C).mix(clay, face * face), 0.25 + 0.4 * face + 0.25 * grain)
}

fn planks(x: f32, y: f32) -> (Colour, f32) {
    let plank = (x / 48.0).floor();
    let rings = bevel(clouds(x / 40.0 + 9.0 * plank, y / 260.0) * 14.0, 1.0, 0.5);
    let face = bevel(x, 48.0, 3.0);
    let wood = Colour::hex(0x6B4423).mix(Colour::hex(0xC19A5B), 0.45 * rings + 0.55 * lattice(plank, 3.0));
    (Colour::hex(0x24170C).mix(wood, face), 0.2 + 0.5 * face + 0.08 * rings)
}

fn rock(x: f32, y: f32) -> (Colour, f32) {
    let ridges = 1.0 - (2.0 * clouds(x / 70.0, y / 50.0) - 1.0).abs() * 1.6;
    let level = (0.8 * ridges + 0.2 * clouds(x / 9.0, y / 9.0)).max(0.0);
    let moss = ((clouds(x / 60.0 + 40.0, y / 60.0) - 0.52) * 7.0).clamp(0.0, 0.8);
    (Colour::hex(0x33363D).mix(Colour::hex(0xA9A59B), level).mix(Colour::hex(0x55702F), moss), level)
}

fn panels(x: f32, y: f32) -> (Colour, f32) {
    let face = bevel(x, 80.0, 3.0).min(bevel(y, 60.0, 3.0));
    let rivet = (1.0
        - (libm::hypotf(bevel(x, 80.0, 40.0) * 40.0 - 10.0, bevel(y, 60.0, 30.0) * 30.0 - 10.0) / 3.5).powi(2))
    .max(0.0);
    let steel = Colour::hex(0x3F6379).mix(Colour::hex(0x93B4C4), 0.6 * clouds(x / 50.0, y / 5.0) + 0.4 * rivet);
    (Colour::hex(0x161E24).mix(steel, face), 0.2 + 0.45 * face + 0.3 * rivet)
}
