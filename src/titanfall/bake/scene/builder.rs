//! What the readers of both formats share: keeping out unusable triangles and props, and numbering materials.

use glam::{Vec2, Vec3};

use super::Scene;
use crate::Finding;
use crate::report::{count, grouped};
use crate::titanfall::bake::codes::OUT_OF_REACH;
use crate::titanfall::bake::geometry::{Extent, Geometry, NO_MATERIAL, Prop, REACH, Triangle, is_within_reach};
use crate::titanfall::bsp::{Finish, Material};
use crate::titanfall::surface;

#[derive(Default)]
pub(in crate::titanfall::bake) struct SceneBuilder {
    geometry: Geometry,
    /// Of each model.
    extents: Vec<Extent>,
    unusable_triangles: usize,
    unusable_props: usize,
    /// In any order, each once. A [`Finish`] refers to them.
    pub materials: Vec<Material>,
    pub spawn_points: Vec<Vec3>,
    pub props_left_out: u32,
    pub notes: Vec<Finding>,
}

impl SceneBuilder {
    pub fn reserve(&mut self, triangles: usize) {
        self.geometry.world.reserve_exact(triangles);
    }

    pub fn add_to_world(&mut self, triangles: impl IntoIterator<Item = surface::Triangle>, finish: Finish) {
        let material = finish.material.unwrap_or(NO_MATERIAL);
        self.unusable_triangles += add(&mut self.geometry.world, triangles, finish, material);
    }

    /// Adds a model of these parts, and gives its number. Its skins have an entry for each part.
    pub fn add_model<T: ExactSizeIterator<Item = surface::Triangle>>(&mut self, parts: Vec<(T, Finish)>) -> u32 {
        let mut model = Vec::with_capacity(parts.iter().map(|(triangles, _)| triangles.len()).sum());
        for (number, (triangles, finish)) in (0..).zip(parts) {
            self.unusable_triangles += add(&mut model, triangles, finish, number);
        }
        self.extents.push(Extent::of(&model));
        self.geometry.models.push(model);
        self.extents.len() as u32 - 1
    }

    pub fn add_skin(&mut self, finishes: impl IntoIterator<Item = Finish>) -> u32 {
        self.geometry.skins.push(finishes.into_iter().map(|finish| finish.material.unwrap_or(NO_MATERIAL)).collect());
        self.geometry.skins.len() as u32 - 1
    }

    pub fn add_prop(&mut self, prop: Prop) {
        match self.extents[prop.model as usize] {
            extent if extent.is_empty() || Prop::is_vanishing(prop.matrix) => {}
            extent if prop.is_within_reach(extent) => self.geometry.props.push(prop),
            _ => self.unusable_props += 1,
        }
    }

    pub fn finish(mut self) -> Scene {
        let mut materials: Vec<(usize, Material)> = self.materials.into_iter().enumerate().collect();
        materials.sort_by(|(_, a), (_, b)| (&a.name, a.on_prop).cmp(&(&b.name, b.on_prop)));
        let mut sorted_place = vec![0; materials.len()];
        for (place, &(arrival, _)) in (0..).zip(&materials) {
            sorted_place[arrival] = place;
        }
        let Geometry { world, skins, .. } = &mut self.geometry;
        for material in world.iter_mut().map(|triangle| &mut triangle.material).chain(skins.iter_mut().flatten()) {
            *material = sorted_place.get(*material as usize).copied().unwrap_or(NO_MATERIAL);
        }
        let materials: Vec<Material> = materials.into_iter().map(|(_, material)| material).collect();
        let mut names: Vec<String> = materials.iter().map(|material| material.name.clone()).collect();
        names.dedup();

        let spawn_points = self.spawn_points.len();
        self.spawn_points.retain(|&point| is_within_reach(point));
        for (number, noun) in [
            (self.unusable_triangles, "triangle"),
            (self.unusable_props, "prop"),
            (spawn_points - self.spawn_points.len(), "spawn point"),
        ] {
            if number > 0 {
                let why = format!("a coordinate is not a number, or is past {} units", grouped(REACH));
                self.notes.push(OUT_OF_REACH.finding(format!("{} left out: {why}", count(number, noun))));
            }
        }
        let Self { geometry, spawn_points, props_left_out, notes, .. } = self;
        Scene { geometry, materials, names, spawn_points, props_left_out, notes }
    }
}

/// Gives the number of triangles that are out of reach.
fn add(
    to: &mut Vec<Triangle>,
    triangles: impl IntoIterator<Item = surface::Triangle>,
    Finish { surface, two_sided, .. }: Finish,
    material: u32,
) -> usize {
    let mut unusable = 0;
    for surface::Triangle { corners, uv } in triangles {
        // CPUs differ in the bits of the NaNs that they make.
        let uv = if uv.iter().all(|uv| uv.is_finite()) { uv } else { [Vec2::ZERO; 3] };
        let triangle = Triangle { corners, uv, material, surface, is_reverse: false };
        if !corners.into_iter().all(is_within_reach) {
            unusable += 1;
        } else if triangle.normal() != Vec3::ZERO {
            to.push(triangle);
            to.extend(two_sided.then(|| Triangle { is_reverse: true, ..triangle.reversed() }));
        }
    }
    unusable
}
