//! Vector arithmetic on 16 lanes.
//!
//! Only operations that IEEE 754 defines exactly are used, on finite values: no fused multiply-add and no approximate
//! reciprocal. That is why every instruction set gives the same bits.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*};
use glam::Vec3;

use super::tree::{Lanes, Leaf};

/// A point or a direction in each lane.
pub(super) type Vectors<S> = [f32x16<S>; 3];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, &lanes.0)
}

#[inline(always)]
pub(super) fn bits<S: Simd>(mask: mask32x16<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lane = bits.trailing_zeros() as usize % super::tree::WIDTH;
            bits &= bits - 1;
            lane
        })
    })
}

#[inline(always)]
pub(super) fn add<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub(super) fn subtract<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(super) fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x16<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, vector: Vec3) -> Vectors<S> {
    [f32x16::splat(simd, vector.x), f32x16::splat(simd, vector.y), f32x16::splat(simd, vector.z)]
}

/// The normal of the plane through the origin and an edge; it points inwards if the triangle faces the origin.
///
/// This form of `to x from` stays accurate for a short edge far away, and changes only its sign when the ends are
/// swapped, so that no ray slips between two neighbouring triangles.
#[inline(always)]
pub(super) fn edge_plane<S: Simd>(from: Vectors<S>, to: Vectors<S>) -> Vectors<S> {
    cross(subtract(to, from), add(to, from))
}

/// One corner of each of a leaf's triangles, as seen from `origin`.
#[inline(always)]
pub(super) fn corner<S: Simd>(simd: S, leaf: &Leaf, index: usize, origin: Vec3) -> Vectors<S> {
    let [x, y, z] = &leaf.corners[index];
    subtract([load(simd, x), load(simd, y), load(simd, z)], splat(simd, origin))
}
