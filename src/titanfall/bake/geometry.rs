//! The triangles of a level: those of the world, and those of models that props place.

use glam::{Mat3, Vec2, Vec3};

use crate::titanfall::surface::Surface;

/// How far from the origin anything may lie. The 16-bit cell numbers of a `.stbsp` reach a little further.
pub(super) const REACH: f32 = 4_000_000.0;
/// In place of the material of a surface that is not counted.
pub(super) const NO_MATERIAL: u32 = u32::MAX;
const SMALLEST_SCALE: f32 = 1e-6;
/// The least z of a floor's normal, as in Source games: a slope of 45.6 degrees.
const FLOOR_COSINE: f32 = 0.7;
/// The least z of a ramp's normal: a slope of 75 degrees. What is steeper is a wall.
const RAMP_COSINE: f32 = 0.26;
/// The least z of a wall's normal, which may overhang a little.
const WALL_COSINE: f32 = -0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Triangle {
    /// Anticlockwise, seen from the front.
    pub corners: [Vec3; 3],
    pub uv: [Vec2; 3],
    /// In the world, an index into the scene's materials. In a model, an index into its prop's skin.
    pub material: u32,
    pub surface: Surface,
    /// The back of a two-sided triangle. It is seen, but is neither a floor nor the skin of a solid.
    pub is_reverse: bool,
}

impl Triangle {
    /// As long as twice the area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub fn footing(&self) -> Option<Footing> {
        Footing::of(self.surface, self.normal()).filter(|_| !self.is_reverse)
    }

    pub fn is_floor(&self) -> bool {
        self.footing() == Some(Footing::Floor)
    }

    pub fn reversed(mut self) -> Self {
        self.corners.swap(1, 2);
        self.uv.swap(1, 2);
        self
    }
}

/// What a surface is to a pilot, from the most use to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    Floor,
    /// A floor that is never drawn.
    Clip,
    /// Too steep to stand on: it is slid along.
    Ramp,
    /// It is run along.
    Wall,
}

impl Footing {
    pub fn of(surface: Surface, normal: Vec3) -> Option<Self> {
        let rises_by = |cosine: f32| normal.z >= cosine * normal.length();
        match surface {
            Surface::Sky | Surface::Caulk => None,
            Surface::Clip => (normal.z > 0.0 && rises_by(FLOOR_COSINE)).then_some(Self::Clip),
            Surface::Opaque | Surface::Translucent if normal.z > 0.0 && rises_by(RAMP_COSINE) => {
                Some(if rises_by(FLOOR_COSINE) { Self::Floor } else { Self::Ramp })
            }
            Surface::Opaque | Surface::Translucent => rises_by(WALL_COSINE).then_some(Self::Wall),
        }
    }
}

/// A model at its place: its point `p` lies at `origin + matrix * p`. The matrix does not mirror.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prop {
    pub model: u32,
    /// `None` for one that is only stood on: it is not counted and hides nothing.
    pub skin: Option<u32>,
    pub origin: Vec3,
    pub matrix: Mat3,
    pub is_solid: bool,
}

impl Prop {
    /// Whether a matrix can be undone in single precision: it is neither all but flat, nor huge, nor tiny.
    pub fn is_regular(matrix: Mat3) -> bool {
        let longest = matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length());
        (SMALLEST_SCALE..1.0 / SMALLEST_SCALE).contains(&longest)
            && matrix.determinant().abs() > 1e-4 * longest * longest * longest
    }

    /// Whether a matrix shrinks any model to nothing that could be seen.
    pub fn is_vanishing(matrix: Mat3) -> bool {
        matrix.to_cols_array().iter().all(|part| part.abs() < SMALLEST_SCALE / 2.0)
    }

    /// `model` is the box around its model.
    pub fn is_within_reach(&self, model: Extent) -> bool {
        let Extent { low, high } = model.placed(self.origin, self.matrix);
        Self::is_regular(self.matrix) && is_within_reach(low) && is_within_reach(high)
    }
}

#[derive(Clone, Default)]
pub(super) struct Geometry {
    pub world: Vec<Triangle>,
    /// Each is held once, however many props place it.
    pub models: Vec<Vec<Triangle>>,
    /// For each material number of a model's triangles, the scene's material or [`NO_MATERIAL`].
    pub skins: Vec<Vec<u32>>,
    pub props: Vec<Prop>,
}

/// A box along the axes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Extent {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    pub fn around([a, b, c]: [Vec3; 3]) -> Self {
        Self { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    pub fn of(triangles: &[Triangle]) -> Self {
        triangles.iter().fold(Self::EMPTY, |all, triangle| all.join(Self::around(triangle.corners)))
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn centre(self) -> Vec3 {
        (self.low + self.high) * 0.5
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }

    pub fn is_empty(self) -> bool {
        self.low.x > self.high.x
    }

    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && self.high.cmpge(other.low).all()
    }

    /// The box around this one once it is turned and moved.
    pub fn placed(self, origin: Vec3, matrix: Mat3) -> Self {
        let (centre, half) = (origin + matrix * self.centre(), matrix.abs() * (self.size() * 0.5));
        Self { low: centre - half, high: centre + half }
    }
}

/// False for NaN too.
pub(super) fn is_within_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(REACH)).all()
}
