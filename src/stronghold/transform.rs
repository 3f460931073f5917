//! Turning, mirroring and shifting a whole castle.

use serde::Deserialize;

use super::aivjson::Origin;
use super::codes;
use super::findings::{dropping_marker, dropping_one};
use super::ground::Ground;
use super::rules::blocked_yards;
use super::{Castle, CastleFile, Edition, GRID, Item, Loss, Options, Placement, Tile};
use crate::Severity;
use crate::{Converted, Finding, Result};

/// A way to move a whole castle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
        let mut moved = self.clone();
        let findings = transform(&mut moved, &mut Vec::new(), transforms, loss)?;
        *self = moved;
        Ok(findings)
    }
}

impl CastleFile {
    /// The file for `edition` after [`Castle::transform`], which here also moves what an `.aiv` holds in step 0.
    pub fn transform(&self, transforms: &[Transform], edition: Edition, options: &Options) -> Result<Converted> {
        let old = self.sound_plan()?;
        let mut plan = old.clone();
        let mut findings = transform(&mut plan.castle, &mut plan.stepless, transforms, options.loss)?;
        let mut converted = match plan.castle == old.castle && plan.stepless == old.stepless {
            true => self.convert_plan(plan, edition, options)?,
            false => self.rewrite(plan, edition, options, Origin::Transformed)?,
        };
        findings.append(&mut converted.findings);
        Ok(Converted { findings, ..converted })
    }
}

fn transform(
    castle: &mut Castle,
    stepless: &mut Vec<Placement>,
    transforms: &[Transform],
    loss: Loss,
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let steps = [stepless].into_iter().chain(castle.steps.iter_mut().map(|step| &mut step.placements));
    for (number, placements) in steps.enumerate() {
        placements.retain_mut(|placed| {
            let old = *placed;
            *placed = transforms.iter().fold(old, |placed, transform| transform.place(placed));
            if placed.is_on_grid() {
                return true;
            } else if old.item == Item::DUMMY {
                // Its position means nothing, so it can stay.
                *placed = old;
                return true;
            }
            let message = format!("the {old} in step {number} leaves the grid, and is dropped");
            let finding = match old.item == Item::RESERVED {
                true => codes::OFF_GRID.finding(message).with_severity(Severity::Warning),
                false => codes::OFF_GRID.finding(message),
            };
            findings.push(dropping_one(finding, number, old));
            false
        });
    }
    castle.markers.retain_mut(|marker| {
        let old = *marker;
        marker.tile = transforms.iter().fold(old.tile, |tile, transform| transform.apply(tile, 1));
        if !marker.tile.is_on_grid() {
            let message = format!("the {} marker at {} leaves the grid, and is dropped", old.kind, old.tile);
            findings.push(dropping_marker(codes::OFF_GRID.finding(message), old));
        }
        marker.tile.is_on_grid()
    });
    loss.settle(&mut findings, |things| format!("{things} would leave the grid"))?;
    findings.extend(blocked_yards(&Ground::new(castle)));
    Ok(findings)
}
