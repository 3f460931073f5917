//! Draws a tree on a cube face, where its triangles are smaller than the gaps between samples.
//!
//! A batch of samples goes down the tree together, and one ray is tested against 16 boxes or triangles at once. Boxes
//! are tested in the tree's own coordinates, where they are tight however a prop is turned.

use fearless_simd::{Simd, f32x16, prelude::*, u32x16};

use super::face::{DECAL_BIAS, DEPTH_BIAS, Face, Planes};
use crate::titanfall::bake::lanes::{Vectors, bits, least, prefetch, relative, set_bits, subtract, transform};
use crate::titanfall::bake::shape::{Leaf, Paint};
use crate::titanfall::bake::tree::{Child, Node, WIDTH};

/// Rays in a batch: one for each bit of a `u32`.
const BATCH: usize = 32;
/// Widens boxes by more than their rounding error.
const SLACK: f32 = 1.0001;
/// Stands in for a direction's part that is 0.
const TINY: f32 = 1e-20;

struct Rays<'a> {
    x: [f32; BATCH],
    y: [f32; BATCH],
    /// Of what each has met so far.
    nearness: [f32; BATCH],
    /// Depth for one unit along each of the tree's axes.
    pace: [[f32; BATCH]; 3],
    /// The nearest triangle that each has met in this tree, with its `per_height` and its nearness.
    hits: [(Option<&'a Paint>, f32, f32); BATCH],
    /// A bit for each that has met one.
    met: u32,
}

/// The positions of the set bits of a batch.
#[cfg_attr(optimised, inline(always))]
fn each(mut rays: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (rays != 0).then(|| {
            let ray = rays.trailing_zeros() as usize % BATCH;
            rays &= rays - 1;
            ray
        })
    })
}

