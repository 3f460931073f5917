//! Draws the props on a cube face.
//!
//! A prop that looks large is drawn as triangles. One that looks small would be hit by a few samples or by none, so it
//! is measured instead: the samples around it tell what share of it is in sight, and a portrait of its model tells
//! what that shows. It then dims those samples for whatever lies behind.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::Vec3;

use super::face::{BINS, DECAL_BIAS, Face};
use super::pattern::TILE_SIDE;
use super::portrait::Portraits;
use super::raster::Open;
use super::tally::sum;
use super::view::{NEAR, Rectangles, View, Window};
use crate::titanfall::bake::lanes::{bits, dot, least, load, prefetch, relative, set_bits};
use crate::titanfall::bake::shape::Leaf;
use crate::titanfall::bake::stage::{Group, Instance, Stage};
use crate::titanfall::bake::tree::{Child, Lanes, Node};

/// How much of the width and height of its box a small prop is taken to fill.
const FILL: f32 = 0.75;
/// Half the side of the least square that always holds a sample, in samples.
const LEAST_HALF_SIDE: f32 = 0.7;
/// A small prop of which less than this share is in sight is taken to be hidden.
const LEAST_IN_SIGHT: f32 = 0.02;

/// What the props of a face leave for later steps.
#[derive(Default)]
pub(super) struct Pending<'a> {
    /// From near to far, each with a bit for its small props.
    small: Vec<(&'a Group, u32)>,
    /// Large props with translucent parts.
    translucent: Vec<(&'a Instance, Window)>,
}

pub(super) struct Props<'a, 'b> {
    pub stage: &'a Stage<'a>,
    pub portraits: &'a [Portraits<'a>],
    /// The world as the face sees it.
    pub view: View,
    /// A prop is small if its radius over its distance is less than this.
    pub small_size: f32,
    pub pending: &'b mut Pending<'a>,
}

