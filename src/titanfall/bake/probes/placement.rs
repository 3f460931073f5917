//! Finds the places of a column: a few eyes that between them stand for every floor, ramp and wall of each cell.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Break;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::facet::Facet;
use super::ray::{Against, Caster, Ray, hits_of};
use super::space::Space;
use crate::titanfall::bake::geometry::{Extent, Footing, REACH};
use crate::titanfall::bake::grid::{CELL_SIZE, CELLS_PER_SIDE, CellProbes, ColumnAt, corner_of};
use crate::titanfall::surface::Surface;

pub(super) const EYE_HEIGHT: f32 = 64.0;
/// How far the eye of a pilot who runs along a wall is from it.
pub(super) const WALL_GAP: f32 = 24.0;
/// An eye stands for another in the same cell if it sees it and their heights differ by no more than this.
const SAME_FLOOR: f32 = 48.0;
/// The same for an eye over a ramp or at a wall, which is only passed.
const SAME_PASSAGE: f32 = 96.0;
/// Floors are looked for at 5 x 5 spots of a cell, this far apart.
const SPOT_SPACING: f32 = 26.0;
/// Walls are looked for at heights this far apart, which are the same in all cells.
const BAND_SPACING: f32 = 128.0;
const MOST_BANDS: usize = 256;
/// A wall must go on for this far below the eye.
const LOWEST_WALL: f32 = 48.0;
/// Keeps spots off the faces and edges of a level that is built on a grid.
const OFF_GRID: Vec2 = vec2(0.171_875, 0.406_25);
/// Bounds the work in a cell of countless layers.
const MAX_VERDICTS: usize = 256;

/// Where a pilot's eye can be.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub eye: Vec3,
    /// `None` at a spawn point.
    pub footing: Option<Footing>,
    /// For a wall, the way that it faces.
    pub facing: Vec2,
}

/// From the middle of a cell outwards, so that flat ground gets its one probe in the middle.
pub(super) fn spots() -> Vec<Vec2> {
    let mut steps: Vec<[i8; 2]> = (-2..=2).flat_map(|x| (-2..=2).map(move |y| [x, y])).collect();
    steps.sort_by_key(|[x, y]| x * x + y * y);
    steps.iter().map(|&[x, y]| vec2(x.into(), y.into()) * SPOT_SPACING + CELL_SIZE / 2.0 + OFF_GRID).collect()
}

/// All heights over a rectangle.
fn over(low: Vec2, high: Vec2) -> Extent {
    Extent { low: low.extend(-2.0 * REACH), high: high.extend(2.0 * REACH) }
}

pub(super) struct Placer<'a> {
    caster: Caster<'a>,
    space: Space<'a>,
    spots: Vec<Vec2>,
    /// The boxes around the bundles.
    bundles: Vec<Extent>,
}

impl<'a> Placer<'a> {
    pub fn new(caster: Caster<'a>, space: Space<'a>) -> Self {
        let bundles = caster.stage.bundles.iter().map(|bundle| bundle.shape.extent_at(Vec3::ZERO, bundle.rotation));
        Self { caster, space, spots: spots(), bundles: bundles.collect() }
    }

    /// The places of each cell of `column`, or none if it is not `wanted`. `spawn_eyes` are the column's own, by cell.
    pub fn place(
        &self,
        column: ColumnAt,
        spawn_eyes: &[CellProbes],
        wanted: impl Fn([i32; 2]) -> bool,
    ) -> impl Iterator<Item = Vec<Place>> {
        let low = corner_of(column.first_cell()) - WALL_GAP;
        let high = low + CELL_SIZE * CELLS_PER_SIDE as f32 + 2.0 * WALL_GAP;
        let (stage, mut facets) = (self.caster.stage, Vec::new());
        for tree in stage.world.trees() {
            tree.leaves_in(over(low, high), &mut |leaf| {
                let solid = leaf.paint.iter().enumerate().filter(|(_, paint)| paint.is_solid);
                let all = solid.map(|(lane, paint)| Facet::new(leaf.triangle(lane), paint.surface));
                facets.extend(all.filter(|facet| facet.touches(low, high)));
            });
        }
        let props = stage.solids_in(over(low, high)).into_iter().map(|(extent, _)| extent);
        let details: Vec<Extent> = props.chain(self.bundles.iter().copied()).collect();
        column.cells().map(move |cell| {
            let spawns = spawn_eyes.iter().find(|probes| probes.cell == cell).map_or(&[][..], |probes| &probes.eyes);
            if wanted(cell) { self.place_in_cell(corner_of(cell), &facets, &details, spawns) } else { Vec::new() }
        })
    }

