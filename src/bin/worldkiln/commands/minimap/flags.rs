//! The flags that mini-maps add to the common commands.

use clap::Args;
use worldkiln::Options;
use worldkiln::firefall::minimap::{FirstRow, PixelFormat};

use crate::failure::{Failure, Outcome, Verdict};

/// For every command that reads a file.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Mini-maps")]
pub struct ReadFlags {
    /// Read textures as bc1, bc3, rgba or bgra [default: recognised]
    #[arg(long, value_name = "FORMAT")]
    texture_format: Option<PixelFormat>,
    /// The size of each texture, as 256 or 256x128 [default: recognised]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    texture_size: Option<[u32; 2]>,
    /// The bytes before the pixels in a texture's layer [default: recognised]
    #[arg(long, value_name = "BYTES")]
    texture_offset: Option<u32>,
    /// Turn each texture upside down, and leave the tiles in their places
    #[arg(long)]
    texture_flip: bool,
    /// The edge that each texture's rows start from: south or north [default: by the seams]
    #[arg(long, value_name = "EDGE", conflicts_with = "texture_flip")]
    texture_rows: Option<FirstRow>,
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0).ok_or("write it as 256 or 256x128");
    Ok([side(width)?, side(height)?])
}

impl ReadFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        let texture = &mut options.minimap.texture;
        (texture.format, texture.size) = (self.texture_format, self.texture_size);
        (texture.offset, texture.flip, texture.rows) = (self.texture_offset, self.texture_flip, self.texture_rows);
        Ok(())
    }
}

/// For `render`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Mini-maps")]
pub struct RenderFlags {
    /// Stitch the tiles of this zoom [default: the finest]
    #[arg(long, value_name = "N")]
    zoom: Option<u32>,
    /// Let y point up, so that north is at the top; this is the default
    #[arg(long)]
    flip_y: bool,
    /// Mirror the picture, so that y points down
    #[arg(long, conflicts_with = "flip_y")]
    y_down: bool,
    /// Draw the roads in white, also with --bare or --layer normal
    #[arg(long)]
    roads: bool,
    /// Leave the roads out
    #[arg(long, conflicts_with = "roads")]
    no_roads: bool,
}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options, layer: Option<&str>) -> Outcome<()> {
        let layer = layer.map(str::parse).transpose();
        let layer =
            layer.map_err(|error: worldkiln::Error| Failure { verdict: Verdict::WrongUsage, ..error.into() })?;
        let minimap = &mut options.minimap;
        (minimap.zoom, minimap.flip_y, minimap.layer) = (self.zoom, self.flip_y, layer.unwrap_or_default());
        (minimap.y_down, minimap.roads) = (self.y_down, (self.roads || self.no_roads).then_some(self.roads));
        Ok(())
    }
}
