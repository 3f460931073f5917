//! What a model shows to an eye that is far away: worked out once for each of 24 directions, when first needed.

use std::sync::OnceLock;

use fearless_simd::{Simd, prelude::*, u32x16};
use glam::Vec3;

use super::face::{Binning, Face, Listed, TEXELS_PER_PIXEL, Tile};
use super::pattern::Pattern;
use super::tally::Tally;
use super::view::View;
use crate::titanfall::bake::shape::Shape;
use crate::titanfall::bake::stage::{Instance, Stage};
use crate::titanfall::bake::tree::WIDTH;

/// Three in each octant, so that a portrait shows the same three sides of a box as the eye sees, and none edge-on.
const DIRECTIONS: usize = 24;
/// How far a direction leans from its main axis.
const LEAN: f32 = 0.45;
/// Samples along a portrait's side.
const SIDE: usize = 32;
/// The eye's distance, in radii of the model.
const DISTANCE: f32 = 16.0;
/// Steps of a mip bin, as a power of two. Distance shifts bins by fractions.
const FINER: u32 = 2;
const PHASES: usize = 1 << FINER;
/// A portrait is so close that its bins can lie below 0, by up to this many.
const OCTAVES_BELOW: i32 = 8;
const STEPS: u32 = 32 << FINER;

/// The part of a model that has one material and falls into one bin.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// An index into a skin.
    pub material: u16,
    /// To be added to the whole octaves of the prop's distance.
    pub bin: i16,
    pub area: f32,
}

/// Areas are over [`Portraits::outline_area`], which follows the outline between one direction and the next.
pub(super) struct Portrait {
    pub hiding_area: f32,
    /// Where the shares start for each quarter of an octave of distance, and where the last end.
    starts: [u32; PHASES + 1],
    shares: Box<[Share]>,
}

impl Portrait {
    /// The shares and the octaves to add to their bins, where a pixel is the root of `scale_squared` times the
    /// portrait's.
    #[cfg_attr(optimised, inline(always))]
    pub fn at(&self, scale_squared: f32) -> (&[Share], i32) {
        // A float's bits are its log2, nearly. Half a step is added to round.
        let steps = (scale_squared.to_bits().cast_signed() - (127 << 23) + (1 << (23 - FINER))) >> (24 - FINER);
        let phase = steps as usize % PHASES;
        (&self.shares[self.starts[phase] as usize..self.starts[phase + 1] as usize], steps >> FINER)
    }
}

/// Those of one model.
pub(in crate::titanfall::bake) struct Portraits<'a> {
    shape: &'a Shape,
    materials: u32,
    pub radius: f32,
    /// The areas of its box's sides, over the radius squared.
    sides: Vec3,
    taken: [OnceLock<Portrait>; DIRECTIONS],
}

impl<'a> Portraits<'a> {
    /// Those of each model, with none taken yet.
    pub fn of_models(stage: &'a Stage<'a>) -> Vec<Self> {
        let mut materials = vec![0; stage.models.len()];
        for Instance { prop, .. } in &stage.instances {
            if let Some(skin) = prop.skin {
                materials[prop.model as usize] = stage.skins[skin as usize].len() as u32;
            }
        }
        stage.models.iter().zip(materials).map(|(shape, materials)| Self::new(shape, materials)).collect()
    }

    /// `materials` is the length of the model's skins.
    fn new(shape: &'a Shape, materials: u32) -> Self {
        let radius = (shape.extent.size().length() * 0.5).max(f32::MIN_POSITIVE);
        let size = (shape.extent.size() / radius).max(Vec3::splat(1e-3));
        let sides = Vec3::new(size.y * size.z, size.z * size.x, size.x * size.y);
        Self { shape, materials, radius, sides, taken: Default::default() }
    }

    /// In proportion to the outline of the ellipsoid in the model's box, and to the length of `to_eye`.
    #[cfg_attr(optimised, inline(always))]
    pub fn outline_area(&self, to_eye: Vec3) -> f32 {
        (self.sides * to_eye).length()
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn towards<S: Simd>(&self, simd: S, to_eye: Vec3) -> &Portrait {
        let Vec3 { x, y, z } = to_eye.abs();
        let main = if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) };
        let octant = to_eye.cmplt(Vec3::ZERO).bitmask() as usize;
        self.taken[main * 8 + octant].get_or_init(|| {
            let part = |axis: usize| if axis == main { 1.0 } else { LEAN } * [1.0, -1.0][octant >> axis & 1];
            self.take(simd, Vec3::new(part(0), part(1), part(2)).normalize())
        })
    }

    #[cold]
    #[inline(never)]
    fn take<S: Simd>(&self, simd: S, to_eye: Vec3) -> Portrait {
        let eye = self.shape.extent.centre() + to_eye * (self.radius * DISTANCE);
        let right = Vec3::Z.cross(to_eye).normalize();
        // The model is scaled to a radius of 1, and fills the face.
        let view =
            View::new(eye, [right * DISTANCE, right.cross(to_eye) * DISTANCE, -to_eye].map(|row| row / self.radius));
        let texels_per_pixel = TEXELS_PER_PIXEL * (1 << OCTAVES_BELOW) as f32;
        let binning = Binning { texels_per_pixel, finer: FINER, steps: STEPS, uncounted: self.materials };
        let mut pattern = Pattern::new(SIDE);
        pattern.scatter(to_eye);
        let mut tiles: Vec<Tile> = vec![binning.void(); SIDE * SIDE / WIDTH];
        let (mut listed, mut tally) = (Listed::new(SIDE), Tally::new(binning.keys()));
        let mut face = Face {
            view,
            skin: None,
            is_translucent: false,
            binning,
            pattern: &pattern,
            tiles: &mut tiles,
            listed: &mut listed,
            tally: &mut tally,
        };
        face.draw(simd, &self.shape.hiding);
        face.is_translucent = true;
        face.draw(simd, &self.shape.translucent);
        let hiding = simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                for tile in &tiles {
                    tally.add(u32x16::load_array_ref(simd, &tile.keys.0), (1 << WIDTH) - 1);
                }
                tiles.iter().flat_map(|tile| &tile.nearness.0).filter(|&&nearness| nearness > 0.0).count()
            },
        );

        let sample_side = 2.0 * self.radius / SIDE as f32;
        let sample_area = sample_side * sample_side / self.outline_area(to_eye);
        let mut counts: Vec<(u32, f32)> = tally.drain().filter(|(key, _)| key / STEPS < self.materials).collect();
        counts.sort_unstable_by_key(|&(key, _)| key);
        let (mut starts, mut shares) = ([0; PHASES + 1], Vec::new());
        for phase in 0..PHASES {
            let place = |key: u32| (key / STEPS, ((key % STEPS + phase as u32) >> FINER) as i32 - OCTAVES_BELOW);
            shares.extend(counts.chunk_by(|a, b| place(a.0) == place(b.0)).map(|same| {
                let (material, bin) = place(same[0].0);
                let samples: f32 = same.iter().map(|(_, samples)| samples).sum();
                Share { material: material as u16, bin: bin as i16, area: samples * sample_area }
            }));
            starts[phase + 1] = shares.len() as u32;
        }
        Portrait { hiding_area: hiding as f32 * sample_area, starts, shares: shares.into() }
    }
}
