//! Pictures and conversions of what the user sees.

use serde_json::json;

use super::names;
use super::refusal::{Answer, Refusal};
use super::reply::Reply;
use super::request::{Conversion, PictureChoice};
use super::session::Session;
use super::stbsp;
use crate::picture::Picture;
use crate::stronghold::Loss;
use crate::{Context, Converted, Document, Finding, Format};

/// The findings that come with a picture, and its file.
pub(super) fn picture(
    session: &Session,
    choice: &PictureChoice,
    caller: &Context<'_>,
) -> Answer<(Vec<Finding>, Vec<u8>)> {
    let picture = draw(session, choice, caller)?;
    Ok((picture.notes().to_vec(), if choice.svg { picture.to_svg()?.into_bytes() } else { picture.to_png()? }))
}

fn draw(session: &Session, choice: &PictureChoice, caller: &Context<'_>) -> Answer<Picture> {
    let mut options = session.options.clone();
    (options.castle.step, options.castle.bare) = (choice.step, choice.bare);
    // No file comes between, since the castle's own edition may not hold all that is on screen.
    if let Some(castle) = session.if_edited(&choice.file, choice.revision, |draft| Ok(draft.castle().clone()))? {
        return Ok(castle.render(names::split(&choice.file).1, &options.castle));
    }
    let open = session.stored(&choice.file)?;
    let document = open.document()?;
    match (document, &choice.layer) {
        (Document::VtexIndex(_), Some(layer)) => options.vtex.layer = layer.parse().map_err(Refusal::bad_request)?,
        (_, Some(layer)) => options.minimap.layer = layer.parse()?,
        (_, None) => {}
    }
    let (vtex, minimap) = (&mut options.vtex, &mut options.minimap);
    (vtex.level, vtex.channels, vtex.hide_outlines) = (choice.level, choice.channels, choice.hide_outlines);
    (minimap.zoom, minimap.y_down, minimap.roads) = (choice.zoom, choice.y_down, choice.roads);
    (minimap.hide_outlines, minimap.hide_names) = (choice.hide_outlines, choice.hide_names);
    (vtex.bare, minimap.bare, options.map.bare) = (choice.bare, choice.bare, choice.bare);
    (options.stbsp.heat, options.stbsp.material, options.stbsp.bare) =
        (choice.heat, choice.material.clone(), choice.bare);
    if choice.outline {
        options.stbsp.outline = stbsp::level_beside(&open).map(|level| level.outline.clone()).unwrap_or_default();
    }
    Ok(document.render(&open.context_for(caller), &options)?)
}

fn run(session: &Session, conversion: &Conversion) -> Answer<(String, Converted)> {
    let (format, file): (Format, _) = (conversion.format.parse()?, &conversion.file);
    let mut options = session.options.clone();
    options.castle.loss = Loss::allowed_if(conversion.allow_loss);
    let edited =
        session.if_edited(file, conversion.revision, |draft| Ok(draft.convert(format, options.castle.loss)?))?;
    let converted = match edited {
        Some(converted) => converted,
        None => session.stored(file)?.document()?.convert(format, names::stem(file), &options)?,
    };
    Ok((format!("{}.{}", names::stem(file), format.extension()), converted))
}

/// Says what an export would give, and what it would leave out.
pub(super) fn convert(session: &Session, conversion: &Conversion) -> Answer<Reply> {
    let (name, Converted { companions, findings, .. }) = run(session, conversion)?;
    let names: Vec<String> = [name].into_iter().chain(companions.into_iter().map(|(name, _)| name)).collect();
    Ok(Reply::json(&json!({ "names": names, "findings": findings })))
}

pub(super) fn export(session: &Session, conversion: &Conversion) -> Answer<Reply> {
    let (_, Converted { bytes, companions, .. }) = run(session, conversion)?;
    let mut parts = [bytes].into_iter().chain(companions.into_iter().map(|(_, bytes)| bytes));
    parts.nth(conversion.part).map(Reply::File).ok_or_else(|| Refusal::bad_request("the export has no such part"))
}
