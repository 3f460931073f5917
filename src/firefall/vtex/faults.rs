//! Puts unusable tiles into words: one by one while they are few, summed up when they are many.

use std::collections::BTreeMap;

use super::codes;
use super::level::Level;
use super::set::TextureSet;
use super::stored::TileFault;
use super::survey::Basis;
use crate::firefall::AssetId;
use crate::report::{Value, count, grouped, list};
use crate::{Code, Finding};

const ROWS_IN_SUMMARY: usize = 1000;
const ASSETS_IN_WORDS: usize = 6;

/// A row and what is wrong with its tile.
pub(super) type Fault = (u32, TileFault);

fn code(fault: TileFault) -> Code {
    match fault {
        TileFault::OutsideFile => codes::TILE_OUTSIDE_FILE,
        TileFault::BitCoded => codes::TILE_MODE_UNSUPPORTED,
        TileFault::UnknownMode(_) => codes::TILE_MODE_UNKNOWN,
        _ => codes::TILE_DAMAGED,
    }
}

/// Up to `most_single` tiles of one kind each get a finding.
pub(super) fn describe(set: &TextureSet, level: Level<'_>, faults: &[Fault], most_single: usize) -> Vec<Finding> {
    let mut by_code: BTreeMap<&str, Vec<Fault>> = BTreeMap::new();
    faults.iter().for_each(|&fault| by_code.entry(code(fault.1).name).or_default().push(fault));
    let mut findings = Vec::new();
    for mut faults in by_code.into_values() {
        faults.sort_unstable_by_key(|&(row, _)| row);
        if faults.len() <= most_single {
            findings.extend(faults.iter().map(|&fault| single(set, level, fault)));
        } else {
            findings.push(summed(set, level, &faults));
        }
        let fix = match faults[0].1 {
            TileFault::BitCoded => {
                "build 1962 is reported not to use this mode; such tiles may well be intact".to_owned()
            }
            TileFault::OutsideFile => "the index is damaged here, or belongs to another build".to_owned(),
            _ if faults.len() > 1 && faults.len() == level.table.tiles().count() => {
                format!("no tile matches, so {} may also be from another build, or be some other file", level.name)
            }
            _ => format!("take {} from another copy of the same build", level.name),
        };
        if let Some(last) = findings.last_mut() {
            last.fix = Some(fix);
        }
    }
    findings
}

fn single(set: &TextureSet, level: Level<'_>, (row, fault): Fault) -> Finding {
    let position = set.position_of(level, row);
    let place = position.map(|[x, y]| format!(" (x {x}, y {y})")).unwrap_or_default();
    let assets = set.assets_of(level, &[row]);
    let message = format!("level {}, row {row}{place}: {fault}{}", level.number, affecting(&assets));
    code(fault)
        .finding(message)
        .with("level", level.number)
        .with("row", row)
        .with("x", position.map(|[x, _]| x))
        .with("y", position.map(|[_, y]| y))
        .with("offset", level.table.get(row).map(|tile| tile.offset))
        .with("assets", asset_list(&assets))
}

fn summed(set: &TextureSet, level: Level<'_>, faults: &[Fault]) -> Finding {
    let rows: Vec<u32> = faults.iter().map(|&(row, _)| row).collect();
    let assets = set.assets_of(level, &rows);
    let (first_row, first_fault) = faults[0];
    let message = format!(
        "level {}: {} of {} cannot be used, from row {first_row} ({first_fault}) to row {}{}",
        level.number,
        grouped(rows.len()),
        count(level.table.tiles().count(), "tile"),
        rows[rows.len() - 1],
        affecting(&assets),
    );
    code(first_fault)
        .finding(message)
        .with("level", level.number)
        .with("tiles", rows.len())
        .with("rows", rows.iter().copied().take(ROWS_IN_SUMMARY).collect::<Value>())
        .with("assets", asset_list(&assets))
}

/// The end of a message that names the assets, if there are any.
pub(super) fn affecting(assets: &[AssetId]) -> String {
    match assets {
        [] => String::new(),
        [only] => format!("; this affects asset {only}"),
        _ => format!("; this affects assets {}", list(assets, ASSETS_IN_WORDS)),
    }
}

pub(super) fn asset_list(assets: &[AssetId]) -> Value {
    assets.iter().map(|asset| asset.number()).collect()
}

impl TextureSet {
    /// Where a row's tile lies, unless the order of rows is only a guess.
    fn position_of(&self, level: Level<'_>, row: u32) -> Option<[u32; 2]> {
        let survey = self.survey();
        survey.layout.order.position(row, level.table.side()).filter(|_| survey.order_basis != Basis::Assumed)
    }

    /// The assets that these tiles belong to, unless that would be only a guess.
    pub(super) fn assets_of(&self, level: Level<'_>, rows: &[u32]) -> Vec<AssetId> {
        if self.survey().locates_assets() {
            self.index().assets_in(self.fit(), self.layout(), level.number, rows)
        } else {
            Vec::new()
        }
    }
}
