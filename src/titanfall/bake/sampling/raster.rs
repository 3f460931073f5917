//! Draws the scene on one cube face.
//!
//! All rays of a probe start at its eye, so a triangle's edges and depth are linear in the face's x and y, and a box
//! is a rectangle. The tree is walked from near to far, and a box is opened only if a sample in its rectangle is not
//! yet covered by something nearer. Where triangles are large, one triangle is tested against 16 samples at once;
//! where they are small, one sample against 16 boxes or triangles.

use fearless_simd::{Simd, f32x16, i32x16, mask32x16, prelude::*, u32x16};
use glam::Vec3;

use super::pattern::{NOMINAL_SIDE, Pattern};
use super::sampler::Tally;
use crate::titanfall::bake::lanes::{Vectors, bits, cross, dot, edge_plane, load, set_bits, subtract};
use crate::titanfall::bake::tree::{BINS, Child, Lanes, Leaf, Node, Paint, WIDTH};

/// Nothing closer to the eye than this is seen. It also keeps every quotient finite.
const NEAR: f32 = 1e-3;
/// Widens rectangles by more than their rounding error.
const MARGIN: f32 = 1e-5;
/// A surface must be nearer by this factor to replace another, so that those in one plane do not flicker.
const DEPTH_BIAS: f32 = 1.0001;
/// Texels of the nominal 4096 x 4096 texture for a change of 1 in UV, times a nominal pixel's size on the face.
const TEXELS_PER_PIXEL: f32 = 4096.0 * 2.0 / NOMINAL_SIDE as f32;
/// A floor 64 units down, with a texture of a round size, lies exactly on the border between two bins. This keeps
/// rounding errors from deciding the bin of a whole face.
const BIN_BIAS: f32 = 1.000_05;
/// Up to this many samples in a box are tested one by one.
const FEW_SAMPLES: usize = 16;
/// Samples are listed only for boxes that touch at most this many tiles.
const FEW_TILES: usize = 4;

/// What 16 samples see so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// 1 / depth; 0 for the void.
    pub nearness: Lanes,
    pub keys: Lanes<u32>,
}

/// Right-handed coordinates in which the eye is the origin and looks along z.
#[derive(Clone, Copy)]
pub(super) struct View {
    /// The world's axis for each of x, y and z.
    axes: [usize; 3],
    eye: [f32; 3],
    forward: f32,
}

impl View {
    pub fn cube(eye: Vec3) -> [Self; 6] {
        [([1, 2, 0], 1.0), ([2, 1, 0], -1.0), ([2, 0, 1], 1.0), ([0, 2, 1], -1.0), ([0, 1, 2], 1.0), ([1, 0, 2], -1.0)]
            .map(|(axes, forward)| Self { axes, eye: axes.map(|axis| eye[axis]), forward })
    }

    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, world: &[Lanes; 3]) -> Vectors<S> {
        [
            load(simd, &world[self.axes[0]]) - self.eye[0],
            load(simd, &world[self.axes[1]]) - self.eye[1],
            (load(simd, &world[self.axes[2]]) - self.eye[2]) * self.forward,
        ]
    }

    #[inline(always)]
    fn direction(&self, world: &[f32; 3], scale: f32) -> [f32; 3] {
        [world[self.axes[0]] * scale, world[self.axes[1]] * scale, world[self.axes[2]] * scale * self.forward]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    x: f32,
    y: f32,
    nearness: f32,
}

/// A rectangle on the face in each lane, as x then y.
#[derive(Clone, Copy)]
struct Rectangles<S: Simd> {
    low: [f32x16<S>; 2],
    high: [f32x16<S>; 2],
}

/// The tiles that a rectangle touches: first column, first row, last column and last row, a byte each.
#[derive(Clone, Copy)]
struct Span(u32);

impl Span {
    #[inline(always)]
    fn columns(self) -> std::ops::Range<usize> {
        let [first, _, last, _] = self.0.to_le_bytes();
        usize::from(first)..usize::from(last) + 1
    }

    #[inline(always)]
    fn rows(self) -> std::ops::Range<usize> {
        Self(self.0 >> 8).columns()
    }
}

impl<S: Simd> Rectangles<S> {
    #[inline(always)]
    fn widened(low: [f32x16<S>; 2], high: [f32x16<S>; 2]) -> Self {
        Self { low: [low[0] - MARGIN, low[1] - MARGIN], high: [high[0] + MARGIN, high[1] + MARGIN] }
    }

    #[inline(always)]
    fn on_face(&self) -> mask32x16<S> {
        self.low[0].max(self.low[1]).simd_lt(1.0) & self.high[0].min(self.high[1]).simd_gt(-1.0)
    }

