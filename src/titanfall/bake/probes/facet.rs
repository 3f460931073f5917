//! The triangles of the world over one cell, which are few enough to be looked at one by one.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::titanfall::bake::geometry::{Extent, Footing};
use crate::titanfall::surface::Surface;

/// A ledge counts if a triangle of it has this many square units in the cell.
const MIN_LEDGE_AREA: f32 = 64.0;

/// A triangle, with what the tests below need of it.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    corners: [Vec3; 3],
    pub normal: Vec3,
    pub low: Vec3,
    pub high: Vec3,
    pub surface: Surface,
    pub footing: Option<Footing>,
}

impl Facet {
    pub fn new(corners: [Vec3; 3], surface: Surface) -> Self {
        let [a, b, c] = corners;
        let (normal, Extent { low, high }) = ((b - a).cross(c - a), Extent::around(corners));
        Self { corners, normal, low, high, surface, footing: Footing::of(surface, normal) }
    }

    /// For each edge, seen from above, a value that is positive on its left.
    fn sides(&self, spot: Vec2) -> [f32; 3] {
        let [a, b, c] = self.corners.map(|corner| corner.xy() - spot);
        [(a, b), (b, c), (c, a)].map(|(from, to)| (from + to).perp_dot(to - from))
    }

    pub fn touches(&self, low: Vec2, high: Vec2) -> bool {
        if self.low.xy().cmpgt(high).any() || self.high.xy().cmplt(low).any() {
            return false;
        }
        let sides = [low, vec2(low.x, high.y), vec2(high.x, low.y), high].map(|corner| self.sides(corner));
        // An upright triangle is a line from above, which the rectangle must straddle.
        let turn = if self.normal.z < 0.0 { -1.0 } else { 1.0 };
        (0..3).all(|edge| sides.iter().any(|side| side[edge] * turn >= 0.0))
    }

    pub fn lies_under(&self, spot: Vec2) -> bool {
        let is_near = self.low.xy().cmple(spot).all() && self.high.xy().cmpge(spot).all();
        is_near && self.sides(spot).iter().all(|&side| side >= 0.0)
    }

    pub fn point_at(&self, spot: Vec2) -> Vec3 {
        let rise = self.normal.xy().dot(self.corners[0].xy() - spot) / self.normal.z;
        spot.extend(self.corners[0].z + rise)
    }

    pub fn separates(&self, from: Vec3, to: Vec3) -> bool {
        if self.low.cmpgt(from.max(to)).any() || self.high.cmplt(from.min(to)).any() {
            return false;
        }
        let [a, b, c] = self.corners.map(|corner| corner - from);
        let path = to - from;
        if (self.normal.dot(a) > 0.0) == (self.normal.dot(a - path) > 0.0) {
            return false;
        }
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from + to).cross(to - from).dot(path));
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }

    /// The middle of the part that lies in a rectangle, if that is large enough to stand on.
    pub fn middle_within(&self, low: Vec2, high: Vec2) -> Option<Vec2> {
        if self.normal.z < 2.0 * MIN_LEDGE_AREA {
            return None;
        }
        let mut outline: Vec<Vec2> = self.corners.iter().map(|corner| corner.xy() - low).collect();
        let size = high - low;
        for (inward, limit) in [(Vec2::X, 0.0), (Vec2::Y, 0.0), (-Vec2::X, -size.x), (-Vec2::Y, -size.y)] {
            let mut clipped = Vec::new();
            for (from, to) in edges(&outline) {
                let (from_depth, to_depth) = (inward.dot(from) - limit, inward.dot(to) - limit);
                if from_depth >= 0.0 {
                    clipped.push(from);
                }
                if (from_depth >= 0.0) != (to_depth >= 0.0) {
                    clipped.push(from + (to - from) * (from_depth / (from_depth - to_depth)));
                }
            }
            outline = clipped;
        }
        let area = edges(&outline).map(|(from, to)| from.perp_dot(to)).sum::<f32>() / 2.0;
        (area >= MIN_LEDGE_AREA).then(|| low + outline.iter().sum::<Vec2>() / outline.len() as f32)
    }
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}
