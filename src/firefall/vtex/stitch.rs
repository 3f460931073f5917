//! Joins tiles into lines of texels, a band at a time, so that a picture of any size needs little memory.

use std::ops::Range;

use super::faults::Fault;
use super::grid::{Layout, cells};
use super::level::{BATCH, Level};
use super::tile::{Texel, Tile};
use crate::codec::blocks::BLOCK_SIDE;
use crate::{Context, Result};

/// A rectangle of one level, in texels, with the borders left out.
#[derive(Clone)]
pub(super) struct Window<'a> {
    pub(super) level: Level<'a>,
    pub(super) layout: Layout,
    pub(super) texels: [Range<u32>; 2],
}

/// The tiles that a window lacked. Their texels are transparent black.
#[derive(Default)]
pub(super) struct Gaps {
    pub(super) faults: Vec<Fault>,
    /// Places for which the index lists no tile.
    pub(super) empty: usize,
}

/// Some whole rows of a window's tiles, unpacked.
pub(super) struct Band<'a> {
    window: &'a Window<'a>,
    columns: Range<u32>,
    rows: Range<u32>,
    tiles: Vec<Option<Tile>>,
}

impl Window<'_> {
    /// Calls `visit` with each band, from the top.
    pub(super) fn for_each_band(
        &self,
        context: &Context<'_>,
        mut visit: impl FnMut(&Band<'_>) -> Result<()>,
    ) -> Result<Gaps> {
        let inner = self.layout.inner_side();
        let [columns, rows] = self.texels.clone().map(|span| span.start / inner..span.end.div_ceil(inner));
        let rows_a_band = (BATCH / columns.len().max(1)).max(1);
        let (table, side) = (self.level.table, self.level.table.side());
        let mut gaps = Gaps::default();
        for top in rows.clone().step_by(rows_a_band) {
            let band_rows = top..rows.end.min(top + rows_a_band as u32);
            let places: Vec<_> = cells([columns.clone(), band_rows.clone()])
                .map(|position| self.layout.order.row(position, side).and_then(|row| Some((row, table.get(row)?))))
                .collect();
            let listed: Vec<_> = places.iter().flatten().map(|&(_, tile)| tile).collect();
            gaps.empty += places.len() - listed.len();
            let mut unpacked = self.level.unpack_all(&listed).into_iter();
            let tiles = places.iter().map(|place| {
                let (row, _) = (*place)?;
                unpacked.next()?.map(|unpacked| unpacked.tile).map_err(|fault| gaps.faults.push((row, fault))).ok()
            });
            visit(&Band { window: self, columns: columns.clone(), rows: band_rows.clone(), tiles: tiles.collect() })?;
            context.report_progress((band_rows.end - rows.start).into(), rows.len() as u64)?;
        }
        Ok(gaps)
    }
}

impl Band<'_> {
    /// Calls `visit` with each of the window's lines that lie in this band, from the top, and where it has a tile.
    pub(super) fn for_each_line(
        &self,
        layer: usize,
        mut visit: impl FnMut(&[Texel], &[bool]) -> Result<()>,
    ) -> Result<()> {
        let (border, inner) = (self.window.layout.border as usize, self.window.layout.inner_side() as usize);
        let [across, down] = self.window.texels.clone().map(|span| span.start as usize..span.end as usize);
        let skipped = across.start - self.columns.start as usize * inner;
        let mut lines: [Vec<Texel>; BLOCK_SIDE] = std::array::from_fn(|_| vec![[0; 4]; self.columns.len() * inner]);
        for (row, tiles) in self.rows.clone().zip(self.tiles.chunks(self.columns.len())) {
            let top = row as usize * inner;
            let present: Vec<bool> = tiles.iter().flat_map(|tile| std::iter::repeat_n(tile.is_some(), inner)).collect();
            let mut decoded = None;
            for y in (top.max(down.start)..down.end.min(top + inner)).map(|y| y - top + border) {
                if decoded.replace(y / BLOCK_SIDE) != Some(y / BLOCK_SIDE) {
                    for (column, tile) in tiles.iter().enumerate() {
                        let strip = tile.as_ref().map_or([[[0; 4]; _]; _], |tile| tile.strip(layer, y / BLOCK_SIDE));
                        for (line, part) in lines.iter_mut().zip(&strip) {
                            line[column * inner..][..inner].copy_from_slice(&part[border..][..inner]);
                        }
                    }
                }
                visit(&lines[y % BLOCK_SIDE][skipped..][..across.len()], &present[skipped..][..across.len()])?;
            }
        }
        Ok(())
    }
}
