//! One cube face while it is drawn, and the arithmetic that both ways of drawing share.
//!
//! All rays of a probe start at its eye, so a triangle's edges and depth are linear in the face's x and y.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u32x16};
use glam::Vec3;

use super::pattern::{NOMINAL_SIDE, Pattern};
use super::tally::Tally;
use super::view::{NEAR, View};
use crate::titanfall::bake::lanes::{Vectors, bits, cross, dot, edge_plane, subtract};
use crate::titanfall::bake::shape::{Leaf, Paint};
use crate::titanfall::bake::tree::{Lanes, WIDTH};

/// Mip bins of one material. A histogram key is `material * BINS + bin`.
pub(in crate::titanfall::bake) const BINS: u32 = crate::titanfall::stbsp::BINS as u32;
/// A surface must be nearer by this factor to replace another, so that those in one plane do not flicker.
pub(super) const DEPTH_BIAS: f32 = 1.0001;
/// A translucent surface, such as a decal, is also seen when it lies in the plane of what is behind it.
pub(super) const DECAL_BIAS: f32 = DEPTH_BIAS * DEPTH_BIAS;
/// Texels of the nominal 4096 x 4096 texture for a change of 1 in UV, times a nominal pixel's size on the face.
pub(super) const TEXELS_PER_PIXEL: f32 = 4096.0 * 2.0 / NOMINAL_SIDE as f32;
/// A floor 64 units down, with a texture of a round size, lies exactly on the border between two bins. This keeps
/// rounding errors from deciding the bin of a whole face.
const BIN_BIAS: f32 = 1.000_05;

/// What 16 samples see so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// 1 / depth; 0 for the void.
    pub nearness: Lanes,
    pub keys: Lanes<u32>,
}

/// How a sample becomes a key.
#[derive(Clone, Copy)]
pub(super) struct Binning {
    pub texels_per_pixel: f32,
    /// An octave has 2 to this power steps.
    pub finer: u32,
    /// For each material.
    pub steps: u32,
    /// The first material past those that are counted. Sky and void are tallied there, and dropped.
    pub uncounted: u32,
}

impl Binning {
    pub fn of_probe(materials: u32) -> Self {
        Self { texels_per_pixel: TEXELS_PER_PIXEL * BIN_BIAS, finer: 0, steps: BINS, uncounted: materials }
    }

    pub fn keys(self) -> u32 {
        (self.uncounted + 1) * self.steps
    }

    pub fn void(self) -> Tile {
        Tile { nearness: Lanes::default(), keys: Lanes([self.keys() - 1; WIDTH]) }
    }
}

/// The samples that can still see into a box.
pub(super) struct Listed {
    /// Each is its tile times 16, plus its lane.
    pub samples: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

impl Listed {
    pub fn new(side: usize) -> Self {
        let room = side * side + 2 * WIDTH;
        Self { samples: vec![0; room], x: vec![0.0; room], y: vec![0.0; room] }
    }
}

pub(super) struct Face<'a> {
    pub view: View,
    /// Of the prop that is being drawn.
    pub skin: Option<&'a [u32]>,
    /// Whether what is being drawn is translucent. All that hides must be drawn before.
    pub is_translucent: bool,
    pub binning: Binning,
    pub pattern: &'a Pattern,
    pub tiles: &'a mut [Tile],
    pub listed: &'a mut Listed,
    /// Takes the translucent surfaces, which leave no trace in the tiles.
    pub tally: &'a mut Tally,
}

/// Functions of the form `[0] * x + [1] * y + [2]` for each triangle of a leaf.
pub(super) struct Planes<S: Simd> {
    pub corners: [Vectors<S>; 3],
    /// All three are at least 0 inside the triangle.
    pub edges: [Vectors<S>; 3],
    pub nearness: Vectors<S>,
    /// What turns `Paint::uv_slopes` into the change of UV across the face at depth 1.
    pub per_height: f32x16<S>,
    /// A bit for each triangle that faces the eye.
    pub facing: u32,
}

