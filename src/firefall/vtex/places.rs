//! Relates the images' rectangles to the tiles: do they fit, and which images does a tile belong to?

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use super::grid::{GRID_SIDE, LAYERS, Layout, OffsetReading, Region, RowOrder, cells};
use super::index::Index;
use crate::firefall::AssetId;
use crate::report::{count, list};

/// In level-0 tiles: a picture of over 15,000 pixels each way.
const LARGEST_PLAUSIBLE: u64 = 128 * 128;

/// How far a reading of `offset` is from fitting the file. Where it fits, every count is zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Misfit {
    /// Images whose rectangle is empty or leaves the grid.
    pub outside: usize,
    /// Images whose rectangle overlaps another, less one for each pair.
    pub overlapping: usize,
    /// Tiles that lie in no rectangle.
    pub uncovered: usize,
}

impl Misfit {
    /// Whether the reading fits.
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// What a reading of `offset` makes of one image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Sound,
    /// The whole record is zeros.
    Blank,
    NoArea,
    Outside,
    /// Larger than any likely texture, and mostly over other images or without tiles.
    Oversized,
    /// An earlier image has the same rectangle.
    Twin,
    /// It has tiles in common with an image that is less in doubt.
    Overlapping,
}

impl Standing {
    pub(super) fn is_usable(self) -> bool {
        matches!(self, Self::Sound | Self::Twin | Self::Overlapping)
    }
}

/// How one reading of the rectangles fits the tiles.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    pub(super) misfit: Misfit,
    /// By image.
    pub(super) standings: Vec<Standing>,
    /// By image: it is unusable, overlaps another, or lacks some of its tiles.
    pub(super) is_doubtful: Vec<bool>,
    /// The images that are twins, or overlap.
    pub(super) intruders: Vec<usize>,
    /// The sharpest level that lists a tile, and those of its tiles that lie in no rectangle.
    pub(super) level: usize,
    pub(super) strays: Vec<[u32; 2]>,
    /// How many records contradict the reading. Stray tiles count as half the records that they would fill.
    contradictions: f64,
    pub(super) fits_most: bool,
}

impl Fit {
    pub(super) fn measure(index: &Index, order: RowOrder, offsets: OffsetReading) -> Self {
        let side = index.grid_side();
        let regions: Vec<Region> = index.images.iter().map(|image| offsets.region(image.offset)).collect();
        let mut seen = HashSet::new();
        let first_look = index.images.iter().zip(&regions).map(|(image, region)| match image {
            _ if image.hashes == [0; LAYERS] && image.offset == [0; 4] => Standing::Blank,
            _ if region.width == 0 || region.height == 0 => Standing::NoArea,
            _ if !region.lies_within(side) => Standing::Outside,
            _ if !seen.insert(image.offset) => Standing::Twin,
            _ => Standing::Sound,
        });
        let mut standings: Vec<Standing> = first_look.collect();
        let mut is_doubtful: Vec<bool> = standings.iter().map(|standing| !standing.is_usable()).collect();

        let sharpest = index.readable_tables().find(|(_, table)| table.tiles().next().is_some());
        let level = sharpest.map_or(0, |(level, _)| level);
        let positions: Vec<Option<[u32; 2]>> = sharpest.map_or(Vec::new(), |(_, table)| {
            let side = table.side();
            table.tiles().map(|(row, _)| order.position(row, side)).collect()
        });
        let mut present = Grid::new(side);
        positions.iter().flatten().for_each(|&position| present.fill_tile(level, position));

        // Of two images that overlap, the blame goes to the one that lacks tiles, or else to the larger.
        let mut placed: Vec<usize> = (0..regions.len()).filter(|&at| standings[at] == Standing::Sound).collect();
        placed.sort_by_key(|&number| regions[number].area());
        // Rectangles that fit visit each tile once. The budget bounds the work on those that do not.
        let mut budget = 16 * u64::from(side).pow(2);
        let mut tiles_in = vec![0; regions.len()];
        placed.retain(|&number| {
            let Some(left) = budget.checked_sub(regions[number].area()) else {
                standings[number] = Standing::Overlapping;
                return false;
            };
            (budget, tiles_in[number]) = (left, present.count(regions[number]));
            true
        });
        placed.sort_by_key(|&number| tiles_in[number] < regions[number].area());
        let mut covered = Grid::new(side);
        let mut shared = vec![0; regions.len()];
        for number in placed {
            shared[number] = covered.count(regions[number]);
            if shared[number] > 0 {
                standings[number] = Standing::Overlapping;
            }
            covered.fill(regions[number]);
        }
        let is_stray = |position: &[u32; 2]| !covered.touches_tile(level, *position);
        let strays: Vec<[u32; 2]> = positions.iter().flatten().copied().filter(is_stray).collect();
        let uncovered = strays.len() + positions.iter().filter(|position| position.is_none()).count();

        let mut misfit = Misfit { uncovered, ..Misfit::default() };
        let (mut records, mut contradicting, mut lost, mut clean_tiles) = (0, 0, 0, 0);
        let mut firsts = HashMap::new();
        for (number, standing) in standings.iter_mut().enumerate() {
            let (area, tiles, offset) = (regions[number].area(), tiles_in[number], index.images[number].offset);
            misfit.outside += usize::from(!standing.is_usable());
            misfit.overlapping += usize::from(matches!(standing, Standing::Twin | Standing::Overlapping));
            records += usize::from(*standing != Standing::Twin);
            if *standing == Standing::Twin {
                let (first, doubt) = firsts[&offset];
                (*standing, is_doubtful[number]) =
                    (if first == Standing::Oversized { first } else { *standing }, doubt);
                continue;
            }
            is_doubtful[number] |= *standing != Standing::Sound || tiles < area;
            contradicting += usize::from(is_doubtful[number] && *standing != Standing::Blank);
            lost += usize::from(*standing != Standing::Sound || (tiles == 0 && !positions.is_empty()));
            clean_tiles += if is_doubtful[number] { 0 } else { tiles };
            if standing.is_usable() && area > LARGEST_PLAUSIBLE && 2 * tiles.saturating_sub(shared[number]) < area {
                *standing = Standing::Oversized;
            }
            firsts.insert(offset, (*standing, is_doubtful[number]));
        }
        let stray_share = uncovered as f64 / positions.len().max(1) as f64;
        let lost_share = lost as f64 / records.max(1) as f64;
        // The tiles of a lost record are strays too, which should not count twice.
        let fits_most = misfit.is_none()
            || 2 * clean_tiles > (positions.len() as u64) << (2 * level)
            || (lost_share <= 0.5 && stray_share <= 0.5 + lost_share && stray_share < 1.0);
        let contradictions = contradicting as f64 + stray_share * records as f64 / 2.0;
        let intruders = (0..standings.len())
            .filter(|&at| matches!(standings[at], Standing::Twin | Standing::Overlapping))
            .collect();
        Self { misfit, standings, is_doubtful, intruders, level, strays, contradictions, fits_most }
    }

