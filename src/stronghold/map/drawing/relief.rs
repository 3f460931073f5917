//! The ground as pixels: colours by kind, light and shadow by height, and plants and animals on top.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::view::View;
use crate::Result;
use crate::picture::{Colour, Image};
use crate::stronghold::Tile;
use crate::stronghold::map::ground::{Cell, Ground, Plant, flag, unit};
use crate::stronghold::map::terrain::Terrain;

/// How many tiles a shadow can fall.
const SHADOW_REACH: i32 = 5;
/// Towards the light on the screen: left, and a little up.
const LIGHT: [f32; 2] = [-1.2, -0.75];
const PLAIN_HEIGHT: f32 = 8.0;
/// What is drawn where the map has no ground.
const VOID: Colour = Colour::hex(0x4B4E55);
const SHADOW: Colour = Colour::hex(0x2A2B3A);

/// What stands on a tile, and is drawn as a disc.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    Tree,
    Shrub,
    Deer,
    Lion,
    SmallGame,
}

impl Feature {
    fn of(cell: Cell) -> Option<Self> {
        match (cell.plant, cell.unit) {
            (_, Some(unit::DEER)) => Some(Self::Deer),
            (_, Some(unit::LION)) => Some(Self::Lion),
            (_, Some(unit::RABBIT | unit::CAMEL)) => Some(Self::SmallGame),
            (Plant::Tree, _) if cell.has(flag::PLANT) => Some(Self::Tree),
            (Plant::Shrub, _) => Some(Self::Shrub),
            _ => None,
        }
    }

    /// Its name, its colour, and its radius in units.
    pub(super) fn look(self) -> (&'static str, Colour, f32) {
        match self {
            Self::Tree => ("trees", Colour::hex(0x2F6B3A), 1.55),
            Self::Shrub => ("shrubs", Colour::hex(0x74904E), 0.6),
            Self::Deer => ("deer", Colour::hex(0x7A4420), 0.55),
            Self::Lion => ("lions", Colour::hex(0xF08A00), 0.75),
            Self::SmallGame => ("rabbits and camels", Colour::hex(0xA98256), 0.45),
        }
    }
}

/// The ground in a view, and all that a legend has to explain of it.
pub(super) struct Relief {
    pub(super) image: Image,
    pub(super) grounds: BTreeSet<Ground>,
    pub(super) features: BTreeSet<Feature>,
    /// The lowest and the highest ground.
    pub(super) heights: [u8; 2],
}

/// A tile's colour in its light. Colours blend within a layer, and meet at a sharp edge between layers.
#[derive(Clone, Copy)]
struct Paint {
    colour: [f32; 3],
    layer: u8,
}

/// A value for each tile of a square, row by row.
struct Field {
    values: Vec<f32>,
    side: i32,
}

impl Field {
    fn at(&self, x: i32, y: i32) -> f32 {
        self.values[(y.clamp(0, self.side - 1) * self.side + x.clamp(0, self.side - 1)) as usize]
    }

    fn blurred(self) -> Self {
        let pass = |field: Self, [right, down]: [i32; 2]| {
            let mean =
                |Tile { x, y }| (field.at(x - right, y - down) + field.at(x, y) + field.at(x + right, y + down)) / 3.0;
            Self { values: Tile::new(0, 0).area(field.side, field.side).map(mean).collect(), side: field.side }
        };
        pass(pass(self, [1, 0]), [0, 1])
    }
}

/// A number from -1 to 1 that looks random, and is the same for the same tile.
fn noise(Tile { x, y }: Tile) -> f32 {
    let mixed =
        (x.cast_unsigned().wrapping_mul(0x9E37_79B1) ^ y.cast_unsigned().wrapping_mul(0x85EB_CA77)).rotate_left(15);
    (mixed.wrapping_mul(0xC2B2_AE3D) >> 16) as f32 / 32768.0 - 1.0
}

/// The colour of ground at a height, before light and shadow.
pub(super) fn raised(colour: Colour, height: f32) -> Colour {
    let share = (height - PLAIN_HEIGHT) / 250.0;
    colour.mix(SHADOW, 0.06).mix(Colour::hex(0xFFF6E4), share.clamp(0.0, 1.0) * 0.85)
}

