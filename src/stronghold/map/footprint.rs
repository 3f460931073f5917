//! A castle as the game's placement test sees it.

use std::collections::HashMap;

use crate::Result;
use crate::stronghold::tile::TILES;
use crate::stronghold::{AivFile, Castle, CastleFile, Item, Placement, Tile};

/// The sections of an `.aiv` that hold each tile's item and step.
const GRIDS: [u32; 2] = [2007, 2008];
/// Ids up to this are the empty tile and the grid's border.
const LAST_UNTESTED_ID: u16 = 1;

/// The tiles that a castle takes up, each with what stands on it. It is made once, and tried at any number of keeps.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Footprint {
    /// In the order of the grid.
    pub(super) spots: Vec<Spot>,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    /// The tile's place in the grid.
    pub(super) index: u16,
    pub(super) piece: u16,
}

impl Spot {
    pub(super) fn tile(self) -> Tile {
        Tile::from_index(self.index.into())
    }
}

/// A building, its yard, or all that one step paints with one item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    pub(super) step: u32,
    /// What is painted has the place of its first tile.
    pub(super) placed: Placement,
    pub(super) is_yard: bool,
}

/// A grid of pieces, in which the last one laid on a tile has it.
struct Canvas {
    pieces: Vec<Piece>,
    /// One more than the index of each tile's piece, or 0.
    owners: Vec<u32>,
}

impl Canvas {
    fn of(castle: &Castle) -> Self {
        let mut canvas = Self { pieces: Vec::new(), owners: vec![0; TILES] };
        let placements = || {
            let steps = (1..).zip(&castle.steps);
            steps.flat_map(|(step, placements)| placements.placements.iter().map(move |&placed| (step, placed)))
        };
        for (step, placed) in placements().filter(|(_, placed)| placed.item.side() > 1) {
            canvas.lay(Piece { step, placed, is_yard: true }, placed.yard());
        }
        for (step, placed) in placements().filter(|(_, placed)| placed.item.takes_ground()) {
            canvas.lay(Piece { step, placed, is_yard: false }, placed.footprint());
        }
        canvas
    }

    fn lay(&mut self, piece: Piece, tiles: impl Iterator<Item = Tile>) {
        let goes_on = |last: &Piece| (last.step, last.placed.item) == (piece.step, piece.placed.item);
        if !(self.pieces.last().is_some_and(goes_on) && piece.placed.item.is_painted()) {
            self.pieces.push(piece);
        }
        let owner = self.pieces.len() as u32;
        tiles.filter_map(Tile::index).for_each(|index| self.owners[index] = owner);
    }

    /// Makes every tile what the file's grids say, also where they describe no whole building.
    fn follow(&mut self, file: &AivFile) -> Option<()> {
        let [items, steps] = GRIDS.map(|id| file.sections().iter().find(|section| section.id() == id));
        let tiles = items?.data().as_chunks().0.iter().zip(steps?.data().as_chunks().0);
        let mut strays = HashMap::new();
        for (index, (owner, (id, step))) in self.owners.iter_mut().zip(tiles).enumerate() {
            let (id, step) = (u16::from_le_bytes(*id), u32::from_le_bytes(*step));
            if id <= LAST_UNTESTED_ID {
                *owner = 0;
                continue;
            }
            let item = Item::from_aiv_id(id);
            let is_right = |piece: &Piece| {
                piece.step == step && item == if piece.is_yard { Item::RESERVED } else { piece.placed.item }
            };
            if !self.pieces.get((*owner as usize).wrapping_sub(1)).is_some_and(is_right) {
                *owner = *strays.entry((step, id)).or_insert_with(|| {
                    self.pieces.push(Piece { step, placed: item.at(Tile::from_index(index)), is_yard: false });
                    self.pieces.len() as u32
                });
            }
        }
        Some(())
    }

    /// Keeps only the pieces that still have a tile, of which there are no more than tiles.
    fn finish(self) -> Footprint {
        let (mut footprint, mut kept) = (Footprint::default(), vec![None; self.pieces.len()]);
        footprint.spots.reserve_exact(self.owners.iter().filter(|&&owner| owner > 0).count());
        for (index, &owner) in (0..).zip(&self.owners).filter(|(_, owner)| **owner > 0) {
            let piece = *kept[owner as usize - 1].get_or_insert_with(|| {
                footprint.pieces.push(self.pieces[owner as usize - 1]);
                footprint.pieces.len() as u16 - 1
            });
            footprint.spots.push(Spot { index, piece });
        }
        footprint.pieces.shrink_to_fit();
        footprint
    }
}

impl Footprint {
    /// That of a castle laid on a grid, with its yards. Where items overlap, the later one has the tile.
    pub fn of_castle(castle: &Castle) -> Self {
        Canvas::of(castle).finish()
    }

    /// That of the castle in a file. An `.aiv` gives its grids exactly as they are stored, as the game tests them.
    pub fn of_file(file: &CastleFile) -> Result<Self> {
        let CastleFile::Aiv(aiv) = file else { return Ok(Self::of_castle(&file.castle()?)) };
        aiv.ensure_plan_sound()?;
        let mut canvas = Canvas::of(&file.plan()?.castle);
        canvas.follow(aiv);
        Ok(canvas.finish())
    }

    pub(super) fn piece(&self, spot: Spot) -> Piece {
        self.pieces[usize::from(spot.piece)]
    }
}
