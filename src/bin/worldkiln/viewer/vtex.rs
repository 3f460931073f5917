//! The routes of the virtual texture. A tile is read and decoded only when the page asks for it.

use axum::Json;
use serde::Deserialize;
use serde_json::json;
use worldkiln::Document;
use worldkiln::firefall::vtex::{LAYERS, LEVELS, Region, Selection, TextureSet, TileView};
use worldkiln::picture::Image;

use super::Server;
use super::loaded::Loaded;
use super::reply::{Answer, Binary, Refusal};
use super::routes::Named;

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

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "lowercase")]
enum Channels {
    #[default]
    Rgb,
    Rgba,
    R,
    G,
    B,
    A,
}

impl Channels {
    fn of(self, image: &Image) -> worldkiln::Result<Image> {
        let grey = |value| [value, value, value, 255];
        let pixels = image.rgba().as_chunks().0.iter().flat_map(|&[red, green, blue, alpha]| match self {
            Self::Rgb => [red, green, blue, 255],
            Self::Rgba => [red, green, blue, alpha],
            Self::R => grey(red),
            Self::G => grey(green),
            Self::B => grey(blue),
            Self::A => grey(alpha),
        });
        Image::from_rgba(image.width(), image.height(), pixels.collect())
    }
}

#[derive(Deserialize)]
pub struct TileAt {
    file: String,
    level: usize,
    x: u32,
    y: u32,
    layer: usize,
    #[serde(default)]
    channels: Channels,
}

pub fn tile(server: &Server, at: TileAt) -> Answer<Binary> {
    let loaded = server.load(&at.file)?;
    match texture_set(server, &loaded)?.tile_view(at.level, at.x, at.y, at.layer)? {
        TileView::Pixels(image) => Ok(Binary(at.channels.of(&image)?.to_png()?)),
        TileView::Missing => Err(Refusal::ordinary("tile-missing", "its level's file is not beside the index")),
        TileView::Damaged(fault) => Err(Refusal::ordinary("tile-damaged", fault.to_string())),
        _ => Err(Refusal::ordinary("tile-empty", "the index lists no tile here")),
    }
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
