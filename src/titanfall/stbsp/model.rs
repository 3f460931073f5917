//! Columns or cells as flat coloured quads, for modelling tools.
//!
//! Both formats are written y up, which Blender's importers turn back into the game's z up. Each colour is a material,
//! since those show in every view of Blender and vertex colours do not.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::json;

use super::heat::Gauge;
use super::limits::QUADS;
use super::material::name_of;
use super::palette::{Palette, UNSEEN};
use super::{Grid, Heat, Options, StbspFile};
use crate::picture::Colour;
use crate::{Converted, Error, Result};

const NO_DATA: Colour = Colour::hex(0x55595E);

/// The quads of one colour. Their corners run anticlockwise, seen from above.
struct Group {
    name: String,
    colour: Colour,
    quads: Vec<[[f32; 3]; 4]>,
}

pub(super) struct Model {
    title: String,
    groups: Vec<Group>,
}

impl Model {
    pub(super) fn of(file: &StbspFile, options: &Options) -> Result<Self> {
        let mut gauge = Gauge::new(file, options)?;
        let mut patches: Vec<(Grid, f32)> = Vec::new();
        for column in file.columns().filter(|column| column.grid().area() > 0) {
            if options.cells && column.is_readable() {
                QUADS.check(patches.len() as u64 + column.grid().area())?;
                patches.extend(column.cells().map(|cell| (cell.grid(), gauge.measure(&[cell]))));
            } else {
                let cells: Vec<_> = column.cells().filter(|cell| !cell.is_empty()).collect();
                patches.push((column.grid(), gauge.measure(&cells)));
            }
        }
        if patches.is_empty() {
            return Err(Error::refused("the file has no columns, so a model of it would be empty"));
        }
        let palette = Palette::fitting(options.heat, patches.iter().map(|(_, value)| *value));
        let mut by_colour: BTreeMap<[u8; 4], (Vec<Grid>, [f32; 2])> = BTreeMap::new();
        for (grid, value) in patches {
            let (grids, range) = by_colour.entry(palette.colour(value).0).or_insert((Vec::new(), [value; 2]));
            *range = [range[0].min(value), range[1].max(value)];
            grids.push(grid);
        }
        let mut ranked: Vec<_> = by_colour.into_iter().collect();
        ranked.sort_by(|(_, (_, a)), (_, (_, b))| a[0].total_cmp(&b[0]));
        let materials = file.materials();
        let groups = ranked.into_iter().enumerate().map(|(rank, (colour, (grids, [low, high])))| {
            let label = match options.heat {
                _ if low.is_nan() => "no_data".to_owned(),
                _ if low == UNSEEN => "not_seen".to_owned(),
                Heat::Dominant if low == high => name_of(&materials, low as u16),
                Heat::Dominant => "any_other".to_owned(),
                heat => format!("{heat}_{low:?}").trim_end_matches(".0").to_owned(),
            };
            let quad = |grid| {
                // Adding to zero turns -0 into 0.
                let [[left, near], [right, far]] = file.bounds_of(grid).map(|[x, y]| [x as f32, 0.0 - y as f32]);
                [[left, 0.0, near], [right, 0.0, near], [right, 0.0, far], [left, 0.0, far]]
            };
            let colour = if low.is_nan() { NO_DATA } else { Colour(colour) };
            Group {
                name: one_word(&format!("{rank:02}_{label}")),
                colour,
                quads: grids.into_iter().map(quad).collect(),
            }
        });
        Ok(Self { title: gauge.title, groups: groups.collect() })
    }

    pub(super) fn to_obj(&self, stem: &str) -> Converted {
        let (name, mtl_name) = (one_word(stem), mtl_name(stem));
        let title = crate::report::printable(&self.title).replace('\\', "/");
        let (mut obj, mut mtl) =
            (format!("# {title}; world units, y up\nmtllib {mtl_name}\no {name}\n"), String::new());
        // Writing to memory cannot fail.
        for [x, y, z] in self.groups.iter().flat_map(|group| group.quads.as_flattened()) {
            let _ = writeln!(obj, "v {x} {y} {z}");
        }
        let mut firsts = (1..).step_by(4);
        for Group { name, colour, quads } in &self.groups {
            let [red, green, blue] = linear(*colour);
            let _ = writeln!(mtl, "newmtl {name}\nKd {red:.4} {green:.4} {blue:.4}\nKs 0 0 0\nillum 1\n");
            let _ = writeln!(obj, "usemtl {name}");
            for first in firsts.by_ref().take(quads.len()) {
                let _ = writeln!(obj, "f {first} {} {} {}", first + 1, first + 2, first + 3);
            }
        }
        Converted { companions: vec![(mtl_name, mtl.into_bytes())], ..obj.into_bytes().into() }
    }

    pub(super) fn to_glb(&self, stem: &str) -> Vec<u8> {
        const FLOAT: u32 = 5126;
        const UNSIGNED_INT: u32 = 5125;
        const VERTICES: u32 = 34962;
        const INDICES: u32 = 34963;
        let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        let (mut primitives, mut materials) = (Vec::new(), Vec::new());
        for (index, Group { name, colour, quads }) in self.groups.iter().enumerate() {
            let corners = quads.as_flattened();
            let extreme = |pick: fn(f32, f32) -> f32| {
                [0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis]).reduce(pick))
            };
            let start = buffer.len();
            buffer.extend(corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
            let middle = buffer.len();
            let triangles = (0..quads.len() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
            buffer.extend(triangles.flat_map(u32::to_le_bytes));
            for (from, to, target) in [(start, middle, VERTICES), (middle, buffer.len(), INDICES)] {
                views.push(json!({ "buffer": 0, "byteOffset": from, "byteLength": to - from, "target": target }));
            }
            accessors.push(json!({
                "bufferView": 2 * index, "componentType": FLOAT, "type": "VEC3", "count": corners.len(),
                "min": extreme(f32::min), "max": extreme(f32::max),
            }));
            accessors.push(json!({
                "bufferView": 2 * index + 1, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 6 * quads.len(),
            }));
            primitives
                .push(json!({ "attributes": { "POSITION": 2 * index }, "indices": 2 * index + 1, "material": index }));
            let [red, green, blue] = linear(*colour);
            let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
            materials.push(json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": surface }));
        }
        let scene = json!({
            "asset": { "version": "2.0", "generator": "worldkiln" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": stem, "mesh": 0 }],
            "meshes": [{ "name": self.title, "primitives": primitives }],
            "materials": materials,
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "byteLength": buffer.len() }],
        });
        let mut text = scene.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let head = [*b"glTF", word(2), word(28 + text.len() + buffer.len()), word(text.len()), *b"JSON"];
        [head.as_flattened(), &text, &word(buffer.len()), b"BIN\0", &buffer].concat()
    }
}

/// The file of colours beside an OBJ.
pub(super) fn mtl_name(stem: &str) -> String {
    format!("{}.mtl", one_word(stem))
}

/// OBJ has no quoting, so a name must be one word without `#` or `\`. It also serves as a file's name.
fn one_word(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' }).collect()
}

/// glTF wants linear light, and Blender reads a `.mtl` as that too.
fn linear(Colour([red, green, blue, _]): Colour) -> [f32; 3] {
    [red, green, blue].map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    })
}
