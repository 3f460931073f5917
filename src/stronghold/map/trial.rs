//! Trying many castles at every keep of a map.

use rayon::prelude::*;

use super::castle_set::CastleSet;
use super::choice::Choice;
use super::codes;
use super::fit_report::{FitReport, Keep};
use super::players::{Start, turn_for};
use super::site::{Fit, Site};
use super::terrain::Terrain;
use crate::Result;
use crate::stronghold::Edition;

impl CastleSet {
    /// Tries every castle at each keep of the map called `map`, or at that of one player.
    pub fn fit<'a>(&'a self, map: &str, terrain: &'a Terrain, player: Option<u8>) -> Result<FitReport<'a>> {
        let sites = match player {
            Some(player) => vec![terrain.site(player)?],
            None => terrain.starts().iter().map(|&start| terrain.site_at(start)).collect(),
        };
        let mut findings = terrain.caveats().to_vec();
        if sites.is_empty() {
            findings.push(codes::NO_KEEPS.finding("the map has no keeps, so there is nowhere to try a castle"));
        }
        let centre = terrain.diamond.half();
        for Start { player, .. } in sites
            .iter()
            .map(Site::start)
            .filter(|start| turn_for(start.tile.x - centre, start.tile.y - centre).is_none())
        {
            let message = format!(
                "how the game turns a castle at the very centre is not known; it is left unturned for player {player}"
            );
            findings.push(codes::UNKNOWN_RULE.finding(message).with("player", player));
        }
        let keeps = sites.into_par_iter().map(|site| self.fit_at(terrain, site)).collect();
        Ok(FitReport { set: self, terrain, map: map.to_owned(), keeps, findings })
    }

    fn fit_at(&self, terrain: &Terrain, site: Site) -> Keep {
        let fits: Vec<Fit> = self.castles.iter().map(|(_, castle)| site.fit(castle)).collect();
        let turned = |further| terrain.site_at(Start { turn: (site.start().turn + further) % 4, ..site.start() });
        let is_classic = terrain.edition() == Edition::Classic;
        let others: Vec<Site> = (1..4).filter(|_| !is_classic && !self.lords.is_empty()).map(turned).collect();
        let choose = |(_, castles): &(String, Vec<usize>)| {
            let at = |site: &Site| castles.iter().map(|&index| site.fit(&self.castles[index].1)).collect();
            let turns: Vec<Vec<Fit>> = [&site].into_iter().chain(&others).map(at).collect();
            let mut choice = if is_classic { Choice::classic(&turns[0]) } else { Choice::definitive(&turns) }?;
            choice.castles.iter_mut().for_each(|index| *index = castles[*index]);
            choice.castles.sort_unstable();
            choice.castles.dedup();
            Some(choice)
        };
        Keep { choices: self.lords.iter().map(choose).collect(), fits, site }
    }
}
