//! The virtual texture. A tile is read and decoded only when it is asked for.

use serde_json::{Value, json};

use super::open_file::OpenFile;
use super::refusal::{Answer, Refusal};
use super::reply::Reply;
use super::request::{AssetChoice, TileChoice};
use super::session::Session;
use crate::firefall::AssetId;
use crate::firefall::vtex::{LAYERS, LEVELS, Region, Selection, TextureSet, TileView, codes, level_name};
use crate::{Context, Document, Error, Severity};

const MOST_TILES: usize = 64;

fn texture_set<'a>(session: &Session, open: &'a OpenFile) -> Answer<&'a TextureSet> {
    let Document::VtexIndex(index) = open.document()? else { return Err(open.wrong_format()) };
    Ok(open.texture_set.get_or_init(|| index.open(&open.context(), &session.options.vtex)).as_ref()?)
}

pub(super) fn atlas(session: &Session, file: &str) -> Answer<Reply> {
    let open = session.shown(file)?;
    let set = texture_set(session, &open)?;
    let images = set.images().into_iter().map(|image| {
        let Region { x, y, width, height } = image.region;
        let paths = image.assets.map(|asset| asset.map(AssetId::path));
        json!({ "number": image.number, "assets": image.assets, "paths": paths, "x": x, "y": y, "width": width, "height": height })
    });
    let size = |level| Some(open.folder.open(&level_name(open.name(), level)).ok()??.size());
    let is_damaged = |level: &usize| set.index().table(*level).is_err() && size(*level).is_some();
    let side = (0..LEVELS).rev().find_map(|level| Some(set.index().table(level).ok()?.side() << level));
    Ok(Reply::json(&json!({
        "side": side.unwrap_or(0),
        "texels": set.survey().layout.inner_side(),
        "levels": (0..LEVELS).map(|level| set.levels().contains(&level)).collect::<Vec<_>>(),
        "damaged_levels": (0..LEVELS).filter(is_damaged).collect::<Vec<_>>(),
        "level_bytes": (0..LEVELS).filter_map(size).sum::<u64>(),
        "layers": LAYERS,
        "images": images.collect::<Vec<_>>(),
        "places_fit": set.survey().fits_most,
    })))
}

/// Several tiles at a time and as plain RGBA, since a request and a PNG each cost more than decoding a tile does.
pub(super) fn tiles(session: &Session, file: &str, wanted: Vec<TileChoice>) -> Answer<Reply> {
    if wanted.len() > MOST_TILES {
        return Err(Refusal::bad_request(format!("at most {MOST_TILES} tiles come at a time")));
    }
    let open = session.shown(file)?;
    let set = texture_set(session, &open)?;
    let gap = |state, reason: &str| (json!({ "state": state, "reason": reason }), Vec::new());
    let decode = |at: &TileChoice| match set.tile_view(at.level, at.x, at.y, at.layer) {
        Ok(TileView::Pixels(image)) => (json!({ "state": "whole", "side": image.width() }), at.channels.of(&image)),
        Ok(TileView::Missing) => gap("missing", "its level's file is not beside the index"),
        Ok(TileView::Damaged(fault)) => gap("damaged", &fault.to_string()),
        Ok(_) => gap("empty", "the index lists no tile here"),
        Err(error) => gap("damaged", error.message()),
    };
    let (states, pixels): (Vec<Value>, Vec<Vec<u8>>) = wanted.iter().map(decode).unzip();
    Ok(Reply::parts(&states.into(), pixels))
}

/// An asset from the sharpest level at hand, as `vtex export` writes it, and what there is to say about it.
pub(super) fn asset(session: &Session, choice: &AssetChoice, caller: &Context<'_>) -> Answer<(Value, Vec<u8>)> {
    let open = session.shown(&choice.file)?;
    let (set, asset) = (texture_set(session, &open)?, choice.asset.parse()?);
    let region = choice.image.map(|number| set.images().get(number).map(|image| image.region));
    let mut cutouts = set.cutouts(&Selection::Assets(vec![asset]), None, None)?;
    cutouts.retain(|cutout| region.is_none_or(|region| region == Some(cutout.region)));
    for cutout in &mut cutouts {
        cutout.pictures.retain(|(layer, _)| choice.layer.is_none_or(|wanted| wanted == *layer));
        cutout.pictures.truncate(1);
    }
    let cutout = cutouts.iter().find(|cutout| !cutout.pictures.is_empty());
    let cutout = cutout.ok_or_else(|| Error::refused(format!("no such image has asset {asset}")))?;
    let (mut png, mut findings) = ([Vec::new()], set.caveats());
    findings.extend(set.stream_cutout(cutout, &mut png, caller)?);
    let (level, width, height) = (cutout.level, cutout.width, cutout.height);
    if level > 0 {
        let message =
            format!("the picture is {width} x {height} pixels, from level {level}: no sharper level is at hand");
        findings.push(codes::LEVEL_MISSING.finding(message).with_severity(Severity::Warning).with("level", level));
    }
    let [png] = png;
    Ok((
        json!({ "name": cutout.pictures[0].1, "level": level, "width": width, "height": height, "findings": findings }),
        png,
    ))
}
