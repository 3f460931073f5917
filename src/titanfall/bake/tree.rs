//! A bounding volume hierarchy that is 16 wide in nodes and in leaves, so that one vector operation serves a whole node.

use glam::Vec3;
use rayon::prelude::*;

use super::scene::{Surface, Triangle};

pub(super) const WIDTH: usize = 16;
/// Mip bins of one material. A histogram key is `material * BINS + bin`.
pub(super) const BINS: u32 = 16;

const SPLIT_BUCKETS: usize = 16;
/// From this depth on, splits are at the median, which bounds the recursion for any input.
const MAX_COSTED_DEPTH: u32 = 10;
const PARALLEL_BUILD_SIZE: usize = 512;
/// Far beyond the coarsest mip, yet small enough that the sampler's squares stay finite.
const MAX_UV_SLOPE: f32 = 1e6;

/// One value for each child, triangle or sample of a group.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes<T = f32>(pub [T; WIDTH]);

#[derive(Default)]
pub(super) struct Node {
    pub low: [Lanes; 3],
    pub high: [Lanes; 3],
    /// A bit for each child in use.
    pub used: u32,
    pub children: [Child; WIDTH],
}

#[derive(Default)]
pub(super) enum Child {
    #[default]
    Unused,
    Node(Box<Node>),
    Leaf(Box<Leaf>),
}

/// Unused lanes hold triangles without area, which no test accepts.
#[derive(Default)]
pub(super) struct Leaf {
    /// By corner, then by axis.
    pub corners: [[Lanes; 3]; 3],
    pub paint: [Paint; WIDTH],
    pub len: usize,
}

/// What is needed of a triangle only once it is hit.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint {
    /// The gradients of u and of v, each crossed with the normal (scaled so that its components' sizes add up to 1).
    pub uv_slopes: [[f32; 3]; 2],
    pub first_key: u32,
    pub surface: Surface,
    pub is_reverse: bool,
}

impl Leaf {
    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        std::array::from_fn(|corner| Vec3::from_array(std::array::from_fn(|axis| self.corners[corner][axis].0[lane])))
    }
}

impl Paint {
    fn of(triangle: &Triangle, uncounted_key: u32) -> Self {
        let [a, b, c] = triangle.corners;
        let normal_size = triangle.normal().abs().element_sum();
        let [to_b, to_c] = [1, 2].map(|corner| triangle.uv[corner] - triangle.uv[0]);
        let slope = |axis: usize| {
            let slope = ((b - a) * to_c[axis] - (c - a) * to_b[axis]) / normal_size;
            let slope = if slope.is_finite() { slope } else { Vec3::ZERO };
            slope.clamp(Vec3::splat(-MAX_UV_SLOPE), Vec3::splat(MAX_UV_SLOPE)).to_array()
        };
        let counted = triangle.surface.is_counted();
        Self {
            uv_slopes: if counted { [slope(0), slope(1)] } else { Default::default() },
            first_key: if counted { triangle.material * BINS } else { uncounted_key },
            surface: triangle.surface,
            is_reverse: triangle.is_reverse,
        }
    }
}

#[derive(Clone, Copy)]
struct Extent {
    low: Vec3,
    high: Vec3,
}

impl Extent {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn centre(self) -> Vec3 {
        (self.low + self.high) * 0.5
    }

    fn half_area(self) -> f32 {
        let size = self.high - self.low;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

struct Item {
    extent: Extent,
    triangle: u32,
}

/// Builds the tree of those triangles whose surface is `wanted`. It depends on nothing but their order.
pub(super) fn build(triangles: &[Triangle], wanted: &[Surface], uncounted_key: u32) -> Box<Node> {
    let mut items: Vec<Item> = (0..)
        .zip(triangles)
        .filter(|(_, triangle)| wanted.contains(&triangle.surface))
        .map(|(index, triangle)| {
            let [a, b, c] = triangle.corners;
            Item { extent: Extent { low: a.min(b).min(c), high: a.max(b).max(c) }, triangle: index }
        })
        .collect();
    Builder { triangles, uncounted_key }.node(&mut items, 0)
}

struct Builder<'a> {
    triangles: &'a [Triangle],
    uncounted_key: u32,
}

impl Builder<'_> {
    fn node(&self, items: &mut [Item], depth: u32) -> Box<Node> {
        let mut node = Box::<Node>::default();
        if items.is_empty() {
            return node;
        }
        let in_parallel = items.len() >= PARALLEL_BUILD_SIZE;
        let groups = divide(items, depth < MAX_COSTED_DEPTH);
        for (lane, (extent, _)) in groups.iter().enumerate() {
            node.used |= 1 << lane;
            for axis in 0..3 {
                node.low[axis].0[lane] = extent.low[axis];
                node.high[axis].0[lane] = extent.high[axis];
            }
        }
        let child = |(_, group): (Extent, &mut [Item])| {
            if group.len() <= WIDTH { Child::Leaf(self.leaf(group)) } else { Child::Node(self.node(group, depth + 1)) }
        };
        let children: Vec<Child> = if in_parallel {
            groups.into_par_iter().map(child).collect()
        } else {
            groups.into_iter().map(child).collect()
        };
        for (slot, child) in node.children.iter_mut().zip(children) {
            *slot = child;
        }
        node
    }

