use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec2, vec3};

use super::*;
use crate::titanfall::bake::hash::hash_of;
use crate::titanfall::bake::scene::{Surface, Triangle};
use crate::titanfall::bake::tree::BINS;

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
        Triangle {
            corners: [3, 6, 9].map(|part| point(0) * 400.0 + point(part) * size),
            uv: [12, 14, 16].map(|part| Vec2::new(random(part), random(part + 1)) * size / 100.0),
            material: index % MATERIALS,
            surface: [Surface::Opaque, Surface::Translucent, Surface::Opaque, Surface::Sky, Surface::Caulk]
                [index as usize % 5],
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
                if triangle.surface.is_counted() {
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

fn histogram(trees: &Trees, quality: Quality, level: Level, eyes: &[Vec3]) -> Histogram {
    Samplers::new(trees, quality, level, eyes.len(), &|_, _| {}).cell(eyes)
}

#[test]
fn every_sample_sees_what_brute_force_sees() {
    for seed in 0..4 {
        let triangles = jumble(seed, 3000);
        let eye = vec3(seed as f32 * 70.0, -31.0, 12.5);
        let mut expected = brute_force(&triangles, eye, 16);
        assert!(expected.len() > 20);
        for (key, coverage) in
            histogram(&Trees::new(&triangles, MATERIALS as usize), Quality::Draft, Level::new(), &[eye])
        {
            *expected.entry(key).or_default() -= coverage;
        }
        let stray_samples = expected.values().map(|difference| difference.abs()).sum::<f32>() * 256.0;
        assert!(stray_samples <= 2.0, "seed {seed}: {stray_samples} samples differ");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let trees = Trees::new(&jumble(9, 5000), MATERIALS as usize);
    let best = Level::new();
    let levels = [Some(Level::baseline()), Some(best)].into_iter();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = levels
        .chain([best.as_sse4_2().map(fearless_simd::Simd::level), best.as_avx2().map(fearless_simd::Simd::level)]);
    let levels: Vec<Level> = levels.flatten().collect();
    let digest = |&level: &Level| {
        let eyes = (0..24_u8).map(|step| Vec3::splat(f32::from(step) * 9.0));
        let entries = eyes.flat_map(|eye| histogram(&trees, Quality::Normal, level, &[eye]));
        hash_of(entries.flat_map(|(key, coverage)| [key, coverage.to_bits()]))
    };
    // Pinned, so that a machine of another architecture is compared too.
    assert_eq!(
        levels.iter().map(digest).collect::<Vec<_>>(),
        vec![11_355_520_859_472_499_598; levels.len()],
        "{levels:?}"
    );
}

#[test]
fn a_cell_keeps_the_largest_coverage_of_its_probes() {
    let trees = Trees::new(&jumble(2, 300), MATERIALS as usize);
    let eyes: Vec<Vec3> = (0..40_u8).map(|step| vec3(5.0, 5.0, f32::from(step) * 10.0)).collect();
    let mut expected = BTreeMap::<u32, f32>::new();
    for (key, coverage) in eyes.iter().flat_map(|&eye| histogram(&trees, Quality::Normal, Level::new(), &[eye])) {
        let most = expected.entry(key).or_default();
        *most = most.max(coverage);
    }
    assert_eq!(histogram(&trees, Quality::Normal, Level::new(), &eyes), Vec::from_iter(expected));
}
