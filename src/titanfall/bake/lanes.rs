//! Vector arithmetic on 16 lanes.
//!
//! Only operations that IEEE 754 defines exactly are used, on finite values: no fused multiply-add and no approximate
//! reciprocal. That is why every instruction set gives the same bits.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*, u32x16};
use glam::Vec3;

use super::tree::{Lanes, WIDTH};

/// `fearless_simd::dispatch!` without SSE4.2, which gains little over SSE2 here and is slow to compile.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
            (Some($simd), ..) => $simd.vectorize(#[cfg_attr(optimised, inline(always))] || $work),
            (_, Some($simd), _) => $simd.vectorize(#[cfg_attr(optimised, inline(always))] || $work),
            (.., Some($simd)) => $work,
            _ => unreachable!("every x86-64 CPU has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $work)
    }};
}
pub(super) use with_simd;

/// A point or a direction in each lane.
pub(super) type Vectors<S> = [f32x16<S>; 3];

#[cfg_attr(optimised, inline(always))]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, &lanes.0)
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn bits<S: Simd>(mask: mask32x16<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// The positions of the set bits, lowest first.
#[cfg_attr(optimised, inline(always))]
pub(super) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lane = bits.trailing_zeros() as usize % WIDTH;
            bits &= bits - 1;
            lane
        })
    })
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn add<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn subtract<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x16<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn splat<S: Simd>(simd: S, vector: Vec3) -> Vectors<S> {
    [f32x16::splat(simd, vector.x), f32x16::splat(simd, vector.y), f32x16::splat(simd, vector.z)]
}

/// The normal of the plane through the origin and an edge; it points inwards if the triangle faces the origin.
///
/// This form of `to x from` stays accurate for a short edge far away, and changes only its sign when the ends are
/// swapped, so that no ray slips between two neighbouring triangles.
#[cfg_attr(optimised, inline(always))]
pub(super) fn edge_plane<S: Simd>(from: Vectors<S>, to: Vectors<S>) -> Vectors<S> {
    cross(subtract(to, from), add(to, from))
}

/// Points as seen from `origin`.
#[cfg_attr(optimised, inline(always))]
pub(super) fn relative<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3], origin: Vec3) -> Vectors<S> {
    [load(simd, x) - origin.x, load(simd, y) - origin.y, load(simd, z) - origin.z]
}

/// Each vector times the matrix that has these rows.
#[cfg_attr(optimised, inline(always))]
pub(super) fn transform<S: Simd>(rows: &[Vec3; 3], [x, y, z]: Vectors<S>) -> Vectors<S> {
    let [a, b, c] = rows;
    [x * a.x + y * a.y + z * a.z, x * b.x + y * b.y + z * b.z, x * c.x + y * c.y + z * c.z]
}

/// The lane among `wanted` with the least of `values`, which are not negative.
#[cfg_attr(optimised, inline(always))]
pub(super) fn least<S: Simd>(simd: S, values: f32x16<S>, wanted: u32) -> usize {
    // Such floats sort like their bits; the lowest four make way for the lane.
    let order = (values.to_bits() & !(WIDTH as u32 - 1)) | u32x16::from_fn(simd, |lane| lane as u32);
    let last = u32x16::splat(simd, u32::MAX);
    mask32x16::from_bitmask(simd, wanted.into()).select(order, last).reduce_min() as usize % WIDTH
}

/// Asks for the first `BYTES` of `data` to be brought into the cache.
///
/// Among millions of triangles most nodes and leaves come from far memory, and waiting for them is half of a probe's time.
#[cfg_attr(optimised, inline(always))]
pub(super) fn prefetch<const BYTES: usize>(data: *const impl Sized) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..BYTES).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing and cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(data.cast::<i8>().wrapping_add(offset)) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = data;
}