impl<'a: 'f, 'f> Props<'a, '_> {
    /// Draws what the large props under `node` hide, and notes the rest.
    #[inline(never)]
    pub fn draw_large<S: Simd>(&mut self, simd: S, face: &mut Face<'f>, node: &'a Node<Group>) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                let Some(boxes) = self.view.project(simd, &node.boxes, node.used) else { return };
                let spans = boxes.rectangles.spans(face.pattern.x.len());
                let reach = half_side(face);
                let mut wanted = boxes.lanes;
                while wanted != 0 {
                    let lane = least(simd, boxes.depth, wanted);
                    wanted ^= 1 << lane;
                    // Small props count even if they fall between the samples.
                    let mut window = boxes.rectangles.window(lane, &spans, boxes.nearness[lane] * DECAL_BIAS);
                    (window.low, window.high) = (window.low.map(|at| at - reach), window.high.map(|at| at + reach));
                    match &node.children[lane] {
                        _ if matches!(face.open_to(simd, &window, 0), Open::Nobody) => {}
                        Child::Node(node) => self.draw_large(simd, face, node),
                        Child::Leaf(group) => self.draw_group(simd, face, group),
                        Child::Unused => {}
                    }
                }
            },
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn draw_group<S: Simd>(&mut self, simd: S, face: &mut Face<'f>, group: &'a Group) {
        let Some(boxes) = self.view.project(simd, &group.boxes, group.used) else { return };
        let (centres, radii) = (relative(simd, &group.centres, self.view.eye), load(simd, &group.radii));
        let small = bits((radii * radii).simd_lt(dot(centres, centres) * (self.small_size * self.small_size)));
        if boxes.lanes & small != 0 {
            self.pending.small.push((group, boxes.lanes & small));
        }
        let spans = boxes.rectangles.spans(face.pattern.x.len());
        let mut wanted = boxes.lanes & !small;
        while wanted != 0 {
            let lane = least(simd, boxes.depth, wanted);
            wanted ^= 1 << lane;
            let window = boxes.rectangles.window(lane, &spans, boxes.nearness[lane] * DECAL_BIAS);
            let instance = &self.stage.instances[group.instances.0[lane] as usize];
            let shape = &self.stage.models[instance.prop.model as usize];
            prefetch::<{ size_of::<Node<Leaf>>() }>(&raw const *shape.hiding);
            let open = face.open_to_node(simd, &window);
            if matches!(open, Open::Nobody) {
                continue;
            }
            self.turn_to(face, instance);
            face.draw_within(simd, &shape.hiding, open);
            if !shape.translucent.is_empty() {
                self.pending.translucent.push((instance, window));
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn turn_to(&self, face: &mut Face<'f>, Instance { prop, inverse, .. }: &Instance) {
        face.view = self.view.of_model(prop.origin, &prop.matrix, inverse);
        face.skin = prop.skin.map(|skin| self.stage.skins[skin as usize].as_slice());
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn draw_translucent<S: Simd>(&mut self, simd: S, face: &mut Face<'f>) {
        while let Some((instance, window)) = self.pending.translucent.pop() {
            self.turn_to(face, instance);
            let open = face.open_to_node(simd, &window);
            face.draw_within(simd, &self.stage.models[instance.prop.model as usize].translucent, open);
        }
    }

    pub fn has_small(&self) -> bool {
        !self.pending.small.is_empty()
    }

    /// Tallies the small props. `clear` holds the share of each sample that none of them hides.
    #[inline(never)]
    pub fn measure_small<S: Simd>(&mut self, simd: S, face: &mut Face<'f>, clear: &mut [Lanes]) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                for &(group, lanes) in &self.pending.small {
                    self.measure_group(simd, face, clear, group, lanes);
                }
                self.pending.small.clear();
            },
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn measure_group<S: Simd>(&self, simd: S, face: &mut Face<'f>, clear: &mut [Lanes], group: &Group, lanes: u32) {
        let [low, high] = self.view.corners(simd, &group.boxes);
        let depth = ((low[2] + high[2]) * 0.5).max(NEAR);
        let thickness = ((high[2] - low[2]).abs() * 0.5).min(depth * 0.5).max(depth * 1e-3);
        let nearness = f32x16::splat(simd, 1.0) / depth;
        let (x, y) = ((low[0] + high[0]) * 0.5 * nearness, (low[1] + high[1]) * 0.5 * nearness);
        let (wide, tall) = ((high[0] - low[0]) * 0.5, (high[1] - low[1]) * 0.5);
        let (skew_x, skew_y) = (x * thickness, y * thickness);
        let half_x = ((wide * wide + skew_x * skew_x).sqrt() * nearness * FILL).max(half_side(face));
        let half_y = ((tall * tall + skew_y * skew_y).sqrt() * nearness * FILL).max(half_side(face));
        let outlines = Rectangles { low: [x - half_x, y - half_y], high: [x + half_x, y + half_y] };
        let spans = outlines.spans(face.pattern.x.len());
        let on_face = (outlines.high[0].min(1.0) - outlines.low[0].max(-1.0))
            * (outlines.high[1].min(1.0) - outlines.low[1].max(-1.0))
            / (half_x * half_y * 4.0);
        // A prop fades as what a sample has met moves from the prop's middle to its front.
        let front = f32x16::splat(simd, 1.0) / (depth - thickness);
        let fading = f32x16::splat(simd, 1.0) / (front - nearness);
        let samples_a_unit = (face.pattern.x.len() * TILE_SIDE) as f32 * 0.5;
        let area_scale = nearness * nearness * nearness * on_face * (samples_a_unit * samples_a_unit);
        // Towards the edges of a face, pixels are narrower.
        let (xx, yy) = (x * x, y * y);
        let pixel_squared = depth * depth * (xx.max(yy) * 0.75 + xx.min(yy) * 0.25 + 1.0) / (xx + yy + 1.0);

        let mut wanted = lanes & bits(outlines.on_face());
        for lane in set_bits(wanted) {
            prefetch::<{ size_of::<Instance>() }>(&raw const self.stage.instances[group.instances.0[lane] as usize]);
        }
        while wanted != 0 {
            let lane = least(simd, depth, wanted);
            wanted ^= 1 << lane;
            let window = outlines.window(lane, &spans, front[lane]);
            let (mut samples, mut in_sight) = (0, f32x16::splat(simd, 0.0));
            each_tile(
                simd,
                face,
                clear,
                &window,
                fading[lane],
                #[cfg_attr(optimised, inline(always))]
                |inside, shown, clear| {
                    samples += inside;
                    in_sight += shown * load(simd, clear);
                },
            );
            let (samples, in_sight) = (samples as f32, sum(in_sight));
            if in_sight <= samples * LEAST_IN_SIGHT {
                continue;
            }

            let instance = &self.stage.instances[group.instances.0[lane] as usize];
            let portraits = &self.portraits[instance.prop.model as usize];
            let in_world: Vec3 = self.view.eye - instance.centre;
            let to_eye = instance.inverse * in_world;
            let portrait = portraits.towards(simd, to_eye);
            let scale = instance.determinant * portraits.outline_area(to_eye) * area_scale[lane] / samples;
            let radius_squared = portraits.radius * portraits.radius * in_world.length_squared();
            let (shares, octaves) = portrait.at(pixel_squared[lane] * to_eye.length_squared() / radius_squared);
            let skin = &self.stage.skins[instance.prop.skin.unwrap_or(0) as usize];
            for share in shares {
                let material = skin[usize::from(share.material)].min(self.stage.materials);
                let bin = (i32::from(share.bin) + octaves).clamp(0, BINS as i32 - 1).cast_unsigned();
                *face.tally.amount_of(material * BINS + bin) += share.area * (scale * in_sight);
            }
            let opacity = (portrait.hiding_area * scale).min(1.0);
            each_tile(
                simd,
                face,
                clear,
                &window,
                fading[lane],
                #[cfg_attr(optimised, inline(always))]
                |_, shown, clear| clear.0 = (load(simd, clear) - load(simd, clear) * (shown * opacity)).to_array(),
            );
        }
    }
}

/// Half the side of the least square that holds a sample.
#[cfg_attr(optimised, inline(always))]
fn half_side(face: &Face<'_>) -> f32 {
    LEAST_HALF_SIDE * 2.0 / (face.pattern.x.len() * TILE_SIDE) as f32
}

/// Tells `visit`, for each tile, how many samples lie in `window`, and how far triangles leave each a sight of it.
#[cfg_attr(optimised, inline(always))]
fn each_tile<S: Simd>(
    simd: S,
    face: &Face<'_>,
    clear: &mut [Lanes],
    window: &Window,
    fading: f32,
    mut visit: impl FnMut(u32, f32x16<S>, &mut Lanes),
) {
    let columns = window.span.columns();
    for row in window.span.rows() {
        let down = window.holds(1, load(simd, &face.pattern.y[row]));
        let first = row * face.pattern.x.len() + columns.start;
        let tiles = face.tiles[first..][..columns.len()].iter().zip(&mut clear[first..]);
        for ((tile, clear), xs) in tiles.zip(&face.pattern.x[columns.clone()]) {
            let inside = window.holds(0, load(simd, xs)) & down;
            let shown = ((-load(simd, &tile.nearness) + window.nearness) * fading).max(0.0).min(1.0);
            visit(bits(inside).count_ones(), inside.select(shown, f32x16::splat(simd, 0.0)), clear);
        }
    }
}
