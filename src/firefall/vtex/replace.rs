//! Swaps one asset's picture. Nothing is overwritten: the new tiles go after the old ones, and a new index points at them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::grid::{Footprint, LEVELS, Layout, Region, cells, check_layer};
use super::index::{ImageRecord, Index};
use super::level::Level;
use super::pack::clamped_texel;
use super::set::{TextureSet, levels_in_words, tile_error};
use super::stored::TileMode;
use super::table::TileRow;
use super::tile::{Texel, Tile};
use crate::firefall::AssetId;
use crate::picture::{Image, PIXELS};
use crate::report::count;
use crate::{Error, Finding, Progress, Result};

/// The choices for [`TextureSet::replace`].
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ReplaceOptions {
    /// Scale a picture of another size to the asset's rectangle, instead of refusing it.
    pub resize: bool,
    /// Paint this layer, instead of the one at the asset's position among its image's hashes.
    pub layer: Option<usize>,
}

/// The bytes to add to one level's file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appendix {
    /// The level.
    pub level: usize,
    /// The name of its file.
    pub name: String,
    /// The size that the file must still have: the bytes go there.
    pub offset: u64,
    /// The new tiles.
    pub bytes: Vec<u8>,
    /// How many they are.
    pub tiles: usize,
}

/// A change to a set, ready to be written.
///
/// Write and sync every appendix first, then swap the index. Until the swap the old index is fully valid, and it stays so.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Replacement {
    /// What to add to each level at hand.
    pub appendices: Vec<Appendix>,
    /// The new index.
    pub index: Index,
    /// What the user should know, such as the levels that still show the old picture.
    pub findings: Vec<Finding>,
}

/// The new picture over one place where the asset occurs.
struct Patch<'a> {
    region: Region,
    layer: usize,
    picture: Cow<'a, Image>,
}

