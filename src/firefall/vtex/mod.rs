//! Firefall's virtual texture: `static.vtex_idx` and the levels `static.vtex0` to `static.vtex6`.
//!
//! An [`Index`] mirrors the index file. A [`TextureSet`] joins it to the level files at hand, works out
//! the [`Layout`], and gives tiles, assets and findings. [`Manifest::pack`] builds a set from pictures.
//!
//! ```
//! use worldkiln::MemoryFolder;
//! use worldkiln::firefall::vtex::{self, INDEX_NAME, Index, Selection, TextureSet};
//!
//! let files = vtex::sample()?;
//! let (_, index) = files.iter().find(|(name, _)| name == INDEX_NAME).unwrap();
//! let index = Index::read(index)?;
//! let set = TextureSet::new(index, INDEX_NAME, &MemoryFolder::from_iter(files))?;
//! assert_eq!(set.survey().layout.border, 4);
//!
//! let cutout = &set.cutouts(&Selection::Assets(vec!["113473".parse()?]), None, None)?[0];
//! let mut png = [Vec::new()];
//! let findings = set.write_cutout(cutout, &mut png, &|_, _| {})?;
//! assert!(findings.is_empty() && png[0].starts_with(b"\x89PNG"));
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod check;
pub(crate) mod codes;
mod diagnosis;
mod diff;
mod evidence;
mod export;
mod faults;
mod format;
mod forms;
mod grid;
mod index;
mod json;
mod level;
mod limits;
mod manifest;
mod oddities;
mod overview;
mod pack;
mod patch;
mod places;
mod plan;
mod replace;
mod sample;
mod seams;
mod set;
mod stitch;
mod stored;
mod summary;
mod survey;
mod table;
mod tile;

pub use forms::Channels;
pub use grid::{LAYERS, LEVELS, Layout, OffsetReading, Region, RowOrder, TILE_SIDE};
pub use index::{ImageRecord, Index};
pub use manifest::Manifest;
pub use pack::Packed;
pub use places::Misfit;
pub use plan::{Cutout, ExportOptions, ExportPlan, Selection};
pub use replace::{Appendix, ReplaceOptions, Replacement};
pub use sample::sample;
pub use set::{INDEX_NAME, PlacedImage, TextureSet, TileView, level_name};
pub use stored::{TileFault, TileMode};
pub use survey::{Basis, LayoutOverrides, Survey};
pub use table::{TileRow, TileTable};
pub use tile::Tile;

use crate::picture::Picture;
use crate::report::Summary;
use crate::{Context, Finding, Result};

/// The choices for reading, checking and drawing a virtual texture.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The parts of the layout not to work out.
    pub layout: LayoutOverrides,
    /// Check where the tiles lie, but do not unpack them.
    pub quick: bool,
    /// The level to draw from. By default it is chosen by the picture's size.
    pub level: Option<usize>,
    /// The layer to draw.
    pub layer: usize,
    /// Draw only the texels, alpha included: no heading, margin or outline.
    pub bare: bool,
    /// The channels to draw. The default is the colours, with alpha if the picture is bare.
    pub channels: Option<Channels>,
    /// Do not outline and label the images.
    pub hide_outlines: bool,
}

impl Index {
    /// This index together with the level files beside it.
    pub fn open(&self, context: &Context<'_>, options: &Options) -> Result<TextureSet> {
        TextureSet::new(self.clone(), context.name, context.folder)?.with_layout(options.layout)
    }

    /// What the set holds, which levels are at hand, and its layout.
    pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        Ok(summary::summarise(&self.open(context, options)?))
    }

    /// Verifies the index and every tile of the levels at hand.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        check::check(&self.open(context, options)?, options.quick, context)
    }

    /// An overview of the part of the atlas that is in use, with the images outlined.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        overview::draw(&self.open(context, options)?, options, context)
    }
}
