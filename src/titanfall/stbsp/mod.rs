//! `.stbsp`: for each place where a player can stand, how much of the view each material takes at each mip level.
//!
//! The ground is cut into [`Cell`]s, each with a histogram of [`Entry`]s, and 4 x 4 cells make a [`Column`].
//! [`StbspFile`] reads a file and keeps all of its bytes; a [`Builder`] makes a new one. No retail file is public, so
//! some points of the format are open: they are settled from the file in hand, as its [`Conventions`].
//!
//! ```
//! use worldkiln::titanfall::stbsp::{Builder, Conventions, Entry, Material, Options, StbspFile, Version};
//!
//! let builder = Builder::new(Version::Titanfall2, Conventions::default(), &[Material::world("world/floor")])?;
//! let mut cells = vec![Vec::new(); 16];
//! cells[1].push(Entry { material: 0, bin: 3, coverage: 1.5 });
//! let column = builder.encode([0, 0], &cells)?;
//! let bytes = builder.finish([column])?.to_bytes()?;
//!
//! let file = StbspFile::read(&bytes, &Options::default())?;
//! let bins: Vec<u8> = file.cell([0, 1]).unwrap().entries().map(|entry| entry.bin).collect();
//! assert_eq!(bins, [3]);
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod build;
mod check;
mod codes;
mod column;
mod compare;
mod conventions;
mod csv;
mod diff;
mod document;
mod draw;
mod evidence;
mod file;
mod format;
mod heat;
mod layout;
mod limits;
mod material;
mod model;
mod palette;
mod query;
mod read;
mod sample;
mod summary;

pub use build::{Builder, EncodedColumn};
pub use column::{BINS, Cell, Column, Entry, Grid};
pub use compare::Comparison;
pub use conventions::{
    Conventions, CoverageUnit, EndCell, ExtentForm, GridOrder, Heat, Overrides, PairOrder, Suffix, Version,
};
pub use file::StbspFile;
pub use heat::HeatMap;
pub use material::{Material, MaterialKind, Suffixes, guid};
pub use query::{BinCoverage, Histogram, SeenMaterial};
pub(crate) use sample::sample;

pub use super::chart::Legend;
use crate::{Converted, Error, Format, Result};

/// The side of a cell in world units, in every file that is known and in those that a [`Builder`] makes.
pub const CELL_SIZE: f32 = 128.0;
/// The cells along a column's side, likewise.
pub const COLUMN_SIDE: usize = 4;

/// The choices for reading, drawing and exporting a `.stbsp`.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Answers to open points, taken in place of what the file shows.
    pub overrides: Overrides,
    /// What the colours of a picture or a model show.
    pub heat: Heat,
    /// The material of [`Heat::FinestBin`]: its name, a part that only one name has, or `#INDEX`.
    pub material: Option<String>,
    /// A model gets a quad for each cell, not for each column.
    pub cells: bool,
    /// A picture is only the heat map, one pixel a cell.
    pub bare: bool,
    /// Line segments in world units, such as a level's walls, to draw with the heat map.
    pub outline: Vec<[[f32; 2]; 2]>,
}

impl StbspFile {
    /// The file as `csv`, `obj` or `glb`. `stem` is the output's name without its extension, which the `.mtl` takes.
    pub fn export(&self, format: Format, stem: &str, options: &Options) -> Result<Converted> {
        let converted = match format {
            Format::Csv => self.to_csv()?.into(),
            Format::Obj => model::Model::of(self, options)?.to_obj(stem),
            Format::Glb => model::Model::of(self, options)?.to_glb(stem).into(),
            _ => return Err(Error::refused(format!("{format} is no export of a .stbsp; those are csv, obj and glb"))),
        };
        Ok(Converted { findings: self.caveats(), ..converted })
    }
}
