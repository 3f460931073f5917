//! Relates the images' rectangles to the tiles: do they fit, and which images does a tile belong to?

use std::fmt;
use std::ops::Range;

use super::grid::{GRID_SIDE, Layout, OffsetReading, Region, RowOrder, cells};
use super::index::Index;
use crate::firefall::AssetId;
use crate::report::{count, list};

/// How far a reading of `offset` is from fitting the file. Where it fits, every count is zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Misfit {
    /// Images whose rectangle is empty or leaves the grid.
    pub outside: usize,
    /// Images whose rectangle overlaps an earlier one.
    pub overlapping: usize,
    /// Tiles that lie in no rectangle.
    pub uncovered: usize,
}

impl Misfit {
    /// Whether the reading fits.
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    pub(super) fn measure(index: &Index, order: RowOrder, offsets: OffsetReading) -> Self {
        let mut misfit = Self::default();
        let side = index.grid_side();
        let mut covered = vec![false; (side * side) as usize];
        // Rectangles that fit paint each tile once. The budget bounds the work on those that do not.
        let mut budget = 16 * covered.len();
        for region in index.images.iter().map(|image| offsets.region(image.offset)) {
            if !region.lies_within(side) {
                misfit.outside += 1;
            } else if let Some(left) = budget.checked_sub((region.width * region.height) as usize) {
                budget = left;
                let mut overlaps = false;
                for y in region.y..region.y + region.height {
                    let line = &mut covered[(y * side + region.x) as usize..][..region.width as usize];
                    overlaps |= line.contains(&true);
                    line.fill(true);
                }
                misfit.overlapping += usize::from(overlaps);
            } else {
                misfit.overlapping += 1;
            }
        }
        if let Some((level, table)) = index.readable_tables().next() {
            let table_side = table.side();
            let is_covered = |[x, y]: [u32; 2]| match level {
                0 => covered[(y * side + x) as usize],
                _ => {
                    cells(Region::of_tile(level, [x, y]).tiles(0, side)).any(|[x, y]| covered[(y * side + x) as usize])
                }
            };
            misfit.uncovered =
                table.tiles().filter(|&(row, _)| !order.position(row, table_side).is_some_and(is_covered)).count();
        }
        misfit
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.outside, "image", "empty or outside the grid"),
            (self.overlapping, "image", "overlapping another"),
            (self.uncovered, "tile", "in no image"),
        ];
        let parts = parts
            .into_iter()
            .filter(|part| part.0 > 0)
            .map(|(number, noun, fault)| format!("{} {fault}", count(number, noun)));
        match self.is_none() {
            true => f.write_str("the images lie inside the grid, do not overlap and cover every tile"),
            false => f.write_str(&list(parts, 3)),
        }
    }
}

impl Index {
    /// Tiles along the side of level 0.
    pub(super) fn grid_side(&self) -> u32 {
        self.table(0).map_or(GRID_SIDE, |table| table.side())
    }

    /// For each image, how many of the tiles in `rows` of `level` its rectangle touches.
    pub(super) fn tiles_by_image(&self, layout: Layout, level: usize, rows: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let side = self.table(level).map_or(GRID_SIDE >> level, |table| table.side());
        // A summed-area table answers for any rectangle in four looks.
        let at = |x: u32, y: u32| (y * (side + 1) + x) as usize;
        let mut sums = vec![0_u32; at(side, side) + 1];
        for [x, y] in rows.into_iter().filter_map(|row| layout.order.position(row, side)) {
            sums[at(x + 1, y + 1)] = 1;
        }
        for [x, y] in cells([0..side, 0..side]) {
            sums[at(x + 1, y + 1)] += sums[at(x, y + 1)] + sums[at(x + 1, y)] - sums[at(x, y)];
        }
        let inside = |[x, y]: [Range<u32>; 2]| {
            sums[at(x.end, y.end)] + sums[at(x.start, y.start)] - sums[at(x.start, y.end)] - sums[at(x.end, y.start)]
        };
        self.images.iter().map(|image| inside(layout.offsets.region(image.offset).tiles(level, side))).collect()
    }

    /// The assets whose images touch any of the tiles in `rows` of `level`.
    pub(super) fn assets_in(&self, layout: Layout, level: usize, rows: &[u32]) -> Vec<AssetId> {
        // An export asks once an image, which must not cost a pass over the whole grid each time.
        const FEW_ROWS: usize = 4096;
        let touched: Vec<bool> = match self.table(level) {
            Ok(table) if rows.len() <= FEW_ROWS => {
                let side = table.side();
                let mut positions: Vec<_> = rows.iter().filter_map(|&row| layout.order.position(row, side)).collect();
                positions.sort_unstable();
                let touches = |[columns, rows]: [Range<u32>; 2]| {
                    let from_left_edge = &positions[positions.partition_point(|&[x, _]| x < columns.start)..];
                    from_left_edge.iter().take_while(|[x, _]| *x < columns.end).any(|[_, y]| rows.contains(y))
                };
                self.images
                    .iter()
                    .map(|image| touches(layout.offsets.region(image.offset).tiles(level, side)))
                    .collect()
            }
            _ => self.tiles_by_image(layout, level, rows.iter().copied()).into_iter().map(|tiles| tiles > 0).collect(),
        };
        let images = self.images.iter().zip(touched).filter(|&(_, touched)| touched);
        let mut assets: Vec<_> = images.flat_map(|(image, _)| image.assets()).flatten().collect();
        assets.sort_unstable();
        assets.dedup();
        assets
    }
}
