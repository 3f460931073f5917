//! Where a bake looks from.

mod facet;
mod moves;
mod placement;
mod ray;
mod reach;
mod space;

use fearless_simd::Level;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use self::moves::{LONGEST_JUMP, Moves, Places};
use self::placement::{EYE_HEIGHT, Place, Placer, WALL_GAP};
use self::ray::Caster;
use self::reach::Reach;
use self::space::Space;
use super::geometry::{Extent, Footing, REACH, is_within_reach};
use super::grid::{CELL_SIZE, CellProbes, CellRange, ColumnAt, cell_at, sort_into_columns};
use super::limits::COLUMNS;
use super::options::Options;
use super::scene::Scene;
use super::stage::Stage;
use crate::report::grouped;
use crate::titanfall::surface::Surface;
use crate::{Context, Error, Remedy, Result};

/// Walls and clip are looked for up to this many cells beyond the floors.
const LONGEST_RUN: i32 = 32;

/// The probes of this shard.
pub(super) struct Plan {
    /// Those of each column that has any.
    pub columns: Vec<(ColumnAt, Vec<CellProbes>)>,
    /// How many cells no pilot is seen to reach. `None` if there is no spawn point to tell from.
    pub scenery_cells: Option<usize>,
}

/// Just the eyes that were given.
pub(super) fn given(probes: &[[f32; 3]], options: &Options) -> Result<Option<Plan>> {
    let eyes = probes.iter().copied().map(Vec3::from);
    if !eyes.clone().all(is_within_reach) {
        return Err(Error::refused(format!("a probe is not within {} units of the origin", grouped(REACH))));
    }
    let Some(cells) = area(eyes.clone().map(|eye| cells_under(Extent { low: eye, high: eye })), options)? else {
        return Ok(None);
    };
    let mut given = sort_into_columns(eyes.filter(|eye| cells.contains(cell_at(eye.xy()))));
    let columns = share_of(cells, options).filter_map(|column| given.remove_entry(&column)).collect();
    Ok(Some(Plan { columns, scenery_cells: None }))
}