impl Face<'_> {
    /// Draws what is under `node` for the first `count` samples that are listed.
    #[inline(never)]
    pub fn trace<S: Simd>(&mut self, simd: S, node: &Node<Leaf>, count: usize) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                for first in (0..count).step_by(BATCH) {
                    self.trace_batch(simd, node, first, BATCH.min(count - first));
                }
            },
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn trace_batch<S: Simd>(&mut self, simd: S, node: &Node<Leaf>, first: usize, count: usize) {
        let mut rays = Rays {
            x: [0.0; BATCH],
            y: [0.0; BATCH],
            nearness: [0.0; BATCH],
            pace: [[0.0; BATCH]; 3],
            hits: [(None, 0.0, 0.0); BATCH],
            met: 0,
        };
        for start in (0..count).step_by(WIDTH) {
            let x = f32x16::from_slice(simd, &self.listed.x[first + start..][..WIDTH]);
            let y = f32x16::from_slice(simd, &self.listed.y[first + start..][..WIDTH]);
            x.store_slice(&mut rays.x[start..][..WIDTH]);
            y.store_slice(&mut rays.y[start..][..WIDTH]);
            let one = f32x16::splat(simd, 1.0);
            for (pace, part) in rays.pace.iter_mut().zip(transform(&self.view.inverse_rows, [x, y, one])) {
                (one / part.abs().max(TINY).copysign(part)).store_slice(&mut pace[start..][..WIDTH]);
            }
        }
        for (nearness, &sample) in rays.nearness.iter_mut().zip(&self.listed.samples[first..][..count]) {
            *nearness = self.tiles[sample as usize / WIDTH].nearness.0[sample as usize % WIDTH];
        }
        self.cross_node(simd, node, &mut rays, u32::MAX >> (BATCH - count));
        for ray in each(rays.met) {
            let (Some(paint), per_height, nearness) = rays.hits[ray] else { continue };
            let key = self.shading(paint, per_height).key(rays.x[ray], rays.y[ray], nearness);
            self.paint_sample(self.listed.samples[first + ray], key, nearness);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn paint_sample(&mut self, sample: u32, key: u32, nearness: f32) {
        let (tile, lane) = (&mut self.tiles[sample as usize / WIDTH], sample as usize % WIDTH);
        (tile.keys.0[lane], tile.nearness.0[lane]) = (key, nearness * DEPTH_BIAS);
    }

    #[inline(never)]
    fn cross_node<'t, S: Simd>(&mut self, simd: S, node: &'t Node<Leaf>, rays: &mut Rays<'t>, active: u32) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || self.cross_children(simd, node, rays, active),
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn cross_children<'t, S: Simd>(&mut self, simd: S, node: &'t Node<Leaf>, rays: &mut Rays<'t>, active: u32) {
        let low = relative(simd, &node.boxes.low, self.view.eye);
        let high = relative(simd, &node.boxes.high, self.view.eye);
        let limit = if self.is_translucent { DECAL_BIAS * SLACK } else { SLACK };
        // For each child, the rays that enter it, and the least depth at which one does.
        let (mut entering, mut depths) = (u32x16::splat(simd, 0), f32x16::splat(simd, f32::MAX));
        for ray in each(active) {
            let pace = [rays.pace[0][ray], rays.pace[1][ray], rays.pace[2][ray]];
            let from = [low[0] * pace[0], low[1] * pace[1], low[2] * pace[2]];
            let to = [high[0] * pace[0], high[1] * pace[1], high[2] * pace[2]];
            let enter = from[0].min(to[0]).max(from[1].min(to[1])).max(from[2].min(to[2]).max(0.0));
            let leave = from[0].max(to[0]).min(from[1].max(to[1])).min(from[2].max(to[2]));
            let enters = enter.simd_le(leave * SLACK) & (enter * rays.nearness[ray]).simd_lt(limit);
            entering = enters.select(entering | (1 << ray), entering);
            depths = enters.select(depths.min(enter), depths);
        }
        // The larger of 0 and -0 has either sign.
        let depths = depths.abs();
        let mut wanted = bits(entering.simd_ne(0)) & node.used;
        set_bits(wanted).for_each(|lane| node.children[lane].prefetch());
        while wanted != 0 {
            let lane = least(simd, depths, wanted);
            wanted ^= 1 << lane;
            let (first, second) = rays.nearness.split_at(WIDTH);
            let open = bits((f32x16::from_slice(simd, first) * depths[lane]).simd_lt(limit))
                | bits((f32x16::from_slice(simd, second) * depths[lane]).simd_lt(limit)) << WIDTH;
            let active = entering[lane] & open;
            match &node.children[lane] {
                _ if active == 0 => {}
                Child::Node(node) => self.cross_node(simd, node, rays, active),
                Child::Leaf(leaf) => self.cross_leaf(simd, leaf, rays, active),
                Child::Unused => {}
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn cross_leaf<'t, S: Simd>(&mut self, simd: S, leaf: &'t Leaf, rays: &mut Rays<'t>, active: u32) {
        let planes = Planes::of(simd, &self.view, leaf);
        for ray in each(active) {
            let (x, y, before) = (rays.x[ray], rays.y[ray], rays.nearness[ray]);
            if let Some((lane, nearness)) = self.meet(&planes, leaf, x, y, before) {
                rays.nearness[ray] = nearness * DEPTH_BIAS;
                rays.hits[ray] = (Some(&leaf.paint[lane]), planes.per_height[lane], nearness);
                prefetch::<1>(&raw const leaf.paint[lane]);
                rays.met |= 1 << ray;
            }
        }
    }

    /// Draws a leaf for the first `count` samples that are listed.
    #[cfg_attr(optimised, inline(always))]
    pub fn test_listed<S: Simd>(&mut self, simd: S, leaf: &Leaf, count: usize) {
        prefetch::<{ size_of::<[Paint; WIDTH]>() }>(&raw const leaf.paint);
        let planes = Planes::of(simd, &self.view, leaf);
        for index in 0..if planes.facing == 0 { 0 } else { count } {
            let (sample, x, y) = (self.listed.samples[index], self.listed.x[index], self.listed.y[index]);
            let before = self.tiles[sample as usize / WIDTH].nearness.0[sample as usize % WIDTH];
            if let Some((lane, nearness)) = self.meet(&planes, leaf, x, y, before) {
                let key = self.shading(&leaf.paint[lane], planes.per_height[lane]).key(x, y, nearness);
                self.paint_sample(sample, key, nearness);
            }
        }
    }

    /// The lane and the nearness of the opaque triangle that a sample now sees. Translucent ones are tallied instead.
    #[cfg_attr(optimised, inline(always))]
    fn meet<S: Simd>(&mut self, planes: &Planes<S>, leaf: &Leaf, x: f32, y: f32, before: f32) -> Option<(usize, f32)> {
        let [first, second, third] = &planes.edges;
        let mut sides = [evaluate(first, x, y), evaluate(second, x, y), evaluate(third, x, y)];
        if self.is_translucent {
            sides = subtract(sides, planes.insets());
        }
        let nearness = evaluate(&planes.nearness, x, y);
        let is_nearer = if self.is_translucent { nearness * DECAL_BIAS } else { nearness }.simd_gt(before);
        let seen = bits(sides[0].min(sides[1]).min(sides[2]).simd_ge(0.0) & is_nearer) & planes.facing;
        let mut nearest: Option<(usize, f32)> = None;
        for lane in each(seen).map(|lane| lane % WIDTH) {
            if self.is_translucent {
                let key = self.shading(&leaf.paint[lane], planes.per_height[lane]).key(x, y, nearness[lane]);
                *self.tally.amount_of(key) += 1.0;
            } else if nearest.is_none_or(|(_, other)| nearness[lane] > other * DEPTH_BIAS) {
                nearest = Some((lane, nearness[lane]));
            }
        }
        nearest
    }
}

#[cfg_attr(optimised, inline(always))]
fn evaluate<S: Simd>(plane: &Vectors<S>, x: f32, y: f32) -> f32x16<S> {
    plane[0] * x + (plane[1] * y + plane[2])
}