impl Relief {
    /// `cleared` leaves out the map's own keeps and stockpiles, as the game does before it places castles.
    pub(super) fn draw(terrain: &Terrain, view: View, cleared: bool) -> Result<Self> {
        let (first, side) = view.tiles(SHADOW_REACH);
        let cell = |tile: Tile| {
            let cell = terrain.cell(tile).filter(|_| terrain.diamond.size_to(tile) <= terrain.size)?;
            Some(if cleared { cell.cleared() } else { cell })
        };
        let cells: Vec<Option<Cell>> = first.area(side, side).map(cell).collect();
        // The border has a height of its own, which would show as a cliff around the map.
        let height = |tile| terrain.height(terrain.diamond.clamp(tile, terrain.size - 4)).map_or(0.0, f32::from);
        let heights = Field { values: first.area(side, side).map(height).collect(), side };
        let image = paint_pixels(&paint_tiles(&cells, &heights, view), first, side, view)?;
        let mut relief = Self { image, grounds: BTreeSet::new(), features: BTreeSet::new(), heights: [u8::MAX, 0] };

        let mut features = Vec::new();
        for (tile, cell) in first.area(side, side).zip(cells).filter_map(|(tile, cell)| Some((tile, cell?))) {
            let at = view.middle(tile, 1);
            if at.iter().all(|along| (0.0..view.side as f32).contains(along)) {
                relief.grounds.insert(cell.ground());
                relief.heights = [relief.heights[0].min(cell.height), relief.heights[1].max(cell.height)];
                features.extend(Feature::of(cell).map(|feature| (at, feature, noise(tile))));
            }
        }
        features.sort_by(|(a, ..), (b, ..)| a[1].total_cmp(&b[1]));
        for ([x, y], feature, chance) in features {
            let (_, colour, radius) = feature.look();
            let radius = (radius * (1.0 + 0.12 * chance) * view.unit.min(3.0 + view.unit / 3.0)).max(1.2);
            relief.disc([x + 0.5 * radius, y + 0.35 * radius], radius, SHADOW, 0.3);
            relief.disc([x, y], radius, colour, 1.0);
            relief.disc(
                [x - 0.3 * radius, y - 0.3 * radius],
                0.55 * radius,
                colour.mix(Colour::hex(0xF4F7A0), 0.3),
                0.8,
            );
            relief.features.insert(feature);
        }
        Ok(relief)
    }