    fn place_in_cell(&self, low: Vec2, facets: &[Facet], details: &[Extent], spawn_eyes: &[Vec3]) -> Vec<Place> {
        let high = low + CELL_SIZE;
        let (mut floors, mut obstacles, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for facet in facets {
            if facet.footing == Some(Footing::Wall) && facet.touches(low - WALL_GAP, high + WALL_GAP) {
                heights.push([facet.low.z, facet.high.z]);
            }
            if facet.touches(low, high) {
                floors
                    .extend(facet.footing.filter(|&footing| footing != Footing::Wall).map(|footing| (facet, footing)));
                obstacles.extend((!matches!(facet.surface, Surface::Translucent | Surface::Clip)).then_some(facet));
            }
        }
        let near = details.iter().filter(|extent| extent.meets(over(low - WALL_GAP, high + WALL_GAP)));
        heights.extend(near.clone().map(|extent| [extent.low.z, extent.high.z]));
        let details = near.fold(Extent::EMPTY, |all, &extent| all.join(extent));

        let has_details = !details.is_empty();
        let mut cell = Cell { placer: self, obstacles, has_details, verdicts: Vec::new(), later: Vec::new() };
        for &eye in spawn_eyes {
            if cell.is_new(eye, SAME_FLOOR) {
                cell.record(Place { eye, footing: None, facing: Vec2::ZERO }, true);
            }
        }
        let mut missed = vec![true; floors.len()];
        for spot in self.spots.iter().map(|&spot| low + spot) {
            for (&(floor, footing), missed) in floors.iter().zip(&mut missed) {
                if floor.lies_under(spot) {
                    *missed = false;
                    cell.offer(floor.point_at(spot), footing);
                }
            }
            if has_details {
                let (top, bottom) = (spot.extend(details.high.z + 1.0), spot.extend(details.low.z - 1.0));
                let hits = hits_of(|visit| self.caster.details(Ray::between(top, bottom), Against::Footings, visit));
                for hit in hits.iter().filter(|hit| hit.is_front) {
                    if let Some(footing) = Footing::of(hit.surface, hit.normal).filter(|&found| found != Footing::Wall)
                    {
                        cell.offer(top + (bottom - top) * hit.distance, footing);
                    }
                }
            }
        }
        for (&(floor, footing), _) in floors.iter().zip(missed).filter(|(_, missed)| *missed) {
            if let Some(spot) = floor.middle_within(low, high) {
                cell.offer(floor.point_at((spot + OFF_GRID / 8.0).clamp(low, high - 0.5)), footing);
            }
        }
        let mut later = std::mem::take(&mut cell.later);
        later.sort_by_key(|&(_, footing)| footing);
        later.into_iter().for_each(|(feet, footing)| cell.consider(feet, footing));

        let mut places: Vec<Place> =
            cell.verdicts.iter().filter(|verdict| verdict.admitted).map(|verdict| verdict.place).collect();
        let standing = places.len();
        for z in bands(heights) {
            if places[..standing].iter().all(|place| (place.eye.z - z).abs() > SAME_PASSAGE) {
                self.add_walls(low, z, &mut places);
            }
        }
        places
    }

    /// Looks for walls along the two lines through the middle of the cell.
    fn add_walls(&self, low: Vec2, z: f32, places: &mut Vec<Place>) {
        let (middle, first) = ((low + self.spots[0]).extend(z), places.len());
        for axis in [Vec3::X, Vec3::Y] {
            let half = axis * (CELL_SIZE / 2.0 + WALL_GAP + 1.0);
            let ray = Ray::between(middle - half, middle + half);
            for hit in hits_of(|visit| self.caster.all(ray, Against::Footings, visit)).into_iter().take(MAX_VERDICTS) {
                let (point, back) =
                    (middle + half * (2.0 * hit.distance - 1.0), if hit.is_front { -axis } else { axis });
                let (eye, facing) = (point + back * WALL_GAP, hit.normal.xy().normalize_or_zero());
                let knee = eye - Vec3::Z * LOWEST_WALL;
                if Footing::of(hit.surface, hit.normal) == Some(Footing::Wall)
                    && (eye.xy().cmpge(low) & eye.xy().cmplt(low + CELL_SIZE)).all()
                    && places[first..].iter().all(|other| other.facing.dot(facing) < 0.5)
                    && !self.caster.is_clear(Ray::between(knee, knee - back * (2.0 * WALL_GAP)), Against::Footings)
                    && self.caster.is_clear(Ray::between(point + back, eye), Against::Solids)
                    && self.space.admits(eye)
                {
                    places.push(Place { eye, footing: Some(Footing::Wall), facing });
                }
            }
        }
    }
}

/// The heights to look for walls at, within these ranges and from the lowest up.
fn bands(ranges: Vec<[f32; 2]>) -> impl Iterator<Item = f32> {
    const OFFSET: f32 = EYE_HEIGHT + OFF_GRID.x;
    let mut bands = BTreeSet::new();
    for [low, high] in ranges {
        let [first, last] = [((low - OFFSET) / BAND_SPACING).ceil(), ((high - OFFSET) / BAND_SPACING).floor()];
        bands.extend((first as i32..=last as i32).take(MOST_BANDS));
    }
    bands.into_iter().take(MOST_BANDS).map(|band| band as f32 * BAND_SPACING + OFFSET)
}

/// An eye that has been judged. The verdict also holds for every eye that it stands for.
struct Verdict<'a> {
    place: Place,
    admitted: bool,
    /// Those at about its height: none on flat ground.
    obstacles: Vec<&'a Facet>,
}

