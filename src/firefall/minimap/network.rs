//! The roads of a whole zone, as one mesh.

use std::collections::BTreeSet;

use super::check::{about_tile, recoded};
use super::codes;
use super::limits::ZONE_ROAD_TRIANGLES;
use super::quadtree::Area;
use super::roads::{RoadOrigin, Roads};
use super::summary::tally;
use super::zone::{Zone, earlier_twins};
use crate::report::{count, list};
use crate::{Error, Finding, Result};

impl Zone<'_> {
    /// The roads of one zoom, by default the finest that has any, and what was left out.
    ///
    /// They are in the game's coordinates if a `.zone` file lies beside the directory.
    pub fn roads(&self, zoom: Option<u32>) -> Result<(Roads, Vec<Finding>)> {
        self.require_zoom(zoom)?;
        let mut findings = self.caveats();
        let faces = tally(self.tiles.iter().map(|tile| tile.face));
        let commonest = faces.iter().max_by_key(|&(_, tiles)| tiles).map(|(&face, _)| face);
        let face = self.origin().map(|origin| origin.face).or(commonest).unwrap_or(0);
        let twins = earlier_twins(self.tiles.iter().map(|tile| (tile.face, tile.cell())));
        let placed = self.tiles.iter().enumerate().filter(|&(index, tile)| tile.face == face && twins[index].is_none());
        let cells: Vec<_> = placed.filter_map(|(index, tile)| Some((index, tile.cell()?))).collect();
        let zooms: BTreeSet<u32> = cells.iter().map(|(_, cell)| cell.zoom).collect();

        for level in zooms.into_iter().rev().filter(|&level| zoom.is_none_or(|wanted| wanted == level)) {
            let cells: Vec<_> = cells.iter().filter(|(_, cell)| cell.zoom == level).collect();
            let corner = Area::around(cells.iter().map(|&&(_, cell)| cell)).map_or([0.0; 2], Area::corner);
            let (origin, start) = match self.origin() {
                Some(origin) => (RoadOrigin::Game, origin.metres),
                None => (RoadOrigin::MapCorner, corner),
            };
            let mut roads = Roads { origin, ..Roads::default() };
            for (done, &&(index, cell)) in (1..).zip(&cells) {
                match self.open(index).and_then(|tile| tile.roads()) {
                    Ok(found) => {
                        roads.append(found.unwrap_or_default(), [0, 1].map(|at| cell.centre()[at] - start[at]))
                    }
                    Err(error) => findings.push(roads_left_out(&self.tiles[index].name, &error)),
                }
                ZONE_ROAD_TRIANGLES.check(roads.triangles.len().max(roads.vertices.len() / 3))?;
                self.context.report_progress(done, cells.len() as u64)?;
            }
            if roads.triangles.is_empty() {
                continue;
            }
            let elsewhere: Vec<_> = faces.iter().filter(|&(&other, _)| other != face).collect();
            if !elsewhere.is_empty() {
                let tiles: usize = elsewhere.iter().map(|&(_, tiles)| tiles).sum();
                let faces = list(elsewhere.iter().map(|(face, _)| face), 6);
                let message = format!("left out {} on cube face {faces}", count(tiles, "tile"));
                findings.push(codes::TILES_NOT_PLACED.finding(message).with("tiles", tiles));
            }
            return Ok((roads, findings));
        }
        let refusal = Error::refused("no tile at hand has roads");
        Err(findings.into_iter().take(3).map(|finding| finding.message).fold(refusal, Error::with_detail))
    }
}

pub(super) fn roads_left_out(name: &str, error: &Error) -> Finding {
    about_tile(name, recoded(codes::ROADS_LEFT_OUT, error))
}
