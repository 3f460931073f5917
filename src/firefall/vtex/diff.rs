//! Which images and tiles changed between two builds. Only the indexes are read: a tile is known by its checksum.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::faults::asset_list;
use super::grid::{LEVELS, Layout, RowOrder};
use super::index::{ImageRecord, Index};
use super::seams::Tally;
use super::survey::{LayoutOverrides, Survey};
use super::table::TileTable;
use crate::Result;
use crate::report::{Change, Value, count, list};

impl Index {
    /// What changed from this index to `other`. Tiles that only moved within their file have not changed.
    pub fn diff(&self, other: &Self) -> Result<Vec<Change>> {
        let survey = |index| Survey::new(index, &Tally::default(), LayoutOverrides::default());
        let (old_survey, new_survey) = (survey(self), survey(other));
        let (mut changes, kept) = image_changes(self, other);
        let mut tile_changes = Vec::new();
        let mut repainted = Repainted { images: vec![None; other.images.len()], explained: HashSet::new() };
        if old_survey.layout.order != new_survey.layout.order
            && old_survey.locates_assets()
            && new_survey.locates_assets()
        {
            let [old, new] = [old_survey, new_survey].map(|survey| survey.layout.order.to_string());
            tile_changes.push(
                Change::new("order-changed", format!("the row order seems to have changed from {old} to {new}"))
                    .with("old", old)
                    .with("new", new),
            );
        }
        let orders = match tile_changes.is_empty() {
            true => [new_survey.layout.order; 2],
            false => [old_survey.layout.order, new_survey.layout.order],
        };
        for level in 0..LEVELS {
            let rows = match [self.table(level), other.table(level)] {
                [Ok(old), Ok(new)] => RowChanges::new([old, new], orders),
                _ if self.tables[level].packed == other.tables[level].packed => continue,
                [Err(error), _] | [_, Err(error)] => {
                    let message = format!("level {level} cannot be compared: {}", error.message());
                    tile_changes.push(Change::new("table-unreadable", message).with("level", level));
                    continue;
                }
            };
            rows.describe(level, &mut tile_changes);
            if new_survey.locates_assets() {
                repainted.add_level(other, new_survey.layout, level, &rows)?;
            }
        }
        changes.extend(kept.into_iter().filter_map(|number| repainted.change(number, &other.images[number])));
        changes.extend(tile_changes);
        if self.trailing != other.trailing {
            changes.push(Change::new("trailing-bytes-changed", "the bytes after the last table changed"));
        }
        Ok(changes)
    }
}

/// The changes to the records, and the new numbers of the images that stayed in their place.
fn image_changes(old: &Index, new: &Index) -> (Vec<Change>, Vec<usize>) {
    // An image is known by its assets. Where several share them, those in the same place pair up first.
    let mut unpaired: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for (number, image) in old.images.iter().enumerate() {
        unpaired.entry((image.hashes, image.offset)).or_default().push_back(number);
    }
    let in_place: Vec<_> =
        new.images.iter().map(|image| unpaired.get_mut(&(image.hashes, image.offset))?.pop_front()).collect();
    let mut elsewhere: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    unpaired.into_iter().for_each(|((hashes, _), numbers)| elsewhere.entry(hashes).or_default().extend(numbers));

    let (mut changes, mut kept) = (Vec::new(), Vec::new());
    for (number, (image, in_place)) in new.images.iter().zip(in_place).enumerate() {
        kept.extend(in_place.map(|_| number));
        let Some(before) = in_place.or_else(|| elsewhere.get_mut(&image.hashes)?.pop_front()) else {
            changes.push(
                about("image-added", number, image, &format!("was added at {:?}", image.offset))
                    .with("new", image.offset),
            );
            continue;
        };
        let before = &old.images[before];
        if before.offset != image.offset {
            let what = format!("moved from {:?} to {:?}", before.offset, image.offset);
            changes
                .push(about("image-moved", number, image, &what).with("old", before.offset).with("new", image.offset));
        }
        let fields = [
            ("transform", before.transform.map(f32::to_bits) != image.transform.map(f32::to_bits)),
            ("bounds", before.bounds != image.bounds),
            ("crc", before.crc != image.crc),
        ];
        let fields: Vec<&str> = fields.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
        if !fields.is_empty() {
            changes.push(
                about("image-changed", number, image, &format!("changed its {}", list(&fields, 3)))
                    .with("fields", fields),
            );
        }
    }
    let mut removed: Vec<usize> = elsewhere.into_values().flatten().collect();
    removed.sort_unstable();
    changes
        .extend(removed.into_iter().map(|number| about("image-removed", number, &old.images[number], "was removed")));
    (changes, kept)
}

