//! Firefall's mini-map: a [`WorldDir`] lists the tiles of a zone, and each tile is a [`WorldMap`].
//!
//! Those two mirror the files and keep every byte. A [`Zone`] is the directory together with the tiles that were found
//! for it: it lists, stitches and extracts them. A [`Builder`] makes a directory from tiles.
//!
//! ```
//! use worldkiln::firefall::minimap::{self, Options, WorldDir};
//! use worldkiln::{Context, MemoryFolder};
//!
//! let files = minimap::sample()?;
//! let directory = WorldDir::read(&files[0].1)?;
//! let folder = MemoryFolder::from_iter(files);
//! let zone = directory.zone(&Context::new("100.worldDir", &folder))?;
//! assert!(zone.tiles().iter().all(|tile| tile.location.is_some()));
//! assert!(zone.stitch(&Options::default())?.image.is_some());
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod axes;
mod build;
mod check;
mod codes;
mod diff;
mod directory;
mod documents;
mod draw;
mod extract;
mod format;
mod layers;
mod layout;
mod limits;
mod lone;
mod mosaic;
mod network;
mod quadtree;
mod roads;
mod sample;
mod seams;
mod stitch;
mod summary;
mod texture;
mod tile;
mod zone;
pub(super) mod zone_file;

pub use build::Builder;
pub use directory::WorldDir;
pub use extract::Extracted;
pub use mosaic::{GameArea, Mosaic, Placement};
pub use roads::{RoadOrigin, Roads};
pub use sample::sample;
pub use texture::{FirstRow, Layer, PixelFormat, TextureOverride};
pub use tile::WorldMap;
pub use zone::{Location, TILE_FOLDER, Tile, Zone};

/// How a mini-map is read and drawn.
///
/// Checks that share one `Options` unpack a tile once, though they meet it both as a file and through its directory.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Draw no heading, legend, margin or outline.
    pub bare: bool,
    /// The zoom to stitch. The default is the finest of each cube face.
    pub zoom: Option<u32>,
    /// The texture to draw.
    pub layer: Layer,
    /// Let y point up. It does so anyway, unless `y_down` is set.
    pub flip_y: bool,
    /// Mirror the picture, so that y points down and south is at the top.
    pub y_down: bool,
    /// Whether to draw roads. By default they are drawn over the diffuse texture, unless the picture is bare.
    pub roads: Option<bool>,
    /// Do not draw the edges of the tiles.
    pub hide_outlines: bool,
    /// Do not label the tiles.
    pub hide_names: bool,
    /// The most pixels in a stitched picture, if fewer than the limit of 8,192 x 8,192. A larger one is scaled down.
    pub most_pixels: Option<u64>,
    /// What to assume about the textures instead of recognising it.
    pub texture: TextureOverride,
    #[serde(skip)]
    checked: check::Memory,
}

impl Options {
    fn draws_roads(&self) -> bool {
        self.roads.unwrap_or(!self.bare && self.layer == Layer::Diffuse)
    }
}
