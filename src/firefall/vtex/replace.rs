//! Swaps one asset's picture. Nothing is overwritten: the new tiles go after the old ones, and a new index points at them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::codes;
use super::diagnosis;
use super::grid::{Footprint, LEVELS, Layout, Region, cells, check_layer};
use super::index::{ImageRecord, Index};
use super::level::Level;
use super::pack::clamped_texel;
use super::patch::Patch;
use super::set::{TextureSet, levels_in_words, tile_error};
use super::stored::TileMode;
use super::table::TileRow;
use super::tile::Tile;
use crate::firefall::AssetId;
use crate::picture::{Image, PIXELS};
use crate::report::count;
use crate::{Context, Error, Finding, Progress, Remedy, Result, Severity};

const RESIZE: Remedy = Remedy::option("resize");

/// The choices for [`TextureSet::replace`].
#[derive(Debug, Clone, Copy, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReplaceOptions {
    /// Scale the picture to the asset's rectangle, whatever its size.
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
        self.replace_in(&Context::default().with_progress(progress), asset, picture, options)
    }

    /// [`Self::replace`], which `context` can cancel.
    pub(crate) fn replace_in(
        &self,
        context: &Context<'_>,
        asset: AssetId,
        picture: &Image,
        options: ReplaceOptions,
    ) -> Result<Replacement> {
        self.chosen_level(None)?;
        let mut findings = Vec::new();
        let patches = self.patches(asset, picture, options, &mut findings)?;
        let work = self.levels_at_hand().map(|level| Ok((require_whole(level)?, self.touched_tiles(level, &patches))));
        let work: Vec<_> = work.collect::<Result<_>>()?;
        let total: u64 = work.iter().map(|(_, tiles)| tiles.len() as u64).sum();
        let done = AtomicU64::new(0);
        findings.extend(self.stale_levels().into_iter().chain(self.caveats()));
        let mut replacement = Replacement { appendices: Vec::new(), index: self.index().clone(), findings };
        for (level, positions) in work {
            let redo = |&position: &[u32; 2]| {
                context.report_progress(done.fetch_add(1, Ordering::Relaxed), total)?;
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
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Patch<'a>>> {
        let hash = self.known_hash(asset)?;
        options.layer.map(check_layer).transpose()?;
        self.require_assets()?;
        let layout = self.layout();
        let size = [picture.width(), picture.height()];
        let size_at = |region: Region, level| region.texels(layout, level).map(|span| span.len() as u32);
        let (mut patches, mut fits, mut others) = (Vec::<Patch<'_>>::new(), options.resize, BTreeSet::new());
        for number in self.usable_images() {
            let (image, region) = (&self.index().images[number], self.region_of(number));
            for slot in (0..).zip(image.hashes).filter_map(|(slot, other)| (other == hash).then_some(slot)) {
                let layer = options.layer.unwrap_or(slot);
                if patches.iter().any(|patch| (patch.region, patch.layer) == (region, layer)) {
                    continue;
                }
                let sharpest = self.sharpest_level_of(region)?.number;
                let is_exported_size = (0..=sharpest).any(|level| size_at(region, level) == size);
                let needs_padding =
                    !options.resize && !is_exported_size && was_padded_from(image, region, layout, size);
                fits |= is_exported_size || needs_padding;
                let mut picture = Cow::Borrowed(picture);
                if needs_padding {
                    let whole @ [width, height] = size_at(region, 0);
                    picture = Cow::Owned(padded(&picture, whole)?);
                    let message = format!(
                        "the picture was padded to {width} x {height} pixels, by repeating its right and bottom edges"
                    );
                    let finding = codes::PICTURE_PADDED.finding(message).with_severity(Severity::Warning);
                    findings.push(finding.with("images", [number]).with_remedy(RESIZE, "scales it instead"));
                }
                others.extend(
                    self.overlapping(number)
                        .into_iter()
                        .filter(|&other| self.index().images[other].hashes[layer] != hash),
                );
                patches.push(Patch { region, layer, sharpest, picture });
            }
        }
        if patches.is_empty() {
            return Err(self.unusable(asset));
        }
        if !others.is_empty() {
            let others: Vec<usize> = others.into_iter().collect();
            let message = format!("this also changes {}, which has tiles in common with it", self.image_names(&others));
            findings.push(codes::ALSO_REPLACED.finding(message).with("images", others));
        }
        if fits {
            return Ok(patches);
        }
        let Patch { region, sharpest, .. } = patches[0];
        let words = |[width, height]: [u32; 2]| format!("{width} x {height}");
        let message = format!(
            "the picture is {} pixels, but asset {asset} is {} at level {sharpest}",
            words(size),
            words(size_at(region, sharpest))
        );
        Err(Error::refused(message).with_remedy(RESIZE, "scales the picture to fit"))
    }

    fn stale_levels(&self) -> Option<Finding> {
        let stale: Vec<usize> = (0..LEVELS).filter(|&level| self.level(level).is_err()).collect();
        let message = format!("a copy of {} added later will still show the old picture", levels_in_words(&stale));
        (!stale.is_empty()).then(|| {
            codes::LEVEL_NOT_REPLACED
                .finding(message)
                .with_fix("replace the asset again once it is here")
                .with("missing", stale)
        })
    }

    /// The tiles that hold a patch's texels, and the existing ones whose borders repeat them.
    fn touched_tiles(&self, level: Level<'_>, patches: &[Patch<'_>]) -> BTreeSet<[u32; 2]> {
        let (layout, side) = (self.layout(), level.table.side());
        let mut touched = BTreeSet::new();
        // In a level that lacks the image, new tiles would hide its other layers behind blank ones.
        for patch in patches.iter().filter(|patch| patch.sharpest <= level.number) {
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
        let is_own = |patch: &Patch<'_>| patch.region.meets(Region::of_tile(level.number, position));
        let old = match level.table.get(row).map(|tile| level.unpack(tile)).transpose() {
            Ok(old) => old,
            // A neighbour that is damaged has no border to keep up to date.
            Err(_) if !patches.iter().any(is_own) => return Ok(None),
            Err(fault) => {
                let error = tile_error(level, row, fault);
                return Err(error.with_detail("its other layers would be lost, so nothing was changed"));
            }
        };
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

/// Bytes added to a cut file would land where its lost tiles belong. A row that points astray is no reason to stop.
fn require_whole(level: Level<'_>) -> Result<Level<'_>> {
    match level.table.tiles().filter(|&(_, tile)| !level.holds(tile)).count() {
        _ if !diagnosis::is_cut(level) => Ok(level),
        outside => Err(Error::refused(format!(
            "{} lacks {} that the index lists, so nothing was changed",
            level.name,
            count(outside, "tile")
        ))
        .with_hint("repair the file or move it away")
        .with_remedy(Remedy::job("check"), "tells what is wrong with it")),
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
