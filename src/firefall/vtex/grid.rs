//! Where things lie: levels, the order of a table's rows, borders and rectangles.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, Result};

/// Mip levels in a set. Level 0 is the sharpest.
pub const LEVELS: usize = 7;
/// Textures in a tile, and assets in an image.
pub const LAYERS: usize = 3;
/// Texels along a tile's side, borders included.
pub const TILE_SIDE: u32 = 128;
/// Tiles along the side of level 0.
pub(super) const GRID_SIDE: u32 = 1024;
pub(super) const WIDEST_BORDER: u32 = 8;

pub(super) fn check_level(level: usize) -> Result<usize> {
    check_below(level, LEVELS, "level")
}

pub(super) fn check_layer(layer: usize) -> Result<usize> {
    check_below(layer, LAYERS, "layer")
}

fn check_below(number: usize, end: usize, noun: &str) -> Result<usize> {
    if number < end {
        return Ok(number);
    }
    Err(Error::refused(format!("there is no {noun} {number}: the {noun}s are 0 to {}", end - 1)))
}

/// The order in which a table lists its tiles. No source says which one the game uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RowOrder {
    /// Left to right, then down.
    #[default]
    RowMajor,
    /// Top to bottom, then right.
    ColumnMajor,
    /// Z-order, with x in the even bits.
    Morton,
}

impl RowOrder {
    /// The likeliest first.
    pub(super) const ALL: [Self; 3] = [Self::RowMajor, Self::ColumnMajor, Self::Morton];

    /// The row of the tile at `[x, y]` in a grid of `side` x `side` tiles, unless it is outside.
    pub(super) fn row(self, [x, y]: [u32; 2], side: u32) -> Option<u32> {
        (x < side && y < side).then(|| match self {
            Self::RowMajor => y * side + x,
            Self::ColumnMajor => x * side + y,
            Self::Morton => spread(x) | spread(y) << 1,
        })
    }

    /// The inverse of [`Self::row`].
    pub(super) fn position(self, row: u32, side: u32) -> Option<[u32; 2]> {
        let [x, y] = match self {
            Self::RowMajor => [row % side, row / side],
            Self::ColumnMajor => [row / side, row % side],
            Self::Morton => [gather(row), gather(row >> 1)],
        };
        (x < side && y < side).then_some([x, y])
    }
}

/// Runs of 1, 2, 4, 8 and 16 set bits with as many clear ones between.
const BIT_RUNS: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0F0F_0F0F, 0x00FF_00FF, 0x0000_FFFF];

/// Moves 16 bits to the even places.
fn spread(value: u32) -> u32 {
    (0..4).rev().fold(value, |value, step| (value | value << (1 << step)) & BIT_RUNS[step])
}

/// Collects the even bits.
fn gather(value: u32) -> u32 {
    (0..4).fold(value & BIT_RUNS[0], |value, step| (value | value >> (1 << step)) & BIT_RUNS[step + 1])
}

impl fmt::Display for RowOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RowMajor => "row-major",
            Self::ColumnMajor => "column-major",
            Self::Morton => "morton",
        })
    }
}

impl FromStr for RowOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name(&Self::ALL, text, "row order")
    }
}

/// How to read the four numbers of an image's `offset`. No source says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OffsetReading {
    /// x, y, width and height, in level-0 tiles.
    #[default]
    Size,
    /// Left, top, right and bottom, in level-0 tiles; the last two lie just outside.
    Corners,
}

impl OffsetReading {
    /// The likeliest first.
    pub(super) const ALL: [Self; 2] = [Self::Size, Self::Corners];

    pub(super) fn region(self, [x, y, third, fourth]: [u32; 4]) -> Region {
        match self {
            Self::Size => Region { x, y, width: third, height: fourth },
            Self::Corners => Region { x, y, width: third.saturating_sub(x), height: fourth.saturating_sub(y) },
        }
    }
}

impl fmt::Display for OffsetReading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "size",
            Self::Corners => "corners",
        })
    }
}

impl FromStr for OffsetReading {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name(&Self::ALL, text, "reading of offset")
    }
}

fn by_name<T: Copy + fmt::Display>(all: &[T], text: &str, noun: &str) -> Result<T> {
    all.iter().copied().find(|value| value.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
        Error::refused(format!("`{text}` is not a {noun}"))
            .with_hint(format!("the choices are {}", crate::report::list(all, all.len())))
    })
}

/// What it takes to place a tile and to cut an asset out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The order of a table's rows.
    pub order: RowOrder,
    /// Texels on each side of a tile that repeat its neighbours, from 0 to 8.
    pub border: u32,
    /// How an image's `offset` is read.
    pub offsets: OffsetReading,
}

impl Layout {
    /// The likeliest layout.
    pub(super) const USUAL: Self = Self { order: RowOrder::RowMajor, border: 4, offsets: OffsetReading::Size };

    /// Texels along a tile's side once its borders are removed.
    pub fn inner_side(self) -> u32 {
        TILE_SIDE - 2 * self.border
    }
}

pub(super) fn check_border(border: u32) -> Result<u32> {
    check_below(border as usize, WIDEST_BORDER as usize + 1, "border").map(|_| border)
}

