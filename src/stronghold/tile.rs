//! Places on the castle's grid.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The number of tiles along each side of the grid.
pub const GRID: i32 = 100;
pub(super) const TILES: usize = (GRID * GRID) as usize;

/// A place on the grid, from the top left as an `.aiv` has it. Tiles sort row by row.
///
/// A tile can lie off the grid, because files can say so. In JSON it is `[x, y]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Tile {
    /// The row.
    pub y: i32,
    /// The column.
    pub x: i32,
}

impl Tile {
    /// The tile in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { y, x }
    }

    /// Whether it lies on the grid.
    pub fn is_on_grid(self) -> bool {
        (0..GRID).contains(&self.x) && (0..GRID).contains(&self.y)
    }

    /// The tile `right` columns and `down` rows away.
    #[must_use]
    pub fn offset(self, right: i32, down: i32) -> Self {
        Self::new(self.x.saturating_add(right), self.y.saturating_add(down))
    }

    /// The tiles of a rectangle whose top left is this one, row by row.
    pub(super) fn area(self, width: i32, height: i32) -> impl Iterator<Item = Self> + Clone {
        // Most areas are one tile, for which setting up nested iterators would be most of the work.
        let (mut right, mut down) = (0, if width > 0 { 0 } else { height });
        std::iter::from_fn(move || {
            let tile = (down < height).then(|| self.offset(right, down))?;
            (right, down) = if right + 1 < width { (right + 1, down) } else { (0, down + 1) };
            Some(tile)
        })
    }

    /// Its place in a grid that is stored row by row.
    pub(super) fn index(self) -> Option<usize> {
        self.is_on_grid().then(|| (self.y * GRID + self.x) as usize)
    }

    pub(super) fn from_index(index: usize) -> Self {
        Self::new((index % GRID as usize) as i32, (index / GRID as usize) as i32)
    }

    /// The Definitive Edition counts rows from the bottom.
    pub(super) fn from_position(position: i32) -> Self {
        Self::new(position.rem_euclid(GRID), GRID - 1 - position.div_euclid(GRID))
    }

    /// A tile above or below the grid has a position; one beside it has none.
    pub(super) fn position(self) -> Option<i32> {
        let position = (i64::from(GRID) - 1 - i64::from(self.y)) * i64::from(GRID) + i64::from(self.x);
        position.try_into().ok().filter(|_| (0..GRID).contains(&self.x))
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        [tile.x, tile.y]
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
