//! Draws a tree on a cube face, where its triangles are large.
//!
//! A box is a rectangle on the face. The tree is walked from near to far, and a box is opened only if a sample in its
//! rectangle is not yet covered by something nearer. One triangle is tested against 16 samples at once. A box that
//! only a few samples see into is left to their rays.

use fearless_simd::{Simd, f32x16, prelude::*, u32x16};

use super::face::{DECAL_BIAS, DEPTH_BIAS, Face, Planes};
use super::view::{NEAR, Rectangles, Span, Window};
use crate::titanfall::bake::lanes::{Vectors, bits, least, load, prefetch, set_bits};
use crate::titanfall::bake::shape::{Leaf, Paint};
use crate::titanfall::bake::tree::{Child, Node, WIDTH};

/// Up to this many samples follow their rays through a node.
const FEW_FOR_A_NODE: usize = 32;
/// Up to this many are tested one by one against the triangles of a leaf.
const FEW_FOR_A_LEAF: usize = 16;
/// Samples are listed only for boxes that touch at most this many tiles.
const FEW_TILES: usize = 9;

/// Who can see into a box.
pub(super) enum Open {
    Nobody,
    /// The first so many of `Face::listed`.
    Listed(usize),
    Many,
}

impl Face<'_> {
    /// Draws what is under `node`.
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, simd: S, node: &Node<Leaf>) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || self.draw_children(simd, node),
        );
    }

    /// Draws a tree for the samples that are `open`.
    #[cfg_attr(optimised, inline(always))]
    pub fn draw_within<S: Simd>(&mut self, simd: S, node: &Node<Leaf>, open: Open) {
        match open {
            Open::Nobody => {}
            Open::Listed(count) => self.trace(simd, node, count),
            Open::Many => self.draw(simd, node),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn draw_children<S: Simd>(&mut self, simd: S, node: &Node<Leaf>) {
        let Some(boxes) = self.view.project(simd, &node.boxes, node.used) else { return };
        let nearness = if self.is_translucent { boxes.nearness * DECAL_BIAS } else { boxes.nearness };
        let spans = boxes.rectangles.spans(self.pattern.x.len());
        let (mut wanted, mut next) = (boxes.lanes, least(simd, boxes.depth, boxes.lanes));
        node.children[next].prefetch();
        while wanted != 0 {
            let lane = next;
            wanted ^= 1 << lane;
            next = least(simd, boxes.depth, wanted);
            node.children[next].prefetch();
            let window = boxes.rectangles.window(lane, &spans, nearness[lane]);
            match &node.children[lane] {
                Child::Node(node) => {
                    let open = self.open_to_node(simd, &window);
                    self.draw_within(simd, node, open);
                }
                Child::Leaf(leaf) => match self.open_to(simd, &window, few(&window, FEW_FOR_A_LEAF)) {
                    Open::Nobody => {}
                    Open::Listed(count) => self.test_listed(simd, leaf, count),
                    Open::Many => self.draw_leaf(simd, leaf),
                },
                Child::Unused => {}
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn open_to_node<S: Simd>(&mut self, simd: S, window: &Window) -> Open {
        self.open_to(simd, window, few(window, FEW_FOR_A_NODE))
    }

    /// Finds the samples that can see into `window`, and lists them if there are at most `room`.
    #[cfg_attr(optimised, inline(always))]
    pub fn open_to<S: Simd>(&mut self, simd: S, window: &Window, room: usize) -> Open {
        let (mut count, columns) = (0, window.span.columns());
        for row in window.span.rows() {
            let y = load(simd, &self.pattern.y[row]);
            let down = window.holds(1, y);
            let first = row * self.pattern.x.len() + columns.start;
            let tiles = &self.tiles[first..][..columns.len()];
            for (index, (tile, xs)) in (first..).zip(tiles.iter().zip(&self.pattern.x[columns.clone()])) {
                let x = load(simd, xs);
                let open = window.holds(0, x) & down & load(simd, &tile.nearness).simd_lt(window.nearness);
                let more = bits(open).count_ones() as usize;
                if count + more > room {
                    return Open::Many;
                }
                if room > 0 {
                    let samples = u32x16::from_fn(simd, |lane| lane as u32) + (index * WIDTH) as u32;
                    samples.compress(open).store_slice(&mut self.listed.samples[count..][..WIDTH]);
                    x.compress(open).store_slice(&mut self.listed.x[count..][..WIDTH]);
                    y.compress(open).store_slice(&mut self.listed.y[count..][..WIDTH]);
                    count += more;
                }
            }
        }
        if count == 0 { Open::Nobody } else { Open::Listed(count) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn draw_leaf<S: Simd>(&mut self, simd: S, leaf: &Leaf) {
        prefetch::<{ size_of::<[Paint; WIDTH]>() }>(&raw const leaf.paint);
        let planes = Planes::of(simd, &self.view, leaf);
        let outlines = outlines(simd, planes.corners, &planes.edges);
        let spans = outlines.spans(self.pattern.x.len());
        for lane in set_bits(planes.facing & bits(outlines.on_face())) {
            self.draw_triangle(simd, &planes, leaf, lane, Span(spans[lane]));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn draw_triangle<S: Simd>(&mut self, simd: S, planes: &Planes<S>, leaf: &Leaf, lane: usize, span: Span) {
        let [first, second, third] = &planes.edges;
        let shading = self.shading(&leaf.paint[lane], planes.per_height[lane]);
        let per_x = [first[0][lane], second[0][lane], third[0][lane], planes.nearness[0][lane]];
        let insets = planes.insets();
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
                if self.is_translucent {
                    sides = [sides[0] - insets[0][lane], sides[1] - insets[1][lane], sides[2] - insets[2][lane]];
                }
                let inside = sides[0].min(sides[1]).min(sides[2]);
                let nearness = x * per_x[3] + at_row[3];
                let before = load(simd, &tile.nearness);
                let seen = inside.simd_ge(0.0)
                    & if self.is_translucent { nearness * DECAL_BIAS } else { nearness }.simd_gt(before);
                if !seen.any_true() {
                    continue;
                }
                let keys = shading.keys(x, y, nearness);
                if self.is_translucent {
                    self.tally.add(keys, bits(seen));
                } else {
                    tile.nearness.0 = seen.select(nearness * DEPTH_BIAS, before).to_array();
                    tile.keys.0 = seen.select(keys, u32x16::load_array_ref(simd, &tile.keys.0)).to_array();
                }
            }
        }
    }
}

/// How many samples are worth listing.
#[cfg_attr(optimised, inline(always))]
fn few(window: &Window, most: usize) -> usize {
    if window.span.tiles() <= FEW_TILES { most } else { 0 }
}

/// The rectangle around each triangle's image. No clipping is needed: an edge that passes beside the eye runs off
/// the face in the direction that its plane tells.
#[cfg_attr(optimised, inline(always))]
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
