//! The route of a mini-map, or of one of its tiles.

use serde::Deserialize;
use serde_json::json;
use worldkiln::firefall::minimap::{Options, WorldDir, WorldMap};
use worldkiln::picture::Image;
use worldkiln::{Context, Document, Finding};

use super::Server;
use super::reply::{Answer, Binary};

/// What every browser can hold as one picture.
const MOST_PIXELS: u64 = 6000 * 6000;
/// The side of a lone tile's outline, where it has no texture to give it a size.
const OUTLINE_SIDE: u32 = 256;

#[derive(Deserialize)]
pub struct Choice {
    file: String,
    zoom: Option<u32>,
    layer: String,
    flip_y: bool,
}

pub fn mosaic(server: &Server, choice: Choice) -> Answer<Binary> {
    let loaded = server.load(&choice.file)?;
    let mut options = server.options.minimap.clone();
    (options.zoom, options.layer, options.flip_y) = (choice.zoom, choice.layer.parse()?, choice.flip_y);
    options.most_pixels = Some(MOST_PIXELS);
    match loaded.document()? {
        Document::WorldDir(directory) => zone(directory, &loaded.context(), &options),
        Document::WorldMap(tile) => lone_tile(tile, loaded.name(), &options),
        _ => Err(loaded.wrong_format()),
    }
}

fn zone(directory: &WorldDir, context: &Context<'_>, options: &Options) -> Answer<Binary> {
    let zone = directory.zone(context)?;
    let mosaic = zone.stitch(options)?;
    let tiles = zone.tiles().iter().map(|tile| {
        json!({ "name": tile.name, "zoom": tile.zoom, "position": tile.position, "present": tile.location.is_some() })
    });
    let placements = mosaic.placements.iter().map(|at| {
        json!({ "tile": at.tile, "x": at.x, "y": at.y, "width": at.width, "height": at.height, "readable": at.readable })
    });
    let description = json!({
        "width": mosaic.width,
        "height": mosaic.height,
        "zooms": zone.zooms(),
        "tiles": tiles.collect::<Vec<_>>(),
        "placements": placements.collect::<Vec<_>>(),
        "notes": mosaic.notes,
    });
    Ok(Binary::of_parts(&description, &[&png_of(mosaic.image.as_ref())?]))
}

fn lone_tile(tile: &WorldMap, name: &str, options: &Options) -> Answer<Binary> {
    let texture = tile.texture(options);
    let (width, height) = texture.as_ref().map_or((OUTLINE_SIDE, OUTLINE_SIDE), |it| (it.width(), it.height()));
    let description = json!({
        "width": width,
        "height": height,
        "zooms": [],
        "tiles": [{ "name": name, "zoom": null, "position": null, "present": true }],
        "placements": [{ "tile": 0, "x": 0, "y": 0, "width": width, "height": height, "readable": texture.is_ok() }],
        "notes": Vec::from_iter(texture.as_ref().err().map(Finding::from)),
    });
    Ok(Binary::of_parts(&description, &[&png_of(texture.as_ref().ok())?]))
}

fn png_of(image: Option<&Image>) -> worldkiln::Result<Vec<u8>> {
    image.map_or(Ok(Vec::new()), Image::to_png)
}
