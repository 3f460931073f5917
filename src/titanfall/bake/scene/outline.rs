//! The plan of a level.

use glam::{IVec3, Vec3Swizzles};

use crate::titanfall::bake::geometry::{Geometry, Triangle};

/// A lower wall is a step or a kerb.
const LOWEST_WALL: f32 = 24.0;
const SHORTEST_LINE: i64 = 8;
/// More lines than this would only blacken a picture.
const MOST_LINES: usize = 40_000;
/// Props are drawn too if they have no more triangles than this in all.
const MOST_PROP_TRIANGLES: u64 = 2_000_000;

pub(super) fn of(Geometry { world, models, props, .. }: &Geometry) -> Vec<[[f32; 2]; 2]> {
    let are_few = props.iter().map(|prop| models[prop.model as usize].len() as u64).sum::<u64>() <= MOST_PROP_TRIANGLES;
    let placed = props.iter().filter(|prop| are_few && prop.is_solid).flat_map(|prop| {
        let place = |&old: &Triangle| Triangle { corners: old.corners.map(|at| prop.origin + prop.matrix * at), ..old };
        models[prop.model as usize].iter().map(place)
    });
    let triangles = world.iter().copied().chain(placed);
    let (mut lines, mut floor_edges) = (Vec::new(), Vec::new());
    for triangle in triangles.filter(|triangle| triangle.surface.is_drawn() && !triangle.is_reverse) {
        let [a, b, c] = triangle.corners;
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let (from, to) = (from.round().as_ivec3().to_array(), to.round().as_ivec3().to_array());
            [from.min(to), from.max(to)]
        });
        let normal = triangle.normal();
        if triangle.is_floor() {
            floor_edges.extend(edges);
        } else if normal.z.abs() < 0.1 * normal.length() && a.max(b).max(c).z - a.min(b).min(c).z >= LOWEST_WALL {
            lines.extend(edges.map(from_above).into_iter().max_by_key(length_squared));
        }
    }
    // An edge that two floor triangles share lies inside the floor.
    floor_edges.sort_unstable();
    lines.extend(floor_edges.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| from_above(same[0])));

    lines.retain(|line| length_squared(line) >= SHORTEST_LINE * SHORTEST_LINE);
    lines.sort_unstable_by_key(|line| (-length_squared(line), *line));
    lines.dedup();
    lines.into_iter().take(MOST_LINES).map(|line| line.map(|end| end.map(|part| part as f32))).collect()
}

fn from_above(edge: [[i32; 3]; 2]) -> [[i32; 2]; 2] {
    edge.map(|end| IVec3::from(end).xy().to_array())
}

fn length_squared([from, to]: &[[i32; 2]; 2]) -> i64 {
    (0..2).map(|axis| i64::from(to[axis] - from[axis]).pow(2)).sum()
}
