//! Some tiles of the grid as a bit each, so that a building's tiles are passed over together.

use std::ops::Range;

use crate::stronghold::tile::TILES;

/// One word more than the tiles need, so that any row lies in two whole words.
pub(super) struct TileSet([u64; TILES.div_ceil(64) + 1]);

impl TileSet {
    /// The tiles of a grid of `u16` that are not zero.
    pub(super) fn occupied(grid: &[[u8; 2]]) -> Self {
        const LOW: u64 = 0x7FFF_7FFF_7FFF_7FFF;
        /// Brings the lowest bit of each of four numbers to the bits 48 to 51.
        const GATHER: u64 = 1 << 48 | 1 << 33 | 1 << 18 | 1 << 3;
        const { assert!(TILES.is_multiple_of(4)) };
        let bits = |four: &[u8; 8]| {
            let four = u64::from_le_bytes(*four);
            (((((four & LOW) + LOW) | four) & !LOW) >> 15).wrapping_mul(GATHER) >> 48
        };
        let mut set = Self([0; _]);
        for (word, tiles) in set.0.iter_mut().zip(grid.as_flattened().as_chunks().0.chunks(16)) {
            *word = tiles.iter().rev().fold(0, |word, four| word << 4 | bits(four));
        }
        set
    }

    /// Visits each tile in order. `visit` can remove later ones, and says whether it may have.
    pub(super) fn walk(&mut self, mut visit: impl FnMut(&mut Self, usize) -> bool) {
        for at in 0..self.0.len() {
            let mut word = self.0[at];
            while word != 0 {
                let index = at * 64 + word.trailing_zeros() as usize;
                word &= word - 1;
                if visit(self, index) {
                    word &= self.0[at];
                }
            }
        }
    }

    pub(super) fn has_all(&self, row: Range<usize>) -> bool {
        let (at, [low, high]) = masks(row);
        (!self.0[at] & low) | (!self.0[at + 1] & high) == 0
    }

    pub(super) fn remove(&mut self, row: Range<usize>) {
        let (at, [low, high]) = masks(row);
        self.0[at] &= !low;
        self.0[at + 1] &= !high;
    }
}

/// The first word of a row of fewer than 64 tiles, and the row's bits in that and the next.
fn masks(row: Range<usize>) -> (usize, [u64; 2]) {
    let bits = u128::from((1_u64 << row.len()) - 1) << (row.start % 64);
    (row.start / 64, [bits as u64, (bits >> 64) as u64])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_tile_that_is_not_zero_and_loses_rows_across_words() {
        let mut grid = vec![[0; 2]; TILES];
        for (index, item) in [(0, 1), (62, 0x8000), (63, 0xFFFF), (64, 0x0100), (65, 0x7FFF), (TILES - 1, 2_u16)] {
            grid[index] = item.to_le_bytes();
        }
        let all = |set: &mut TileSet| {
            let mut visited = Vec::new();
            set.walk(|_, index| (visited.push(index), false).1);
            visited
        };
        let mut set = TileSet::occupied(&grid);
        assert_eq!(all(&mut set), [0, 62, 63, 64, 65, TILES - 1]);
        assert!(set.has_all(62..66) && !set.has_all(61..66) && !set.has_all(62..67));
        set.remove(63..65);
        assert_eq!(all(&mut set), [0, 62, 65, TILES - 1]);
    }
}
