//! Clip brushes as triangles. Retail maps have no mesh for them.

use glam::{DVec3, Vec2, Vec3};

use super::lumps::{LumpKind, Lumps};
use super::meshes::{Meshes, Surfaces};
use crate::Result;
use crate::titanfall::limits::CLIP_PLANE_PAIRS;
use crate::titanfall::surface::{Surface, Triangle};

const PLANES: LumpKind = LumpKind::new(0x01, "planes", 16);
const GRID: LumpKind = LumpKind::new(0x55, "collision grid", 28);
const BRUSHES: LumpKind = LumpKind::new(0x5C, "brushes", 32);
const PLANE_OFFSETS: LumpKind = LumpKind::new(0x5D, "plane offsets", 2);
const SIDES: LumpKind = LumpKind::new(0x5E, "brush sides", 2);
pub(super) const LUMPS: [LumpKind; 5] = [BRUSHES, SIDES, PLANE_OFFSETS, PLANES, GRID];

const TEXTURE_DATA_MASK: u16 = 0x1FF;
const ONLY_BOUNDS_FLAG: u16 = 0x4000;
/// In units: a corner this close to a plane lies in it.
const TOLERANCE: f64 = 0.01;

/// The inside is where `normal . point <= distance`.
#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    distance: f64,
}

/// The faces of the clip brushes, but for kinds of clip that the map has as meshes.
pub(super) fn clip_triangles(lumps: &Lumps<'_>, meshes: &Meshes, surfaces: &Surfaces) -> Result<Vec<Triangle>> {
    let lacks_mesh = |name: String| {
        Surface::of(&name, Surface::Opaque) == Some(Surface::Clip) && !surfaces.contains_key(&(name, Surface::Clip))
    };
    let wanted: Vec<bool> =
        (0..=TEXTURE_DATA_MASK).map(|data| meshes.name(data as i16).is_ok_and(lacks_mesh)).collect();
    if !wanted.contains(&true) {
        return Ok(Vec::new());
    }
    let [brushes, sides, offsets, planes, grid] = LUMPS.map(|kind| lumps.read(kind));
    let (brushes, sides, offsets, planes, grid) = (brushes?, sides?, offsets?, planes?, grid?);
    let (mut triangles, mut pairs) = (Vec::new(), 0);
    for brush in brushes.records() {
        let (further, earlier) = (i64::from(brush.u8(13)), i64::from(brush.u32(28).cast_signed()));
        let first_side = i64::from(brush.u16(14)) * 6 + earlier;
        let mut is_clip = false;
        for side in first_side..first_side + 6 + further {
            let side = sides.record(side)?.u16(0);
            is_clip |= side & ONLY_BOUNDS_FLAG == 0 && wanted[usize::from(side & TEXTURE_DATA_MASK)];
        }
        if !is_clip {
            continue;
        }
        pairs = CLIP_PLANE_PAIRS.check(pairs + (6 + further as usize).pow(2))?;
        let [centre, half] = [0, 16].map(|field| Vec3::from(brush.f32s(field)).as_dvec3());
        let box_side = |normal: DVec3| Plane { normal, distance: normal.dot(centre) + normal.abs().dot(half) };
        let mut bounds: Vec<Plane> = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(box_side).collect();
        for index in earlier..earlier + further {
            let first = i64::from(grid.record(0)?.u32(24).cast_signed());
            let [x, y, z, distance] = planes.record(first + index - i64::from(offsets.record(index)?.u16(0)))?.f32s(0);
            bounds.push(Plane { normal: Vec3::new(x, y, z).as_dvec3(), distance: distance.into() });
        }
        for plane in &bounds {
            let corners: Vec<Vec3> =
                face(plane, &bounds, centre, half.length()).into_iter().map(DVec3::as_vec3).collect();
            let fan = corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]);
            triangles.extend(fan.map(|corners| Triangle { corners, uv: [Vec2::ZERO; 3] }));
        }
    }
    Ok(triangles)
}

/// The part of a plane that is inside all the others, anticlockwise from outside. The brush is within `radius` of `centre`.
fn face(plane: &Plane, bounds: &[Plane], centre: DVec3, radius: f64) -> Vec<DVec3> {
    if !plane.normal.is_normalized() {
        return Vec::new();
    }
    let middle = centre + plane.normal * (plane.distance - plane.normal.dot(centre));
    let across = plane.normal.any_orthonormal_vector() * 2.0 * radius;
    let up = plane.normal.cross(across);
    let mut corners = vec![middle + across, middle + up, middle - across, middle - up];
    for other in bounds {
        let height = |point: DVec3| other.normal.dot(point) - other.distance;
        if corners.iter().all(|&corner| height(corner) <= TOLERANCE) {
            continue;
        }
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (start, end) = (height(from), height(to));
            kept.extend((start <= TOLERANCE).then_some(from));
            let crosses = start.min(end) < -TOLERANCE && start.max(end) > TOLERANCE;
            kept.extend(crosses.then(|| from.lerp(to, start / (start - end))));
        }
        corners = kept;
    }
    corners
}
