//! The demo's file: a round town square, whose histograms come from a flat plan and not from a map.

use std::f32::consts::TAU;

use libm::{atan2f, hypotf, log2f, sincosf};
use rayon::prelude::*;

use super::{BINS, Builder, CELL_SIZE, COLUMN_SIDE, Conventions, Entry, Material, Version};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Cobbles,
    Lawn,
    Water,
    Marble,
    Brick,
    Plaster,
    Rampart,
}

/// In the order of [`Surface`]. The last is never seen.
const NAMES: [&str; 8] = ["cobbles", "lawn", "water", "marble", "brick", "plaster", "rampart", "cellar_door"];
/// How far the town reaches from its middle, in cells.
const RADIUS: i32 = 28;
const DIRECTIONS: u8 = 60;

impl Surface {
    /// What the plan has at a position, in cells.
    fn at([x, y]: [f32; 2]) -> Self {
        let (distance, sector) = (hypotf(x, y), (atan2f(y, x) / TAU + 1.0) * 6.0);
        let is_street = ((sector.fract() - 0.5) * distance).abs() < 1.6;
        match distance {
            ..1.5 => Self::Marble,
            ..5.0 => Self::Water,
            27.0.. => Self::Rampart,
            _ if is_street => Self::Cobbles,
            7.5..13.0 => Self::Lawn,
            16.5..22.5 => [Self::Brick, Self::Plaster][sector as usize % 2],
            _ => Self::Cobbles,
        }
    }

    fn is_wall(self) -> bool {
        !matches!(self, Self::Cobbles | Self::Lawn | Self::Water)
    }
}

/// Walks out from the cell in each direction, over ever flatter ground, until a wall ends the view.
fn histogram(cell: [i32; 2]) -> Vec<Entry> {
    let eye = cell.map(|axis| axis as f32 + 0.5);
    let mut entries = Vec::new();
    for direction in (0..DIRECTIONS).filter(|_| !Surface::at(eye).is_wall()) {
        let (sin, cos) = sincosf(TAU * f32::from(direction) / f32::from(DIRECTIONS));
        let (mut distance, mut below) = (0.4_f32, 1.0);
        loop {
            let surface = Surface::at([eye[0] + cos * distance, eye[1] + sin * distance]);
            // The shares of a half sphere that lie between the horizon and the ground, or a wall's top, this far off.
            let [ground, wall] = [0.5_f32, 4.0].map(|height| height / hypotf(height, distance));
            let share = if surface.is_wall() { below + wall } else { below - ground };
            let bin = (log2f(distance * CELL_SIZE / 16.0) as u8).min(BINS - 1);
            entries.push(Entry { material: surface as u16, bin, coverage: share * 3.0 / f32::from(DIRECTIONS) });
            if surface.is_wall() {
                break;
            }
            (distance, below) = (distance + 0.3 + distance / 12.0, ground);
        }
    }
    entries
}

pub(crate) fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let mut materials = NAMES.map(|name| Material::world(&format!("world/plaza/{name}")));
    materials[Surface::Water as usize] = Material::vmt("world/plaza/water", ["water/ripples", "water/ripples_normal"]);
    let builder = Builder::new(Version::Titanfall2, Conventions::default(), &materials)?;
    let (side, starts) = (COLUMN_SIDE as i32, (-RADIUS..RADIUS).step_by(COLUMN_SIDE));
    let corners: Vec<[i32; 2]> = starts.clone().flat_map(|x| starts.clone().map(move |y| [x, y])).collect();
    let columns = corners.into_par_iter().map(|[x, y]| {
        let cells: Vec<_> = (0..side * side).map(|index| histogram([x + index / side, y + index % side])).collect();
        builder.encode([x, y], &cells)
    });
    let columns = columns.collect::<Result<Vec<_>>>()?;
    Ok(vec![("plaza.stbsp".to_owned(), builder.finish(columns)?.to_bytes()?)])
}
