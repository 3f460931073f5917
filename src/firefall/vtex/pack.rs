//! Builds a whole set from pictures.
//!
//! The atlas is swept from the top. A picture is loaded when the sweep reaches it, and a row of tiles is
//! written and dropped once the row below it is known, so memory follows the atlas's width, not its area.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::codes;
use super::grid::{Footprint, GRID_SIDE, LAYERS, LEVELS, Layout, cells};
use super::index::{ImageRecord, Index};
use super::manifest::{Manifest, Planned};
use super::stored::TileMode;
use super::table::{TileRow, TileTable};
use super::tile::{Texel, Tile};
use crate::picture::Image;
use crate::report::count;
use crate::{Context, Finding, Folder, Progress, Result};

const IDENTITY: [f32; 9] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

/// What packing gives besides the levels' bytes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Packed {
    /// The index of the new set.
    pub index: Index,
    /// The layout that it was written in.
    pub layout: Layout,
    /// Pictures that had to be padded.
    pub findings: Vec<Finding>,
}

/// The texels of one tile without its border: each layer line by line.
type Cell = [Vec<Texel>; LAYERS];

/// One level under construction.
struct Sheet {
    /// By row, then column.
    cells: BTreeMap<(u32, u32), Cell>,
    table: TileTable,
    written: u64,
}

struct Packer<'a> {
    layout: Layout,
    mode: TileMode,
    sheets: Vec<Sheet>,
    append: &'a mut dyn FnMut(usize, &[u8]) -> Result<()>,
}

impl Manifest {
    /// Builds a set from the pictures in `folder`. `append` gets a level, and the next bytes of that level's file.
    pub fn pack(
        &self,
        folder: &dyn Folder,
        append: &mut dyn FnMut(usize, &[u8]) -> Result<()>,
        progress: Progress<'_>,
    ) -> Result<Packed> {
        self.pack_in(&Context::new("", folder).with_progress(progress), append)
    }

