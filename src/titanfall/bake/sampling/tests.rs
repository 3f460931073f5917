use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Mat3, Vec2, vec3};

use super::*;
use crate::titanfall::bake::geometry::{Geometry, NO_MATERIAL, Prop, Triangle};
use crate::titanfall::bake::hash::hash_of;
use crate::titanfall::surface::Surface;

const MATERIALS: u32 = 6;

/// Triangles of all sizes and surfaces, in any position around the origin.
fn jumble(seed: u32, triangles: u32) -> Vec<Triangle> {
    let triangle = |index: u32| {
        let random = |part: u32| (hash_of([seed, index, part]) >> 40) as f32 / (1 << 23) as f32 - 1.0;
        let point = |part: u32| vec3(random(part), random(part + 1), random(part + 2));
        let size = match index {
            ..12 => 900.0,
            12..100 => 90.0,
            _ => 9.0,
        };
        let surface =
            [Surface::Opaque, Surface::Translucent, Surface::Opaque, Surface::Sky, Surface::Caulk][index as usize % 5];
        Triangle {
            corners: [3, 6, 9].map(|part| point(0) * 400.0 + point(part) * size),
            uv: [12, 14, 16].map(|part| Vec2::new(random(part), random(part + 1)) * size / 100.0),
            material: if surface.is_drawn() { index % MATERIALS } else { NO_MATERIAL },
            surface,
            is_reverse: false,
        }
    };
    (0..triangles).map(triangle).collect()
}

/// The distance and the UV at which a ray meets the plane of a triangle, and whether that is on its front.
fn meet(triangle: &Triangle, eye: DVec3, direction: DVec3) -> (f64, DVec2, bool) {
    let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3());
    let (across, from_a) = (direction.cross(c - a), eye - a);
    let determinant = (b - a).dot(across);
    let (u, v) = (from_a.dot(across) / determinant, direction.dot(from_a.cross(b - a)) / determinant);
    let distance = (c - a).dot(from_a.cross(b - a)) / determinant;
    let [at_a, at_b, at_c] = triangle.uv.map(|uv| uv.as_dvec2());
    let is_hit = determinant > 0.0 && distance > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0;
    (distance, at_a + (at_b - at_a) * u + (at_c - at_a) * v, is_hit)
}

/// Sample counts by testing every ray against every triangle, with derivatives from neighbouring rays.
fn brute_force(triangles: &[Triangle], eye: Vec3, side: usize) -> BTreeMap<u32, f32> {
    const STEP: f64 = 1e-7;
    let mut pattern = pattern::Pattern::new(side);
    pattern.scatter(eye);
    let mut coverage = BTreeMap::new();
    let faces = [(1, 2, 0, 1.0), (2, 1, 0, -1.0), (2, 0, 1, 1.0), (0, 2, 1, -1.0), (0, 1, 2, 1.0), (1, 0, 2, -1.0)];
    let tiles = pattern.x.iter().flat_map(|xs| pattern.y.iter().map(move |ys| xs.0.into_iter().zip(ys.0)));
    for (x, y) in tiles.flatten() {
        for (right, down, ahead, sign) in faces {
            let [right, down, ahead] = [right, down, ahead].map(|axis: usize| DVec3::AXES[axis]);
            let ray = right * f64::from(x) + down * f64::from(y) + ahead * sign;
            let met = triangles.iter().map(|triangle| (triangle, meet(triangle, eye.as_dvec3(), ray)));
            let mut hits: Vec<_> = met.filter(|(_, (.., is_hit))| *is_hit).collect();
            hits.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
            for (triangle, (_, uv, _)) in hits {
                let change =
                    |side: DVec3| (meet(triangle, eye.as_dvec3(), ray + side * STEP).1 - uv).length() / STEP / 128.0;
                let bin = (4096.0 * change(right).max(change(down))).log2().clamp(0.0, 15.0) as u32;
                if triangle.surface.is_drawn() {
                    *coverage.entry(triangle.material * BINS + bin).or_default() += 1.0 / (side * side) as f32;
                }
                if matches!(triangle.surface, Surface::Opaque | Surface::Sky) {
                    break;
                }
            }
        }
    }
    coverage
}

fn bare(world: Vec<Triangle>) -> Geometry {
    Geometry { world, ..Geometry::default() }
}

/// A jumble with props of two models in it, turned, stretched and in two skins.
fn with_props(seed: u32, props: u32, scale: f32) -> Geometry {
    let model = |seed: u32| jumble(seed, 400).into_iter().skip(12).filter(|triangle| triangle.surface.is_drawn());
    let prop = |index: u32| {
        let random = |part: u32| (hash_of([seed, index, part, 0]) >> 40) as f32 / (1 << 23) as f32 - 1.0;
        let point = |part: u32| vec3(random(part), random(part + 1), random(part + 2));
        let (x, y) = (point(0).normalize(), point(0).cross(point(3)).normalize());
        let matrix = Mat3::from_cols(x, y * (1.0 + 0.3 * random(9)), x.cross(y)) * scale * (1.5 + random(10));
        Prop { model: index % 2, skin: Some(index / 2 % 2), origin: point(6) * 500.0, matrix, is_solid: true }
    };
    Geometry {
        world: jumble(seed, 300),
        models: vec![model(seed + 100).collect(), model(seed + 200).collect()],
        skins: vec![(0..MATERIALS).collect(), (0..MATERIALS).rev().collect()],
        props: (0..props).map(prop).collect(),
    }
}

