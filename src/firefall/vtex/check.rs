//! Is this set whole, and does it match its index?

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::codes;
use super::diagnosis;
use super::faults::{self, Fault, affecting, asset_list};
use super::grid::LEVELS;
use super::level::{BATCH, Level, Scratch};
use super::set::{TextureSet, levels_in_words};
use super::stored::TileFault;
use super::table::{TileRow, TileTable};
use crate::report::{byte_size, count, grouped};
use crate::{Context, ErrorKind, Finding, Result, Severity};

/// An ordinary install has this level and the coarser ones. The sharper ones were streamed.
const FIRST_INSTALLED_LEVEL: usize = 3;
/// With this many loose ends, in most of a level, they are its encoder's habit and not damage.
const HABITUAL_LOOSE_ENDS: usize = 8;
/// More images than this with one oddity, or tiles of one level with one kind of fault, are summed up.
const MOST_SINGLE: usize = 50;

pub(super) fn check(set: &TextureSet, quick: bool, context: &Context<'_>) -> Result<Vec<Finding>> {
    let mut findings = check_index(set);
    findings.extend(missing_levels(set));
    let total: u64 = set.levels_at_hand().map(|level| level.table.tiles().count() as u64).sum();
    let done = AtomicU64::new(0);
    let advance =
        |tiles: usize| context.report_progress(done.fetch_add(tiles as u64, Ordering::Relaxed) + tiles as u64, total);
    for level in set.levels_at_hand() {
        let faults = if quick { outside_file(level) } else { unpack_level(level, &advance)? };
        findings.extend(judge_level(set, level, faults, quick));
    }
    // Without a tile to look at, an unclear layout is no news.
    let has_tiles = set.levels_at_hand().any(|level| level.table.tiles().next().is_some());
    let about_layout = set.layout_findings(MOST_SINGLE).into_iter();
    findings.extend(about_layout.filter(|finding| has_tiles || finding.code != codes::LAYOUT_UNCLEAR.name));
    Ok(findings)
}

fn check_index(set: &TextureSet) -> Vec<Finding> {
    let mut findings = Vec::new();
    for level in 0..LEVELS {
        let usual = TileTable::usual_rows(level);
        let finding = match set.index().table(level) {
            Ok(table) if table.row_count() == usual => continue,
            Ok(table) => {
                let message = format!(
                    "the tile table of level {level} has {}, not {}",
                    count(table.row_count(), "row"),
                    grouped(usual)
                );
                // A block that was cut short can unpack without complaint, but hardly to a square.
                let is_square = table.side().pow(2) == table.row_count();
                let severity = if is_square { Severity::Warning } else { Severity::Error };
                codes::TABLE_ROW_COUNT.finding(message).with_severity(severity).with("rows", table.row_count())
            }
            Err(error) => {
                let code = if error.kind() == ErrorKind::Limit { codes::TABLE_TOO_LARGE } else { codes::TABLE_DAMAGED };
                Finding { code: code.name, ..Finding::from(&error) }
                    .with_fix("this level cannot be read; take the index from another copy of the same build")
            }
        };
        findings.push(finding.with("level", level));
    }
    let trailing = set.index().trailing.len();
    if trailing > 0 {
        findings.push(
            codes::INDEX_TRAILING_BYTES
                .finding(format!("the index has {} after its last table", count(trailing, "byte")))
                .with("size", trailing),
        );
    }
    findings
}

/// The levels that list tiles but have no file.
fn absent_levels(set: &TextureSet) -> Vec<(usize, &TileTable)> {
    set.index()
        .readable_tables()
        .filter(|(level, table)| set.file(*level).is_none() && table.tiles().next().is_some())
        .collect()
}

/// Which levels are here and what the others would add, in plain words.
pub(super) fn levels_sentence(set: &TextureSet) -> String {
    let here: Vec<usize> = (0..LEVELS).filter(|&level| set.file(level).is_some()).collect();
    let absent = absent_levels(set);
    let numbers: Vec<usize> = absent.iter().map(|&(level, _)| level).collect();
    let verb = if here.len() > 1 { "are" } else { "is" };
    let present = format!("{} {verb} here", levels_in_words(&here));
    let Some(&sharpest_absent) = numbers.first() else { return present };
    let ordinary =
        if here.iter().copied().eq(FIRST_INSTALLED_LEVEL..LEVELS) { ", as in an ordinary install" } else { "" };
    let tiles: usize = absent.iter().map(|(_, table)| table.tiles().count()).sum();
    let bytes: u64 = absent.iter().map(|(_, table)| table.stored_bytes()).sum();
    let gain = match here.first() {
        None => "hold all the pictures".to_owned(),
        Some(&sharpest) if sharpest > sharpest_absent => {
            format!("make every picture {} times as wide and as high", 1 << (sharpest - sharpest_absent))
        }
        Some(_) => "add only smaller copies of the same pictures".to_owned(),
    };
    format!(
        "{present}{ordinary}; {} ({}, {}) would {gain}",
        levels_in_words(&numbers),
        count(tiles, "tile"),
        byte_size(bytes)
    )
}

