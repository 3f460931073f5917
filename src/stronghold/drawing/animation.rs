//! The build order as an animated PNG.

use std::collections::BTreeSet;

use super::board::Board;
use super::page::{draw, progress};
use crate::picture::{Animation, Colour, Picture, Rect};
use crate::stronghold::tile::TILES;
use crate::stronghold::{CastleFile, Options, Placement, Tile};
use crate::{Context, Result};

/// A longer build shows several steps a frame.
const MOST_FRAMES: usize = 150;
const FRAME_MILLISECONDS: u16 = 100;
const FINAL_MILLISECONDS: u16 = 3000;

impl CastleFile {
    /// The castle being built, up to [`Options::step`], as an APNG. A viewer without animation shows the last frame.
    pub fn animate(&self, context: &Context<'_>, options: &Options) -> Result<Vec<u8>> {
        let castle = self.castle()?;
        let last = options.step.unwrap_or(usize::MAX).min(castle.last_step());
        let building = castle.numbered_steps().filter(|(number, step)| *number < last && !step.placements.is_empty());
        let mut steps: Vec<usize> = building.map(|(number, _)| number).collect();
        steps = steps.iter().copied().step_by(steps.len().div_ceil(MOST_FRAMES).max(1)).collect();

        let page = |step: usize| draw(&castle, context.name, Some(step), options.bare, &[]);
        let (still, board) = (page(last).to_image()?, Board::of(&castle, options.bare));
        let background = page(0).without_text(&progress(0, castle.last_step())).to_image()?;
        let mut bytes = Vec::new();
        let mut animation = Animation::new(&mut bytes, &still, background, steps.len() + 1)?;
        let (mut built, mut subtitle) = (Vec::new(), None);
        let mut to_build = castle.placements().peekable();
        for (done, &step) in (1..).zip(&steps) {
            let before = built.len();
            built.extend(
                std::iter::from_fn(|| to_build.next_if(|(number, _)| *number <= step)).map(|(_, placed)| placed),
            );
            // A new tile changes the outlines of its neighbours, and those depend on theirs.
            let changed = around(built[before..].iter().flat_map(|&placed| tiles(placed)));
            let near = around(listed(&changed));
            let is_near = |placed: &Placement| tiles(*placed).any(|tile| tile.index().is_some_and(|index| near[index]));

            let mut shapes = Picture::new(still.width(), still.height(), Colour::CLEAR);
            board.placements(&mut shapes, built.iter().copied().filter(is_near), &BTreeSet::new());
            let mut areas: Vec<Rect> = listed(&changed).map(|tile| board.square(tile, 1)).collect();
            if !options.bare {
                let line = shapes.subtitle(board.left(), &progress(step, castle.last_step()));
                areas.extend(subtitle.replace(line).into_iter().chain([line]));
            }
            animation.redraw(&areas, &shapes, FRAME_MILLISECONDS)?;
            context.report_progress(done, steps.len() as u64 + 1)?;
        }
        animation.show(&still, FINAL_MILLISECONDS)?;
        animation.finish()?;
        (context.progress)(steps.len() as u64 + 1, steps.len() as u64 + 1);
        Ok(bytes)
    }
}

fn tiles(placed: Placement) -> impl Iterator<Item = Tile> {
    placed.footprint().chain(placed.yard())
}

/// For each tile of the grid, whether it is one of `tiles` or beside one.
fn around(tiles: impl Iterator<Item = Tile>) -> Vec<bool> {
    let mut grid = vec![false; TILES];
    tiles.flat_map(|tile| tile.offset(-1, -1).area(3, 3)).filter_map(Tile::index).for_each(|index| grid[index] = true);
    grid
}

fn listed(grid: &[bool]) -> impl Iterator<Item = Tile> + '_ {
    (0..TILES).filter(|&index| grid[index]).map(Tile::from_index)
}