/// Eyes at the spawn points, and wherever else a pilot can be. `None` if there is nothing to bake within the bounds.
///
/// Every shard places those of the whole area, since what can be reached depends on all of it.
pub(super) fn place(
    scene: &Scene,
    stage: &Stage<'_>,
    options: &Options,
    level: Level,
    context: Context<'_>,
) -> Result<Option<Plan>> {
    let spawns = spawn_eyes(scene);
    let footings = |wanted: fn(Footing) -> bool| {
        let triangles = scene.geometry.world.iter().filter(move |triangle| triangle.footing().is_some_and(wanted));
        triangles.map(|triangle| Extent::around(triangle.corners))
    };
    let everywhere = Extent { low: Vec3::NEG_INFINITY, high: Vec3::INFINITY };
    let props: Vec<Extent> = stage.solids_in(everywhere).into_iter().map(|(extent, _)| extent).collect();
    let points = spawns.iter().map(|&eye| Extent { low: eye, high: eye });
    let floors = footings(|footing| footing != Footing::Wall).chain(points).chain(props.iter().copied());
    let floors: Vec<CellRange> = floors.map(cells_under).collect();
    let walls = footings(|footing| footing == Footing::Wall).chain(props);
    let walls = walls.map(|wall| cells_under(Extent { low: wall.low - WALL_GAP, high: wall.high + WALL_GAP }));
    let Some(around_floors) = floors.iter().copied().reduce(CellRange::join) else { return Ok(None) };
    let walls: Vec<CellRange> = walls.filter_map(|wall| wall.within(around_floors.grown(LONGEST_RUN))).collect();
    let all = floors.into_iter().chain(walls);
    let Some(cells) = area(all.clone(), options)? else { return Ok(None) };
    // What lies just outside the bounds can be jumped from.
    let near = all.filter_map(|range| range.within(cells.grown(LONGEST_JUMP))).fold(cells, CellRange::join);

    let caster = Caster { stage, level };
    let placer = Placer::new(caster, Space::new(caster, has_sky_overhead(scene), &spawns));
    let spawns = sort_into_columns(spawns);
    let find = |column: ColumnAt| {
        context.check_cancelled()?;
        let (mut all, spawns) = (Vec::new(), spawns.get(&column).map_or(&[][..], Vec::as_slice));
        let mut counts = [0; 16];
        for (count, places) in counts.iter_mut().zip(placer.place(column, spawns, |cell| near.contains(cell))) {
            *count = places.len() as u16;
            all.extend(places);
        }
        Ok((all, counts))
    };
    let found: Vec<(Vec<Place>, [u16; 16])> =
        near.columns().collect::<Vec<_>>().into_par_iter().with_max_len(16).map(find).collect::<Result<_>>()?;
    let mut places = Places { cells: near, all: Vec::new(), starts: vec![0] };
    for (all, counts) in found {
        let mut end = places.all.len() as u32;
        places.starts.extend(counts.map(|count| {
            end += u32::from(count);
            end
        }));
        places.all.extend(all);
    }
    let reach = Reach::new(&places, &Moves::new(caster, &places), context)?;

    let choose = |column: ColumnAt| {
        let (mut probes, mut scenery) = (Vec::new(), 0);
        for cell in column.cells().filter(|&cell| cells.contains(cell)) {
            let (mut eyes, reached) = reach.probes_of(cell);
            scenery += usize::from(reached == 0 && !eyes.is_empty());
            eyes.truncate(if options.reachable_only { reached } else { usize::MAX });
            probes.extend((!eyes.is_empty()).then_some(CellProbes { cell, eyes }));
        }
        ((column, probes), scenery)
    };
    let (mut columns, scenery): (Vec<_>, Vec<usize>) =
        share_of(cells, options).collect::<Vec<_>>().into_par_iter().map(choose).unzip();
    columns.retain(|(_, probes)| !probes.is_empty());
    let has_spawns = places.all.iter().any(|place| place.footing.is_none());
    Ok(Some(Plan { columns, scenery_cells: has_spawns.then(|| scenery.iter().sum()) }))
}

fn cells_under(extent: Extent) -> CellRange {
    CellRange::new(cell_at(extent.low.xy()), cell_at(extent.high.xy()))
}

/// The rectangle around what lies of `ranges` within the bounds.
fn area(ranges: impl Iterator<Item = CellRange>, options: &Options) -> Result<Option<CellRange>> {
    let bounds = options.bounds.map_or(Ok(CellRange::ALL), cells_within)?;
    let cells = ranges.filter_map(|range| range.within(bounds)).reduce(CellRange::join);
    COLUMNS.check(cells.map_or(0, CellRange::column_count)).map_err(|error| {
        error
            .with_hint("look for a stray probe or floor far from the rest")
            .with_remedy(Remedy::option("bounds"), "chooses an area")
    })?;
    Ok(cells)
}

/// This shard's columns.
fn share_of(cells: CellRange, options: &Options) -> impl Iterator<Item = ColumnAt> {
    let (first, step) = options.shard.map_or((0, 1), |shard| (shard.number - 1, shard.total));
    cells.columns().skip(first as usize).step_by(step as usize)
}

fn spawn_eyes(scene: &Scene) -> Vec<Vec3> {
    scene.spawn_points.iter().map(|&feet| feet + Vec3::Z * EYE_HEIGHT).collect()
}

fn has_sky_overhead(scene: &Scene) -> bool {
    let floors = scene.geometry.world.iter().filter(|triangle| triangle.is_floor());
    let lowest_floor = floors.map(|floor| floor.corners[0].z).fold(f32::INFINITY, f32::min);
    scene.geometry.world.iter().any(|triangle| {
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
