//! Which part of a map a picture shows, and where each tile falls in it.

use crate::stronghold::Tile;
use crate::stronghold::map::terrain::Terrain;

/// A square window on a map, seen as the game shows it: tiles stand on a corner, so the map's diamond is a square.
#[derive(Debug, Clone, Copy)]
pub(super) struct View {
    /// The place on the map that is in the middle. Tile (x, y) spans x to x + 1 and y to y + 1.
    centre: [f32; 2],
    /// Half a tile's diagonal, in pixels.
    pub(super) unit: f32,
    camera: u8,
    /// The side in pixels.
    pub(super) side: u32,
    /// The top left in the picture.
    origin: [f32; 2],
}

impl View {
    /// All of the map inside its border.
    pub(super) fn whole(terrain: &Terrain) -> Self {
        let (units, half) = (terrain.size - 4, terrain.diamond.half() as f32);
        let unit = (1200 / units).clamp(2, 8);
        Self {
            centre: [half; 2],
            unit: unit as f32,
            camera: terrain.camera,
            side: (units * unit) as u32,
            origin: [0.0; 2],
        }
    }

    /// A close view of these tiles.
    pub(super) fn around(terrain: &Terrain, tiles: impl Iterator<Item = Tile>) -> Self {
        const SIDE: u32 = 1100;
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        for Tile { x, y } in tiles {
            let along = [x as f32 - y as f32, x as f32 + y as f32 + 1.0];
            (low, high) =
                ([0, 1].map(|axis| low[axis].min(along[axis])), [0, 1].map(|axis| high[axis].max(along[axis])));
        }
        let [u, v] = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let units = (high[0] - low[0]).max(high[1] - low[1]).max(60.0) + 16.0;
        let centre = [(v + u) / 2.0, (v - u) / 2.0];
        Self { centre, unit: SIDE as f32 / units, camera: terrain.camera, side: SIDE, origin: [0.0; 2] }
    }

    pub(super) fn placed_at(self, origin: [f32; 2]) -> Self {
        Self { origin, ..self }
    }

    /// A step on the map as one on the screen, in units.
    pub(super) fn on_screen(self, [x, y]: [f32; 2]) -> [f32; 2] {
        (0..self.camera).fold([x - y, x + y], |[u, v], _| [v, -u])
    }

    /// A step on the screen, in units, as one on the map.
    pub(super) fn on_map(self, step: [f32; 2]) -> [f32; 2] {
        let [u, v] = (0..self.camera).fold(step, |[right, down], _| [-down, right]);
        [(v + u) / 2.0, (v - u) / 2.0]
    }

    /// Where a place on the map is in the picture.
    pub(super) fn pixel(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let step = self.on_screen([x - self.centre[0], y - self.centre[1]]);
        [0, 1].map(|axis| self.origin[axis] + self.side as f32 / 2.0 + step[axis] * self.unit)
    }

    /// The place on the map that is at a pixel of the picture.
    pub(super) fn place(self, pixel: [f32; 2]) -> [f32; 2] {
        let step =
            self.on_map([0, 1].map(|axis| (pixel[axis] - self.origin[axis] - self.side as f32 / 2.0) / self.unit));
        [self.centre[0] + step[0], self.centre[1] + step[1]]
    }

    /// Where the middle of a square of tiles is in the picture.
    pub(super) fn middle(self, tile: Tile, side: i32) -> [f32; 2] {
        self.pixel([tile.x, tile.y].map(|at| at as f32 + side as f32 / 2.0))
    }

    /// The corners of the rectangle of tiles that has these two in opposite corners.
    pub(super) fn corners(self, a: Tile, b: Tile) -> Vec<[f32; 2]> {
        let [left, top] = [a.x.min(b.x), a.y.min(b.y)].map(|at| at as f32);
        let [right, bottom] = [a.x.max(b.x), a.y.max(b.y)].map(|at| at as f32 + 1.0);
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|corner| self.pixel(corner)).into()
    }

    /// The top left and the side of a square of tiles that holds all that is in view, and `margin` more.
    pub(super) fn tiles(self, margin: i32) -> (Tile, i32) {
        let reach = (self.side as f32 / self.unit / 2.0) as i32 + 1 + margin;
        (Tile::new(self.centre[0] as i32 - reach, self.centre[1] as i32 - reach), 2 * reach + 1)
    }
}
