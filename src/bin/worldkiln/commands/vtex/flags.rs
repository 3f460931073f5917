//! The flags that the virtual texture adds to the common commands.

use clap::Args;
use worldkiln::Options;
use worldkiln::firefall::vtex::{self, OffsetReading, RowOrder};

use crate::failure::{Failure, Outcome};

pub fn level_parser() -> clap::builder::RangedU64ValueParser<usize> {
    (0..vtex::LEVELS as u64).into()
}

pub fn layer_parser() -> clap::builder::RangedU64ValueParser<usize> {
    (0..vtex::LAYERS as u64).into()
}

/// For every command that reads a file.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Virtual textures")]
pub struct ReadFlags {
    /// The order of the tile tables: row-major, column-major or morton [default: worked out]
    #[arg(long)]
    order: Option<RowOrder>,
    /// Texels on each side of a tile that repeat its neighbours, 0 to 8 [default: worked out]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=8))]
    border: Option<u32>,
    /// Read an image's offset as size (x, y, width, height) or corners, even if that does not fit
    #[arg(long, value_name = "READING")]
    offsets: Option<OffsetReading>,
}

impl ReadFlags {
    pub fn options(&self) -> vtex::Options {
        let mut options = vtex::Options::default();
        (options.layout.order, options.layout.border, options.layout.offsets) = (self.order, self.border, self.offsets);
        options
    }
}

/// For `check`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Virtual textures")]
pub struct CheckFlags {
    /// Only check that each tile lies in its file; do not unpack them
    #[arg(long)]
    quick: bool,
}

impl CheckFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        options.vtex.quick = self.quick;
        Ok(())
    }
}

/// For `render`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Virtual textures")]
pub struct RenderFlags {
    /// The level to draw from, 0 (sharpest) to 6 [default: the sharpest that fits in 2,048 pixels]
    #[arg(long, value_name = "N", value_parser = level_parser())]
    level: Option<usize>,
}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options, layer: Option<&str>) -> Outcome<()> {
        options.vtex.level = self.level;
        if let Some(layer) = layer {
            let number = layer.parse().ok().filter(|&number| number < vtex::LAYERS);
            options.vtex.layer = number.ok_or_else(|| {
                Failure::usage(format!("a virtual texture has no layer `{layer}`"), "its layers are 0, 1 and 2")
            })?;
        }
        Ok(())
    }
}