    #[inline(always)]
    fn spans(&self, tiles: usize) -> [u32; WIDTH] {
        let spans = tile_at(self.low[0], tiles)
            | tile_at(self.low[1], tiles) << 8
            | tile_at(self.high[0], tiles) << 16
            | tile_at(self.high[1], tiles) << 24;
        spans.cast_unsigned().to_array()
    }
}

#[inline(always)]
fn tile_at<S: Simd>(place: f32x16<S>, tiles: usize) -> i32x16<S> {
    ((place + 1.0) * (tiles as f32 * 0.5)).max(0.0).min((tiles - 1) as f32).to_int()
}

/// Functions of the form `[0] * x + [1] * y + [2]` for each triangle of a leaf.
struct Planes<S: Simd> {
    /// All three are at least 0 inside the triangle.
    edges: [Vectors<S>; 3],
    nearness: Vectors<S>,
    /// What turns `Paint::uv_slopes` into texels a pixel at depth 1.
    texel_scale: f32x16<S>,
}

#[inline(always)]
fn evaluate<S: Simd>(plane: &Vectors<S>, sample: &Sample) -> f32x16<S> {
    plane[0] * sample.x + (plane[1] * sample.y + plane[2])
}

pub(super) struct Face<'a> {
    pub view: View,
    pub pattern: &'a Pattern,
    pub tiles: &'a mut [Tile],
    /// Takes the translucent surfaces, which leave no trace in the tiles.
    pub tally: &'a mut Tally,
}

