//! Which places a pilot gets to from the spawn points, and which of them become probes.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::moves::{Jump, Moves, Places};
use crate::titanfall::bake::geometry::Footing;
use crate::titanfall::bake::grid::cell_at;
use crate::{Context, Result};

const MAX_PROBES_PER_CELL: usize = 8;
/// Of those, at walls or in the air.
const MAX_PASSING_PER_CELL: usize = 3;
/// An eye at a wall or in the air gets a probe only this far above or below all others of its cell.
const PASSING_SPACING: f32 = 240.0;
/// A flight is cut into pieces of this length, to find the cells that it crosses.
const FLIGHT_STEP: f32 = 32.0;
/// Places whose jumps are tried between two looks at whether the work is cancelled.
const PLACES_A_ROUND: usize = 4096;

/// How a place was come to.
#[derive(Clone, Copy)]
struct Arrival {
    /// From no spawn point, but from a floor that nobody is known to reach.
    is_scenery: bool,
    /// The eye's height over the last floor on the way.
    floor_z: f32,
}

pub(super) struct Reach<'a> {
    places: &'a Places,
    arrivals: Vec<Option<Arrival>>,
    /// The eyes of jumps, for each cell in the order of [`Places::starts`].
    in_the_air: Vec<Vec<(Vec3, Arrival)>>,
}

/// What a place leads to by more than a step.
struct Onward {
    /// By a way round or by a jump, in that order.
    places: Vec<usize>,
    /// The eyes of the jumps, each with its cell and with how many of those places come before it.
    eyes: Vec<(usize, usize, Vec3)>,
}

impl<'a> Reach<'a> {
    /// Spreads out from the spawn points, and then from every floor and ramp that is left: lifts and teleports are
    /// not known. Walls and clip count only where a pilot gets to them, unless there is no spawn point to tell.
    pub fn new(places: &'a Places, moves: &Moves<'_>, context: Context<'_>) -> Result<Self> {
        let in_the_air = vec![Vec::new(); places.starts.len()];
        let mut reach = Self { places, arrivals: vec![None; places.all.len()], in_the_air };
        let has_spawns = places.all.iter().any(|place| place.footing.is_none());
        reach.spread(moves, false, context, |footing| footing.is_none())?;
        reach.spread(moves, has_spawns, context, |footing| match footing {
            Some(Footing::Floor | Footing::Ramp) => true,
            Some(Footing::Clip) => !has_spawns,
            Some(Footing::Wall) | None => false,
        })?;
        Ok(reach)
    }

