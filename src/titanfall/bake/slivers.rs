//! Long, thin triangles that lie side by side, as in a grating or a badly cut floor.
//!
//! Boxes along the world's axes cannot tell such triangles apart, unless they happen to run along one. So those that run
//! the same way are turned to lie along x, and get a tree of their own.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, Mat3, Vec3};

use super::geometry::Triangle;
use super::shape::Shape;

const SHORTEST_SLIVER: f32 = 256.0;
/// Length over width.
const THINNESS: f32 = 128.0;
/// Directions count as the same if they round alike at this many steps to a unit.
const DIRECTION_STEPS: f32 = 64.0;
/// Fewer slivers than this cost less than a tree of their own would.
const SMALLEST_BUNDLE: usize = 2048;
const MOST_BUNDLES: usize = 16;

pub(super) struct Bundle {
    pub shape: Shape,
    /// From the shape's axes to the world's.
    pub rotation: Mat3,
}

/// The bundles, and for each triangle whether it is in one.
pub(super) fn bundle(triangles: &[Triangle]) -> (Vec<Bundle>, Vec<bool>) {
    let mut groups = BTreeMap::<[i32; 3], Vec<usize>>::new();
    for (index, triangle) in triangles.iter().enumerate().filter(|(_, triangle)| is_sliver(triangle)) {
        let steps = (longest_edge(triangle).normalize() * DIRECTION_STEPS).round().as_ivec3();
        groups.entry(steps.to_array().max((-steps).to_array())).or_default().push(index);
    }
    let mut groups: Vec<Vec<usize>> = groups.into_values().filter(|group| group.len() >= SMALLEST_BUNDLE).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.truncate(MOST_BUNDLES);

    let mut is_bundled = vec![false; triangles.len()];
    groups.iter().flatten().for_each(|&index| is_bundled[index] = true);
    let turn = |group: &Vec<usize>| {
        let middle = &triangles[group[group.len() / 2]];
        let [a, b, c] = middle.corners.map(|corner| corner.as_dvec3());
        let (along, up) = (longest_edge(middle).as_dvec3().normalize(), (b - a).cross(c - a));
        let side = up.cross(along).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let rotation = DMat3::from_cols(along, side, DVec3::cross(along, side));
        let turned = |corner: Vec3| (rotation.transpose() * corner.as_dvec3()).as_vec3();
        let members = group.iter().map(|&index| triangles[index]);
        let members: Vec<Triangle> = members.map(|old| Triangle { corners: old.corners.map(turned), ..old }).collect();
        Bundle { shape: Shape::new(&members, |_| true), rotation: rotation.as_mat3() }
    };
    (groups.iter().map(turn).collect(), is_bundled)
}

fn longest_edge(triangle: &Triangle) -> Vec3 {
    let [a, b, c] = triangle.corners;
    let longer = |one: Vec3, other: Vec3| if other.length_squared() > one.length_squared() { other } else { one };
    longer(longer(b - a, c - b), a - c)
}

fn is_sliver(triangle: &Triangle) -> bool {
    let length_squared = longest_edge(triangle).length_squared();
    triangle.surface.is_drawn()
        && length_squared >= SHORTEST_SLIVER * SHORTEST_SLIVER
        && length_squared >= THINNESS * triangle.normal().length()
}
