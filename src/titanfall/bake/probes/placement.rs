//! Places the probes of a column: a few eyes that between them stand for every floor of each cell.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::ray::triangles_over;
use super::space::Space;
use crate::titanfall::bake::grid::{CELL_SIZE, CELLS_PER_SIDE, CellProbes, ColumnAt, corner_of};
use crate::titanfall::bake::scene::Surface;
use crate::titanfall::bake::tree::Trees;

pub(super) const EYE_HEIGHT: f32 = 64.0;
const MAX_PROBES_PER_CELL: usize = 8;
/// An eye stands for another in the same cell if it sees it and their heights differ by no more than this.
const SAME_FLOOR: f32 = 48.0;
/// Floors are looked for at 5 x 5 spots of a cell, this far apart.
const SPOT_SPACING: f32 = 26.0;
/// Keeps spots off the faces and edges of a level that is built on a grid.
const OFF_GRID: Vec2 = vec2(0.171_875, 0.406_25);
/// A ledge that all spots miss gets a probe if a triangle of it has this many square units in the cell.
const MIN_LEDGE_AREA: f32 = 64.0;
/// Bounds the work in a cell of countless layers.
const MAX_VERDICTS: usize = 256;

/// A triangle, with what the tests below need of it.
#[derive(Clone, Copy)]
struct Facet {
    corners: [Vec3; 3],
    normal: Vec3,
    low: Vec3,
    high: Vec3,
    surface: Surface,
}

impl Facet {
    fn new(corners: [Vec3; 3], surface: Surface) -> Self {
        let [a, b, c] = corners;
        Self { corners, normal: (b - a).cross(c - a), low: a.min(b).min(c), high: a.max(b).max(c), surface }
    }

    /// For each edge, seen from above, a value that is positive on its left.
    fn sides(&self, spot: Vec2) -> [f32; 3] {
        let [a, b, c] = self.corners.map(|corner| corner.xy() - spot);
        [(a, b), (b, c), (c, a)].map(|(from, to)| (from + to).perp_dot(to - from))
    }

    fn touches(&self, low: Vec2, high: Vec2) -> bool {
        if self.low.xy().cmpgt(high).any() || self.high.xy().cmplt(low).any() {
            return false;
        }
        let sides = [low, vec2(low.x, high.y), vec2(high.x, low.y), high].map(|corner| self.sides(corner));
        // An upright triangle is a line from above, which the rectangle must straddle.
        let turn = if self.normal.z < 0.0 { -1.0 } else { 1.0 };
        (0..3).all(|edge| sides.iter().any(|side| side[edge] * turn >= 0.0))
    }

    fn eye_over(&self, spot: Vec2) -> Vec3 {
        let rise = self.normal.xy().dot(self.corners[0].xy() - spot) / self.normal.z;
        spot.extend(self.corners[0].z + rise + EYE_HEIGHT)
    }

    fn separates(&self, from: Vec3, to: Vec3) -> bool {
        if self.low.cmpgt(from.max(to)).any() || self.high.cmplt(from.min(to)).any() {
            return false;
        }
        let [a, b, c] = self.corners.map(|corner| corner - from);
        let path = to - from;
        if (self.normal.dot(a) > 0.0) == (self.normal.dot(a - path) > 0.0) {
            return false;
        }
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from + to).cross(to - from).dot(path));
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }

    /// The middle of the part that lies in a rectangle, if that is large enough to stand on.
    fn middle_within(&self, low: Vec2, high: Vec2) -> Option<Vec2> {
        let mut outline: Vec<Vec2> = self.corners.iter().map(|corner| corner.xy() - low).collect();
        let size = high - low;
        for (inward, limit) in [(Vec2::X, 0.0), (Vec2::Y, 0.0), (-Vec2::X, -size.x), (-Vec2::Y, -size.y)] {
            let mut clipped = Vec::new();
            for (from, to) in edges(&outline) {
                let (from_depth, to_depth) = (inward.dot(from) - limit, inward.dot(to) - limit);
                if from_depth >= 0.0 {
                    clipped.push(from);
                }
                if (from_depth >= 0.0) != (to_depth >= 0.0) {
                    clipped.push(from + (to - from) * (from_depth / (from_depth - to_depth)));
                }
            }
            outline = clipped;
        }
        let area = edges(&outline).map(|(from, to)| from.perp_dot(to)).sum::<f32>() / 2.0;
        (area >= MIN_LEDGE_AREA).then(|| low + outline.iter().sum::<Vec2>() / outline.len() as f32)
    }
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub(super) struct Placer<'a> {
    trees: &'a Trees,
    space: Space<'a>,
    /// From the middle of a cell outwards, so that flat ground gets its one probe in the middle.
    spots: Vec<Vec2>,
}

impl<'a> Placer<'a> {
    pub fn new(trees: &'a Trees, space: Space<'a>) -> Self {
        let mut steps: Vec<[i8; 2]> = (-2..=2).flat_map(|x| (-2..=2).map(move |y| [x, y])).collect();
        steps.sort_by_key(|[x, y]| x * x + y * y);
        let spot = |&[x, y]: &[i8; 2]| vec2(x.into(), y.into()) * SPOT_SPACING + CELL_SIZE / 2.0 + OFF_GRID;
        Self { trees, space, spots: steps.iter().map(spot).collect() }
    }

