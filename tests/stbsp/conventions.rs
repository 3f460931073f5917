//! The open points of the format, settled from a file.

use worldkiln::Context;
use worldkiln::titanfall::stbsp::*;

use crate::raw::{Raw, assert_kept, codes, key, read};

/// Histograms that change smoothly from cell to cell, as real ones do.
fn smooth(version: Version, conventions: Conventions) -> StbspFile {
    let builder = Builder::new(version, conventions, &["a", "b"].map(Material::world)).unwrap();
    let corners = [-8, -4, 0, 4].into_iter().flat_map(|x| [3, 7, 11].map(|y| [x, y]));
    let columns = corners.map(|[x, y]| {
        let cell = |index: i32| {
            let coverages = [(0, x + index / 4 + 9), (1, y + index % 4)];
            coverages.map(|(material, amount)| Entry { material, bin: 7, coverage: amount as f32 / 10.0 })
        };
        builder.encode([x, y], &(0..16).map(cell).collect::<Vec<_>>()).unwrap()
    });
    let columns: Vec<_> = columns.collect();
    builder.finish(columns).unwrap()
}

#[test]
fn every_combination_is_found_unaided() {
    let plain = smooth(Version::Titanfall2, Conventions::default());
    for bits in 0..256 {
        let mut conventions = Conventions::default();
        conventions.pair_order = PairOrder::ALL[bits & 1];
        conventions.column_order = GridOrder::ALL[bits >> 1 & 1];
        conventions.end_cell = EndCell::ALL[bits >> 2 & 1];
        conventions.cell_order = GridOrder::ALL[bits >> 3 & 1];
        conventions.coverage_unit = CoverageUnit::ALL[bits >> 4 & 1];
        conventions.extent_form = ExtentForm::ALL[bits >> 5 & 3];
        let bytes = smooth(Version::ALL[bits >> 7], conventions).to_bytes().unwrap();
        let file = read(&bytes);
        assert_eq!((file.conventions(), file.assumptions()), (conventions, Vec::new()));
        assert_eq!((codes(&file), plain.diff(&file).unwrap()), (Vec::new(), Vec::new()), "{conventions:?}");
        assert_kept(&bytes);
    }
}

#[test]
fn another_writer_s_conventions_are_read() {
    // Coverage first, in pixels; cells and columns y outer; inclusive ends; the extent is the last cell.
    let mut raw = Raw { grid: [4, 8, 19, 19], ..Raw::bare() };
    for (x, y) in [8, 12, 16].into_iter().flat_map(|y| [4, 8, 12, 16].map(|x| (x, y))) {
        let cell =
            |index: i16| vec![[(x + index % 4) as u16 * 3000, key(0, 2)], [(y + index / 4) as u16 * 500, key(1, 9)]];
        raw.add_column([x, y, x + 3, y + 3], 2.0, &(0..16).map(cell).collect::<Vec<_>>());
    }
    let file = raw.read();
    assert_eq!(
        serde_json::to_string(&file.conventions()).unwrap(),
        r#"{"pair_order":"coverage-first","column_order":"y-outer","end_cell":"inclusive","cell_order":"y-outer","coverage_unit":"pixels","extent_form":"last-cell"}"#
    );
    let entries: Vec<_> = file.cell([5, 14]).unwrap().entries().map(|e| (e.material, e.bin, e.coverage)).collect();
    assert_eq!(entries, [(0, 2, 30000.0), (1, 9, 14000.0)]);
}

#[test]
fn what_a_file_cannot_show_is_called_assumed_and_flags_override() {
    let mut options = Options::default();
    let summary = Raw::small().read().summary(&Context::default(), &options).unwrap().to_string();
    assert!(
        summary.contains("x-outer is assumed, as the file cannot show it: no two columns with data touch"),
        "{summary}"
    );
    assert!(summary.contains("key-first, as the file shows"), "{summary}");

    options.overrides.cell_order = Some(GridOrder::YOuter);
    let file = StbspFile::read(&Raw::small().bytes(), &options).unwrap();
    assert_eq!((file.cell([-3, 2]).unwrap().entries().len(), codes(&file)), (3, Vec::new()));
    options.overrides.pair_order = Some(PairOrder::CoverageFirst);
    assert!(codes(&StbspFile::read(&Raw::small().bytes(), &options).unwrap()).contains(&"convention-contradicted"));
}

#[test]
fn an_extent_that_fits_two_forms_takes_one_of_them() {
    let mut raw = Raw { grid: [0, 0, 4, 4], ..Raw::bare() };
    raw.add_column([0, 0, 4, 4], 1.0, &vec![Vec::new(); 16]);
    assert_eq!(raw.read().conventions().extent_form, ExtentForm::Cells);
}

#[test]
fn clipped_edge_columns_are_read() {
    let mut raw = Raw::small();
    let mut cells = vec![Vec::new(); 8];
    cells[6] = vec![[key(1, 2), 65535]];
    raw.add_column([4, 2, 6, 6], 1e-5, &cells);
    raw.grid[2] = 9;
    let file = raw.read();
    assert_eq!((file.cells().last().unwrap().position(), codes(&file)), ([5, 4], Vec::new()));
    assert_kept(&raw.bytes());
}
