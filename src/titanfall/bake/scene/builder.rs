//! What the readers of both formats share: telling surfaces apart by name, and keeping out unusable triangles.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::{REACH, Scene, Surface, Triangle, is_within_reach};
use crate::report::{count, grouped};
use crate::titanfall::bake::limits::NAME_BYTES;
use crate::{Finding, Result};

/// A material's name as a `.stbsp` stores it.
pub(crate) fn normalised_name(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('\\', "/")
}

/// How the triangles of one mesh are kept.
#[derive(Clone, Copy)]
pub(crate) struct Finish {
    material: u32,
    surface: Surface,
}

#[derive(Default)]
pub(crate) struct SceneBuilder {
    triangles: Vec<Triangle>,
    /// Each name with its number, which is in order of arrival until `finish`.
    materials: BTreeMap<String, u32>,
    unusable: usize,
    pub(crate) spawn_points: Vec<Vec3>,
    pub(crate) static_props: u32,
    pub(crate) notes: Vec<Finding>,
}

impl SceneBuilder {
    /// `None` for a tool surface. The name overrules `flagged`, since community compilers set no flags.
    pub(crate) fn finish_of(&mut self, name: &str, flagged: Surface) -> Result<Option<Finish>> {
        NAME_BYTES.check(name.len())?;
        let name = normalised_name(name);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let surface = if flagged == Surface::Sky || starts(&["tools/toolsskybox", "skybox/"]) {
            Surface::Sky
        } else if starts(&["common/caulk", "tools/toolsnodraw"]) {
            Surface::Caulk
        } else if starts(&["tools/"]) {
            return Ok(None);
        } else {
            flagged
        };
        let next = self.materials.len() as u32;
        let material = if surface.is_counted() { *self.materials.entry(name).or_insert(next) } else { 0 };
        Ok(Some(Finish { material, surface }))
    }

    /// Adds a triangle whose corners are anticlockwise from the front.
    pub(crate) fn add(&mut self, corners: [Vec3; 3], uv: [Vec2; 3], finish: Finish, two_sided: bool) {
        // CPUs differ in the bits of the NaNs that they make.
        let uv = if uv.iter().all(|uv| uv.is_finite()) { uv } else { [Vec2::ZERO; 3] };
        let triangle = Triangle { corners, uv, material: finish.material, surface: finish.surface, is_reverse: false };
        if !corners.into_iter().all(is_within_reach) {
            self.unusable += 1;
        } else if triangle.normal() != Vec3::ZERO {
            self.triangles.push(triangle);
            self.triangles.extend(two_sided.then(|| Triangle { is_reverse: true, ..triangle.reversed() }));
        }
    }

    /// Whether entities of this class, or glTF nodes of this name, are where players start.
    pub(crate) fn is_spawn_point(class: &str) -> bool {
        let class = class.to_ascii_lowercase();
        class.starts_with("info_spawnpoint_") || class.starts_with("info_player_start")
    }

    pub(crate) fn finish(mut self) -> Scene {
        let mut sorted_place = vec![0; self.materials.len()];
        for (place, &arrival) in (0..).zip(self.materials.values()) {
            sorted_place[arrival as usize] = place;
        }
        for triangle in self.triangles.iter_mut().filter(|triangle| triangle.surface.is_counted()) {
            triangle.material = sorted_place[triangle.material as usize];
        }
        let spawn_points = self.spawn_points.len();
        self.spawn_points.retain(|&point| is_within_reach(point));
        for (number, noun) in [(self.unusable, "triangle"), (spawn_points - self.spawn_points.len(), "spawn point")] {
            if number > 0 {
                let why = format!("a coordinate is not a number, or is past {} units", grouped(REACH));
                self.notes.push(Finding::warning("out-of-reach", format!("{} left out: {why}", count(number, noun))));
            }
        }
        Scene {
            triangles: self.triangles,
            materials: self.materials.into_keys().collect(),
            spawn_points: self.spawn_points,
            static_props: self.static_props,
            notes: self.notes,
        }
    }
}