    /// What speaks against the reading. One that fits most of the set always has less than one that does not.
    pub(super) fn faults(&self) -> f64 {
        const MORE_THAN_ALL_RECORDS: f64 = 1e9;
        self.contradictions + if self.fits_most { 0.0 } else { MORE_THAN_ALL_RECORDS }
    }
}

/// A mark for each tile of level 0.
struct Grid {
    side: u32,
    marks: Vec<bool>,
}

impl Grid {
    fn new(side: u32) -> Self {
        Self { side, marks: vec![false; (side * side) as usize] }
    }

    fn lines(&self, region: Region) -> impl Iterator<Item = Range<usize>> + use<> {
        let ([columns, rows], side) = (region.tiles(0, self.side), self.side);
        rows.map(move |y| (y * side + columns.start) as usize..(y * side + columns.end) as usize)
    }

    fn fill(&mut self, region: Region) {
        self.lines(region).for_each(|line| self.marks[line].fill(true));
    }

    /// A set has a million tiles in level 0, where each is one mark.
    fn fill_tile(&mut self, level: usize, [x, y]: [u32; 2]) {
        match level {
            0 => self.marks[(y * self.side + x) as usize] = true,
            _ => self.fill(Region::of_tile(level, [x, y])),
        }
    }

    fn touches_tile(&self, level: usize, [x, y]: [u32; 2]) -> bool {
        match level {
            0 => self.marks[(y * self.side + x) as usize],
            _ => self.count(Region::of_tile(level, [x, y])) > 0,
        }
    }

    fn count(&self, region: Region) -> u64 {
        self.lines(region).map(|line| self.marks[line].iter().filter(|&&mark| mark).count() as u64).sum()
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

    /// The assets of the usable images that touch any of the tiles in `rows` of `level`.
    pub(super) fn assets_in(&self, fit: &Fit, layout: Layout, level: usize, rows: &[u32]) -> Vec<AssetId> {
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
        let images = self.images.iter().zip(touched).zip(&fit.standings);
        let images = images.filter(|&((_, touched), standing)| touched && standing.is_usable());
        let mut assets: Vec<_> = images.flat_map(|((image, _), _)| image.assets()).flatten().collect();
        assets.sort_unstable();
        assets.dedup();
        assets
    }
}
