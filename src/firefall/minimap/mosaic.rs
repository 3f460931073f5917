//! A stitched map, and how its pixels relate to tiles and to the game's coordinates.

use super::layout::Part;
use super::quadtree::Cell;
use super::roads::{Roads, clip};
use super::texture::turn_over;
use super::zone_file::Origin;
use crate::Finding;
use crate::picture::Image;

/// A zone as one picture, and where its tiles lie in it. North is up, unless [`Options::y_down`](super::Options::y_down).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mosaic {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The textures, opaque where there is one and transparent elsewhere. It is `None` if none can be read; the
    /// placements are then those of every tile, for drawing outlines.
    pub image: Option<Image>,
    /// The tiles of the stitched zoom and the coarser ones, missing ones included, from coarse to fine in each part.
    pub placements: Vec<Placement>,
    /// The roads of the tiles that show, as convex polygons in pixels, all wound the same way. They are not in `image`.
    pub roads: Vec<Vec<[f32; 2]>>,
    /// The parts of the picture whose place in the game is known. There are none without a `.zone` file.
    pub game_areas: Vec<GameArea>,
    /// How the textures were read, what was left out, and whether the picture was split or scaled.
    pub notes: Vec<Finding>,
    pub(super) parts: Vec<Part>,
}

/// The pixels of a [`Mosaic`] that a tile covers. A coarse tile is cut to the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The index in [`Zone::tiles`](super::Zone::tiles).
    pub tile: usize,
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
    /// Whether its texture can be read.
    pub readable: bool,
    /// Whether it is sound, but has no texture of the layer asked for.
    pub lacks_layer: bool,
    pub(super) part: usize,
}

/// A rectangle of a [`Mosaic`]'s pixels, and its place in the game's coordinates.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GameArea {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
    /// The game's x and y at its top left corner.
    pub corner: [f64; 2],
    /// What a pixel to the right adds to the game's x, and one downward to its y.
    pub step: [f64; 2],
}

impl GameArea {
    /// With y downward.
    pub(super) fn of(part: &Part, origin: Origin) -> Option<Self> {
        let ([x, y], [width, height]) = (part.corner.map(|at| at as u32), part.size().map(|side| side as u32));
        let corner = origin.locate(part.face, part.area.corner())?;
        Some(Self { x, y, width, height, corner, step: [part.metres_a_pixel(); 2] })
    }

    /// The game's coordinates at the bottom right corner.
    pub(super) fn far_corner(&self) -> [f64; 2] {
        [(0, self.width), (1, self.height)].map(|(axis, side)| self.corner[axis] + self.step[axis] * f64::from(side))
    }
}

impl Mosaic {
    pub(super) fn new([width, height]: [u32; 2], parts: Vec<Part>, placements: Vec<Placement>) -> Self {
        Self {
            width,
            height,
            image: None,
            placements,
            roads: Vec::new(),
            game_areas: Vec::new(),
            notes: Vec::new(),
            parts,
        }
    }

    /// The game's x and y at a point of the picture, where they are known.
    pub fn game_position(&self, x: f64, y: f64) -> Option<[f64; 2]> {
        self.game_areas.iter().find_map(|area| {
            let [across, down] = [x - f64::from(area.x), y - f64::from(area.y)];
            let is_inside = (0.0..=area.width.into()).contains(&across) && (0.0..=area.height.into()).contains(&down);
            is_inside.then(|| [area.corner[0] + across * area.step[0], area.corner[1] + down * area.step[1]])
        })
    }

    /// Adds the roads of the tile at `cell`, with y downward.
    pub(super) fn add_roads(&mut self, roads: &Roads, part: usize, cell: Cell) {
        let part = &self.parts[part];
        let (low, size) = (part.corner.map(|at| at as f64), part.size());
        let high = [0, 1].map(|axis| low[axis] + size[axis] as f64);
        let centre = [0, 1].map(|axis| cell.centre()[axis] - part.area.corner()[axis]);
        let pixel = |at: [f64; 3]| [0, 1].map(|axis| low[axis] + (centre[axis] + at[axis]) / part.metres_a_pixel());
        let polygons = roads.corners().map(|corners| clip(corners.map(pixel).into(), low, high));
        let polygons = polygons.filter(|polygon| polygon.len() > 2);
        self.roads.extend(polygons.map(|polygon| polygon.iter().map(|point| point.map(|at| at as f32)).collect()));
    }

    /// Mirrors everything top to bottom.
    pub(super) fn flip(&mut self) {
        let height = self.height;
        self.image.iter_mut().for_each(turn_over);
        self.placements.iter_mut().for_each(|tile| tile.y = height - tile.y - tile.height);
        self.parts.iter_mut().for_each(|part| part.corner[1] = u64::from(height) - part.corner[1] - part.size()[1]);
        self.roads.iter_mut().flatten().for_each(|[_, y]| *y = height as f32 - *y);
        for area in &mut self.game_areas {
            (area.y, area.corner[1], area.step[1]) =
                (height - area.y - area.height, area.far_corner()[1], -area.step[1]);
        }
    }
}
