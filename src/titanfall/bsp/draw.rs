//! A level from above: the height of whatever is on top, its props and its spawn points.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::codes;
use super::level::Level;
use crate::Result;
use crate::picture::{Colour, Image, Picture, Style};
use crate::report::{count, grouped};
use crate::titanfall::chart::{Chart, Legend, PLOT_SIDE};

/// Geometry further out than this is damage, and would shrink the level to a dot.
const FURTHEST: f32 = 4e6;
/// The triangles and pixels that one picture may try, some seconds' worth.
const MOST_WORK: usize = 600_000_000;
const TRIANGLE_WORK: usize = 6;
const MOST_MARKS: usize = 20_000;
/// In units: a smaller difference in height between neighbours is a step, not an edge.
const LOWEST_EDGE: f32 = 24.0;
const STATIC_PROP: Colour = Colour::hex(0xF28E2B);
const PLACED_MODEL: Colour = Colour::hex(0xE6B8D9);
const MISSING_MODEL: Colour = Colour::hex(0xD62728);

#[derive(Clone, Copy)]
struct Top {
    height: f32,
    /// The z of the surface's normal.
    flatness: f32,
    /// Without one, the height gives the colour.
    colour: Option<Colour>,
}

/// The highest surface that faces up, for each pixel. Rows run from the lowest y.
struct Tops {
    pixels: Vec<Option<Top>>,
    size: [usize; 2],
    corner: Vec2,
    pixel_size: f32,
    work: usize,
}

impl Tops {
    fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let points = points.filter(is_near).map(|point| (point.xy(), point.xy()));
        let (low, high) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let margin = (0.02 * (high - low).max_element()).max(16.0);
        let (corner, span) = (low - margin, high - low + 2.0 * margin);
        let pixel_size = span.max_element() / PLOT_SIDE as f32;
        let size = (span / pixel_size).round().max(Vec2::ONE).to_array().map(|side| side as usize);
        Self { pixels: vec![None; size[0] * size[1]], size, corner, pixel_size, work: 0 }
    }

    fn add(&mut self, corners: [Vec3; 3], colour: Option<Colour>) {
        self.work += TRIANGLE_WORK;
        let [a, b, c] = corners.map(|corner| (corner.xy() - self.corner) / self.pixel_size - 0.5);
        let area = (b - a).perp_dot(c - a);
        if !(area > 0.0 && self.work < MOST_WORK && corners.iter().all(is_near)) {
            return;
        }
        let span = |axis: usize| {
            let (low, high) = (a.min(b).min(c)[axis], a.max(b).max(c)[axis]);
            low.ceil() as usize..((high.floor() + 1.0) as usize).min(self.size[axis])
        };
        let (across, up) = (span(0), span(1));
        self.work += across.len() * up.len();
        let flatness = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero().z;
        let heights = Vec3::from(corners.map(|corner| corner.z));
        for (x, y) in up.flat_map(|y| across.clone().map(move |x| (x, y))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let height = (weights.dot(heights) / area).clamp(heights.min_element(), heights.max_element());
            let pixel = &mut self.pixels[y * self.size[0] + x];
            if weights.min_element() >= 0.0 && pixel.is_none_or(|top| height > top.height) {
                *pixel = Some(Top { height, flatness, colour });
            }
        }
    }

    /// The heights that the colours span. A few spires and pits do not count.
    fn range(&self) -> [f32; 2] {
        let mut heights: Vec<f32> = self.pixels.iter().flatten().map(|top| top.height).step_by(7).collect();
        heights.sort_unstable_by(f32::total_cmp);
        let at = |share: f32| heights.get((share * heights.len() as f32) as usize).copied().unwrap_or(0.0);
        let low = (at(0.005) / 16.0).floor() * 16.0;
        [low, low + ((at(0.995) - low) / 64.0).ceil().max(1.0) * 64.0]
    }

    fn image(&self, [low, high]: [f32; 2]) -> Result<Image> {
        let [width, height] = self.size;
        let edge = LOWEST_EDGE.max(3.0 * self.pixel_size);
        let colour = |x: usize, y: usize| {
            let Some(top) = self.pixels[y * width + x] else { return Colour::CLEAR };
            let around = [
                (x.saturating_sub(1), y),
                ((x + 1).min(width - 1), y),
                (x, y.saturating_sub(1)),
                (x, (y + 1).min(height - 1)),
            ];
            let drops = |&(x, y): &(usize, usize)| {
                self.pixels[y * width + x].is_none_or(|next| top.height - next.height > edge)
            };
            let shade = if around.iter().any(drops) { 0.55 } else { 0.4 * (1.0 - top.flatness) };
            let by_height = || Colour::scale(f64::from((top.height - low) / (high - low)).clamp(0.0, 1.0));
            top.colour.unwrap_or_else(by_height).mix(Colour::INK, shade)
        };
        let pixels = (0..height).rev().flat_map(|y| (0..width).map(move |x| (x, y)));
        Image::from_rgba(width as u32, height as u32, pixels.flat_map(|(x, y)| colour(x, y).0).collect())
    }
}

