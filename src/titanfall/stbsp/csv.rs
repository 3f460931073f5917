//! Every entry as a row of CSV.

use std::io::Write;

use rayon::prelude::*;

use super::column::is_usable_scale;
use super::limits::CSV_BYTES;
use super::material::name_of;
use super::{Cell, Entry, StbspFile};
use crate::Result;
use crate::report::Table;

/// About what a row takes besides the material's name.
const NUMBER_BYTES: usize = 24;
/// Cells are written in rounds, so that only the text of one round is in memory twice.
const CELLS_A_ROUND: usize = 512;

impl StbspFile {
    /// Sorted by cell, material and bin, so that every form of the same histograms gives the same text.
    pub(super) fn to_csv(&self) -> Result<Vec<u8>> {
        let materials = self.materials();
        let indices = 0..self.version.most_materials() as u16;
        let names: Vec<String> = indices.map(|index| Table::csv_text(&name_of(&materials, index))).collect();
        let cells = self.sorted_cells();
        let rows = cells.iter().flat_map(Cell::stored);
        let size: u64 = rows.map(|entry| (names[usize::from(entry.material)].len() + NUMBER_BYTES) as u64).sum();
        let mut csv = Vec::with_capacity(CSV_BYTES.check(size)?);
        csv.extend(b"cell_x,cell_y,material,bin,coverage\n");
        for round in cells.chunks(CELLS_A_ROUND) {
            let texts: Vec<Vec<u8>> = round.par_iter().map(|cell| rows_of(cell, &names)).collect();
            texts.iter().for_each(|text| csv.extend(text));
        }
        Ok(csv)
    }
}

fn rows_of(cell: &Cell<'_>, names: &[String]) -> Vec<u8> {
    let mut entries: Vec<Entry> = cell.entries().collect();
    entries.sort_by_key(|entry| (entry.material, entry.bin));
    let [x, y] = cell.position();
    let (place, mut text) = (format!("{x},{y},"), Vec::new());
    for Entry { material, bin, coverage } in entries {
        text.extend(place.as_bytes());
        text.extend(names[usize::from(material)].as_bytes());
        // Writing to memory cannot fail.
        let _ =
            if is_usable_scale(cell.scale) { writeln!(text, ",{bin},{coverage}") } else { writeln!(text, ",{bin},") };
    }
    text
}
