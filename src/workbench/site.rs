//! A castle on a real map. All places are in the castle's own grid, so the terrain is turned under it.

use serde_json::{Value, json};

use super::refusal::Answer;
use super::reply::Reply;
use super::request::SiteChoice;
use super::session::Session;
use crate::picture::{Colour, Image};
use crate::stronghold::map::{Footprint, RULE_NOTICE, Site, Terrain, codes};
use crate::stronghold::{GRID, Tile};
use crate::{Document, Error};

fn with_site<T>(session: &Session, choice: &SiteChoice, work: impl FnOnce(&Terrain, &Site) -> Answer<T>) -> Answer<T> {
    let open = session.stored(&choice.map)?;
    let Document::Map(map) = open.document()? else { return Err(open.wrong_format()) };
    let terrain = open.terrain.get_or_init(|| map.terrain()).as_ref()?;
    let player = choice.player.or(terrain.starts().first().map(|start| start.player));
    work(terrain, &terrain.site(player.ok_or_else(|| Error::refused("no player has a keep on this map"))?)?)
}

/// The map's players, and for the chosen one a pixel and a description of each tile.
pub(super) fn site(session: &Session, choice: &SiteChoice) -> Answer<Reply> {
    with_site(session, choice, |terrain, site| {
        let (mut kinds, mut kind_of_tile, mut pixels) = (Vec::new(), Vec::new(), Vec::new());
        for tile in (0..GRID).flat_map(|y| (0..GRID).map(move |x| Tile::new(x, y))) {
            let kind = (site.ground(tile), site.obstacle(tile));
            let index = kinds.iter().position(|known| *known == kind).unwrap_or(kinds.len());
            kinds.extend((index == kinds.len()).then_some(kind));
            kind_of_tile.push(index);
            pixels.extend(kind.0.map_or(Colour::CLEAR, |ground| ground.colour()).0);
        }
        let kinds = kinds.into_iter().map(|(ground, obstacle)| {
            json!({ "ground": ground.map(|it| it.to_string()), "obstacle": obstacle.map(|it| it.to_string()) })
        });
        let description = json!({
            "players": terrain.starts().iter().map(|start| start.player).collect::<Value>(),
            "player": site.start().player,
            "turn": site.start().turn,
            "kinds": kinds.collect::<Value>(),
            "tiles": kind_of_tile,
            "notice": RULE_NOTICE,
        });
        Ok(Reply::parts(&description, vec![Image::from_rgba(GRID as u32, GRID as u32, pixels)?.to_png()?]))
    })
}

/// The game's test of the castle as it is now.
pub(super) fn fit(session: &Session, choice: &SiteChoice) -> Answer<Reply> {
    let footprint = Footprint::of_castle(session.draft(&mut session.drafts(), &choice.file)?.castle());
    with_site(session, choice, |terrain, site| {
        let fit = site.fit(&footprint);
        let blocked = site.blocked_items(&footprint).into_iter().map(|blocked| {
            let finding = codes::BLOCKED.finding(format!("the map blocks step {}: {blocked}", blocked.step));
            finding.with("step", blocked.step).with("x", blocked.tile.x).with("y", blocked.tile.y)
        });
        Ok(Reply::json(&json!({
            "score": fit.score,
            "tested": fit.tested,
            "is_refused": fit.is_refused(),
            "blocked": site.blocked_tiles(&footprint).into_iter().map(|(tile, _)| tile).collect::<Vec<_>>(),
            "findings": terrain.caveats().iter().cloned().chain(blocked).collect::<Vec<_>>(),
        })))
    })
}
