//! How a pilot gets from one place to another.
//!
//! The figures follow from the game's settings for multiplayer pilots. Slides and hops keep more speed than those say,
//! so every doubt goes the pilot's way.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::placement::{Place, spots};
use super::ray::{Against, Caster, Ray};
use crate::titanfall::bake::geometry::Footing;
use crate::titanfall::bake::grid::{CellRange, cell_at, corner_of};

/// A double jump of 120, and a pull over the ledge.
const HIGHEST_STEP: f32 = 184.0;
/// How far above the higher of its ends a jump is tried, and its probes are put.
const JUMP_HEIGHT: f32 = 60.0;
const HOP_HEIGHT: f32 = 116.0;
const CROUCH: f32 = 26.0;
/// The length of a level jump and its speed: from a sprint, and off a wall.
const FROM_FLOOR: (f32, f32) = (465.0, 260.0);
const FROM_WALL: (f32, f32) = (700.0, 420.0);
const GRAVITY: f32 = 600.0;
/// Places are in the middle of cells, while a jump goes from edge to edge.
const RUN_UP: f32 = 192.0;
/// In cells.
pub(super) const LONGEST_JUMP: i32 = 8;
/// Jumps are tried in this many directions, each to its nearest few landings.
const SECTORS: usize = 16;
const LANDINGS_TRIED: usize = 3;
/// Places whose heights differ by no more than this are level with each other.
const LEVEL: f32 = 128.0;

/// The places of an area, by cell.
pub(super) struct Places {
    pub cells: CellRange,
    pub all: Vec<Place>,
    /// Where those of each cell start, in the order of [`CellRange::index`], and where the last end.
    pub starts: Vec<u32>,
}

impl Places {
    pub fn of_cell(&self, cell: [i32; 2]) -> Range<usize> {
        self.cells.index(cell).map_or(0..0, |index| self.starts[index] as usize..self.starts[index + 1] as usize)
    }

    /// Those of the cell that lies at each offset from a place's own.
    fn beside(&self, place: &Place) -> impl Fn(IVec2) -> Range<usize> + Copy + use<'_> {
        let home = IVec2::from(cell_at(place.eye.xy()));
        move |offset| self.of_cell((home + offset).into())
    }
}

pub(super) struct Jump {
    pub landing: usize,
    /// The eye's way through the air.
    pub flight: [Vec3; 2],
}

pub(super) struct Moves<'a> {
    caster: Caster<'a>,
    places: &'a Places,
    spots: Vec<Vec2>,
    /// For each direction, the first cell that way, and those of a jump from near to far.
    sectors: Vec<(IVec2, Vec<IVec2>)>,
}

fn square(radius: i32) -> impl Iterator<Item = IVec2> + Clone {
    (-radius..=radius).flat_map(move |x| (-radius..=radius).map(move |y| IVec2::new(x, y)))
}

impl<'a> Moves<'a> {
    pub fn new(caster: Caster<'a>, places: &'a Places) -> Self {
        let headings: Vec<Vec2> =
            square(2).filter(|at| at.abs().max_element() == 2).map(|at| at.as_vec2().normalize()).collect();
        let mut sectors: Vec<_> = headings.iter().map(|heading| (heading.round().as_ivec2(), Vec::new())).collect();
        let mut offsets: Vec<IVec2> = square(LONGEST_JUMP).filter(|at| at.abs().max_element() > 1).collect();
        offsets.sort_by_key(|at| at.length_squared());
        for offset in offsets.into_iter().filter(|at| at.length_squared() <= LONGEST_JUMP * LONGEST_JUMP) {
            let along = |sector: &usize| headings[*sector].dot(offset.as_vec2());
            sectors[(0..SECTORS).max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(0)].1.push(offset);
        }
        Self { caster, places, spots: spots(), sectors }
    }

    fn is_clear(&self, path: &[Vec3]) -> bool {
        path.windows(2)
            .all(|leg| leg[0] == leg[1] || self.caster.is_clear(Ray::between(leg[0], leg[1]), Against::Obstacles))
    }

    /// Up, across at height `z`, and down.
    fn is_clear_at(&self, from: Vec3, to: Vec3, z: f32) -> bool {
        self.is_clear(&[from.with_z(z), to.with_z(z), to]) && self.is_clear(&[from, from.with_z(z)])
    }