/// False for NaN too.
fn is_near(point: &Vec3) -> bool {
    point.abs().cmple(Vec3::splat(FURTHEST)).all()
}

impl Level {
    fn tops(&self) -> Tops {
        let origins = self
            .props
            .iter()
            .map(|prop| prop.origin)
            .chain(self.without_model.iter().chain(&self.spawn_points).copied());
        let mut tops = Tops::around(self.drawn_triangles().flat_map(|triangle| triangle.corners).chain(origins));
        self.drawn_triangles().for_each(|triangle| tops.add(triangle.corners, None));
        for prop in &self.props {
            let (model, place) = (
                &self.models[prop.model as usize],
                Affine3A::from_mat3_translation(prop.rotation * prop.scale, prop.origin),
            );
            let colour = Some(if prop.skin.is_some() { STATIC_PROP } else { PLACED_MODEL });
            for (number, mesh) in model.meshes.iter().enumerate() {
                if tops.work >= MOST_WORK {
                    return tops;
                }
                tops.work += TRIANGLE_WORK;
                if prop.skin.is_none_or(|skin| model.skins[skin as usize][number].surface.is_drawn()) {
                    mesh.iter().for_each(|triangle| {
                        tops.add(triangle.corners.map(|corner| place.transform_point3(corner)), colour)
                    });
                }
            }
        }
        tops
    }

    pub(super) fn draw(&self, name: &str) -> Result<Picture> {
        let tops = self.tops();
        let [low, high] = tops.range();
        let legend = Legend::gradient("height of the top surface", |share| grouped(low + (high - low) * share as f32));
        let keys = [
            (STATIC_PROP, "static prop", self.props.iter().any(|prop| prop.skin.is_some())),
            (PLACED_MODEL, "an entity's model", self.props.iter().any(|prop| prop.skin.is_none())),
            (MISSING_MODEL, "model left out", !self.without_model.is_empty()),
            (Colour::WHITE, "spawn point", !self.spawn_points.is_empty()),
        ];
        let (triangles, props) =
            (count(self.drawn_triangles().count(), "triangle"), count(self.static_props, "static prop"));
        let far_corner = tops.corner + Vec2::from(tops.size.map(|side| side as f32)) * tops.pixel_size;
        let chart = Chart {
            title: if name.is_empty() { "Titanfall 2 map" } else { name },
            subtitle: format!("{}; {triangles}, {props}", legend.title),
            image: &tops.image([low, high])?,
            bounds: [tops.corner, far_corner].map(|corner| corner.as_dvec2().to_array()),
            legend: &legend,
            keys: keys.into_iter().filter(|key| key.2).map(|key| (key.0, key.1)).collect(),
            empty: "nothing",
            outline: &[],
        };
        let (mut picture, plot) = chart.draw()?;
        for (points, colour, radius) in
            [(&self.without_model, MISSING_MODEL, 2.5), (&self.spawn_points, Colour::WHITE, 3.5)]
        {
            for point in points.iter().filter(|point| is_near(point)).take(MOST_MARKS) {
                let style = Style::fill(colour).outlined(Colour::INK, 1.0);
                picture.circle(plot.pixel(point.xy().as_dvec2().to_array()), radius, style);
            }
        }
        self.notes.iter().for_each(|note| picture.note(note.clone()));
        if tops.work >= MOST_WORK || self.without_model.len().max(self.spawn_points.len()) > MOST_MARKS {
            picture.note(
                codes::PICTURE_INCOMPLETE
                    .finding("the level has more than one picture can show, so a part is left out"),
            );
        }
        Ok(picture)
    }
}