struct Cell<'a> {
    placer: &'a Placer<'a>,
    obstacles: Vec<&'a Facet>,
    /// Whether props or bundles reach into it.
    has_details: bool,
    verdicts: Vec<Verdict<'a>>,
    /// The feet on clip and ramps, which get an eye only where no floor gives one.
    later: Vec<(Vec3, Footing)>,
}

impl Cell<'_> {
    fn details_separate(&self, from: Vec3, to: Vec3) -> bool {
        let cast = || self.placer.caster.details(Ray::between(from, to), Against::Solids, &mut |_| Break(()));
        self.has_details && cast().is_break()
    }

    fn is_new(&self, eye: Vec3, same_height: f32) -> bool {
        let stands_for_it = |verdict: &Verdict<'_>| {
            let other = verdict.place.eye;
            (other.z - eye.z).abs() <= same_height
                && !verdict.obstacles.iter().any(|obstacle| obstacle.separates(other, eye))
                && !self.details_separate(other, eye)
        };
        self.verdicts.len() < MAX_VERDICTS && !self.verdicts.iter().any(stands_for_it)
    }

    fn record(&mut self, place: Place, admitted: bool) {
        let z = place.eye.z;
        let level_with = |facet: &&Facet| facet.low.z <= z + SAME_PASSAGE && facet.high.z >= z - SAME_PASSAGE;
        let obstacles = self.obstacles.iter().copied().filter(level_with).collect();
        self.verdicts.push(Verdict { place, admitted, obstacles });
    }

    fn offer(&mut self, feet: Vec3, footing: Footing) {
        match footing {
            Footing::Floor => self.consider(feet, footing),
            _ => self.later.push((feet, footing)),
        }
    }

    fn consider(&mut self, feet: Vec3, footing: Footing) {
        let eye = feet + Vec3::Z * EYE_HEIGHT;
        let (ankle, crown) = (feet + Vec3::Z, eye + Vec3::Z);
        let in_the_way = |facet: &&Facet| facet.surface != Surface::Caulk && facet.separates(ankle, crown);
        if self.is_new(eye, if footing == Footing::Ramp { SAME_PASSAGE } else { SAME_FLOOR })
            && !self.obstacles.iter().any(in_the_way)
            && !self.details_separate(ankle, crown)
        {
            self.record(Place { eye, footing: Some(footing), facing: Vec2::ZERO }, self.placer.space.admits(eye));
        }
    }
}