fn missing_levels(set: &TextureSet) -> Option<Finding> {
    let missing: Vec<usize> = absent_levels(set).into_iter().map(|(level, _)| level).collect();
    let fix = match *missing.last()? < FIRST_INSTALLED_LEVEL {
        true => {
            "the game streamed levels 0 to 2 from a server that is gone; a copy fits only if it is of the same build"
        }
        false => "an install has levels 3 to 6 in system/vt; put them beside the index",
    };
    Some(
        codes::LEVEL_MISSING
            .finding(levels_sentence(set))
            .with_fix(fix)
            .with("missing", missing)
            .with("present", set.levels()),
    )
}

fn outside_file(level: Level<'_>) -> Vec<Fault> {
    level.table.tiles().filter(|&(_, tile)| !level.holds(tile)).map(|(row, _)| (row, TileFault::OutsideFile)).collect()
}

fn unpack_level(level: Level<'_>, advance: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<Vec<Fault>> {
    let mut rows: Vec<u32> = level.table.tiles().map(|(row, _)| row).collect();
    rows.sort_unstable_by_key(|&row| (level.table.get(row).map(|tile| tile.offset), row));
    // Bridging hands the batches out in file order, so a spinning disk reads straight through.
    let faults = rows.chunks(BATCH).par_bridge().map_init(Scratch::default, |scratch, rows| {
        let tiles: Vec<TileRow> = rows.iter().filter_map(|&row| level.table.get(row)).collect();
        let mut faults = Vec::new();
        level.unpack_each(&tiles, scratch, |number, unpacked| {
            let fault = unpacked.map_or_else(Some, |unpacked| (!unpacked.clean).then_some(TileFault::LooseEnd));
            faults.extend(fault.map(|fault| (rows[number], fault)));
        });
        advance(rows.len()).map(|()| faults)
    });
    let mut faults = faults.collect::<Result<Vec<_>>>()?.concat();
    faults.sort_unstable_by_key(|&(row, _)| row);
    Ok(faults)
}

fn judge_level(set: &TextureSet, level: Level<'_>, mut faults: Vec<Fault>, quick: bool) -> Vec<Finding> {
    let tiles = || level.table.tiles().map(|(_, tile)| tile);
    let (total, size) = (tiles().count(), level.file.size());
    let listed_size =
        tiles().filter(|&tile| diagnosis::is_plausible(tile) || level.holds(tile)).map(TileRow::end).max().unwrap_or(0);
    let about_file =
        |finding: Finding| finding.with("level", level.number).with("size", size).with("expected_size", listed_size);
    let mut findings = Vec::new();

    let loose_ends = faults.iter().filter(|fault| fault.1 == TileFault::LooseEnd).count();
    if loose_ends >= HABITUAL_LOOSE_ENDS && loose_ends * 2 > total {
        faults.retain(|fault| fault.1 != TileFault::LooseEnd);
        let message = format!(
            "level {}: the LZMA data of {} ends in an unusual way; the pixels are intact",
            level.number,
            count(loose_ends, "tile")
        );
        findings.push(codes::TILE_STREAM_END.finding(message).with("level", level.number).with("tiles", loose_ends));
    }

    let suspects: Vec<TileRow> = match quick && size != listed_size {
        true => tiles().collect(),
        false => faults.iter().filter_map(|&(row, _)| level.table.get(row)).collect(),
    };
    if diagnosis::is_foreign(level, &suspects, total) {
        let extent = if quick {
            String::new()
        } else {
            format!(" ({} of {} match)", grouped(total - faults.len()), grouped(total))
        };
        let message = format!(
            "{} seems to be from another build: it holds sound tiles, but not the ones that this index lists{extent}",
            level.name
        );
        findings.push(
            about_file(codes::LEVEL_OTHER_BUILD.finding(message))
                .with_fix("keep the file, and use it with the index of its own build"),
        );
        return findings;
    }

    if diagnosis::is_cut(level) {
        let is_lost = |&(row, fault): &Fault| {
            fault == TileFault::OutsideFile && level.table.get(row).is_some_and(diagnosis::is_plausible)
        };
        let lost: Vec<u32> = faults.extract_if(.., |fault| is_lost(fault)).map(|(row, _)| row).collect();
        let assets = set.assets_of(level, &lost);
        let message = format!(
            "{} is cut off: it has {} of {} bytes, and lacks {} of {}{}",
            level.name,
            grouped(size),
            grouped(listed_size),
            grouped(lost.len()),
            count(total, "tile"),
            affecting(&assets)
        );
        let finding =
            about_file(codes::LEVEL_CUT.finding(message)).with("tiles", lost.len()).with("assets", asset_list(&assets));
        findings.push(finding.with_fix("the download or the copy is incomplete; fetch the file again"));
    } else if size > listed_size && faults.is_empty() {
        let message = format!("{} has {} after its last tile", level.name, count(size - listed_size, "unused byte"));
        findings.push(about_file(codes::LEVEL_UNUSED_BYTES.finding(message)));
    }
    findings.extend(faults::describe(set, level, &faults, MOST_SINGLE));
    findings
}
