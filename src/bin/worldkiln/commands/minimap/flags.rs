//! The flags that mini-maps add to the common commands.

use clap::Args;
use worldkiln::Options;
use worldkiln::firefall::minimap::PixelFormat;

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
        (texture.offset, texture.flip) = (self.texture_offset, self.texture_flip);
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
    /// Mirror the picture, so that y points up
    #[arg(long)]
    flip_y: bool,
}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options, layer: Option<&str>) -> Outcome<()> {
        let layer = layer.map(str::parse).transpose();
        let layer =
            layer.map_err(|error: worldkiln::Error| Failure { verdict: Verdict::WrongUsage, ..error.into() })?;
        let minimap = &mut options.minimap;
        (minimap.zoom, minimap.flip_y, minimap.layer) = (self.zoom, self.flip_y, layer.unwrap_or_default());
        Ok(())
    }
}
