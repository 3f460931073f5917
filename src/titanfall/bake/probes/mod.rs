//! Where a bake looks from.

mod placement;
mod ray;
mod space;

use std::collections::BTreeMap;

use fearless_simd::Level;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use self::placement::{EYE_HEIGHT, Placer};
use self::space::Space;
use super::grid::{CELL_SIZE, CellProbes, CellRange, ColumnAt, cell_at, sort_into_columns};
use super::limits::COLUMNS;
use super::options::Options;
use super::scene::{REACH, Scene, Surface, is_within_reach};
use super::tree::Trees;
use crate::report::grouped;
use crate::{Error, Result};

/// The probes of each column that has any.
pub(super) type Plan = Vec<(ColumnAt, Vec<CellProbes>)>;

/// The columns that may get probes, and the eyes that are settled before any floor is looked at.
pub(super) struct Area {
    cells: CellRange,
    /// This shard's share.
    columns: Vec<ColumnAt>,
    settled: BTreeMap<ColumnAt, Vec<CellProbes>>,
}

impl Area {
    /// `None` if there is nothing to bake within the bounds.
    pub fn of(scene: &Scene, options: &Options) -> Result<Option<Self>> {
        let eyes: Vec<Vec3> = match &options.probes {
            Some(probes) => probes.iter().copied().map(Vec3::from).collect(),
            None => spawn_eyes(scene),
        };
        if options.probes.is_some() && !eyes.iter().copied().all(is_within_reach) {
            return Err(Error::refused(format!("a probe is not within {} units of the origin", grouped(REACH))));
        }
        let bounds = options.bounds.map_or(Ok(CellRange::ALL), cells_within)?;
        let floors = scene.triangles.iter().filter(|triangle| options.probes.is_none() && triangle.is_floor());
        let floors = floors.map(|floor| floor.corners.map(|corner| corner.xy()));
        let floors = floors.map(|[a, b, c]| CellRange::new(cell_at(a.min(b).min(c)), cell_at(a.max(b).max(c))));
        let points = eyes.iter().map(|eye| CellRange::new(cell_at(eye.xy()), cell_at(eye.xy())));
        let Some(cells) = floors.chain(points).filter_map(|range| range.within(bounds)).reduce(CellRange::join) else {
            return Ok(None);
        };
        COLUMNS.check(cells.column_count()).map_err(|error| {
            error.with_hint("look for a stray probe or floor far from the rest, or choose an area with --bounds")
        })?;
        let (first, step) = options.shard.map_or((0, 1), |shard| (shard.number - 1, shard.total));
        let columns = cells.columns().skip(first as usize).step_by(step as usize).collect();
        let settled = sort_into_columns(eyes.into_iter().filter(|eye| cells.contains(cell_at(eye.xy()))));
        Ok(Some(Self { cells, columns, settled }))
    }

    /// Just the eyes that were given.
    pub fn into_given(mut self) -> Plan {
        self.columns.iter().filter_map(|column| self.settled.remove_entry(column)).collect()
    }

    /// Eyes at the spawn points and over every floor.
    pub fn place(&self, scene: &Scene, trees: &Trees, level: Level) -> Plan {
        let placer = Placer::new(trees, Space::new(trees, level, has_sky_overhead(scene), &spawn_eyes(scene)));
        let place = |&column: &ColumnAt| {
            let spawns = self.settled.get(&column).map_or(&[][..], Vec::as_slice);
            let cells = placer.place(column, spawns, |cell| self.cells.contains(cell));
            (!cells.is_empty()).then_some((column, cells))
        };
        self.columns.par_iter().with_max_len(16).filter_map(place).collect()
    }
}

fn spawn_eyes(scene: &Scene) -> Vec<Vec3> {
    scene.spawn_points.iter().map(|&feet| feet + Vec3::Z * EYE_HEIGHT).collect()
}

fn has_sky_overhead(scene: &Scene) -> bool {
    let floors = scene.triangles.iter().filter(|triangle| triangle.is_floor());
    let lowest_floor = floors.map(|floor| floor.corners[0].z).fold(f32::INFINITY, f32::min);
    scene.triangles.iter().any(|triangle| {
        let faces_down = || -triangle.normal().z > 0.5 * triangle.normal().length();
        triangle.surface == Surface::Sky && !triangle.is_reverse && triangle.corners[0].z > lowest_floor && faces_down()
    })
}

fn cells_within(bounds: [[f32; 2]; 2]) -> Result<CellRange> {
    let [a, b] = bounds.map(Vec2::from);
    if a.is_nan() || b.is_nan() {
        return Err(Error::refused("the bounds are not numbers"));
    }
    let [low, high] = [a.min(b), a.max(b)].map(|corner| corner.clamp(Vec2::splat(-REACH), Vec2::splat(REACH)));
    // A bound on the border between two cells does not take in the cell beyond it.
    let last = ((high / CELL_SIZE).ceil() - 1.0) * CELL_SIZE;
    Ok(CellRange::new(cell_at(low), cell_at(last.max(low))))
}
