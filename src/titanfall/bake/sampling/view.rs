//! From the coordinates of a tree to those of a cube face.

use fearless_simd::{Simd, f32x16, i32x16, mask32x16, prelude::*};
use glam::{Mat3, Vec3};

use crate::titanfall::bake::lanes::{Vectors, add, bits, load, relative, subtract, transform};
use crate::titanfall::bake::tree::{Boxes, Lanes, WIDTH};

/// Nothing closer to the eye than this is seen. It also keeps every quotient finite.
pub(super) const NEAR: f32 = 1e-3;
/// Widens rectangles by more than their rounding error.
const MARGIN: f32 = 1e-5;

/// Right-handed coordinates in which the eye is the origin and looks along z. The face is at z = 1.
#[derive(Clone, Copy)]
pub(super) struct View {
    /// In the tree's coordinates.
    pub eye: Vec3,
    /// The rows of the matrix from the tree's axes to the view's.
    pub rows: [Vec3; 3],
    /// The rows of its inverse.
    pub inverse_rows: [Vec3; 3],
    /// Where the matrix only swaps axes: the tree's for each of x, y and z, and the sign of the last.
    swap: Option<([usize; 3], f32)>,
}

fn rows_of(matrix: Mat3) -> [Vec3; 3] {
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}

impl View {
    /// One of the six sides of the cube around `eye`.
    pub fn of_cube(eye: Vec3, side: usize) -> Self {
        const AXES: [[usize; 3]; 6] = [[1, 2, 0], [2, 1, 0], [2, 0, 1], [0, 2, 1], [0, 1, 2], [1, 0, 2]];
        let (axes, forward) = (AXES[side], [1.0, -1.0][side % 2]);
        let [x, y, z] = axes.map(|axis| Vec3::AXES[axis]);
        let inverse_rows = rows_of(Mat3::from_cols(x, y, z * forward));
        Self { eye, rows: [x, y, z * forward], inverse_rows, swap: Some((axes, forward)) }
    }

    pub fn new(eye: Vec3, rows: [Vec3; 3]) -> Self {
        let inverse = Mat3::from_cols(rows[0], rows[1], rows[2]).transpose().inverse();
        Self { eye, rows, inverse_rows: rows_of(inverse), swap: None }
    }

