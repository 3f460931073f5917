//! Pictures of maps.

mod castles;
mod page;
mod relief;
mod view;

use self::page::{Page, badge};
use self::relief::Relief;
use self::view::View;
use super::file::MapFile;
use super::players::KEEP_SIDE;
use super::terrain::Terrain;
use crate::picture::{Colour, LEGEND_ROW, Picture};
use crate::report::count;
use crate::{Context, Result};

const COLUMN_WIDTH: f32 = 230.0;

/// How maps are drawn.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Draw the map and its numbered keeps, and no title or legend.
    pub bare: bool,
}

impl MapFile {
    /// A picture of the map, turned as its preview in the game's menus is, with its keeps numbered.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        let terrain = self.terrain()?;
        let view = View::whole(&terrain);
        let relief = Relief::draw(&terrain, view, false)?;
        if options.bare {
            let mut picture = Picture::from(relief.image);
            number_keeps(&mut picture, view, &terrain);
            return Ok(picture);
        }
        let mut page = Page::new(view, relief.image.clone(), COLUMN_WIDTH);
        number_keeps(&mut page.picture, page.view, &terrain);
        let (size, keeps) = (terrain.size, count(terrain.starts().len(), "keep"));
        let subtitle = format!("Stronghold Crusader {}, {size} x {size}, {keeps}", self.kind());
        page.frame(if context.name.is_empty() { self.kind() } else { context.name }, &subtitle);
        let description = self.description()?;
        if !description.trim().is_empty() {
            page.caption("DESCRIPTION");
            page.paragraph(&description, 0.0, Colour::INK, 8);
        }
        if !terrain.starts().is_empty() {
            page.caption("KEEPS");
        }
        for start in terrain.starts() {
            if let Some([x, y]) = page.next_line(LEGEND_ROW) {
                badge(&mut page.picture, [x + 7.0, y + LEGEND_ROW / 2.0], 9.0, start.player);
                page.picture.legend_label([x, y], &format!("at {}", start.tile));
            }
        }
        page.ground_legend(&relief)?;
        page.axes();
        Ok(page.picture)
    }
}

fn number_keeps(picture: &mut Picture, view: View, terrain: &Terrain) {
    terrain.starts().iter().for_each(|start| badge(picture, view.middle(start.tile, KEEP_SIDE), 15.0, start.player));
}