impl Face<'_> {
    /// Draws what is under `node`. `samples`, unless empty, lists all that can see any of it.
    pub fn draw<S: Simd, const TRANSLUCENT: bool>(&mut self, simd: S, node: &Node, samples: &[Sample]) {
        simd.vectorize(
            #[inline(always)]
            || self.draw_children::<S, TRANSLUCENT>(simd, node, samples),
        );
    }

    #[inline(always)]
    fn draw_children<S: Simd, const TRANSLUCENT: bool>(&mut self, simd: S, node: &Node, samples: &[Sample]) {
        let (low, high) = (self.view.points(simd, &node.low), self.view.points(simd, &node.high));
        // Within the face's pyramid, depth is at least the distance to either side.
        let aside = low[0].max(-high[0]).max(low[1].max(-high[1]));
        let near = low[2].min(high[2]).max(aside).max(NEAR);
        let far = low[2].max(high[2]);
        let mut wanted = bits(near.simd_le(far)) & node.used;
        if wanted == 0 {
            return;
        }
        let (most, least) = (f32x16::splat(simd, 1.0) / near, f32x16::splat(simd, 1.0) / far.max(NEAR));
        let boxes = Rectangles::widened(
            [(low[0] * most).min(low[0] * least), (low[1] * most).min(low[1] * least)],
            [(high[0] * most).max(high[0] * least), (high[1] * most).max(high[1] * least)],
        );
        let nearness = if TRANSLUCENT { most * (DEPTH_BIAS * DEPTH_BIAS) } else { most };
        if !samples.is_empty() {
            let mut seen = 0;
            for sample in samples {
                let across = boxes.low[0].simd_le(sample.x) & boxes.high[0].simd_ge(sample.x);
                let down = boxes.low[1].simd_le(sample.y) & boxes.high[1].simd_ge(sample.y);
                seen |= bits(across & down & nearness.simd_gt(sample.nearness));
            }
            wanted &= seen;
        }

        let spans = boxes.spans(self.pattern.x.len());
        // Positive floats sort like their bits; the lowest four make way for the lane.
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let order = (near.to_bits() & !(WIDTH as u32 - 1)) | lanes;
        let last = u32x16::splat(simd, u32::MAX);
        let mut listed = [Sample::default(); FEW_SAMPLES];
        while wanted != 0 {
            let lane = mask32x16::from_bitmask(simd, wanted.into()).select(order, last).reduce_min() as usize % WIDTH;
            wanted ^= 1 << lane;
            let span = Span(spans[lane]);
            let Some(count) = self.find_samples(simd, &boxes, nearness[lane], lane, span, &mut listed) else {
                continue;
            };
            match &node.children[lane] {
                Child::Node(node) => self.draw::<S, TRANSLUCENT>(simd, node, &listed[..count]),
                Child::Leaf(leaf) => self.draw_leaf::<S, TRANSLUCENT>(simd, leaf, span, &listed[..count]),
                Child::Unused => {}
            }
        }
    }

    /// Lists the samples that can see into the box in `lane`: `None` if there are none, 0 if there are many.
    #[inline(always)]
    fn find_samples<S: Simd>(
        &self,
        simd: S,
        boxes: &Rectangles<S>,
        nearness: f32,
        lane: usize,
        span: Span,
        listed: &mut [Sample; FEW_SAMPLES],
    ) -> Option<usize> {
        let room = if span.rows().len() * span.columns().len() <= FEW_TILES { FEW_SAMPLES } else { 0 };
        let mut count = 0;
        for row in span.rows() {
            let ys = &self.pattern.y[row];
            let down = load(simd, ys).simd_ge(boxes.low[1][lane]) & load(simd, ys).simd_le(boxes.high[1][lane]);
            let tiles = &self.tiles[row * self.pattern.x.len()..][span.columns()];
            for (tile, xs) in tiles.iter().zip(&self.pattern.x[span.columns()]) {
                let across = load(simd, xs).simd_ge(boxes.low[0][lane]) & load(simd, xs).simd_le(boxes.high[0][lane]);
                let open = bits(across & down & load(simd, &tile.nearness).simd_lt(nearness));
                if count + open.count_ones() as usize > room {
                    return Some(0);
                }
                for at in set_bits(open) {
                    listed[count % FEW_SAMPLES] = Sample { x: xs.0[at], y: ys.0[at], nearness: tile.nearness.0[at] };
                    count += 1;
                }
            }
        }
        (count > 0).then_some(count)
    }

    #[inline(always)]
    fn draw_leaf<S: Simd, const TRANSLUCENT: bool>(&mut self, simd: S, leaf: &Leaf, span: Span, samples: &[Sample]) {
        let a = self.view.points(simd, &leaf.corners[0]);
        let b = self.view.points(simd, &leaf.corners[1]);
        let c = self.view.points(simd, &leaf.corners[2]);
        let away = cross(subtract(c, a), subtract(b, a));
        let size = away[0].abs() + away[1].abs() + away[2].abs();
        let height = dot(away, a);
        let facing = height.simd_gt(size * NEAR + f32::MIN_POSITIVE);
        let per_height = f32x16::splat(simd, 1.0) / facing.select(height, f32x16::splat(simd, 1.0));
        let planes = Planes {
            edges: [edge_plane(a, b), edge_plane(b, c), edge_plane(c, a)],
            nearness: [away[0] * per_height, away[1] * per_height, away[2] * per_height],
            texel_scale: size * per_height * (TEXELS_PER_PIXEL * BIN_BIAS),
        };

        let mut wanted = bits(facing);
        let mut spans = [span.0; WIDTH];
        if samples.is_empty() {
            let outlines = outlines(simd, [a, b, c], &planes.edges);
            wanted &= bits(outlines.on_face());
            spans = outlines.spans(self.pattern.x.len());
        } else {
            let mut seen = 0;
            for sample in samples {
                let [first, second, third] = &planes.edges;
                let inside = evaluate(first, sample).min(evaluate(second, sample)).min(evaluate(third, sample));
                seen |= bits(
                    inside.simd_ge(0.0)
                        & is_nearer::<S, TRANSLUCENT>(
                            evaluate(&planes.nearness, sample),
                            f32x16::splat(simd, sample.nearness),
                        ),
                );
            }
            wanted &= seen;
        }
        for lane in set_bits(wanted) {
            self.draw_triangle::<S, TRANSLUCENT>(simd, &planes, lane, &leaf.paint[lane], Span(spans[lane]));
        }
    }

    #[inline(always)]
    fn draw_triangle<S: Simd, const TRANSLUCENT: bool>(
        &mut self,
        simd: S,
        planes: &Planes<S>,
        lane: usize,
        paint: &Paint,
        span: Span,
    ) {
        let [first, second, third] = &planes.edges;
        let u = self.view.direction(&paint.uv_slopes[0], planes.texel_scale[lane]);
        let v = self.view.direction(&paint.uv_slopes[1], planes.texel_scale[lane]);
        let per_x = [first[0][lane], second[0][lane], third[0][lane], planes.nearness[0][lane]];
        let insets = [inset(first, lane), inset(second, lane), inset(third, lane)];
        for row in span.rows() {
            let y = load(simd, &self.pattern.y[row]);
            let at_row = [
                y * first[1][lane] + first[2][lane],
                y * second[1][lane] + second[2][lane],
                y * third[1][lane] + third[2][lane],
                y * planes.nearness[1][lane] + planes.nearness[2][lane],
            ];
            let tiles = &mut self.tiles[row * self.pattern.x.len()..][span.columns()];
            for (tile, xs) in tiles.iter_mut().zip(&self.pattern.x[span.columns()]) {
                let x = load(simd, xs);
                let mut sides = [x * per_x[0] + at_row[0], x * per_x[1] + at_row[1], x * per_x[2] + at_row[2]];
                if TRANSLUCENT {
                    sides = subtract(sides, insets);
                }
                let inside = sides[0].min(sides[1]).min(sides[2]);
                let nearness = x * per_x[3] + at_row[3];
                let before = load(simd, &tile.nearness);
                let seen = inside.simd_ge(0.0) & is_nearer::<S, TRANSLUCENT>(nearness, before);
                if !seen.any_true() {
                    continue;
                }
                let keys = bins(simd, x, y, nearness, u, v) + paint.first_key;
                if TRANSLUCENT {
                    self.tally.add(simd, &Lanes(keys.to_array()), bits(seen));
                } else {
                    tile.nearness.0 = seen.select(nearness * DEPTH_BIAS, before).to_array();
                    tile.keys.0 = seen.select(keys, u32x16::load_array_ref(simd, &tile.keys.0)).to_array();
                }
            }
        }
    }
}