impl TextureSet {
    /// Works out the tiles and the index that show `picture` as `asset`, in every level at hand.
    ///
    /// The picture must have the size that an export gives, at the sharpest level at hand or a sharper one.
    /// The other layers, and the blocks that the asset does not touch, keep their bytes.
    pub fn replace(
        &self,
        asset: AssetId,
        picture: &Image,
        options: ReplaceOptions,
        progress: Progress<'_>,
    ) -> Result<Replacement> {
        let sharpest = self.chosen_level(None)?.number;
        let patches = self.patches(asset, picture, options, sharpest)?;
        let levels = (0..LEVELS)
            .filter(|&level| self.file(level).is_some())
            .map(|level| self.level(level).and_then(require_whole));
        let work: Vec<_> = levels
            .map(|level| level.map(|level| (level, self.touched_tiles(level, &patches))))
            .collect::<Result<_>>()?;
        let total: u64 = work.iter().map(|(_, tiles)| tiles.len() as u64).sum();
        let done = AtomicU64::new(0);
        let mut replacement = Replacement {
            appendices: Vec::new(),
            index: self.index().clone(),
            findings: self.stale_levels().into_iter().collect(),
        };
        for (level, positions) in work {
            let redo = |&position: &[u32; 2]| {
                progress(done.fetch_add(1, Ordering::Relaxed), total);
                self.repaint(level, position, &positions, &patches)
            };
            let repainted: Vec<_> = positions.par_iter().map(redo).collect();
            let mut appendix = Appendix {
                level: level.number,
                name: level.name.to_owned(),
                offset: level.file.size(),
                bytes: Vec::new(),
                tiles: 0,
            };
            let mut rows = Vec::new();
            for (row, crc, stored) in repainted.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                rows.push((
                    row,
                    Some(TileRow {
                        offset: appendix.offset + appendix.bytes.len() as u64,
                        crc,
                        size: stored.len() as u32,
                    }),
                ));
                appendix.bytes.extend(stored);
            }
            if !rows.is_empty() {
                appendix.tiles = rows.len();
                replacement.index.set_tiles(level.number, rows)?;
                replacement.appendices.push(appendix);
            }
        }
        Ok(replacement)
    }

    fn patches<'a>(
        &self,
        asset: AssetId,
        picture: &'a Image,
        options: ReplaceOptions,
        sharpest: usize,
    ) -> Result<Vec<Patch<'a>>> {
        let hash = self.known_hash(asset)?;
        options.layer.map(check_layer).transpose()?;
        self.require_assets()?;
        let layout = self.layout();
        let size = [picture.width(), picture.height()];
        let size_at = |region: Region, level| region.texels(layout, level).map(|span| span.len() as u32);
        let (mut patches, mut fits) = (Vec::new(), options.resize);
        for image in &self.index().images {
            for slot in (0..).zip(image.hashes).filter_map(|(slot, other)| (other == hash).then_some(slot)) {
                let region = self.checked_region(layout.offsets.region(image.offset))?;
                let is_exported_size = (0..=sharpest).any(|level| size_at(region, level) == size);
                let is_packed_size = !is_exported_size && was_padded_from(image, region, layout, size);
                fits |= is_exported_size || is_packed_size;
                let picture = if is_packed_size {
                    Cow::Owned(padded(picture, size_at(region, 0))?)
                } else {
                    Cow::Borrowed(picture)
                };
                patches.push(Patch { region, layer: options.layer.unwrap_or(slot), picture });
            }
        }
        if fits {
            return Ok(patches);
        }
        let words = |[width, height]: [u32; 2]| format!("{width} x {height}");
        let message = format!(
            "the picture is {} pixels, but asset {asset} is {} at level {sharpest}",
            words(size),
            words(size_at(patches[0].region, sharpest))
        );
        Err(Error::refused(message).with_hint("--resize scales the picture to fit"))
    }

    fn stale_levels(&self) -> Option<Finding> {
        let stale: Vec<usize> = (0..LEVELS).filter(|&level| self.file(level).is_none()).collect();
        let message = format!("a copy of {} added later will still show the old picture", levels_in_words(&stale));
        (!stale.is_empty()).then(|| {
            Finding::warning("level-not-replaced", message)
                .with_fix("run the same command again once it is here")
                .with("missing", stale)
        })
    }

    /// The tiles that hold a patch's texels, and the existing ones whose borders repeat them.
    fn touched_tiles(&self, level: Level<'_>, patches: &[Patch<'_>]) -> BTreeSet<[u32; 2]> {
        let (layout, side) = (self.layout(), level.table.side());
        let mut touched = BTreeSet::new();
        for patch in patches {
            let inner = layout.inner_side();
            let reach = |span: Range<u32>| {
                span.start.saturating_sub(layout.border) / inner..(span.end + layout.border).div_ceil(inner)
            };
            touched.extend(cells(patch.region.tiles(level.number, side)));
            touched.extend(
                cells(patch.region.texels(layout, level.number).map(reach))
                    .filter(|&position| self.listed(level, position).is_some()),
            );
        }
        touched
    }

    fn listed(&self, level: Level<'_>, position: [u32; 2]) -> Option<TileRow> {
        level.table.get(self.layout().order.row(position, level.table.side())?)
    }

    /// The tile's row, new checksum and stored bytes, unless it comes out as it was.
    fn repaint(
        &self,
        level: Level<'_>,
        position: [u32; 2],
        touched: &BTreeSet<[u32; 2]>,
        patches: &[Patch<'_>],
    ) -> Result<Option<(u32, u32, Vec<u8>)>> {
        let (layout, row) = (self.layout(), self.row_at(level.number, position[0], position[1])?);
        let old = level.table.get(row).map(|tile| level.unpack(tile)).transpose().map_err(|fault| {
            tile_error(level, row, fault).with_detail("its other layers would be lost, so nothing was changed")
        })?;
        let mut tile = old.as_ref().map_or_else(Tile::blank, |old| old.tile.clone());
        let footprint =
            Footprint::new(layout, position, |other| touched.contains(&other) || self.listed(level, other).is_some());
        for patch in patches {
            let window = patch.region.texels(layout, level.number);
            let near = |axis: usize| {
                (window[axis].start / layout.inner_side()).saturating_sub(1) <= position[axis]
                    && position[axis] <= window[axis].end / layout.inner_side() + 1
            };
            if near(0) && near(1) {
                tile.paint(patch.layer, |at, old| {
                    patch.texel(layout, level.number, &window, footprint.source(at), old)
                });
            }
        }
        let mode = old.as_ref().map_or(TileMode::default(), |old| old.mode);
        Ok(old.is_none_or(|old| old.tile != tile).then(|| (row, tile.crc(), tile.to_stored(mode))))
    }
}