    /// Finds the wanted places in the same cell and in those around it whose height a pilot can get to.
    pub fn neighbours(&self, from: &Place, is_wanted: impl Fn(usize) -> bool, found: &mut Vec<usize>) {
        let beside = self.places.beside(from);
        found.clear();
        for offset in square(1) {
            found.extend(beside(offset).filter(|&to| is_wanted(to) && can_rise(from, &self.places.all[to])));
        }
    }

    /// By walking, hopping, climbing or dropping straight there.
    pub fn can_step(&self, from: Vec3, to: Vec3) -> bool {
        let top = from.z.max(to.z);
        self.is_clear_at(from, to, top) || self.is_clear_at(from, to, top + HOP_HEIGHT)
    }

    /// By way of any spot of either cell, upright or crouched: through a door, round a corner or down a hole.
    pub fn can_go_round(&self, from: &Place, to: &Place) -> bool {
        let (a, b) = (from.eye, to.eye);
        let cells = [a, b].map(|eye| cell_at(eye.xy()));
        let is_near = (cells[0][0] == cells[1][0] || cells[0][1] == cells[1][1]) && (a.z - b.z).abs() <= 2.0 * LEVEL;
        let mut spots = cells.iter().flat_map(|&cell| self.spots.iter().map(move |&spot| corner_of(cell) + spot));
        is_near
            && ![from.footing, to.footing].contains(&Some(Footing::Wall))
            && spots.any(|spot| {
                let [a_low, b_low] = [a, b].map(|eye| eye - Vec3::Z * CROUCH);
                self.is_clear(&[a, spot.extend(a.z), spot.extend(b.z), b])
                    || self.is_clear(&[a_low, spot.extend(a_low.z), spot.extend(b_low.z), b_low, b])
            })
    }

    /// In each direction in which the footing ends, a jump to the nearest landing: a level one if there is any.
    pub fn jumps(&self, from: &Place) -> Vec<Jump> {
        let all = &self.places.all;
        let is_level = |to: usize| (all[to].eye.z - from.eye.z).abs() <= LEVEL;
        let jump = |landing: usize| {
            let to = all[landing].eye;
            let top = from.eye.z.max(to.z);
            let z = [top + JUMP_HEIGHT, top].into_iter().find(|&z| self.is_clear_at(from.eye, to, z))?;
            Some(Jump { landing, flight: [from.eye.with_z(z), to.with_z(z)] })
        };
        let (beside, mut lower) = (self.places.beside(from), Vec::with_capacity(LANDINGS_TRIED));
        let open = self.sectors.iter().filter(|(first, _)| !beside(*first).any(is_level));
        let across = |(_, offsets): &(IVec2, Vec<IVec2>)| {
            let mut level = 0;
            lower.clear();
            for &offset in offsets {
                for to in beside(offset) {
                    let is_low = all[to].eye.z < from.eye.z - LEVEL;
                    let tried = if is_low { lower.len() } else { level };
                    if tried == LANDINGS_TRIED || !can_rise(from, &all[to]) || !can_carry(from, all[to].eye) {
                        continue;
                    } else if is_low {
                        lower.push(to);
                    } else if let Some(jump) = jump(to) {
                        return Some(jump);
                    } else {
                        level += 1;
                    }
                }
            }
            lower.iter().find_map(|&to| jump(to))
        };
        open.filter_map(across).collect()
    }
}

fn can_rise(from: &Place, to: &Place) -> bool {
    let rise = to.eye.z - from.eye.z;
    match (from.footing, to.footing) {
        // The same wall cannot be taken again higher up.
        (Some(Footing::Wall), Some(Footing::Wall)) if from.facing.dot(to.facing) > 0.9 => {
            (-HIGHEST_STEP..1.0).contains(&rise)
        }
        (_, Some(Footing::Wall)) => rise.abs() <= HIGHEST_STEP,
        _ => rise <= HIGHEST_STEP,
    }
}

/// Whether a jump goes far enough. A lower landing gives it more time.
fn can_carry(from: &Place, to: Vec3) -> bool {
    let (length, speed) = if from.footing == Some(Footing::Wall) { FROM_WALL } else { FROM_FLOOR };
    let fall = (2.0 * (JUMP_HEIGHT + from.eye.z - to.z)).max(0.0);
    let more_time = (fall.sqrt() - (2.0 * JUMP_HEIGHT).sqrt()) / GRAVITY.sqrt();
    from.eye.xy().distance(to.xy()) <= length + speed * more_time + RUN_UP
}
