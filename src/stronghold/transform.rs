//! Turning, mirroring and shifting a whole castle.

use super::ground::Ground;
use super::rules::{at_tile, blocked_yards, located};
use super::{Castle, GRID, Item, Loss, Placement, Tile};
use crate::{Finding, Result};

/// A way to move a whole castle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transform {
    /// A quarter turn anticlockwise about the grid's centre, as the game is reported to turn a castle.
    /// It takes (x, y) to (y, 99 - x), and swaps gates A and B.
    QuarterTurn,
    /// Left and right change places.
    MirrorX,
    /// Top and bottom change places.
    MirrorY,
    /// So many tiles to the right and down.
    Shift(i32, i32),
}

impl Transform {
    /// Where the top left of a square of this side ends up.
    fn apply(self, tile: Tile, side: i32) -> Tile {
        let flip = |at: i32| (GRID - side).saturating_sub(at);
        match self {
            Self::QuarterTurn => Tile::new(tile.y, flip(tile.x)),
            Self::MirrorX => Tile::new(flip(tile.x), tile.y),
            Self::MirrorY => Tile::new(tile.x, flip(tile.y)),
            Self::Shift(right, down) => tile.offset(right, down),
        }
    }

    fn place(self, Placement { item, tile }: Placement) -> Placement {
        (if self == Self::QuarterTurn { item.turned() } else { item }).at(self.apply(tile, item.side()))
    }
}

impl Castle {
    /// Applies `transforms` in order to every item and marker. What would leave the grid is a loss.
    ///
    /// A file has each yard on a fixed side of its building, so a yard cannot follow. The findings name each that now collides.
    pub fn transform(&mut self, transforms: &[Transform], loss: Loss) -> Result<Vec<Finding>> {
        let (mut moved, mut findings) = (self.clone(), Vec::new());
        for (number, step) in (1..).zip(&mut moved.steps) {
            step.placements.retain_mut(|placed| {
                let old = *placed;
                *placed = transforms.iter().fold(old, |placed, transform| transform.place(placed));
                if !placed.is_on_grid() {
                    let message = format!("the {old} in step {number} leaves the grid, and is dropped");
                    let finding = if old.item == Item::RESERVED {
                        Finding::warning("off-grid", message)
                    } else {
                        Finding::error("off-grid", message)
                    };
                    findings.push(located(finding, number, old.tile));
                }
                placed.is_on_grid()
            });
        }
        moved.markers.retain_mut(|marker| {
            let old = marker.tile;
            marker.tile = transforms.iter().fold(old, |tile, transform| transform.apply(tile, 1));
            if !marker.tile.is_on_grid() {
                let message = format!("the {} marker at {old} leaves the grid, and is dropped", marker.kind);
                findings.push(at_tile(Finding::error("off-grid", message), old));
            }
            marker.tile.is_on_grid()
        });
        loss.settle(&mut findings, |things| format!("{things} would leave the grid"))?;
        findings.extend(blocked_yards(&Ground::new(&moved)));
        *self = moved;
        Ok(findings)
    }
}