/// Bytes added to a cut file would land where its lost tiles belong.
fn require_whole(level: Level<'_>) -> Result<Level<'_>> {
    match level.table.tiles().filter(|&(_, tile)| !level.holds(tile)).count() {
        0 => Ok(level),
        outside => Err(Error::refused(format!(
            "{} lacks {} that the index lists, so nothing was changed",
            level.name,
            count(outside, "tile")
        ))
        .with_hint("`worldkiln check` tells why; repair the file or move it away")),
    }
}

/// Whether packing a picture of `size` would give this image.
fn was_padded_from(image: &ImageRecord, region: Region, layout: Layout, size: [u32; 2]) -> bool {
    image.source_size() == size
        && size.map(|pixels| pixels.div_ceil(layout.inner_side())) == [region.width, region.height]
}

fn padded(picture: &Image, [width, height]: [u32; 2]) -> Result<Image> {
    PIXELS.check(u64::from(width) * u64::from(height))?;
    Image::from_rgba(width, height, cells([0..width, 0..height]).flat_map(|at| clamped_texel(picture, at)).collect())
}

impl Patch<'_> {
    /// The new value of the texel `at` of `level`, if it lies in `window`, the patch's texels there.
    fn texel(&self, layout: Layout, level: usize, window: &[Range<u32>; 2], at: [u32; 2], old: Texel) -> Option<Texel> {
        if !(window[0].contains(&at[0]) && window[1].contains(&at[1])) {
            return None;
        }
        let size = [self.picture.width(), self.picture.height()];
        if size == [0, 1].map(|axis| window[axis].len() as u32) {
            return Some(clamped_texel(&self.picture, [0, 1].map(|axis| at[axis] - window[axis].start)));
        }
        // The average of the pixels under the texel. A coarse texel on the edge keeps its neighbour's share.
        let full = self.region.texels(layout, 0);
        let [(across, share_across), (down, share_down)] = [0, 1].map(|axis| {
            let [start, end] = [at[axis], at[axis] + 1]
                .map(|edge| (edge << level).clamp(full[axis].start, full[axis].end) - full[axis].start);
            let in_pixels = |edge: u32| f64::from(edge) * f64::from(size[axis]) / full[axis].len() as f64;
            (in_pixels(start)..in_pixels(end), f64::from(end - start) / f64::from(1 << level))
        });
        let share = share_across * share_down;
        let mut sum = old.map(|channel| f64::from(channel) * (1.0 - share));
        for (y, weight_down) in weights(&down) {
            for (x, weight_across) in weights(&across) {
                let pixel = clamped_texel(&self.picture, [x, y]);
                sum = std::array::from_fn(|channel| {
                    sum[channel] + f64::from(pixel[channel]) * weight_down * weight_across * share
                });
            }
        }
        Some(sum.map(|channel| (channel + 0.5) as u8))
    }
}

/// Each pixel that `span` touches, with the part of the span that it takes.
fn weights(span: &Range<f64>) -> impl Iterator<Item = (u32, f64)> {
    let (start, end) = (span.start, span.end);
    let scale = (end - start).recip();
    (start as u32..end.ceil() as u32)
        .map(move |pixel| (pixel, (end.min(f64::from(pixel + 1)) - start.max(pixel.into())) * scale))
}
