//! A level as a bake sees it: textured triangles, props and spawn points.

pub(super) mod builder;
mod outline;

use glam::Vec3;

use super::geometry::{Extent, Geometry, REACH, is_within_reach};
use crate::report::{count, grouped};
use crate::titanfall::bsp::Material;
use crate::{Error, Finding, Result};

/// The geometry of a level, in world units with z up, from a Titanfall 2 `.bsp` or a glTF file.
#[derive(Clone)]
pub struct Scene {
    pub(super) geometry: Geometry,
    /// Sorted by name. One name comes twice if it is an rpak material both of the world and of props.
    pub(super) materials: Vec<Material>,
    names: Vec<String>,
    /// Where a player's feet are.
    pub(crate) spawn_points: Vec<Vec3>,
    pub(super) props_left_out: u32,
    notes: Vec<Finding>,
}

impl Scene {
    /// The same level with every length times `factor`, as for a glTF scene that is in metres.
    pub fn scaled(mut self, factor: f32) -> Result<Self> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(Error::refused(format!("the scale must be a number above 0, not {factor}")));
        }
        let Geometry { world, models, props, .. } = &mut self.geometry;
        let corners = world.iter_mut().chain(models.iter_mut().flatten()).flat_map(|triangle| &mut triangle.corners);
        let mut fits = true;
        for point in corners.chain(props.iter_mut().map(|prop| &mut prop.origin)).chain(&mut self.spawn_points) {
            *point *= factor;
            fits &= is_within_reach(*point);
        }
        let extents: Vec<Extent> = models.iter().map(|model| Extent::of(model)).collect();
        if !(fits && props.iter().all(|prop| prop.is_within_reach(extents[prop.model as usize]))) {
            let message = format!("at a scale of {factor} the level reaches past {} units", grouped(REACH));
            return Err(Error::refused(message));
        }
        Ok(self)
    }

    /// The materials of the surfaces that a player can see: sorted, in lower case and with forward slashes.
    pub fn materials(&self) -> &[String] {
        &self.names
    }

    /// What was left out in reading, and why.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// Walls and the edges of floors as seen from above: lines from one `[x, y]` to another, the longest first.
    pub fn outline(&self) -> Vec<[[f32; 2]; 2]> {
        outline::of(&self.geometry)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (triangles, props) =
            (count(self.geometry.world.len(), "triangle"), count(self.geometry.props.len(), "prop"));
        write!(f, "Scene of {triangles}, {props} and {}", count(self.materials.len(), "material"))
    }
}
