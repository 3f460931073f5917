//! Single rays, which placing probes needs.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{Level, Simd, f32x16, prelude::*};
use glam::{Mat3, Vec3};

use crate::titanfall::bake::lanes::{bits, cross, dot, edge_plane, relative, set_bits, splat, subtract, with_simd};
use crate::titanfall::bake::shape::{Leaf, Shape};
use crate::titanfall::bake::stage::{Group, Instance, Stage};
use crate::titanfall::bake::tree::{Boxes, Child, Node};
use crate::titanfall::surface::Surface;

#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f32,
    pub is_front: bool,
    /// Of any length.
    pub normal: Vec3,
    pub surface: Surface,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Hit) -> ControlFlow<()>;

/// The surfaces that a ray is cast against.
#[derive(Clone, Copy)]
pub(super) enum Against {
    /// The skins of solids: opaque surfaces, sky and caulk.
    Solids,
    /// Those, and clip. A translucent surface may be fog or a decal, so it is taken to stop nobody.
    Obstacles,
    /// All that can carry a pilot, and sky.
    Footings,
}

impl Against {
    fn trees(self, shape: &Shape) -> impl Iterator<Item = &Node<Leaf>> {
        let trees: [Option<&Node<Leaf>>; 3] = match self {
            Self::Solids => [Some(&shape.hiding), Some(&shape.caulk), None],
            Self::Obstacles => [Some(&shape.hiding), Some(&shape.caulk), Some(&shape.clip)],
            Self::Footings => [Some(&shape.hiding), Some(&shape.translucent), Some(&shape.clip)],
        };
        trees.into_iter().flatten().filter(|tree| !tree.is_empty())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ray {
    origin: Vec3,
    direction: Vec3,
    /// In lengths of the direction.
    length: f32,
}

impl Ray {
    pub fn endless(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, length: 1e30 }
    }

    /// Distances along it run from 0 to 1.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { origin: from, direction: to - from, length: 1.0 }
    }

    fn pace(&self) -> Vec3 {
        self.direction.abs().max(Vec3::splat(1e-20)).copysign(self.direction).recip()
    }

    /// A bit for each box that the ray enters.
    #[cfg_attr(optimised, inline(always))]
    fn enters<S: Simd>(&self, simd: S, boxes: &Boxes, pace: Vec3) -> u32 {
        let (low, high) = (relative(simd, &boxes.low, self.origin), relative(simd, &boxes.high, self.origin));
        let (mut enter, mut leave) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.length));
        for axis in 0..3 {
            let (from, to) = (low[axis] * pace[axis], high[axis] * pace[axis]);
            (enter, leave) = (enter.max(from.min(to)), leave.min(from.max(to)));
        }
        bits(enter.simd_le(leave * 1.0001))
    }

    #[inline(never)]
    fn cross_node<S: Simd>(&self, simd: S, node: &Node<Leaf>, pace: Vec3, visit: Visit<'_>) -> ControlFlow<()> {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                for lane in set_bits(self.enters(simd, &node.boxes, pace) & node.used) {
                    match &node.children[lane] {
                        Child::Node(node) => self.cross_node(simd, node, pace, visit)?,
                        Child::Leaf(leaf) => self.cross_leaf(simd, leaf, visit)?,
                        Child::Unused => {}
                    }
                }
                Continue(())
            },
        )
    }

    #[cfg_attr(optimised, inline(always))]
    fn cross_leaf<S: Simd>(&self, simd: S, leaf: &Leaf, visit: Visit<'_>) -> ControlFlow<()> {
        let direction = splat(simd, self.direction);
        let a = relative(simd, &leaf.corners[0], self.origin);
        let b = relative(simd, &leaf.corners[1], self.origin);
        let c = relative(simd, &leaf.corners[2], self.origin);
        let sides =
            [dot(edge_plane(a, b), direction), dot(edge_plane(b, c), direction), dot(edge_plane(c, a), direction)];
        let away = cross(subtract(c, a), subtract(b, a));
        let (height, approach) = (dot(away, a), dot(away, direction));
        let front = bits(sides[0].min(sides[1]).min(sides[2]).simd_ge(0.0) & height.min(approach).simd_gt(0.0));
        let back = bits(sides[0].max(sides[1]).max(sides[2]).simd_lt(0.0) & height.max(approach).simd_lt(0.0));
        for lane in set_bits(front | back) {
            let (paint, distance) = (&leaf.paint[lane], height[lane] / approach[lane]);
            if paint.is_solid && distance <= self.length {
                let normal = -Vec3::new(away[0][lane], away[1][lane], away[2][lane]);
                visit(Hit { distance, is_front: front >> lane & 1 == 1, normal, surface: paint.surface })?;
            }
        }
        Continue(())
    }

    /// Reports the number of each instance whose box the ray enters.
    #[inline(never)]
    fn cross_groups<S: Simd>(
        &self,
        simd: S,
        node: &Node<Group>,
        pace: Vec3,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                for lane in set_bits(self.enters(simd, &node.boxes, pace) & node.used) {
                    match &node.children[lane] {
                        Child::Node(node) => self.cross_groups(simd, node, pace, visit)?,
                        Child::Leaf(group) => {
                            for lane in set_bits(self.enters(simd, &group.boxes, pace) & group.used) {
                                visit(group.instances.0[lane])?;
                            }
                        }
                        Child::Unused => {}
                    }
                }
                Continue(())
            },
        )
    }
}

