//! A level as a bake sees it: textured triangles and spawn points.

mod builder;
mod outline;

use glam::{Vec2, Vec3};

pub(crate) use builder::{SceneBuilder, normalised_name};

use super::gltf;
use crate::report::{count, grouped};
use crate::titanfall::bsp;
use crate::{Context, Error, ErrorKind, Finding, Result, Source};

/// How far from the origin anything may lie. The 16-bit cell numbers of a `.stbsp` reach a little further.
pub(crate) const REACH: f32 = 4_000_000.0;
/// The cosine of the steepest slope that is a floor, 0.75 rad.
const FLOOR_COSINE: f32 = 0.731_688_9;

/// How a surface takes part in a bake. Tool surfaces other than caulk are not kept at all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Surface {
    #[default]
    Opaque,
    /// Counted, but hides nothing.
    Translucent,
    /// Hides what is behind it, but is not counted.
    Sky,
    /// Never seen. It closes brushes, and so helps to tell where solids are.
    Caulk,
}

impl Surface {
    pub(crate) fn is_counted(self) -> bool {
        matches!(self, Self::Opaque | Self::Translucent)
    }

    pub(crate) fn is_floor(self, normal: Vec3) -> bool {
        self.is_counted() && normal.z > 0.0 && normal.z >= FLOOR_COSINE * normal.length()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Triangle {
    /// Anticlockwise, seen from the front.
    pub(crate) corners: [Vec3; 3],
    pub(crate) uv: [Vec2; 3],
    /// An index into the scene's materials, if the surface is counted.
    pub(crate) material: u32,
    pub(crate) surface: Surface,
    /// The back of a two-sided triangle. It is seen, but is neither a floor nor the skin of a solid.
    pub(crate) is_reverse: bool,
}

impl Triangle {
    /// As long as twice the area.
    pub(crate) fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub(crate) fn is_floor(&self) -> bool {
        !self.is_reverse && self.surface.is_floor(self.normal())
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.corners.swap(1, 2);
        self.uv.swap(1, 2);
        self
    }
}

/// The geometry of a level, in world units with z up, from a Titanfall 2 `.bsp` or a glTF file.
#[derive(Clone)]
pub struct Scene {
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) materials: Vec<String>,
    /// Where a player's feet are.
    pub(crate) spawn_points: Vec<Vec3>,
    pub(crate) static_props: u32,
    notes: Vec<Finding>,
}

impl Scene {
    /// Reads a version 37 `.bsp`, a `.gltf` or a `.glb`, whichever the content is.
    ///
    /// External lumps, `.ent` files and glTF buffers are looked for in the context's folder, by the context's name.
    pub fn read(source: &dyn Source, context: Context<'_>) -> Result<Self> {
        let start = source.read_range(0, source.size().min(64) as usize)?;
        if bsp::is_some_bsp(&start) {
            bsp::read(source, context)
        } else if gltf::may_be_gltf(&start) {
            gltf::read(source, context)
        } else {
            Err(Error::new(ErrorKind::Unrecognised, "this is neither a .bsp map nor a glTF scene")
                .with_hint("give a Titanfall 2 .bsp, or export the level as .glb or .gltf"))
        }
    }

    /// The same level with every length times `factor`, as for a glTF scene that is in metres.
    pub fn scaled(mut self, factor: f32) -> Result<Self> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(Error::refused(format!("the scale must be a number above 0, not {factor}")));
        }
        for point in self.triangles.iter_mut().flat_map(|triangle| &mut triangle.corners).chain(&mut self.spawn_points)
        {
            *point *= factor;
            if !is_within_reach(*point) {
                let message = format!("at a scale of {factor} the level reaches past {} units", grouped(REACH));
                return Err(Error::refused(message));
            }
        }
        Ok(self)
    }

    /// The materials of the surfaces that a player can see: sorted, in lower case and with forward slashes.
    pub fn materials(&self) -> &[String] {
        &self.materials
    }

    /// What was left out in reading, and why.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// Walls and the edges of floors as seen from above: lines from one `[x, y]` to another, the longest first.
    pub fn outline(&self) -> Vec<[[f32; 2]; 2]> {
        outline::of(&self.triangles)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Scene of {} and {}",
            count(self.triangles.len(), "triangle"),
            count(self.materials.len(), "material")
        )
    }
}

/// False for NaN too.
pub(crate) fn is_within_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(REACH)).all()
}
