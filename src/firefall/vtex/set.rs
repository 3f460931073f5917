//! An index together with the level files at hand.

use std::sync::{Arc, OnceLock};

use super::grid::{LAYERS, LEVELS, Layout, Region, cells, check_border, check_layer, check_level};
use super::index::Index;
use super::level::Level;
use super::limits::STORED_TILE;
use super::places::Fit;
use super::seams::Tally;
use super::stored::TileFault;
use super::survey::{LayoutOverrides, Survey};
use super::table::TileRow;
use super::tile::Tile;
use crate::firefall::AssetId;
use crate::picture::Image;
use crate::{Error, Folder, Remedy, Result, Source};

/// The name of the index in the game's folder.
pub const INDEX_NAME: &str = "static.vtex_idx";

/// The name of a level's file: the index's name up to `.vtex`, then the level.
pub fn level_name(index_name: &str, level: usize) -> String {
    let stem = index_name.to_ascii_lowercase().rfind(".vtex").map_or("static", |end| &index_name[..end]);
    format!("{stem}.vtex{level}")
}

/// One tile of one layer, as a viewer shows it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum TileView {
    /// Its pixels, borders removed: [`Layout::inner_side`] texels square.
    Pixels(Image),
    /// The index lists no tile there.
    Empty,
    /// The index lists a tile, but its level's file is not at hand.
    Missing,
    /// The tile is there but cannot be used.
    Damaged(TileFault),
}

/// An image of the index, with its assets named and its place read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedImage {
    /// Its position in [`Index::images`].
    pub number: usize,
    /// The asset of each layer, where the hash names one.
    pub assets: [Option<AssetId>; LAYERS],
    /// Its tiles.
    pub region: Region,
    /// Whether they are a place that can be cut out. [`TextureSet::image_findings`] says why not.
    pub usable: bool,
}

/// A virtual texture: an index, and whichever level files are at hand.
///
/// It holds the index in memory and reads tiles by range, from any thread.
pub struct TextureSet {
    index: Index,
    names: [String; LEVELS],
    files: [Option<Arc<dyn Source>>; LEVELS],
    overrides: LayoutOverrides,
    survey: OnceLock<Survey>,
    fit: OnceLock<Fit>,
}

impl TextureSet {
    /// Looks in `folder` for the levels of the index called `index_name`.
    ///
    /// A renamed index, for which there are none, goes with `static.vtex0` to `static.vtex6`.
    pub fn new(index: Index, index_name: &str, folder: &dyn Folder) -> Result<Self> {
        let mut names: [String; LEVELS] = Default::default();
        let mut files: [Option<Arc<dyn Source>>; LEVELS] = Default::default();
        for index_name in [index_name, INDEX_NAME] {
            if files.iter().all(Option::is_none) {
                for level in 0..LEVELS {
                    names[level] = level_name(index_name, level);
                    files[level] =
                        folder.open(&names[level]).map_err(|error| Error::from(error).within(&names[level]))?;
                }
            }
        }
        Ok(Self {
            index,
            names,
            files,
            overrides: LayoutOverrides::default(),
            survey: OnceLock::new(),
            fit: OnceLock::new(),
        })
    }

    /// Uses the given parts of the layout instead of working them out.
    pub fn with_layout(self, overrides: LayoutOverrides) -> Result<Self> {
        overrides.border.map(check_border).transpose()?;
        Ok(Self { overrides, survey: OnceLock::new(), fit: OnceLock::new(), ..self })
    }

    /// The index.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The levels whose file is at hand and whose table can be read, the sharpest first.
    pub fn levels(&self) -> Vec<usize> {
        self.levels_at_hand().map(|level| level.number).collect()
    }

    /// The layout and its evidence. The first call samples a few dozen tiles.
    pub fn survey(&self) -> &Survey {
        // Not `get_or_init`: a thread that waits for the sample may take up other work that asks for the survey.
        if let Some(survey) = self.survey.get() {
            return survey;
        }
        let is_given = self.overrides.order.is_some() && self.overrides.border.is_some();
        let tally = if is_given { Tally::default() } else { Tally::gather(self.levels_at_hand()) };
        self.survey.get_or_init(|| Survey::new(&self.index, &tally, self.overrides))
    }

    pub(super) fn layout(&self) -> Layout {
        self.survey().layout
    }

    /// Every image with its assets and its place.
    pub fn images(&self) -> Vec<PlacedImage> {
        (0..self.index.images.len()).map(|number| self.placed_image(number)).collect()
    }

    pub(super) fn placed_image(&self, number: usize) -> PlacedImage {
        let (assets, usable) = (self.index.images[number].assets(), self.fit().standings[number].is_usable());
        PlacedImage { number, assets, region: self.region_of(number), usable }
    }

    pub(super) fn region_of(&self, number: usize) -> Region {
        self.layout().offsets.region(self.index.images[number].offset)
    }

    /// What the layout in use makes of each image.
    pub(super) fn fit(&self) -> &Fit {
        let layout = self.layout();
        self.fit.get_or_init(|| Fit::measure(&self.index, layout.order, layout.offsets))
    }

    /// The numbers of the images that can be cut out.
    pub(super) fn usable_images(&self) -> impl Iterator<Item = usize> {
        self.fit().standings.iter().enumerate().filter(|(_, standing)| standing.is_usable()).map(|(number, _)| number)
    }