    /// The probes of those cells of `column` that are `wanted`. `spawn_eyes` are the column's own, by cell.
    pub fn place(
        &self,
        column: ColumnAt,
        spawn_eyes: &[CellProbes],
        wanted: impl Fn([i32; 2]) -> bool,
    ) -> Vec<CellProbes> {
        let low = corner_of(column.first_cell());
        let high = low + CELL_SIZE * CELLS_PER_SIDE as f32;
        let mut facets = Vec::new();
        for tree in [&self.trees.hiding, &self.trees.translucent, &self.trees.caulk] {
            triangles_over(tree, low, high, &mut |corners, surface| {
                facets.extend(Some(Facet::new(corners, surface)).filter(|facet| facet.touches(low, high)));
            });
        }
        let place_cell = |cell: [i32; 2]| {
            let spawns = spawn_eyes.iter().find(|probes| probes.cell == cell).map_or(&[][..], |probes| &probes.eyes);
            let eyes = self.place_in_cell(corner_of(cell), &facets, spawns);
            (!eyes.is_empty()).then_some(CellProbes { cell, eyes })
        };
        column.cells().filter(|&cell| wanted(cell)).filter_map(place_cell).collect()
    }

    fn place_in_cell(&self, low: Vec2, facets: &[Facet], spawn_eyes: &[Vec3]) -> Vec<Vec3> {
        let high = low + CELL_SIZE;
        let (mut floors, mut walls) = (Vec::new(), Vec::new());
        for facet in facets.iter().filter(|facet| facet.touches(low, high)) {
            if facet.surface.is_floor(facet.normal) {
                floors.push(facet);
            }
            if facet.surface != Surface::Translucent {
                walls.push(facet);
            }
        }
        let mut cell = Cell { space: &self.space, walls, verdicts: Vec::new() };
        for &eye in spawn_eyes {
            if cell.is_new(eye) {
                cell.record(eye, true);
            }
        }
        let spawns = cell.verdicts.len();

        let mut missed = vec![true; floors.len()];
        for spot in self.spots.iter().map(|&spot| low + spot) {
            for (floor, missed) in floors.iter().zip(&mut missed) {
                let near = floor.low.xy().cmple(spot).all() && floor.high.xy().cmpge(spot).all();
                if near && floor.sides(spot).iter().all(|&side| side >= 0.0) {
                    *missed = false;
                    cell.consider(floor.eye_over(spot));
                }
            }
        }
        for (floor, _) in floors.iter().zip(missed).filter(|(_, missed)| *missed) {
            if floor.normal.z >= 2.0 * MIN_LEDGE_AREA
                && let Some(spot) = floor.middle_within(low, high)
            {
                cell.consider(floor.eye_over((spot + OFF_GRID / 8.0).clamp(low, high - 0.5)));
            }
        }
        most_apart(cell.verdicts.iter().filter(|verdict| verdict.admitted).map(|verdict| verdict.eye).collect(), spawns)
    }
}

/// An eye that has been judged. The verdict also holds for every eye that it stands for.
struct Verdict<'a> {
    eye: Vec3,
    admitted: bool,
    /// The walls at about its height: none on flat ground.
    walls: Vec<&'a Facet>,
}

struct Cell<'a> {
    space: &'a Space<'a>,
    walls: Vec<&'a Facet>,
    verdicts: Vec<Verdict<'a>>,
}

impl Cell<'_> {
    fn is_new(&self, eye: Vec3) -> bool {
        let stands_for_it = |verdict: &Verdict<'_>| {
            (verdict.eye.z - eye.z).abs() <= SAME_FLOOR
                && !verdict.walls.iter().any(|wall| wall.separates(verdict.eye, eye))
        };
        self.verdicts.len() < MAX_VERDICTS && !self.verdicts.iter().any(stands_for_it)
    }

    fn record(&mut self, eye: Vec3, admitted: bool) {
        let level_with = |wall: &&Facet| wall.low.z <= eye.z + SAME_FLOOR && wall.high.z >= eye.z - SAME_FLOOR;
        self.verdicts.push(Verdict { eye, admitted, walls: self.walls.iter().copied().filter(level_with).collect() });
    }

    fn consider(&mut self, eye: Vec3) {
        let (ankle, crown) = (eye - Vec3::Z * (EYE_HEIGHT - 1.0), eye + Vec3::Z);
        let in_the_way = |wall: &&Facet| wall.surface != Surface::Caulk && wall.separates(ankle, crown);
        if self.is_new(eye) && !self.walls.iter().any(in_the_way) {
            self.record(eye, self.space.admits(eye));
        }
    }
}

/// Keeps the first `favoured` eyes, then always the one farthest from those kept, until the cell is full.
fn most_apart(mut eyes: Vec<Vec3>, favoured: usize) -> Vec<Vec3> {
    if eyes.len() <= MAX_PROBES_PER_CELL {
        return eyes;
    }
    for kept in 1..MAX_PROBES_PER_CELL {
        // Height counts fourfold, so that each floor has a probe before any has two.
        let gap = |a: Vec3, b: Vec3| ((a - b) * Vec3::new(1.0, 1.0, 4.0)).length_squared();
        let solitude = |index: usize| eyes[..kept].iter().map(|&eye| gap(eye, eyes[index])).fold(f32::MAX, f32::min);
        let choice = kept..if kept < favoured { favoured } else { eyes.len() };
        let farthest = choice.max_by(|&a, &b| solitude(a).total_cmp(&solitude(b))).unwrap_or(kept);
        eyes.swap(kept, farthest);
    }
    eyes.truncate(MAX_PROBES_PER_CELL);
    eyes
}