fn about(code: &'static str, number: usize, image: &ImageRecord, what: &str) -> Change {
    let assets: Vec<_> = image.assets().into_iter().flatten().collect();
    let change = Change::new(code, format!("{} {what}", image.name(number)));
    change.with("image", number).with("assets", asset_list(&assets))
}

/// The rows of one level that differ, numbered as in the new table.
struct RowChanges {
    added: Vec<u32>,
    removed: Vec<u32>,
    changed: Vec<u32>,
    row_counts: [u32; 2],
}

impl RowChanges {
    fn new([old, new]: [&TileTable; 2], [old_order, new_order]: [RowOrder; 2]) -> Self {
        let [old_side, new_side] = [old.side(), new.side()];
        let mut changes = Self {
            added: Vec::new(),
            removed: Vec::new(),
            changed: Vec::new(),
            row_counts: [old.row_count(), new.row_count()],
        };
        let mut in_old = vec![false; new.row_count() as usize];
        for (old_row, before) in old.tiles() {
            let row = old_order
                .position(old_row, old_side)
                .map_or(Some(old_row), |position| new_order.row(position, new_side));
            match row.and_then(|row| Some((row, new.get(row)?))) {
                Some((row, after)) => {
                    in_old[row as usize] = true;
                    changes.changed.extend((after.crc != before.crc).then_some(row));
                }
                None => changes.removed.push(row.unwrap_or(old_row)),
            }
        }
        changes.added.extend(new.tiles().map(|(row, _)| row).filter(|&row| !in_old[row as usize]));
        changes.changed.sort_unstable();
        changes.removed.sort_unstable();
        changes
    }

    fn describe(&self, level: usize, changes: &mut Vec<Change>) {
        let [old, new] = self.row_counts;
        if old != new {
            let message = format!("level {level}: the table went from {} to {}", count(old, "row"), count(new, "row"));
            changes.push(Change::new("table-resized", message).with("level", level).with("old", old).with("new", new));
        }
        let kinds = [
            ("tiles-added", "added", &self.added),
            ("tiles-removed", "removed", &self.removed),
            ("tiles-changed", "changed", &self.changed),
        ];
        for (code, verb, rows) in kinds.into_iter().filter(|(.., rows)| !rows.is_empty()) {
            let noun = if rows.len() == 1 { "row" } else { "rows" };
            let message = format!("level {level}: {} {verb} ({noun} {})", count(rows.len(), "tile"), list(rows, 6));
            let listed: Value = rows.iter().copied().collect();
            changes
                .push(Change::new(code, message).with("level", level).with("tiles", rows.len()).with("rows", listed));
        }
    }
}

/// Which images the changed tiles belong to.
struct Repainted {
    /// For each image, the sharpest level at which tiles of it changed, and how many.
    images: Vec<Option<(usize, u32)>>,
    /// Tiles of the next level that lie over changed ones. They are shared with neighbours, and tell nothing new.
    explained: HashSet<[u32; 2]>,
}

impl Repainted {
    fn add_level(&mut self, index: &Index, layout: Layout, level: usize, rows: &RowChanges) -> Result<()> {
        let side = index.table(level)?.side();
        let rows = [&rows.added, &rows.removed, &rows.changed].into_iter().flatten();
        let placed = rows.filter_map(|&row| Some((row, layout.order.position(row, side)?)));
        let news = placed.clone().filter(|(_, position)| !self.explained.contains(position)).map(|(row, _)| row);
        for (image, tiles) in self.images.iter_mut().zip(index.tiles_by_image(layout, level, news)) {
            *image = image.or((tiles > 0).then_some((level, tiles)));
        }
        self.explained = placed.map(|(_, position)| position.map(|at| at / 2)).collect();
        Ok(())
    }

    fn change(&self, number: usize, image: &ImageRecord) -> Option<Change> {
        let (level, tiles) = self.images[number]?;
        let what = format!("has {} at level {level}", count(tiles, "changed tile"));
        Some(about("image-tiles-changed", number, image, &what).with("level", level).with("tiles", tiles))
    }
}
