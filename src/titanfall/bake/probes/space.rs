//! Tells places where a player can be from those inside solids or outside the level.

use glam::{Vec3, vec3};

use super::ray::{Against, Caster, Hit, Ray, hits_of};
use crate::titanfall::bake::geometry::Extent;
use crate::titanfall::surface::Surface;

// Slightly askew, so as not to run along the faces and edges of a level that is built on a grid.
const UP: Vec3 = vec3(0.000_13, 0.000_07, 1.0);
const DOWN: Vec3 = vec3(0.000_13, 0.000_07, -1.0);
const AROUND: [Vec3; 4] =
    [vec3(1.0, 0.113, 0.001), vec3(-0.113, 1.0, 0.001), vec3(-1.0, -0.113, 0.001), vec3(0.113, -1.0, 0.001)];
/// So many of the rays `AROUND` must agree. One may leave through a face that the compiler removed.
const MAJORITY: usize = 3;
/// Faces this close together touch.
const TOUCHING: f32 = 0.25;
const THICKEST_LID: f32 = 512.0;
const MOST_SPAWNS_ASKED: usize = 1024;

pub(super) struct Space<'a> {
    caster: Caster<'a>,
    has_sky_overhead: bool,
    /// Above this height, a place that is open to the void is outside. Infinite for a level that is itself open.
    enclosed_above: f32,
}

impl<'a> Space<'a> {
    /// `spawn_eyes` are known to be inside, and so show whether the level is enclosed.
    pub fn new(caster: Caster<'a>, has_sky_overhead: bool, spawn_eyes: &[Vec3]) -> Self {
        let mut space = Self { caster, has_sky_overhead, enclosed_above: f32::INFINITY };
        let asked = spawn_eyes.iter().step_by(spawn_eyes.len().div_ceil(MOST_SPAWNS_ASKED).max(1));
        let standing: Vec<Vec3> = asked.copied().filter(|&eye| !space.escapes(eye, DOWN)).collect();
        if standing.iter().any(|&eye| space.is_open_to_void(eye)) {
            return space;
        }
        if has_sky_overhead {
            space.enclosed_above = f32::NEG_INFINITY;
        } else {
            // Without a sky, the spawn points may just be in a hut on open ground. Only a shell with no gap counts,
            // and only its roof is ruled out.
            let sealed = standing.iter().all(|&eye| all_directions().all(|direction| !space.escapes(eye, direction)));
            let ceilings = standing.iter().filter_map(|&eye| Some(eye.z + space.hits(eye, UP).last()?.distance));
            space.enclosed_above = if sealed { ceilings.fold(f32::INFINITY, f32::min) } else { f32::INFINITY };
        }
        space
    }

    pub fn admits(&self, eye: Vec3) -> bool {
        let above = self.hits(eye, UP);
        let in_solid =
            self.leaves_a_solid(&above) && most_around(|direction| self.leaves_a_solid(&self.hits(eye, direction)));
        let on_sky_box = || self.has_sky_overhead && self.stands_on_sky(eye);
        let under_sky = above.iter().any(|hit| hit.surface == Surface::Sky);
        let must_be_enclosed = (eye.z > self.enclosed_above && !under_sky) || on_sky_box();
        !(in_solid || (must_be_enclosed && self.is_open_to_void(eye)) || self.is_in_a_prop(eye))
    }

    /// Models are often open underneath or at the back, so each is asked by itself, and only for its nearest face.
    fn is_in_a_prop(&self, eye: Vec3) -> bool {
        self.caster.stage.solids_in(Extent { low: eye, high: eye }).into_iter().any(|(_, instance)| {
            let sees_a_back = |direction: Vec3| {
                let ray = Ray::endless(eye, direction);
                let hits = hits_of(|visit| self.caster.instance(instance, ray, Against::Solids, visit));
                // A sheet with a face on each side is met as both.
                !hits.is_empty()
                    && hits.iter().take_while(|hit| hit.distance < hits[0].distance + TOUCHING).all(|hit| !hit.is_front)
            };
            sees_a_back(UP) && most_around(sees_a_back)
        })
    }

    /// Whether a ray at some point has left more solids than it entered. This holds however the brushes overlap.
    fn leaves_a_solid(&self, hits: &[Hit]) -> bool {
        let mut entered = 0;
        // A sky box that faces outwards, as a modelling tool's cube does, is no solid.
        hits.iter().filter(|hit| self.has_sky_overhead || hit.surface != Surface::Sky).any(|hit| {
            entered += if hit.is_front { 1 } else { -1 };
            entered < 0
        })
    }

    /// Whether the slab under `eye` has sky as its underside.
    fn stands_on_sky(&self, eye: Vec3) -> bool {
        let below = self.hits(eye, DOWN);
        let mut slab = below.iter().take_while(|hit| hit.distance < below[0].distance + THICKEST_LID);
        slab.any(|hit| hit.surface == Surface::Sky && !hit.is_front)
    }

    fn is_open_to_void(&self, eye: Vec3) -> bool {
        self.escapes(eye, UP) || most_around(|direction| self.escapes(eye, direction))
    }

    fn escapes(&self, origin: Vec3, direction: Vec3) -> bool {
        self.caster.is_clear(Ray::endless(origin, direction), Against::Solids)
    }

    /// Those on the world, nearest first. Where two brushes touch, the ray enters the second before it leaves the first.
    fn hits(&self, origin: Vec3, direction: Vec3) -> Vec<Hit> {
        let mut hits = hits_of(|visit| self.caster.world(Ray::endless(origin, direction), Against::Solids, visit));
        let order = |hit: &Hit| hit.distance + if hit.is_front { 0.0 } else { TOUCHING };
        hits.sort_by(|a, b| order(a).total_cmp(&order(b)));
        hits
    }
}

fn most_around(holds: impl Fn(Vec3) -> bool) -> bool {
    AROUND.into_iter().filter(|&direction| !holds(direction)).nth(AROUND.len() - MAJORITY).is_none()
}

fn all_directions() -> impl Iterator<Item = Vec3> {
    let step = |index: u16| f32::from(index % 8) - 3.5;
    (0..512).map(move |index| vec3(step(index) + 0.013, step(index / 8) + 0.029, step(index / 64) + 0.047))
}