    /// [`Self::pack`] from the folder of `context`, which can cancel it.
    pub(crate) fn pack_in(
        &self,
        context: &Context<'_>,
        append: &mut dyn FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<Packed> {
        let planned = self.plan(context.folder)?;
        let sheets =
            (0..LEVELS).map(|level| Sheet { cells: BTreeMap::new(), table: TileTable::empty(level), written: 0 });
        let mut packer = Packer { layout: self.layout, mode: self.mode, sheets: sheets.collect(), append };
        let total: u64 = planned.iter().map(|image| u64::from(image.region.width * image.region.height)).sum();
        let mut done = 0;
        for y in 0..GRID_SIDE {
            for image in planned.iter().filter(|image| image.region.y == y) {
                context.check_cancelled()?;
                packer.add(image, context.folder)?;
            }
            done += packer.sheets[0].cells.range((y, 0)..(y + 1, 0)).count() as u64;
            packer.complete_row(0, y)?;
            context.report_progress(done, total)?;
        }
        for level in 0..LEVELS {
            packer.write_row(level, (GRID_SIDE >> level) - 1)?;
        }
        let tables = packer.sheets.into_iter().map(|sheet| sheet.table.pack()).collect();
        let index = Index { images: planned.iter().map(record).collect(), tables, trailing: Vec::new() };
        Ok(Packed { index, layout: self.layout, findings: padding_note(&planned, self.layout).into_iter().collect() })
    }
}

fn record(image: &Planned<'_>) -> ImageRecord {
    let (region, [width, height]) = (image.region, image.size.map(|pixels| pixels as u16));
    ImageRecord {
        hashes: image.hashes(),
        transform: IDENTITY,
        bounds: [0, 0, width, height],
        offset: [region.x, region.y, region.width, region.height],
        crc: 0,
    }
}

fn padding_note(planned: &[Planned<'_>], layout: Layout) -> Option<Finding> {
    let inner = layout.inner_side();
    let padded: Vec<usize> = planned
        .iter()
        .filter(|image| image.size.iter().any(|pixels| pixels % inner != 0))
        .map(|image| image.number)
        .collect();
    let message = format!(
        "padded {} to whole tiles of {inner} x {inner} pixels, by repeating the right and bottom edges",
        count(padded.len(), "image")
    );
    (!padded.is_empty()).then(|| codes::PICTURE_PADDED.finding(message).with("images", padded))
}

impl Packer<'_> {
    fn inner(&self) -> usize {
        self.layout.inner_side() as usize
    }

    fn blank_cell(&self) -> Cell {
        std::array::from_fn(|_| vec![[0; 4]; self.inner() * self.inner()])
    }

    fn add(&mut self, image: &Planned<'_>, folder: &dyn Folder) -> Result<()> {
        let (inner, region, blank) = (self.layout.inner_side(), image.region, self.blank_cell());
        for layer in 0..LAYERS {
            let Some(picture) = image.load(layer, folder)? else { continue };
            for [x, y] in cells([0..region.width, 0..region.height]) {
                let texels = cells([x * inner..(x + 1) * inner, y * inner..(y + 1) * inner])
                    .map(|at| clamped_texel(&picture, at));
                self.sheets[0].cells.entry((region.y + y, region.x + x)).or_insert_with(|| blank.clone())[layer] =
                    texels.collect();
            }
        }
        Ok(())
    }

    /// Row `y` of `level` has all its texels: pass it down, and write the row above it.
    fn complete_row(&mut self, level: usize, y: u32) -> Result<()> {
        let (inner, blank) = (self.inner(), self.blank_cell());
        if let [sheet, coarser, ..] = &mut self.sheets[level..] {
            for (&(_, x), cell) in sheet.cells.range((y, 0)..(y + 1, 0)) {
                let parent = coarser.cells.entry((y / 2, x / 2)).or_insert_with(|| blank.clone());
                let corner = (y as usize % 2 * inner + x as usize % 2) * (inner / 2);
                cell.iter().zip(parent).for_each(|(layer, parent)| halve(layer, &mut parent[corner..], inner));
            }
        }
        if y > 0 {
            self.write_row(level, y - 1)?;
        }
        if y % 2 == 1 && level + 1 < LEVELS { self.complete_row(level + 1, y / 2) } else { Ok(()) }
    }

    /// Writes row `y`, and drops the rows above it, which no border needs any more.
    fn write_row(&mut self, level: usize, y: u32) -> Result<()> {
        let (layout, mode, sheet) = (self.layout, self.mode, &mut self.sheets[level]);
        let columns: Vec<u32> = sheet.cells.range((y, 0)..(y + 1, 0)).map(|(&(_, x), _)| x).collect();
        let encode = |&x: &u32| {
            let tile = sheet.tile(layout, [x, y]);
            (tile.crc(), tile.to_stored(mode))
        };
        let encoded: Vec<(u32, Vec<u8>)> = columns.par_iter().map(encode).collect();
        for (x, (crc, stored)) in columns.into_iter().zip(encoded) {
            let row = layout.order.row([x, y], sheet.table.side()).expect("every image was placed inside the grid");
            sheet.table.set(row, TileRow { offset: sheet.written, crc, size: stored.len() as u32 })?;
            (self.append)(level, &stored)?;
            sheet.written += stored.len() as u64;
        }
        sheet.cells = sheet.cells.split_off(&(y, 0));
        Ok(())
    }
}

impl Sheet {
    fn tile(&self, layout: Layout, position: [u32; 2]) -> Tile {
        let footprint = Footprint::new(layout, position, |[x, y]| self.cells.contains_key(&(y, x)));
        let (inner, own) = (layout.inner_side(), &self.cells[&(position[1], position[0])]);
        let mut tile = Tile::blank();
        for layer in 0..LAYERS {
            tile.paint(layer, |at, _| {
                let [x, y] = footprint.source(at);
                let cell = if [x / inner, y / inner] == position { own } else { &self.cells[&(y / inner, x / inner)] };
                Some(cell[layer][(y % inner * inner + x % inner) as usize])
            });
        }
        tile
    }
}

/// The pixel at `[x, y]`, or the nearest one if that is past the right or bottom edge.
pub(super) fn clamped_texel(picture: &Image, [x, y]: [u32; 2]) -> Texel {
    picture.row(y.min(picture.height() - 1))[x.min(picture.width() - 1) as usize]
}

/// Averages a square of `side` texels down to half its size, at the start of `target`, whose lines are `side` long too.
fn halve(source: &[Texel], target: &mut [Texel], side: usize) {
    for (pair, line) in source.chunks_exact(2 * side).zip(target.chunks_mut(side)) {
        for (x, texel) in line[..side / 2].iter_mut().enumerate() {
            let four = [2 * x, 2 * x + 1, side + 2 * x, side + 2 * x + 1].map(|at| pair[at]);
            *texel = std::array::from_fn(|channel| {
                ((four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4) as u8
            });
        }
    }
}