/// A rectangle of level-0 tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Region {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// Tiles across.
    pub width: u32,
    /// Tiles down.
    pub height: u32,
}

impl Region {
    /// The level-0 tiles under one tile of `level`.
    pub(super) fn of_tile(level: usize, [x, y]: [u32; 2]) -> Self {
        Self { x: x << level, y: y << level, width: 1 << level, height: 1 << level }
    }

    /// Whether it has tiles, and all of them lie in a grid of `side` x `side`.
    pub(super) fn lies_within(self, side: u32) -> bool {
        let fits = |start: u32, size: u32| size > 0 && start.checked_add(size).is_some_and(|end| end <= side);
        fits(self.x, self.width) && fits(self.y, self.height)
    }

    pub(super) fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Whether two rectangles inside the grid have a tile in common.
    pub(super) fn meets(self, other: Self) -> bool {
        let across = self.x < other.x + other.width && other.x < self.x + self.width;
        across && self.y < other.y + other.height && other.y < self.y + self.height
    }

    /// The columns and rows of the tiles of `level` that it touches, cut off at `side`.
    pub(super) fn tiles(self, level: usize, side: u32) -> [Range<u32>; 2] {
        self.scaled(1, level).map(|span| span.start.min(side)..span.end.min(side))
    }

    /// The texels of `level` that it touches, borders not counted.
    pub(super) fn texels(self, layout: Layout, level: usize) -> [Range<u32>; 2] {
        self.scaled(layout.inner_side(), level)
    }

    fn scaled(self, factor: u32, level: usize) -> [Range<u32>; 2] {
        [(self.x, self.width), (self.y, self.height)].map(|(start, size)| {
            let first = start.saturating_mul(factor) >> level;
            let end = start.saturating_add(size).saturating_mul(factor).div_ceil(1 << level);
            first..if size == 0 { first } else { end }
        })
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

impl FromStr for Region {
    type Err = Error;

    /// Takes `X,Y,WIDTH,HEIGHT`.
    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<u32>> =
            text.split([',', ' ']).filter(|part| !part.is_empty()).map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Self { x, y, width, height }),
            _ => Err(Error::refused(format!("`{text}` is not a region"))
                .with_hint("write X,Y,WIDTH,HEIGHT in level-0 tiles, such as 18,0,34,34")),
        }
    }
}

/// Every `[x, y]` of these columns and rows, line by line.
pub(super) fn cells([columns, rows]: [Range<u32>; 2]) -> impl Iterator<Item = [u32; 2]> {
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
}

/// Says which texel of a level each texel of one tile shows, border included.
///
/// A border repeats the neighbouring tile. Where there is none it repeats the nearest edge.
pub(super) struct Footprint {
    layout: Layout,
    tile: [u32; 2],
    /// By row, then column; the tile itself is in the middle.
    present: [[bool; 3]; 3],
}

impl Footprint {
    pub(super) fn new(layout: Layout, tile: [u32; 2], has_tile: impl Fn([u32; 2]) -> bool) -> Self {
        let neighbour =
            |column: u32, row: u32| Some([(tile[0] + column).checked_sub(1)?, (tile[1] + row).checked_sub(1)?]);
        let present = [0, 1, 2].map(|row| [0, 1, 2].map(|column| neighbour(column, row).is_some_and(&has_tile)));
        Self { layout, tile, present }
    }

    pub(super) fn source(&self, texel: [u32; 2]) -> [u32; 2] {
        let (border, inner) = (self.layout.border, self.layout.inner_side());
        let [column, row] = texel.map(|at| usize::from(at >= border) + usize::from(at >= border + inner));
        let reach = [[column, row], [column, 1], [1, row]].into_iter().find(|&[column, row]| self.present[row][column]);
        let reach = reach.unwrap_or([1, 1]);
        [0, 1].map(|axis| {
            let at = if reach[axis] == 1 { texel[axis].clamp(border, border + inner - 1) } else { texel[axis] };
            self.tile[axis] * inner + at - border
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_has_its_rows() {
        assert_eq!(RowOrder::ALL.map(|order| order.row([5, 3], 1024)), [3077, 5123, 0b01_10_11].map(Some));
        for order in RowOrder::ALL {
            for position in [[0, 0], [1023, 0], [682, 341], [1023, 1023]] {
                assert_eq!(order.position(order.row(position, 1024).unwrap(), 1024), Some(position));
            }
            assert_eq!((order.row([16, 0], 16), order.position(256, 16)), (None, None));
        }
    }

    #[test]
    fn a_region_takes_every_texel_that_it_touches() {
        let region = Region { x: 1, y: 0, width: 3, height: 2 };
        assert_eq!(region.texels(Layout::USUAL, 0), [120..480, 0..240]);
        assert_eq!(region.texels(Layout::USUAL, 6), [1..8, 0..4]);
        assert_eq!(region.tiles(1, 512), [0..2, 0..1]);
    }

    #[test]
    fn a_border_repeats_a_neighbour_or_the_edge() {
        let footprint = Footprint::new(Layout::USUAL, [1, 0], |tile| tile == [1, 0] || tile == [2, 0]);
        assert_eq!([[4, 4], [127, 0], [0, 127]].map(|texel| footprint.source(texel)), [[120, 0], [243, 0], [120, 119]]);
    }
}
