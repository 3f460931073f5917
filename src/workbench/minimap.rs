//! A mini-map, or one of its tiles.

use serde_json::{Value, json};

use super::refusal::Answer;
use super::reply::Reply;
use super::request::MinimapChoice;
use super::session::Session;
use crate::firefall::minimap::{Mosaic, Options, WorldMap};
use crate::picture::Image;
use crate::{Context, Document, Finding};

/// What every browser can hold as one picture.
const MOST_PIXELS: u64 = 6000 * 6000;
/// The side of a lone tile's outline, where it has no texture to give it a size.
const OUTLINE_SIDE: u32 = 256;

pub(super) fn mosaic(session: &Session, choice: MinimapChoice, caller: &Context<'_>) -> Answer<Reply> {
    let open = session.shown(&choice.file)?;
    let mut options = session.options.minimap.clone();
    (options.zoom, options.layer, options.y_down) = (choice.zoom, choice.layer.parse()?, choice.y_down);
    options.most_pixels = Some(MOST_PIXELS);
    match open.document()? {
        Document::WorldDir(directory) => {
            let zone = directory.zone(&open.context_for(caller))?;
            let tiles = zone.tiles().iter().map(|tile| {
                json!({ "name": tile.name, "zoom": tile.zoom, "position": tile.position, "present": tile.location.is_some() })
            });
            reply(&zone.stitch(&options)?, json!(zone.zooms()), tiles.collect())
        }
        Document::WorldMap(tile) => lone_tile(tile, &open.context_for(caller), &options),
        _ => Err(open.wrong_format()),
    }
}

fn reply(mosaic: &Mosaic, zooms: Value, tiles: Value) -> Answer<Reply> {
    let placements = mosaic.placements.iter().map(|at| {
        json!({ "tile": at.tile, "x": at.x, "y": at.y, "width": at.width, "height": at.height, "readable": at.readable, "lacks_layer": at.lacks_layer })
    });
    let description = json!({
        "width": mosaic.width,
        "height": mosaic.height,
        "zooms": zooms,
        "tiles": tiles,
        "placements": placements.collect::<Value>(),
        "roads": mosaic.roads,
        "game_areas": mosaic.game_areas,
        "notes": mosaic.notes,
    });
    Ok(Reply::parts(&description, vec![mosaic.image.as_ref().map_or(Ok(Vec::new()), Image::to_png)?]))
}

fn lone_tile(tile: &WorldMap, context: &Context<'_>, options: &Options) -> Answer<Reply> {
    let tiles = json!([{ "name": context.name, "zoom": null, "position": null, "present": true }]);
    let mosaic = tile.stitch(context, options).unwrap_or_else(|error| {
        let mut outline = tile.outline(OUTLINE_SIDE, options);
        outline.notes.push(Finding::from(&error));
        outline
    });
    reply(&mosaic, json!([]), tiles)
}