    fn leaf(&self, items: &mut [Item]) -> Box<Leaf> {
        // Lane order settles ties in depth, so it must not hang on how a split happened to shuffle the items.
        items.sort_unstable_by_key(|item| item.triangle);
        let mut leaf = Box::<Leaf>::default();
        leaf.len = items.len();
        for (lane, item) in items.iter().enumerate() {
            let triangle = &self.triangles[item.triangle as usize];
            for (lanes, corner) in leaf.corners.iter_mut().zip(triangle.corners) {
                for (axis, lanes) in lanes.iter_mut().enumerate() {
                    lanes.0[lane] = corner[axis];
                }
            }
            leaf.paint[lane] = Paint::of(triangle, self.uncounted_key);
        }
        leaf
    }
}

fn extent_of(items: &[Item]) -> Extent {
    items.iter().fold(Extent::EMPTY, |extent, item| extent.join(item.extent))
}

/// Splits the costliest group again and again, until there is one for each child or all fit in leaves.
fn divide(items: &mut [Item], costed: bool) -> Vec<(Extent, &mut [Item])> {
    let mut groups = vec![(extent_of(items), items)];
    while groups.len() < WIDTH {
        let weight = |index: usize| {
            let (extent, group) = &groups[index];
            group.len() as f32 * if costed { extent.half_area() } else { 1.0 }
        };
        let splittable = (0..groups.len()).filter(|&index| groups[index].1.len() > WIDTH);
        let Some(costliest) = splittable.max_by(|&a, &b| weight(a).total_cmp(&weight(b))) else { break };
        let (extent, group) = groups.swap_remove(costliest);
        let middle = costed.then(|| split_by_area(group)).flatten().unwrap_or_else(|| split_at_median(group, extent));
        let (left, right) = group.split_at_mut(middle);
        groups.extend([(extent_of(left), left), (extent_of(right), right)]);
    }
    groups
}

fn split_at_median(items: &mut [Item], extent: Extent) -> usize {
    let axis = (extent.high - extent.low).max_position();
    items.sort_by(|a, b| a.extent.centre()[axis].total_cmp(&b.extent.centre()[axis]));
    (items.len() / 2).next_multiple_of(WIDTH)
}

/// The surface area heuristic, counting leaves rather than triangles. `None` if all centres coincide.
fn split_by_area(items: &mut [Item]) -> Option<usize> {
    let centres = items.iter().map(|item| item.extent.centre());
    let centres = centres.fold(Extent::EMPTY, |all, centre| all.join(Extent { low: centre, high: centre }));
    let scale = SPLIT_BUCKETS as f32 / (centres.high - centres.low).max(Vec3::splat(1e-3));
    let buckets_of = |item: &Item| {
        ((item.extent.centre() - centres.low) * scale).to_array().map(|at| (at as u32 as usize).min(SPLIT_BUCKETS - 1))
    };

    let mut buckets = [[(Extent::EMPTY, 0_usize); SPLIT_BUCKETS]; 3];
    for item in items.iter() {
        for (axis, bucket) in buckets_of(item).into_iter().enumerate() {
            let (extent, count) = &mut buckets[axis][bucket];
            *extent = extent.join(item.extent);
            *count += 1;
        }
    }

    let join = |a: (Extent, usize), b: (Extent, usize)| (a.0.join(b.0), a.1 + b.1);
    let cost = |(extent, count): (Extent, usize)| extent.half_area() * count.div_ceil(WIDTH) as f32;
    let mut best = None;
    let mut best_cost = f32::INFINITY;
    for (axis, buckets) in buckets.iter().enumerate() {
        let mut above = *buckets;
        for bucket in (0..SPLIT_BUCKETS - 1).rev() {
            above[bucket] = join(above[bucket], above[bucket + 1]);
        }
        let mut below = buckets[0];
        for bucket in 1..SPLIT_BUCKETS {
            if below.1 > 0 && above[bucket].1 > 0 && cost(below) + cost(above[bucket]) < best_cost {
                best_cost = cost(below) + cost(above[bucket]);
                best = Some((axis, bucket));
            }
            below = join(below, buckets[bucket]);
        }
    }

    let (axis, first_above) = best?;
    let mut middle = 0;
    for index in 0..items.len() {
        if buckets_of(&items[index])[axis] < first_above {
            items.swap(index, middle);
            middle += 1;
        }
    }
    Some(middle)
}

/// The trees of one scene.
pub(super) struct Trees {
    /// Opaque surfaces and sky: all that hides something.
    pub hiding: Box<Node>,
    pub translucent: Box<Node>,
    pub caulk: Box<Node>,
    /// The first key past those of the materials. Sky and void are tallied from here on, and dropped.
    pub uncounted_key: u32,
}

impl Trees {
    pub fn new(triangles: &[Triangle], materials: usize) -> Self {
        let uncounted_key = materials as u32 * BINS;
        let tree = |wanted: &[Surface]| build(triangles, wanted, uncounted_key);
        Self {
            hiding: tree(&[Surface::Opaque, Surface::Sky]),
            translucent: tree(&[Surface::Translucent]),
            caulk: tree(&[Surface::Caulk]),
            uncounted_key,
        }
    }
}