/// What to take off an edge's function so that a sample exactly on it belongs to just one of the triangles that share
/// it. Opaque surfaces need none, as the depth test settles that.
#[inline(always)]
fn inset<S: Simd>(edge: &Vectors<S>, lane: usize) -> f32x16<S> {
    let owns_it = (edge[0][lane], edge[1][lane]) > (0.0, 0.0);
    f32x16::splat(edge[0].simd, if owns_it { 0.0 } else { f32::MIN_POSITIVE })
}

/// A translucent surface, such as a decal, is also seen when it lies in the plane of what is behind it.
#[inline(always)]
fn is_nearer<S: Simd, const TRANSLUCENT: bool>(nearness: f32x16<S>, before: f32x16<S>) -> mask32x16<S> {
    if TRANSLUCENT { nearness * (DEPTH_BIAS * DEPTH_BIAS) } else { nearness }.simd_gt(before)
}

/// The rectangle around each triangle's image. No clipping is needed: an edge that passes beside the eye runs off
/// the face in the direction that its plane tells.
#[inline(always)]
fn outlines<S: Simd>(simd: S, corners: [Vectors<S>; 3], edges: &[Vectors<S>; 3]) -> Rectangles<S> {
    let beyond = f32x16::splat(simd, 2.0);
    let (mut low, mut high) = ([beyond; 2], [-beyond; 2]);
    for index in 0..3 {
        let (corner, next, edge) = (corners[index], corners[(index + 1) % 3], edges[index]);
        let ahead = corner[2].simd_gt(0.0);
        let passes = ahead ^ next[2].simd_gt(0.0);
        let nearness = f32x16::splat(simd, 1.0) / corner[2].max(NEAR * NEAR);
        let heading = [ahead.select(-edge[1], edge[1]), ahead.select(edge[0], -edge[0])];
        for axis in 0..2 {
            let place = corner[axis] * nearness;
            low[axis] =
                (passes & heading[axis].simd_le(0.0)).select(-beyond, ahead.select(low[axis].min(place), low[axis]));
            high[axis] =
                (passes & heading[axis].simd_ge(0.0)).select(beyond, ahead.select(high[axis].max(place), high[axis]));
        }
    }
    Rectangles::widened(low, high)
}

/// The mip bin at each sample, from the exact derivatives of UV.
///
/// For one pixel across, u changes by `(y * u[2] - u[1]) / nearness^2` texels, and for one down by
/// `(u[0] - x * u[2]) / nearness^2`.
#[inline(always)]
fn bins<S: Simd>(simd: S, x: f32x16<S>, y: f32x16<S>, nearness: f32x16<S>, u: [f32; 3], v: [f32; 3]) -> u32x16<S> {
    let across = square(y * u[2] - u[1]) + square(y * v[2] - v[1]);
    let down = square(x * u[2] - u[0]) + square(x * v[2] - v[0]);
    let change = across.max(down);
    // The difference of two floats' bits holds floor(log2) of their quotient above bit 23. One more shift is the root.
    let log = (change.to_bits().cast_signed() - square(square(nearness)).to_bits().cast_signed()) >> 24;
    let coarsest = i32x16::splat(simd, BINS as i32 - 1);
    change.simd_gt(0.0).select(log.max(0).min(coarsest), coarsest).cast_unsigned()
}

#[inline(always)]
fn square<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    value * value
}
