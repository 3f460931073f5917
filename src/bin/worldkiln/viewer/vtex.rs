//! The routes of the virtual texture. A tile is read and decoded only when the page asks for it.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};
use worldkiln::Document;
use worldkiln::firefall::vtex::{LAYERS, LEVELS, Region, Selection, TextureSet, TileView};
use worldkiln::picture::Image;

use super::Server;
use super::loaded::Loaded;
use super::reply::{Answer, Binary, Refusal};
use super::routes::Named;

const MOST_TILES: usize = 64;

fn texture_set<'a>(server: &Server, loaded: &'a Loaded) -> Answer<&'a TextureSet> {
    let Document::VtexIndex(index) = loaded.document()? else { return Err(loaded.wrong_format()) };
    Ok(loaded.texture_set.get_or_init(|| index.open(&loaded.context(), &server.options.vtex)).as_ref()?)
}

pub fn atlas(server: &Server, Named { file }: Named) -> Answer {
    let loaded = server.load(&file)?;
    let set = texture_set(server, &loaded)?;
    let images = set.images().into_iter().map(|image| {
        let Region { x, y, width, height } = image.region;
        json!({ "number": image.number, "assets": image.assets, "x": x, "y": y, "width": width, "height": height })
    });
    let side = (0..LEVELS).rev().find_map(|level| Some(set.index().table(level).ok()?.side() << level));
    Ok(Json(json!({
        "side": side.unwrap_or(0),
        "texels": set.survey().layout.inner_side(),
        "levels": (0..LEVELS).map(|level| set.levels().contains(&level)).collect::<Vec<_>>(),
        "layers": LAYERS,
        "images": images.collect::<Vec<_>>(),
        "places_fit": set.survey().misfit.is_none(),
    })))
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Channels {
    Rgb,
    Rgba,
    R,
    G,
    B,
    A,
}

impl Channels {
    fn of(self, image: &Image) -> Vec<u8> {
        let grey = |value| [value, value, value, 255];
        let pixels = image.rgba().as_chunks().0.iter().map(|&[red, green, blue, alpha]| match self {
            Self::Rgb => [red, green, blue, 255],
            Self::Rgba => [red, green, blue, alpha],
            Self::R => grey(red),
            Self::G => grey(green),
            Self::B => grey(blue),
            Self::A => grey(alpha),
        });
        pixels.collect::<Vec<_>>().into_flattened()
    }
}

#[derive(Deserialize)]
pub struct TileAt {
    level: usize,
    x: u32,
    y: u32,
    layer: usize,
    channels: Channels,
}

/// Several tiles at a time and as plain RGBA, since a request and a PNG each cost more than decoding a tile does.
pub fn tiles(server: &Server, Named { file }: Named, wanted: Vec<TileAt>) -> Answer<Binary> {
    if wanted.len() > MOST_TILES {
        return Err(Refusal::bad_request(format!("at most {MOST_TILES} tiles come at a time")));
    }
    let loaded = server.load(&file)?;
    let set = texture_set(server, &loaded)?;
    let gap = |state, reason: &str| (json!({ "state": state, "reason": reason }), Vec::new());
    let decode = |at: &TileAt| match set.tile_view(at.level, at.x, at.y, at.layer) {
        Ok(TileView::Pixels(image)) => (json!({ "state": "whole", "side": image.width() }), at.channels.of(&image)),
        Ok(TileView::Missing) => gap("missing", "its level's file is not beside the index"),
        Ok(TileView::Damaged(fault)) => gap("damaged", &fault.to_string()),
        Ok(_) => gap("empty", "the index lists no tile here"),
        Err(error) => gap("damaged", error.message()),
    };
    let (states, pixels): (Vec<Value>, Vec<Vec<u8>>) = wanted.iter().map(decode).unzip();
    Ok(Binary::of_parts(&states.into(), &pixels.iter().map(Vec::as_slice).collect::<Vec<_>>()))
}

#[derive(Deserialize)]
pub struct Asset {
    file: String,
    asset: String,
}

/// An asset from the sharpest level at hand, as `vtex export` writes it.
pub fn asset(server: &Server, Asset { file, asset }: Asset) -> Answer<Binary> {
    let loaded = server.load(&file)?;
    let set = texture_set(server, &loaded)?;
    let cutouts = set.cutouts(&Selection::Assets(vec![asset.parse()?]), None, None)?;
    let cutout = cutouts.first().ok_or_else(|| Refusal::ordinary("refused", format!("no image has asset {asset}")))?;
    let mut pictures = vec![Vec::new(); cutout.pictures.len()];
    set.write_cutout(cutout, &mut pictures, &|_, _| {})?;
    Ok(Binary(pictures.into_iter().next().unwrap_or_default()))
}
