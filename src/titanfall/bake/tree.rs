//! A bounding volume hierarchy that is 16 wide in nodes and in leaves, so that one vector operation serves a whole node.

use glam::Vec3;
use rayon::prelude::*;

use super::geometry::Extent;

pub(super) const WIDTH: usize = 16;

const SPLIT_BUCKETS: usize = 16;
/// From this depth on, splits are at the median, which bounds the recursion for any input.
const MAX_COSTED_DEPTH: u32 = 10;
const PARALLEL_BUILD_SIZE: usize = 512;

/// One value for each child, triangle or sample of a group.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes<T = f32>(pub [T; WIDTH]);

/// A box in each lane.
#[derive(Default)]
pub(super) struct Boxes {
    pub low: [Lanes; 3],
    pub high: [Lanes; 3],
}

impl Boxes {
    pub fn get(&self, lane: usize) -> Extent {
        let corner = |lanes: &[Lanes; 3]| Vec3::new(lanes[0].0[lane], lanes[1].0[lane], lanes[2].0[lane]);
        Extent { low: corner(&self.low), high: corner(&self.high) }
    }

    pub fn set(&mut self, lane: usize, extent: Extent) {
        for axis in 0..3 {
            self.low[axis].0[lane] = extent.low[axis];
            self.high[axis].0[lane] = extent.high[axis];
        }
    }
}

#[repr(C)]
pub(super) struct Node<L> {
    pub boxes: Boxes,
    /// A bit for each child in use.
    pub used: u32,
    pub children: [Child<L>; WIDTH],
}

pub(super) enum Child<L> {
    Unused,
    Node(Box<Node<L>>),
    Leaf(Box<L>),
}

impl<L> Node<L> {
    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Each child in use, with its box.
    pub fn entries(&self) -> impl Iterator<Item = (Extent, &Child<L>)> {
        (0..self.used.count_ones() as usize).map(|lane| (self.boxes.get(lane), &self.children[lane]))
    }

    pub fn extent(&self) -> Extent {
        self.entries().fold(Extent::EMPTY, |all, (extent, _)| all.join(extent))
    }

    /// Reports every leaf whose box meets `region`.
    pub fn leaves_in<'a>(&'a self, region: Extent, visit: &mut impl FnMut(&'a L)) {
        for (_, child) in self.entries().filter(|(extent, _)| extent.meets(region)) {
            match child {
                Child::Node(node) => node.leaves_in(region, visit),
                Child::Leaf(leaf) => visit(leaf),
                Child::Unused => {}
            }
        }
    }
}

/// A triangle or a prop.
pub(super) struct Item {
    pub extent: Extent,
    pub index: u32,
}

/// Builds a tree that depends on nothing but the items and their order. `leaf` gets up to 16, by rising index.
pub(super) fn build<L: Send>(mut items: Vec<Item>, leaf: &(dyn Fn(&[Item]) -> Box<L> + Sync)) -> Box<Node<L>> {
    node(&mut items, 0, leaf)
}

fn node<L: Send>(items: &mut [Item], depth: u32, leaf: &(dyn Fn(&[Item]) -> Box<L> + Sync)) -> Box<Node<L>> {
    let mut parent = Box::new(Node { boxes: Boxes::default(), used: 0, children: [const { Child::Unused }; WIDTH] });
    if items.is_empty() {
        return parent;
    }
    let in_parallel = items.len() >= PARALLEL_BUILD_SIZE;
    let groups = divide(items, depth < MAX_COSTED_DEPTH);
    for (lane, &(extent, _)) in groups.iter().enumerate() {
        parent.used |= 1 << lane;
        parent.boxes.set(lane, extent);
    }
    let child = |(_, group): (Extent, &mut [Item])| {
        if group.len() > WIDTH {
            return Child::Node(node(group, depth + 1, leaf));
        }
        // Lane order settles ties in depth, so it must not hang on how a split happened to shuffle the items.
        group.sort_unstable_by_key(|item| item.index);
        Child::Leaf(leaf(group))
    };
    let children: Vec<Child<L>> =
        if in_parallel { groups.into_par_iter().map(child).collect() } else { groups.into_iter().map(child).collect() };
    for (slot, child) in parent.children.iter_mut().zip(children) {
        *slot = child;
    }
    parent
}

fn half_area(extent: Extent) -> f32 {
    let size = extent.size();
    size.x * size.y + size.y * size.z + size.z * size.x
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
            group.len() as f32 * if costed { half_area(*extent) } else { 1.0 }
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
    let cost = |(extent, count): (Extent, usize)| half_area(extent) * count.div_ceil(WIDTH) as f32;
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