/// The same level, with every prop's triangles copied into the world.
fn flattened(Geometry { world, models, skins, props }: &Geometry) -> Vec<Triangle> {
    let placed = props.iter().flat_map(|prop| {
        models[prop.model as usize].iter().map(|&own| Triangle {
            corners: own.corners.map(|corner| prop.origin + prop.matrix * corner),
            material: skins[prop.skin.unwrap() as usize][own.material as usize],
            ..own
        })
    });
    world.iter().copied().chain(placed).collect()
}

fn histograms(geometry: &Geometry, quality: Quality, level: Level, cells: &[&[Vec3]]) -> Vec<Histogram> {
    let stage = Stage::new(geometry, &geometry.skins, MATERIALS as usize);
    let portraits = Portraits::of_models(&stage);
    Samplers::new(&stage, &portraits, quality, level, cells.concat().len(), Context::default()).cells(cells).unwrap()
}

fn histogram(geometry: &Geometry, quality: Quality, eye: Vec3) -> Histogram {
    histograms(geometry, quality, Level::new(), &[&[eye]]).remove(0)
}

/// The sum of the differences, in cube faces.
fn difference(expected: impl IntoIterator<Item = (u32, f32)>, found: Histogram) -> f32 {
    let mut left = BTreeMap::from_iter(expected);
    assert!(left.len() > 20);
    found.into_iter().for_each(|(key, coverage)| *left.entry(key).or_default() -= coverage);
    left.values().map(|difference| difference.abs()).sum()
}

#[test]
fn every_sample_sees_what_brute_force_sees() {
    for seed in 0..4 {
        let triangles = jumble(seed, 3000);
        let eye = vec3(seed as f32 * 70.0, -31.0, 12.5);
        let expected = brute_force(&triangles, eye, 16);
        let stray_samples = difference(expected, histogram(&bare(triangles), Quality::Draft, eye)) * 256.0;
        assert!(stray_samples <= 2.0, "seed {seed}: {stray_samples} samples differ");
    }
}

#[test]
fn at_reference_props_look_like_their_triangles_in_the_world() {
    let (level, eye) = (with_props(5, 40, 0.15), vec3(20.0, -31.0, 12.5));
    let expected = histogram(&bare(flattened(&level)), Quality::Reference, eye);
    assert!(difference(expected.clone(), histogram(&bare(level.world.clone()), Quality::Reference, eye)) > 0.05);
    assert!(difference(expected, histogram(&level, Quality::Reference, eye)) < 0.000_5);
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let best = Level::new();
    let levels = [Some(Level::baseline()), Some(best)].into_iter();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = levels.chain([best.as_avx2().map(fearless_simd::Simd::level)]);
    let levels: Vec<Level> = levels.flatten().collect();
    let eyes: Vec<Vec3> = (0..4_u8).map(|step| Vec3::splat(f32::from(step) * 49.0)).collect();
    let cells: Vec<&[Vec3]> = eyes.chunks(1).collect();
    let scenes = [bare(jumble(9, 5000)), with_props(3, 150, 0.05)];
    let digest = |&level: &Level| {
        let entries = scenes.iter().flat_map(|scene| histograms(scene, Quality::Normal, level, &cells)).flatten();
        hash_of(entries.flat_map(|(key, coverage)| [key, coverage.to_bits()]))
    };
    // Pinned, so that a machine of another architecture is compared too.
    assert_eq!(
        levels.iter().map(digest).collect::<Vec<_>>(),
        vec![6_650_854_473_139_955_786; levels.len()],
        "{levels:?}"
    );
}

#[test]
fn a_cell_keeps_the_largest_coverage_of_its_probes() {
    let level = bare(jumble(2, 300));
    let eyes: Vec<Vec3> = (0..70_u8).map(|step| vec3(5.0, 5.0, f32::from(step) * 6.0)).collect();
    let mut expected = BTreeMap::<u32, f32>::new();
    let alone = histograms(&level, Quality::Draft, Level::new(), &eyes.chunks(1).collect::<Vec<_>>());
    for (key, coverage) in alone.into_iter().flatten() {
        let most = expected.entry(key).or_default();
        *most = most.max(coverage);
    }
    assert_eq!(histograms(&level, Quality::Draft, Level::new(), &[&eyes]), [Vec::from_iter(expected)]);
}
