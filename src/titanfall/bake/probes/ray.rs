//! Single rays and area queries, which placing probes needs.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::{Vec2, Vec3};

use crate::titanfall::bake::lanes::{bits, corner, cross, dot, edge_plane, load, set_bits, splat, subtract};
use crate::titanfall::bake::scene::Surface;
use crate::titanfall::bake::tree::{Child, Leaf, Node};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f32,
    pub is_front: bool,
    pub surface: Surface,
}

/// No part of `direction` may be zero.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    /// Reports every surface that the ray crosses, from either side and in no order, until `visit` breaks.
    pub fn cast(self, level: Level, tree: &Node, visit: &mut dyn FnMut(Hit) -> ControlFlow<()>) -> ControlFlow<()> {
        dispatch!(level, simd => self.cross_node(simd, tree, visit))
    }

    fn cross_node<S: Simd>(
        &self,
        simd: S,
        node: &Node,
        visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut enter = fearless_simd::f32x16::splat(simd, 0.0);
                let mut leave = fearless_simd::f32x16::splat(simd, f32::MAX);
                for axis in 0..3 {
                    let pace = 1.0 / self.direction[axis];
                    let low = (load(simd, &node.low[axis]) - self.origin[axis]) * pace;
                    let high = (load(simd, &node.high[axis]) - self.origin[axis]) * pace;
                    enter = enter.max(low.min(high));
                    leave = leave.min(low.max(high));
                }
                for lane in set_bits(bits(enter.simd_le(leave * 1.0001)) & node.used) {
                    match &node.children[lane] {
                        Child::Node(node) => self.cross_node(simd, node, visit)?,
                        Child::Leaf(leaf) => self.cross_leaf(simd, leaf, visit)?,
                        Child::Unused => {}
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }

    #[inline(always)]
    fn cross_leaf<S: Simd>(
        &self,
        simd: S,
        leaf: &Leaf,
        visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let direction = splat(simd, self.direction);
        let a = corner(simd, leaf, 0, self.origin);
        let b = corner(simd, leaf, 1, self.origin);
        let c = corner(simd, leaf, 2, self.origin);
        let sides =
            [dot(edge_plane(a, b), direction), dot(edge_plane(b, c), direction), dot(edge_plane(c, a), direction)];
        let away = cross(subtract(c, a), subtract(b, a));
        let (height, approach) = (dot(away, a), dot(away, direction));
        let front = bits(sides[0].min(sides[1]).min(sides[2]).simd_ge(0.0) & height.min(approach).simd_gt(0.0));
        let back = bits(sides[0].max(sides[1]).max(sides[2]).simd_lt(0.0) & height.max(approach).simd_lt(0.0));
        for lane in set_bits(front | back) {
            let paint = &leaf.paint[lane];
            if !paint.is_reverse {
                let is_front = front >> lane & 1 == 1;
                visit(Hit { distance: height[lane] / approach[lane], is_front, surface: paint.surface })?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Reports at least every triangle that lies over the rectangle from `low` to `high`.
pub(super) fn triangles_over(node: &Node, low: Vec2, high: Vec2, visit: &mut impl FnMut([Vec3; 3], Surface)) {
    for lane in set_bits(node.used) {
        if (0..2).any(|axis| node.low[axis].0[lane] > high[axis] || node.high[axis].0[lane] < low[axis]) {
            continue;
        }
        match &node.children[lane] {
            Child::Node(node) => triangles_over(node, low, high, visit),
            Child::Leaf(leaf) => {
                for (lane, paint) in leaf.paint.iter().enumerate().take(leaf.len) {
                    if !paint.is_reverse {
                        visit(leaf.triangle(lane), paint.surface);
                    }
                }
            }
            Child::Unused => {}
        }
    }
}
