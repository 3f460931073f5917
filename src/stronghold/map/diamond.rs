//! Which tiles a map stores, and in which order.

use std::ops::Range;

use crate::stronghold::{Edition, Tile};

/// The diamond that stands in a square of tiles, stored row by row. Its size depends on the edition, not on the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Diamond {
    /// The side of the square.
    pub(super) side: i32,
}

impl Diamond {
    pub(super) fn of(edition: Edition) -> Self {
        match edition {
            Edition::Classic => Self { side: 400 },
            Edition::Definitive => Self { side: 800 },
        }
    }

    pub(super) fn half(self) -> i32 {
        self.side / 2
    }

    /// How many tiles it has.
    pub(super) fn area(self) -> usize {
        (self.side * (self.half() + 1)) as usize
    }

    /// The columns of a row.
    pub(super) fn row(self, y: i32) -> Range<i32> {
        let reach = (y + 1).min(self.side - y);
        self.half() - reach..self.half() + reach
    }

    fn first_index(self, y: i32) -> usize {
        let rows_left = self.side - y;
        if y < self.half() { (y * (y + 1)) as usize } else { self.area() - (rows_left * (rows_left + 1)) as usize }
    }

    /// A tile's place in a layer, if it is in the diamond.
    pub(super) fn index(self, Tile { x, y }: Tile) -> Option<usize> {
        let row = (0..self.side).contains(&y).then(|| self.row(y)).filter(|row| row.contains(&x))?;
        Some(self.first_index(y) + (x - row.start) as usize)
    }

    /// The tile at a place in a layer.
    pub(super) fn tile(self, index: usize) -> Option<Tile> {
        // Row y of the upper half starts at y (y + 1), and the lower half mirrors it.
        let row_of = |index: usize| (((4 * index + 1).isqrt() - 1) / 2) as i32;
        let from_end = self.area().checked_sub(index)?.checked_sub(1)?;
        let y = if index <= from_end { row_of(index) } else { self.side - 1 - row_of(from_end) };
        Some(Tile::new(self.row(y).start + (index - self.first_index(y)) as i32, y))
    }

    /// Every tile, in the order of a layer.
    pub(super) fn tiles(self) -> impl Iterator<Item = Tile> {
        (0..self.side).flat_map(move |y| self.row(y).map(move |x| Tile::new(x, y)))
    }

    /// `tile`, or a nearest one if it is not in a map of this size.
    pub(super) fn clamp(self, tile: Tile, size: i32) -> Tile {
        if self.size_to(tile) <= size {
            return tile;
        }
        let reach = size / 2 - 1;
        let [across, down] = [tile.x - tile.y, tile.x + tile.y + 1 - self.side].map(|at| at.clamp(-reach, reach));
        let x = (across + down + self.side - 1) / 2;
        Tile::new(x, x - across)
    }

    /// The size of the smallest map that holds `tile`.
    pub(super) fn size_to(self, Tile { x, y }: Tile) -> i32 {
        (2 * x + 1 - self.side).abs() + (2 * y + 1 - self.side).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_and_indexes_agree_with_the_known_ones() {
        let classic = Diamond::of(Edition::Classic);
        let known = [0, 2, 80_399, 80_400].map(|index| classic.tile(index).map(<[i32; 2]>::from));
        assert_eq!(known, [Some([199, 0]), Some([198, 1]), Some([200, 399]), None]);
        assert_eq!(Diamond::of(Edition::Definitive).area(), 320_800);
        for (index, tile) in classic.tiles().enumerate() {
            assert_eq!((classic.index(tile), classic.tile(index)), (Some(index), Some(tile)));
        }
        assert_eq!(
            [Tile::new(198, 0), Tile::new(200, -1), Tile::new(0, 400)].map(|tile| classic.index(tile)),
            [None; 3]
        );
    }
}