impl<S: Simd> Planes<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn of(simd: S, view: &View, leaf: &Leaf) -> Self {
        let a = view.points(simd, &leaf.corners[0]);
        let b = view.points(simd, &leaf.corners[1]);
        let c = view.points(simd, &leaf.corners[2]);
        let away = cross(subtract(c, a), subtract(b, a));
        let size = away[0].abs() + away[1].abs() + away[2].abs();
        let height = dot(away, a);
        let facing = height.simd_gt(size * NEAR + f32::MIN_POSITIVE);
        let per_height = f32x16::splat(simd, 1.0) / facing.select(height, f32x16::splat(simd, 1.0));
        Self {
            corners: [a, b, c],
            edges: [edge_plane(a, b), edge_plane(b, c), edge_plane(c, a)],
            nearness: [away[0] * per_height, away[1] * per_height, away[2] * per_height],
            per_height,
            facing: bits(facing),
        }
    }

    /// What to take off each edge's function so that a sample exactly on it belongs to just one of the triangles that
    /// share it. Opaque surfaces need none, as the depth test settles that.
    #[cfg_attr(optimised, inline(always))]
    pub fn insets(&self) -> Vectors<S> {
        [inset(&self.edges[0]), inset(&self.edges[1]), inset(&self.edges[2])]
    }
}

#[cfg_attr(optimised, inline(always))]
fn inset<S: Simd>([x, y, _]: &Vectors<S>) -> f32x16<S> {
    let owns_it = x.simd_gt(0.0) | (x.simd_eq(0.0) & y.simd_gt(0.0));
    owns_it.select(f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, f32::MIN_POSITIVE))
}

/// What the keys of a triangle's samples follow from.
///
/// For one pixel across, u changes by `(y * u.z - u.y) / nearness^2` texels, and for one down by
/// `(u.x - x * u.z) / nearness^2`. These are the exact derivatives.
pub(super) struct Shading {
    u: Vec3,
    v: Vec3,
    first_key: u32,
    /// The difference of two floats' bits holds log2 of their quotient above bit 23. One more shift is the root.
    shift: u32,
    coarsest: i32,
}

impl Face<'_> {
    #[cfg_attr(optimised, inline(always))]
    pub fn shading(&self, paint: &Paint, per_height: f32) -> Shading {
        let Binning { texels_per_pixel, finer, steps, uncounted } = self.binning;
        let material = self.skin.map_or(paint.material, |skin| skin[paint.material as usize]);
        Shading {
            u: self.view.direction(paint.uv_slopes[0]) * per_height * texels_per_pixel,
            v: self.view.direction(paint.uv_slopes[1]) * per_height * texels_per_pixel,
            first_key: material.min(uncounted) * steps,
            shift: 24 - finer,
            coarsest: steps as i32 - 1,
        }
    }
}

impl Shading {
    #[cfg_attr(optimised, inline(always))]
    pub fn keys<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>, nearness: f32x16<S>) -> u32x16<S> {
        let (u, v) = (self.u, self.v);
        let across = square(y * u.z - u.y) + square(y * v.z - v.y);
        let down = square(x * u.z - u.x) + square(x * v.z - v.x);
        let change = across.max(down);
        let log = (change.to_bits().cast_signed() - square(square(nearness)).to_bits().cast_signed()) >> self.shift;
        let coarsest = i32x16::splat(x.simd, self.coarsest);
        change.simd_gt(0.0).select(log.max(0).min(coarsest), coarsest).cast_unsigned() + self.first_key
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn key(&self, x: f32, y: f32, nearness: f32) -> u32 {
        let (u, v) = (self.u, self.v);
        let across = square(y * u.z - u.y) + square(y * v.z - v.y);
        let down = square(x * u.z - u.x) + square(x * v.z - v.x);
        let change = if across > down { across } else { down };
        let log = change.to_bits().wrapping_sub(square(square(nearness)).to_bits()).cast_signed() >> self.shift;
        self.first_key + if change > 0.0 { log.max(0).min(self.coarsest) } else { self.coarsest }.cast_unsigned()
    }
}

#[cfg_attr(optimised, inline(always))]
fn square<T: Copy + std::ops::Mul<Output = T>>(value: T) -> T {
    value * value
}
