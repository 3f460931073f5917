//! A mini-map, or one of its tiles.

use serde_json::json;

use super::refusal::Answer;
use super::reply::Reply;
use super::request::MinimapChoice;
use super::session::Session;
use crate::firefall::minimap::{Options, WorldDir, WorldMap};
use crate::picture::Image;
use crate::{Context, Document, Finding};

/// What every browser can hold as one picture.
const MOST_PIXELS: u64 = 6000 * 6000;
/// The side of a lone tile's outline, where it has no texture to give it a size.
const OUTLINE_SIDE: u32 = 256;

pub(super) fn mosaic(session: &Session, choice: MinimapChoice) -> Answer<Reply> {
    let open = session.shown(&choice.file)?;
    let mut options = session.options.minimap.clone();
    (options.zoom, options.layer, options.flip_y) = (choice.zoom, choice.layer.parse()?, choice.flip_y);
    options.most_pixels = Some(MOST_PIXELS);
    match open.document()? {
        Document::WorldDir(directory) => zone(directory, &open.context(), &options),
        Document::WorldMap(tile) => lone_tile(tile, open.name(), &options),
        _ => Err(open.wrong_format()),
    }
}

fn zone(directory: &WorldDir, context: &Context<'_>, options: &Options) -> Answer<Reply> {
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
    Ok(Reply::parts(&description, vec![png_of(mosaic.image.as_ref())?]))
}

fn lone_tile(tile: &WorldMap, name: &str, options: &Options) -> Answer<Reply> {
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
    Ok(Reply::parts(&description, vec![png_of(texture.as_ref().ok())?]))
}

fn png_of(image: Option<&Image>) -> crate::Result<Vec<u8>> {
    image.map_or(Ok(Vec::new()), Image::to_png)
}
