//! Tells a cut file and a file from another build apart from damage.

use super::level::{Level, spread_sample};
use super::stored::{self, HEADER_LEN, LONGEST_TILE, TileMode};
use super::table::TileRow;
use super::tile::TILE_LEN;

const PROBES: usize = 16;
/// Would-be headers tried in one probe. Real data has one or two.
const STARTS_A_PROBE: usize = 4;
/// A row that claims more than this is wrong itself, wherever the file ends.
const PLAUSIBLE_SIZE: u32 = 1 << 20;

/// Whether the file was written for another index, judging by the `suspects` among its `total` rows.
///
/// Damage destroys tiles. Another build's file is full of sound tiles that are not the ones listed.
pub(super) fn is_foreign(level: Level<'_>, suspects: &[TileRow], total: usize) -> bool {
    let starting_inside: Vec<TileRow> = suspects.iter().copied().filter(|row| row.offset < level.file.size()).collect();
    let probes = spread_sample(&starting_inside, PROBES);
    let hits: Vec<usize> = probes.iter().filter_map(|&row| other_tile_in(level, row)).collect();
    // Builds may begin alike, but from the first difference on their tiles start in other places.
    let displaced = hits.iter().filter(|&&start| start > 0).count();
    !hits.is_empty() && hits.len() * 3 >= probes.len() && (displaced >= 3 || suspects.len() * 2 > total)
}

/// Where, within the row's bytes, a sound tile starts that is not the row's own.
fn other_tile_in(level: Level<'_>, row: TileRow) -> Option<usize> {
    let searched = LONGEST_TILE.min(row.size as usize);
    let length = (level.file.size() - row.offset).min((searched + LONGEST_TILE) as u64) as usize;
    let bytes = level.file.read_range(row.offset, length).ok()?;
    let starts = (0..searched.min(length)).filter(|&start| stored::read_header(&bytes[start..]).is_ok());
    for start in starts.take(STARTS_A_PROBE) {
        let Ok(unpacked) = stored::unpack(&bytes[start..]) else { continue };
        if start == 0 && unpacked.tile.crc() == row.crc {
            return None;
        }
        // A plain tile in its own place unpacks however damaged it is.
        let proves_nothing =
            unpacked.mode == TileMode::Plain && start == 0 && row.size as usize >= HEADER_LEN + TILE_LEN;
        if unpacked.clean && !proves_nothing {
            return Some(start);
        }
    }
    None
}

/// Whether this row, which ends outside its file, would be sound in a longer one.
pub(super) fn is_plausible(row: TileRow) -> bool {
    row.size <= PLAUSIBLE_SIZE && row.offset < 1 << 48
}

/// Whether the file has lost its end, rather than a few rows pointing astray.
pub(super) fn is_cut(level: Level<'_>) -> bool {
    let rows = || level.table.tiles().map(|(_, row)| row);
    let outside = || rows().filter(|&row| !level.holds(row) && is_plausible(row));
    let last_inside = rows().filter(|&row| level.holds(row)).max_by_key(|row| row.offset);
    let size = level.file.size();
    let ends_in_a_tile =
        outside().any(|row| row.offset <= size && last_inside.is_none_or(|last| row.offset > last.offset));
    // The cut may also fall among bytes that no row uses.
    ends_in_a_tile || (outside().nth(1).is_some() && last_inside.is_none_or(|last| last.end() < size))
}
