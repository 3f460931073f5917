//! The trees of one set of triangles: the world's, or a model's.

use glam::{Mat3, Vec3};

use super::geometry::{Extent, Triangle};
use super::lanes::prefetch;
use super::tree::{self, Child, Item, Lanes, Node, WIDTH};
use crate::titanfall::surface::Surface;

/// Far beyond the coarsest mip, yet small enough that the sampler's squares stay finite.
const MAX_UV_SLOPE: f32 = 1e6;

/// Unused lanes hold triangles without area, which no test accepts.
#[repr(C)]
pub(super) struct Leaf {
    /// By corner, then by axis.
    pub corners: [[Lanes; 3]; 3],
    pub paint: [Paint; WIDTH],
}

/// What is needed of a triangle only once it is hit.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    /// The gradients of u and of v, each crossed with the normal, which is as long as twice the area.
    pub uv_slopes: [Vec3; 2],
    pub material: u32,
    pub surface: Surface,
    /// False for the back of a two-sided triangle, and in an unused lane.
    pub is_solid: bool,
}

impl Leaf {
    fn of(triangles: &[Triangle], items: &[Item]) -> Box<Self> {
        let unused = Paint { uv_slopes: [Vec3::ZERO; 2], material: 0, surface: Surface::Opaque, is_solid: false };
        let mut leaf = Box::new(Self { corners: Default::default(), paint: [unused; WIDTH] });
        for (lane, item) in items.iter().enumerate() {
            let triangle = &triangles[item.index as usize];
            for (lanes, corner) in leaf.corners.iter_mut().zip(triangle.corners) {
                for (axis, lanes) in lanes.iter_mut().enumerate() {
                    lanes.0[lane] = corner[axis];
                }
            }
            leaf.paint[lane] = Paint::of(triangle);
        }
        leaf
    }

    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        std::array::from_fn(|corner| Vec3::from_array(std::array::from_fn(|axis| self.corners[corner][axis].0[lane])))
    }
}

impl Child<Leaf> {
    /// Fetches a node, or the corners of a leaf.
    #[cfg_attr(optimised, inline(always))]
    pub fn prefetch(&self) {
        match self {
            Self::Node(node) => prefetch::<{ size_of::<[[Lanes; 3]; 3]>() }>(&raw const **node),
            Self::Leaf(leaf) => prefetch::<{ size_of::<[[Lanes; 3]; 3]>() }>(&raw const **leaf),
            Self::Unused => {}
        }
    }
}

impl Paint {
    fn of(triangle: &Triangle) -> Self {
        let [a, b, c] = triangle.corners;
        let steepest = Vec3::splat(triangle.normal().abs().element_sum() * MAX_UV_SLOPE);
        let [to_b, to_c] = [1, 2].map(|corner| triangle.uv[corner] - triangle.uv[0]);
        let slope = |axis: usize| {
            let slope = (b - a) * to_c[axis] - (c - a) * to_b[axis];
            let is_usable = slope.is_finite() && triangle.surface.is_drawn();
            if is_usable { slope.clamp(-steepest, steepest) } else { Vec3::ZERO }
        };
        let Triangle { material, surface, is_reverse, .. } = *triangle;
        Self { uv_slopes: [slope(0), slope(1)], material, surface, is_solid: !is_reverse }
    }
}

pub(super) struct Shape {
    /// Opaque surfaces and sky: all that hides something.
    pub hiding: Box<Node<Leaf>>,
    pub translucent: Box<Node<Leaf>>,
    pub caulk: Box<Node<Leaf>>,
    pub clip: Box<Node<Leaf>>,
    pub extent: Extent,
}

impl Shape {
    /// Of those triangles whose index is `wanted`.
    pub fn new(triangles: &[Triangle], wanted: impl Fn(usize) -> bool) -> Self {
        let mut items = [const { Vec::new() }; 4];
        for (index, triangle) in triangles.iter().enumerate().filter(|&(index, _)| wanted(index)) {
            let tree = match triangle.surface {
                Surface::Opaque | Surface::Sky => 0,
                Surface::Translucent => 1,
                Surface::Caulk => 2,
                Surface::Clip => 3,
            };
            items[tree].push(Item { extent: Extent::around(triangle.corners), index: index as u32 });
        }
        let trees = items.map(|items| tree::build(items, &|items| Leaf::of(triangles, items)));
        let extent = trees.iter().fold(Extent::EMPTY, |all, tree| all.join(tree.extent()));
        let [hiding, translucent, caulk, clip] = trees;
        Self { hiding, translucent, caulk, clip, extent }
    }

    pub fn trees(&self) -> [&Node<Leaf>; 4] {
        [&self.hiding, &self.translucent, &self.caulk, &self.clip]
    }

    /// The box around the shape at its place, from the boxes two levels down: turned, those fit far better than one.
    pub fn extent_at(&self, origin: Vec3, matrix: Mat3) -> Extent {
        let join = |all: Extent, extent: Extent| all.join(extent.placed(origin, matrix));
        let all = self.trees().into_iter().flat_map(Node::entries).fold(Extent::EMPTY, |all, entry| match entry {
            (_, Child::Node(node)) => node.entries().map(|(extent, _)| extent).fold(all, join),
            (extent, _) => join(all, extent),
        });
        let rounding = all.low.abs().max(all.high.abs()) * 1e-6;
        Extent { low: all.low - rounding, high: all.high + rounding }
    }
}