/// Each cast reports every surface that a ray crosses, from either side and in no order, until `visit` breaks.
#[derive(Clone, Copy)]
pub(super) struct Caster<'a> {
    pub stage: &'a Stage<'a>,
    pub level: Level,
}

impl Caster<'_> {
    fn shape(&self, shape: &Shape, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        let pace = ray.pace();
        against
            .trees(shape)
            .try_for_each(|tree| with_simd!(self.level, simd => ray.cross_node(simd, tree, pace, visit)))
    }

    fn placed(
        &self,
        shape: &Shape,
        place: (Vec3, Mat3),
        ray: Ray,
        against: Against,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        let (origin, inverse) = place;
        let own = Ray { origin: inverse * (ray.origin - origin), direction: inverse * ray.direction, ..ray };
        self.shape(shape, own, against, &mut |hit| visit(Hit { normal: inverse.transpose() * hit.normal, ..hit }))
    }

    pub fn instance(&self, instance: &Instance, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        let shape = &self.stage.models[instance.prop.model as usize];
        self.placed(shape, (instance.prop.origin, instance.inverse), ray, against, visit)
    }

    fn bundles(&self, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        let mut bundles = self.stage.bundles.iter();
        bundles.try_for_each(|bundle| {
            self.placed(&bundle.shape, (Vec3::ZERO, bundle.rotation.transpose()), ray, against, visit)
        })
    }

    fn props(&self, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        if self.stage.solid.is_empty() {
            return Continue(());
        }
        let mut each = |index: u32| self.instance(&self.stage.instances[index as usize], ray, against, visit);
        with_simd!(self.level, simd => ray.cross_groups(simd, &self.stage.solid, ray.pace(), &mut each))
    }

    /// All but the props.
    pub fn world(&self, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        self.shape(&self.stage.world, ray, against, visit)?;
        self.bundles(ray, against, visit)
    }

    /// Props and bundles: what has too many triangles to be looked at one by one.
    pub fn details(&self, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        self.bundles(ray, against, visit)?;
        self.props(ray, against, visit)
    }

    pub fn all(&self, ray: Ray, against: Against, visit: Visit<'_>) -> ControlFlow<()> {
        self.world(ray, against, visit)?;
        self.props(ray, against, visit)
    }

    pub fn is_clear(&self, ray: Ray, against: Against) -> bool {
        self.all(ray, against, &mut |_| Break(())).is_continue()
    }
}

/// All that `cast` reports, nearest first.
pub(super) fn hits_of(cast: impl FnOnce(Visit<'_>) -> ControlFlow<()>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let _ = cast(&mut |hit| {
        hits.push(hit);
        Continue(())
    });
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    hits
}