    /// The same view of a tree whose point `p` lies at `origin + matrix * p`.
    #[cfg_attr(optimised, inline(always))]
    pub fn of_model(&self, origin: Vec3, matrix: &Mat3, inverse: &Mat3) -> Self {
        let ([x, y, z], turned) = (self.rows, matrix.transpose());
        let [a, b, c] = self.inverse_rows;
        let (back, [u, v, w]) = (Mat3::from_cols(a, b, c), rows_of(*inverse));
        Self {
            eye: *inverse * (self.eye - origin),
            rows: [turned * x, turned * y, turned * z],
            inverse_rows: [back * u, back * v, back * w],
            swap: None,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn points<S: Simd>(&self, simd: S, points: &[Lanes; 3]) -> Vectors<S> {
        match self.swap {
            Some(([x, y, z], forward)) => [
                load(simd, &points[x]) - self.eye[x],
                load(simd, &points[y]) - self.eye[y],
                (load(simd, &points[z]) - self.eye[z]) * forward,
            ],
            None => transform(&self.rows, relative(simd, points, self.eye)),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        let [x, y, z] = self.rows;
        Vec3::new(x.dot(direction), y.dot(direction), z.dot(direction))
    }

    /// Two opposite corners of a box around each of `boxes`. Only in z may the first be the higher.
    #[cfg_attr(optimised, inline(always))]
    pub fn corners<S: Simd>(&self, simd: S, boxes: &Boxes) -> [Vectors<S>; 2] {
        if self.swap.is_some() {
            return [self.points(simd, &boxes.low), self.points(simd, &boxes.high)];
        }
        let (low, high) = (relative(simd, &boxes.low, self.eye), relative(simd, &boxes.high, self.eye));
        let [x, y, z] = [self.rows[0] * 0.5, self.rows[1] * 0.5, self.rows[2] * 0.5];
        let centre = transform(&[x, y, z], add(low, high));
        let half = transform(&[x.abs(), y.abs(), z.abs()], subtract(high, low));
        [subtract(centre, half), add(centre, half)]
    }

    /// `None` if none of the `used` boxes reaches into the face's pyramid.
    #[cfg_attr(optimised, inline(always))]
    pub fn project<S: Simd>(&self, simd: S, boxes: &Boxes, used: u32) -> Option<Projected<S>> {
        let [low, high] = self.corners(simd, boxes);
        // Within the pyramid, depth is at least the distance to either side.
        let aside = low[0].max(-high[0]).max(low[1].max(-high[1]));
        let near = low[2].min(high[2]).max(aside).max(NEAR);
        let far = low[2].max(high[2]);
        let lanes = bits(near.simd_le(far)) & used;
        if lanes == 0 {
            return None;
        }
        let (most, least) = (f32x16::splat(simd, 1.0) / near, f32x16::splat(simd, 1.0) / far.max(NEAR));
        let rectangles = Rectangles::widened(
            [(low[0] * most).min(low[0] * least), (low[1] * most).min(low[1] * least)],
            [(high[0] * most).max(high[0] * least), (high[1] * most).max(high[1] * least)],
        );
        Some(Projected { lanes, depth: near, nearness: most, rectangles })
    }
}

/// Boxes as a face sees them.
pub(super) struct Projected<S: Simd> {
    /// A bit for each that may be on the face.
    pub lanes: u32,
    /// Of the nearest point.
    pub depth: f32x16<S>,
    /// 1 / depth.
    pub nearness: f32x16<S>,
    pub rectangles: Rectangles<S>,
}

/// A rectangle on the face in each lane, as x then y.
#[derive(Clone, Copy)]
pub(super) struct Rectangles<S: Simd> {
    pub low: [f32x16<S>; 2],
    pub high: [f32x16<S>; 2],
}

impl<S: Simd> Rectangles<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn widened(low: [f32x16<S>; 2], high: [f32x16<S>; 2]) -> Self {
        Self { low: [low[0] - MARGIN, low[1] - MARGIN], high: [high[0] + MARGIN, high[1] + MARGIN] }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn on_face(&self) -> mask32x16<S> {
        self.low[0].max(self.low[1]).simd_lt(1.0) & self.high[0].min(self.high[1]).simd_gt(-1.0)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn spans(&self, tiles: usize) -> [u32; WIDTH] {
        let spans = tile_at(self.low[0], tiles)
            | tile_at(self.low[1], tiles) << 8
            | tile_at(self.high[0], tiles) << 16
            | tile_at(self.high[1], tiles) << 24;
        spans.cast_unsigned().to_array()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn window(&self, lane: usize, spans: &[u32; WIDTH], nearness: f32) -> Window {
        let (low, high) = ([self.low[0][lane], self.low[1][lane]], [self.high[0][lane], self.high[1][lane]]);
        Window { low, high, span: Span(spans[lane]), nearness }
    }
}

#[cfg_attr(optimised, inline(always))]
fn tile_at<S: Simd>(place: f32x16<S>, tiles: usize) -> i32x16<S> {
    ((place + 1.0) * (tiles as f32 * 0.5)).max(0.0).min((tiles - 1) as f32).to_int()
}

/// A rectangle on the face, with nothing in it nearer than `nearness`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub low: [f32; 2],
    pub high: [f32; 2],
    pub span: Span,
    pub nearness: f32,
}

impl Window {
    /// The samples at `places` that lie within it along one axis.
    #[cfg_attr(optimised, inline(always))]
    pub fn holds<S: Simd>(&self, axis: usize, places: f32x16<S>) -> mask32x16<S> {
        places.simd_ge(self.low[axis]) & places.simd_le(self.high[axis])
    }
}

/// The tiles that a rectangle touches: first column, first row, last column and last row, a byte each.
#[derive(Clone, Copy)]
pub(super) struct Span(pub u32);

impl Span {
    #[cfg_attr(optimised, inline(always))]
    pub fn columns(self) -> std::ops::Range<usize> {
        let [first, _, last, _] = self.0.to_le_bytes();
        usize::from(first)..usize::from(last) + 1
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn rows(self) -> std::ops::Range<usize> {
        Self(self.0 >> 8).columns()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn tiles(self) -> usize {
        self.rows().len() * self.columns().len()
    }
}
