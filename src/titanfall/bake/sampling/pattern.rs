//! Where on a cube face the samples lie.

use glam::Vec3;

use crate::titanfall::bake::hash::hash_of;
use crate::titanfall::bake::tree::{Lanes, WIDTH};

/// Pixels along the side of a nominal cube face.
pub(super) const NOMINAL_SIDE: usize = 256;
/// A tile holds 16 samples, as many as 4 x 4.
pub(super) const TILE_SIDE: usize = 4;

/// A face spans -1 to 1 and is cut into square tiles. The samples of a tile are at `x[column]`, `y[row]`.
pub(super) struct Pattern {
    pub x: Vec<Lanes>,
    pub y: Vec<Lanes>,
}

impl Pattern {
    /// The centres of `side` x `side` pixels.
    pub fn new(side: usize) -> Self {
        let tiles = vec![Lanes::default(); side / TILE_SIDE];
        let mut pattern = Self { x: tiles.clone(), y: tiles };
        let centre = |pixel: usize| (pixel as f32 + 0.5) / TILE_SIDE as f32;
        spread(&mut pattern.x, |lane| centre(lane % TILE_SIDE));
        spread(&mut pattern.y, |lane| centre(lane / TILE_SIDE));
        pattern
    }

    /// Moves the samples to a lattice that is shifted by a hash of `eye`, so that neighbouring probes do not miss the
    /// same small surface. No two samples of a tile share a row or a column: the level and upright edges that maps are
    /// full of are resolved four times as finely as by a square grid.
    pub fn scatter(&mut self, eye: Vec3) {
        const ROW_STEP: usize = 3;
        if self.x.len() * TILE_SIDE == NOMINAL_SIDE {
            return;
        }
        let hash = hash_of(eye.to_array().map(|part| (part + 0.0).to_bits()));
        let shifted = |step: usize, shift: u16| {
            (f32::from(shift.wrapping_add((step * (0x1_0000 / WIDTH)) as u16)) + 0.5) / 65536.0
        };
        spread(&mut self.x, |lane| shifted(lane, hash as u16));
        spread(&mut self.y, |lane| shifted(lane * ROW_STEP, (hash >> 32) as u16));
    }
}

/// Repeats the same places, given as fractions of a tile, in every tile along one axis.
fn spread(tiles: &mut [Lanes], place: impl Fn(usize) -> f32) {
    let size = 2.0 / tiles.len() as f32;
    let places: [f32; WIDTH] = std::array::from_fn(place);
    for (tile, lanes) in tiles.iter_mut().enumerate() {
        lanes.0 = places.map(|place| (tile as f32 + place) * size - 1.0);
    }
}