    /// The row of the tile at `x`, `y` in a level's table.
    pub fn row_at(&self, level: usize, x: u32, y: u32) -> Result<u32> {
        let side = self.index.table(level)?.side();
        let order = self.overrides.order.unwrap_or_else(|| self.layout().order);
        order.row([x, y], side).ok_or_else(|| {
            Error::refused(format!("x {x}, y {y} is outside level {level}, which has {side} x {side} tiles"))
        })
    }

    /// One layer of the tile at `x`, `y` with its borders removed, or why there is none.
    pub fn tile_view(&self, level: usize, x: u32, y: u32, layer: usize) -> Result<TileView> {
        check_layer(layer)?;
        let Some(tile) = self.index.table(level)?.get(self.row_at(level, x, y)?) else { return Ok(TileView::Empty) };
        let Ok(level) = self.level(level) else { return Ok(TileView::Missing) };
        let (border, inner) = (i64::from(self.layout().border), self.layout().inner_side());
        match level.unpack(tile) {
            Ok(unpacked) => unpacked.tile.image(layer)?.crop(border, border, inner, inner).map(TileView::Pixels),
            Err(fault) => Ok(TileView::Damaged(fault)),
        }
    }

    /// The tile in a row, unpacked and verified.
    pub fn tile(&self, level: usize, row: u32) -> Result<Tile> {
        let (level, tile) = self.locate(level, row)?;
        level.unpack(tile).map(|unpacked| unpacked.tile).map_err(|fault| tile_error(level, row, fault))
    }

    /// The bytes of the tile in a row as they are stored, whether or not they unpack.
    pub fn stored_tile(&self, level: usize, row: u32) -> Result<Vec<u8>> {
        let (level, tile) = self.locate(level, row)?;
        if !level.holds(tile) {
            return Err(tile_error(level, row, TileFault::OutsideFile));
        }
        level.file.read_range(tile.offset, STORED_TILE.check(tile.size)?)
    }

    fn locate(&self, level: usize, row: u32) -> Result<(Level<'_>, TileRow)> {
        let level = self.level(level)?;
        let tile = level.table.get(level.table.check_row(row)?).ok_or_else(|| {
            let error = Error::refused(format!("level {} has no tile in row {row}", level.number));
            match level.table.tiles().min_by_key(|(other, _)| other.abs_diff(row)) {
                Some((nearest, _)) => error.with_hint(format!("the nearest row with a tile is {nearest}")),
                None => error,
            }
        })?;
        Ok((level, tile))
    }

    pub(super) fn file(&self, level: usize) -> Option<&dyn Source> {
        self.files[level].as_deref()
    }

    pub(super) fn file_name(&self, level: usize) -> &str {
        &self.names[level]
    }

    pub(super) fn level(&self, number: usize) -> Result<Level<'_>> {
        let name = self.file_name(check_level(number)?);
        let file = self.file(number).ok_or_else(|| {
            let here: Vec<usize> = (0..LEVELS).filter(|&level| self.file(level).is_some()).collect();
            let hint = if here.is_empty() {
                "no level's file lies beside the index".to_owned()
            } else {
                format!("this set has {}", levels_in_words(&here))
            };
            Error::refused(format!("level {number} is not at hand: there is no {name} beside the index"))
                .with_hint(hint)
        })?;
        Ok(Level { number, table: self.index.table(number)?, file, name })
    }

    pub(super) fn levels_at_hand(&self) -> impl Iterator<Item = Level<'_>> {
        (0..LEVELS).filter_map(|level| self.level(level).ok())
    }

    /// The sharpest level at hand that has a tile of `region`, or else the sharpest at hand.
    pub(super) fn sharpest_level_of(&self, region: Region) -> Result<Level<'_>> {
        let has_tile = |level: &Level<'_>| {
            let (order, side) = (self.layout().order, level.table.side());
            cells(region.tiles(level.number, side))
                .any(|at| order.row(at, side).and_then(|row| level.table.get(row)).is_some())
        };
        self.levels_at_hand().find(has_tile).map_or_else(|| self.chosen_level(None), Ok)
    }

    /// The level asked for, or else the sharpest at hand.
    pub(super) fn chosen_level(&self, level: Option<usize>) -> Result<Level<'_>> {
        match level {
            Some(level) => self.level(level),
            None => self.levels_at_hand().next().ok_or_else(|| {
                Error::refused("no level of this texture is at hand").with_hint(format!(
                    "put {} to {} beside the index",
                    self.names[0],
                    self.names[LEVELS - 1]
                ))
            }),
        }
    }
}

impl std::fmt::Debug for TextureSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TextureSet").field("index", &self.index).finish_non_exhaustive()
    }
}

pub(super) fn tile_error(level: Level<'_>, row: u32, fault: TileFault) -> Error {
    fault
        .to_error(format_args!("the tile in row {row} of level {}", level.number))
        .within(level.name)
        .with_remedy(Remedy::job("check"), "tells what is wrong with the set")
}

/// `level 2`, `levels 3 to 6` or `levels 0, 1 and 4`, from ascending numbers.
pub(super) fn levels_in_words(levels: &[usize]) -> String {
    match levels {
        [] => "no level".to_owned(),
        [only] => format!("level {only}"),
        [first, _, .., last] if last - first + 1 == levels.len() => format!("levels {first} to {last}"),
        _ => format!("levels {}", crate::report::list(levels, LEVELS)),
    }
}