    fn disc(&mut self, [x, y]: [f32; 2], radius: f32, colour: Colour, opacity: f32) {
        let side = self.image.width();
        let span = |middle: f32| (middle - radius - 1.0) as u32..((middle + radius + 2.0) as u32).min(side);
        for row in span(y) {
            for column in span(x) {
                let distance = libm::hypotf(column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                let pixel = &mut self.image.row_mut(row)[column as usize];
                *pixel = Colour(*pixel).mix(colour, (radius + 0.5 - distance).clamp(0.0, 1.0) * opacity).0;
            }
        }
    }
}

fn paint_tiles(cells: &[Option<Cell>], heights: &Field, view: View) -> Vec<Paint> {
    let side = heights.side;
    let field = |value: &dyn Fn(Cell) -> f32| Field {
        values: cells.iter().map(|cell| cell.map_or(0.0, value)).collect(),
        side,
    };
    let water = field(&|cell| cell.has(flag::SEA | flag::RIVER | flag::FORD).into()).blurred();
    let depth = Field { values: water.values.clone(), side }.blurred().blurred();
    let smooth = Field { values: heights.values.clone(), side }.blurred();
    let light = view.on_map(LIGHT);

    let paint = |(tile, cell): (Tile, &Option<Cell>)| {
        let (Tile { x, y }, ground) = (tile, cell.map(Cell::ground));
        let Some(ground) = ground else { return Paint { colour: channels(VOID), layer: u8::MAX } };
        let height = heights.at(x, y);
        let (colour, grain) = match ground {
            Ground::Sea | Ground::River => {
                (Ground::Ford.colour().mix(ground.colour(), depth.at(x, y).powi(2).max(0.45)), 0.008)
            }
            Ground::Ford | Ground::Moat | Ground::Wall | Ground::Building | Ground::Keep => (ground.colour(), 0.01),
            Ground::Rock => (raised(ground.colour(), height / 3.0), 0.13),
            Ground::Boulders | Ground::Iron | Ground::Oil => (ground.colour(), 0.12),
            Ground::Marsh | Ground::Stones => (raised(ground.colour(), height), 0.04),
            _ => (raised(ground.colour(), height), 0.016),
        };
        // Banks are a little darker, which draws the shore.
        let is_water = matches!(ground, Ground::Sea | Ground::River | Ground::Ford);
        let bank = if is_water { 0.0 } else { 0.22 * water.at(x, y) };
        let mean = |right, down| heights.at(x + right, y + down) + smooth.at(x + right, y + down);
        let slope = [mean(1, 0) - mean(-1, 0), mean(0, 1) - mean(0, -1)].map(|rise| rise / 4.0);
        let facing = -(slope[0] * light[0] + slope[1] * light[1]);
        let lit = 0.24 * facing / (facing.abs() + 7.0) - 0.1 * (libm::hypotf(slope[0], slope[1]) / 25.0).min(1.0);
        let over = |tiles: i32| {
            let [right, down] = light.map(|step| (step * tiles as f32).round() as i32);
            smooth.at(x + right, y + down) - height - 14.0 * tiles as f32
        };
        let shadow = ((1..=SHADOW_REACH).map(over).fold(0.0, f32::max) / 30.0).min(1.0);
        let brightness = 1.0 + lit + grain * noise(tile) - bank;
        let layer = if ground <= Ground::Oasis { 0 } else { ground as u8 };
        Paint { colour: channels(colour.mix(SHADOW, 0.26 * shadow)).map(|channel| channel * brightness), layer }
    };
    Tile::new(0, 0).area(side, side).zip(cells).map(paint).collect()
}

fn channels(Colour([red, green, blue, _]): Colour) -> [f32; 3] {
    [red, green, blue].map(f32::from)
}

fn paint_pixels(paints: &[Paint], first: Tile, side: i32, view: View) -> Result<Image> {
    let (side, step) = (side as usize, view.on_map([1.0 / view.unit, 0.0]));
    let mut pixels = vec![[255; 4]; (view.side * view.side) as usize];
    pixels.par_chunks_mut(view.side as usize).enumerate().for_each(|(row, pixels)| {
        // Counted so that each tile's middle is a whole number.
        let start = view.place([0.5, row as f32 + 0.5]);
        let start = [start[0] - first.x as f32 - 0.5, start[1] - first.y as f32 - 0.5];
        for (column, pixel) in pixels.iter_mut().enumerate() {
            let (x, y) = (start[0] + step[0] * column as f32, start[1] + step[1] * column as f32);
            let (index, right, down) =
                (y as usize * side + x as usize, x - (x as usize) as f32, y - (y as usize) as f32);
            let near = [paints[index], paints[index + 1], paints[index + side], paints[index + side + 1]];
            let weights = [(1.0 - right) * (1.0 - down), right * (1.0 - down), (1.0 - right) * down, right * down];
            let [red, green, blue] = blend(&near, weights);
            *pixel = [red as u8, green as u8, blue as u8, 255];
        }
    });
    Image::from_rgba(view.side, view.side, pixels.into_flattened())
}

/// The layer with the most weight all but hides the others, which rounds the steps of the tiles into outlines.
fn blend(near: &[Paint; 4], mut weights: [f32; 4]) -> [f32; 3] {
    let [a, b, c, d] = near;
    if a.layer != b.layer || a.layer != c.layer || a.layer != d.layer {
        let of_layer = |layer| (0..4).filter(|&at| near[at].layer == layer).map(|at| weights[at]).sum::<f32>();
        let sharpened = [0, 1, 2, 3].map(|at| weights[at] * of_layer(near[at].layer).powi(4));
        let sum: f32 = sharpened.iter().sum();
        weights = sharpened.map(|weight| weight / sum);
    }
    let channel = |at: usize| {
        a.colour[at] * weights[0] + b.colour[at] * weights[1] + c.colour[at] * weights[2] + d.colour[at] * weights[3]
    };
    [channel(0), channel(1), channel(2)]
}