    fn spread(
        &mut self,
        moves: &Moves<'_>,
        is_scenery: bool,
        context: Context<'_>,
        is_start: impl Fn(Option<Footing>) -> bool,
    ) -> Result<()> {
        let all = &self.places.all;
        // Places whose steps are still to be tried, and those whose jumps and ways round are: these cost more.
        let (mut to_step, mut to_jump) = (VecDeque::new(), VecDeque::new());
        let mut neighbours = Vec::new();
        for index in (0..all.len()).filter(|&index| is_start(all[index].footing)) {
            self.arrive(index, Arrival { is_scenery, floor_z: all[index].eye.z }, &mut to_step);
        }
        while !(to_step.is_empty() && to_jump.is_empty()) {
            while let Some((from, arrival)) = to_step.pop_front() {
                moves.neighbours(&all[from], |to| self.arrivals[to].is_none(), &mut neighbours);
                for &to in &neighbours {
                    if moves.can_step(all[from].eye, all[to].eye) {
                        self.arrive(to, arrival, &mut to_step);
                    }
                }
                to_jump.push_back((from, arrival));
            }
            context.check_cancelled()?;
            let round: Vec<(usize, Arrival)> = to_jump.drain(..to_jump.len().min(PLACES_A_ROUND)).collect();
            let found: Vec<Onward> =
                round.par_iter().with_min_len(32).map(|&(from, _)| self.onward(moves, from)).collect();
            for (&(_, arrival), Onward { places, eyes }) in round.iter().zip(found) {
                let mut eyes = eyes.into_iter().peekable();
                for (done, to) in (1..).zip(places) {
                    self.arrive(to, arrival, &mut to_step);
                    while let Some((_, cell, eye)) = eyes.next_if(|&(after, ..)| after == done) {
                        if self.wants_eye(cell, eye) {
                            self.in_the_air[cell].push((eye, arrival));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn arrive(&mut self, index: usize, mut arrival: Arrival, to_step: &mut VecDeque<(usize, Arrival)>) {
        let place = &self.places.all[index];
        if self.arrivals[index].is_none() {
            arrival.floor_z = if place.footing == Some(Footing::Wall) { arrival.floor_z } else { place.eye.z };
            self.arrivals[index] = Some(arrival);
            to_step.push_back((index, arrival));
        }
    }

    /// Threads share this work. An eye that is not wanted now never will be, so few are left to be looked at in turn.
    fn onward(&self, moves: &Moves<'_>, from: usize) -> Onward {
        let (all, mut onward) = (&self.places.all, Onward { places: Vec::new(), eyes: Vec::new() });
        moves.neighbours(&all[from], |to| self.arrivals[to].is_none(), &mut onward.places);
        onward.places.retain(|&to| moves.can_go_round(&all[from], &all[to]));
        for Jump { landing, flight } in moves.jumps(&all[from]) {
            onward.places.push(landing);
            for_each_eye(flight, |cell, eye| {
                let wanted = self.places.cells.index(cell).filter(|&cell| self.wants_eye(cell, eye));
                onward.eyes.extend(wanted.map(|cell| (onward.places.len(), cell, eye)));
            });
        }
        onward
    }

    /// Whether an eye in the air has neither another nor a floor that is reached just above or below it.
    fn wants_eye(&self, cell: usize, eye: Vec3) -> bool {
        let stands_near = |index: u32| {
            let (place, other) = (&self.places.all[index as usize], self.arrivals[index as usize]);
            other.is_some() && place.footing != Some(Footing::Wall) && is_near(place.eye, eye)
        };
        !self.in_the_air[cell].iter().any(|(other, _)| (other.z - eye.z).abs() < PASSING_SPACING / 2.0)
            && !(self.places.starts[cell]..self.places.starts[cell + 1]).any(stands_near)
    }

    /// The probes of a cell, and how many of the first are no scenery.
    pub fn probes_of(&self, cell: [i32; 2]) -> (Vec<Vec3>, usize) {
        let places =
            self.places.of_cell(cell).filter_map(|index| Some((self.places.all[index], self.arrivals[index]?)));
        let (mut eyes, mut reached, mut passing) = (Vec::new(), 0, 0);
        for is_scenery in [false, true] {
            let places = places.clone().filter(|(_, arrival)| arrival.is_scenery == is_scenery);
            let with =
                |wanted: fn(Option<Footing>) -> bool| places.clone().filter(move |(place, _)| wanted(place.footing));
            add_most_apart(&mut eyes, with(|footing| footing.is_none()).map(|(place, _)| place.eye));
            let standing = with(|footing| footing.is_some_and(|footing| footing != Footing::Wall));
            add_most_apart(&mut eyes, standing.map(|(place, _)| place.eye));

            let at_walls = with(|footing| footing == Some(Footing::Wall)).map(|(place, arrival)| (place.eye, arrival));
            let in_the_air = self.places.cells.index(cell).into_iter().flat_map(|cell| &self.in_the_air[cell]).copied();
            let mut others: Vec<_> =
                at_walls.chain(in_the_air.filter(|(_, way)| way.is_scenery == is_scenery)).collect();
            // Pilots are most often at about the height that they set out from.
            others.sort_by_key(|(eye, arrival)| (eye.z - arrival.floor_z).abs().to_bits());
            for (eye, _) in others {
                let has_room = eyes.len() < MAX_PROBES_PER_CELL && passing < MAX_PASSING_PER_CELL;
                if has_room && !eyes.iter().any(|&other| is_near(other, eye)) {
                    eyes.push(eye);
                    passing += 1;
                }
            }
            reached = if is_scenery { reached } else { eyes.len() };
        }
        (eyes, reached)
    }
}

/// Visits the middle of each cell's part of a flight.
fn for_each_eye([from, to]: [Vec3; 2], mut visit: impl FnMut([i32; 2], Vec3)) {
    let steps = (from.distance(to) / FLIGHT_STEP).ceil();
    let point = |step: u32| from + (to - from) * (step as f32 / steps);
    let (mut first, mut cell) = (1, cell_at(point(1).xy()));
    for step in 2..=steps as u32 {
        let next = cell_at(point(step).xy());
        if next != cell || step == steps as u32 {
            visit(cell, point(first + (step - first) / 2));
            (first, cell) = (step, next);
        }
    }
}

fn is_near(a: Vec3, b: Vec3) -> bool {
    (a.z - b.z).abs() < PASSING_SPACING
}

/// Adds all `candidates` if the cell has room. Otherwise always the one farthest from those kept, until it is full.
fn add_most_apart(eyes: &mut Vec<Vec3>, candidates: impl Iterator<Item = Vec3>) {
    let first = eyes.len().max(1);
    eyes.extend(candidates);
    for kept in first..if eyes.len() > MAX_PROBES_PER_CELL { MAX_PROBES_PER_CELL } else { 0 } {
        // Height counts fourfold, so that each floor has a probe before any has two.
        let gap = |a: Vec3, b: Vec3| ((a - b) * Vec3::new(1.0, 1.0, 4.0)).length_squared();
        let solitude = |index: usize| eyes[..kept].iter().map(|&eye| gap(eye, eyes[index])).fold(f32::MAX, f32::min);
        let farthest = (kept..eyes.len()).max_by(|&a, &b| solitude(a).total_cmp(&solitude(b))).unwrap_or(kept);
        eyes.swap(kept, farthest);
    }
    eyes.truncate(MAX_PROBES_PER_CELL);
}
