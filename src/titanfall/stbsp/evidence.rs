//! Settling the open points from the file in hand.

use std::collections::HashMap;

use super::column::{BINS, Coding};
use super::{Cell, Column, CoverageUnit, EndCell, ExtentForm, Grid, GridOrder, Overrides, PairOrder, StbspFile};
use crate::evidence::{Convention, Margin, Ranking};
use crate::report::{count, grouped, list};

/// About how many entries each test looks at, which keeps reading a large file quick.
const SAMPLED_ENTRIES: usize = 1 << 17;
/// In cells. It bounds the memory of the test on the order of cells.
const LARGEST_COMPARED_COLUMN: u64 = 64 * 64;
/// How many standard errors apart the two orders of cells must be. Chance gets that far once in 15,000 files.
const CONVINCING: f64 = 4.0;
/// Halfway, by ratio, between a full view in cube faces (6) and in pixels (393,216).
const LEAST_SUM_IN_PIXELS: f64 = 1536.0;

/// What the file says on one open point.
#[derive(Debug, Clone, Default)]
pub(super) struct Clue {
    /// By the names of its answers.
    pub(super) convention: Convention<&'static str>,
    pub(super) reason: String,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    pub(super) pair_order: Clue,
    pub(super) column_order: Clue,
    pub(super) end_cell: Clue,
    pub(super) cell_order: Clue,
    pub(super) coverage_unit: Clue,
    pub(super) extent_form: Clue,
}

/// An answer if there is one, and the reason either way.
type Verdict<T> = (Option<T>, String);

impl StbspFile {
    /// Each test reads the file by the answers before it.
    pub(super) fn settle(&mut self, overrides: &Overrides) {
        macro_rules! settle {
            ($($point:ident by $test:ident or $likeliest:expr),*) => {$(
                let (shown, reason) = self.$test();
                let Convention { used, is_given, .. } = Convention::settle(overrides.$point, shown, $likeliest);
                let convention = Convention { used: used.name(), shown: shown.map(|answer| answer.name()), is_given };
                (self.conventions.$point, self.evidence.$point) = (used, Clue { convention, reason });
            )*};
        }
        settle!(
            end_cell by test_end_cell or EndCell::default(),
            pair_order by test_pair_order or PairOrder::default(),
            column_order by test_column_order or GridOrder::default(),
            cell_order by test_cell_order or GridOrder::default(),
            coverage_unit by test_coverage_unit or CoverageUnit::default(),
            // Where several forms fit, the default may still not be one of them.
            extent_form by test_extent_form or self.fitting_extent_forms().first().copied().unwrap_or_default()
        );
    }

    /// Columns with entries, spread evenly over the file.
    fn sampled_columns(&self) -> impl Iterator<Item = Column<'_>> {
        let step = self.columns().map(|column| column.entry_count()).sum::<usize>().div_ceil(SAMPLED_ENTRIES);
        self.columns().filter(|column| column.entry_count() > 0).step_by(step.max(1))
    }

    fn test_end_cell(&self) -> Verdict<EndCell> {
        let [exclusive, inclusive] = [EndCell::Exclusive, EndCell::Inclusive].map(|end_cell| {
            let areas = self.column_records.iter().map(|record| {
                (Grid::between(record.lowest, record.end, end_cell).area(), record.histograms.unwrap_or(0) as u64)
            });
            areas.filter(|&(claimed, found)| claimed == found && found > 0).count()
        });
        let (fitting, others) = (count(exclusive, "column"), grouped(inclusive));
        let reason = format!("the data fits an exclusive end in {fitting}, an inclusive one in {others}");
        let support = [(EndCell::Exclusive, exclusive as f64), (EndCell::Inclusive, inclusive as f64)];
        (Ranking::by_support(support).winner(Margin::ANY), reason)
    }

    fn test_pair_order(&self) -> Verdict<PairOrder> {
        let faults_in = |column: Column<'_>, coding: Coding| {
            let (mut faults, mut peak) = (0, 0);
            for pairs in column.histograms() {
                let mut previous = u16::MAX;
                for entry in pairs.iter().map(|&pair| coding.decode(pair)) {
                    let is_stray = entry.bin >= BINS || usize::from(entry.material) >= self.material_records.len();
                    faults += usize::from(is_stray || entry.coverage > previous);
                    (previous, peak) = (entry.coverage, peak.max(entry.coverage));
                }
            }
            faults + usize::from(peak < u16::MAX - 1)
        };
        let faults = [PairOrder::KeyFirst, PairOrder::CoverageFirst].map(|order| {
            let coding = Coding::new(self.version, order);
            (self.sampled_columns().map(|column| faults_in(column, coding)).sum::<usize>(), order)
        });
        let reason = match self.sampled_columns().map(|column| column.entry_count()).sum() {
            0_usize => "there are no entries".to_owned(),
            tried => {
                let (tried, first, second) = (count(tried, "entry"), count(faults[0].0, "fault"), grouped(faults[1].0));
                format!("{tried} give {first} key first, {second} coverage first")
            }
        };
        (Ranking::by_faults(faults.map(|(faults, order)| (order, faults as f64))).winner(Margin::ANY), reason)
    }

    pub(super) fn columns_are_in(&self, order: GridOrder) -> bool {
        self.column_records.is_sorted_by_key(|record| order.key(record.lowest))
    }

    fn test_column_order(&self) -> Verdict<GridOrder> {
        let (answer, reason) = match [GridOrder::XOuter, GridOrder::YOuter].map(|order| self.columns_are_in(order)) {
            [true, false] => (Some(GridOrder::XOuter), "the records are sorted by x, then y"),
            [false, true] => (Some(GridOrder::YOuter), "the records are sorted by y, then x"),
            [true, true] => (None, "the records are too few to tell the orders apart"),
            [false, false] => (None, "the records are in neither order"),
        };
        (answer, reason.to_owned())
    }

    /// Cells that touch across the border of two columns see much the same, but only if they are read in the right order.
    fn test_cell_order(&self) -> Verdict<GridOrder> {
        let filled = self.columns().enumerate().filter(|(_, column)| column.entry_count() > 0);
        let by_corner: HashMap<[i32; 2], usize> = filled.map(|(index, column)| (column.grid().lowest, index)).collect();
        let mut scratch = vec![0.0; 1 << 16];
        let mut distances: Vec<[f64; 2]> = Vec::new();
        let mut budget = 8 * SAMPLED_ENTRIES;
        for (column, axis) in self.sampled_columns().flat_map(|column| [(column, 0), (column, 1)]) {
            let grid = column.grid();
            let mut corner = grid.lowest;
            corner[axis] = grid.end()[axis];
            let Some(next) = by_corner.get(&corner).map(|&index| self.column(index)) else { continue };
            let Some(left) = budget.checked_sub(next.data.len() / 4) else { break };
            budget = left;
            let is_comparable = next.grid().size == grid.size && grid.area() <= LARGEST_COMPARED_COLUMN;
            if !is_comparable || !column.has_usable_scale() || !next.has_usable_scale() {
                continue;
            }
            let (near, far): (Vec<_>, Vec<_>) = (column.cells().collect(), next.cells().collect());
            let sides = grid.sides();
            for along in 0..sides[1 - axis] {
                let [mut last, mut first] = [[along; 2]; 2];
                (last[axis], first[axis]) = (sides[axis] - 1, 0);
                distances.push([GridOrder::XOuter, GridOrder::YOuter].map(|order| {
                    distance(&near[order.index(last, sides)], &far[order.index(first, sides)], &mut scratch)
                }));
            }
        }
        judge_distances(&distances)
    }

    fn test_coverage_unit(&self) -> Verdict<CoverageUnit> {
        let columns = self.sampled_columns().filter(Column::has_usable_scale);
        let mut sums: Vec<f64> =
            columns.map(|column| column.cells().map(|cell| cell.coverage()).fold(0.0, f64::max)).collect();
        sums.sort_by(f64::total_cmp);
        let Some(&median) = sums.get(sums.len() / 2) else { return (None, "there are no entries to sum".to_owned()) };
        let unit = if median < LEAST_SUM_IN_PIXELS { CoverageUnit::CubeFaces } else { CoverageUnit::Pixels };
        (
            Some(unit),
            format!("a column's fullest cell typically sums to {median:.2}; all around is 6 faces or 393,216 pixels"),
        )
    }

    pub(super) fn fitting_extent_forms(&self) -> Vec<ExtentForm> {
        let grid = self.grid();
        ExtentForm::ALL.iter().copied().filter(|form| form.of(grid) == self.header.extent).collect()
    }

    fn test_extent_form(&self) -> Verdict<ExtentForm> {
        match self.fitting_extent_forms().as_slice() {
            [] => (None, "the header's extent fits the columns in no known form".to_owned()),
            [form] => (Some(*form), "only this form fits the columns".to_owned()),
            forms => (None, format!("{} fit the columns alike", list(forms, usize::MAX))),
        }
    }
}

/// From 0 for equal histograms to 1 for two with nothing in common. `scratch` has a zero for each key, before and after.
fn distance(a: &Cell<'_>, b: &Cell<'_>, scratch: &mut [f64]) -> f64 {
    let mut total = 0.0;
    for (cell, sign) in [(a, 1.0), (b, -1.0)] {
        for (key, stored) in cell.pairs.iter().map(|&pair| cell.coding.split(pair)) {
            let coverage = f64::from(stored) * f64::from(cell.scale);
            scratch[usize::from(key)] += sign * coverage;
            total += coverage;
        }
    }
    let keys = a.pairs.iter().chain(b.pairs).map(|&pair| usize::from(a.coding.split(pair).0));
    let apart: f64 = keys.map(|key| std::mem::take(&mut scratch[key]).abs()).sum();
    if total > 0.0 { apart / total } else { 0.0 }
}

/// A paired test on the distances of neighbours, read x outer and y outer.
fn judge_distances(distances: &[[f64; 2]]) -> Verdict<GridOrder> {
    if distances.is_empty() {
        return (None, "no two columns with data touch".to_owned());
    }
    let [x_outer, y_outer] = [0, 1].map(|order| distances.iter().map(|pair| pair[order]).sum::<f64>());
    let spread = distances.iter().map(|[x, y]| (x - y).powi(2)).sum::<f64>().sqrt();
    let margin = Margin { ratio: 1.0, gap: (CONVINCING * spread).max(0.1 * x_outer.max(y_outer)) };
    let percent = |sum: f64| 100.0 * sum / distances.len() as f64;
    let (pairs, x, y) = (count(distances.len(), "pair"), percent(x_outer), percent(y_outer));
    let reason = format!("{pairs} of neighbours differ by {x:.0}% read x outer, {y:.0}% read y outer");
    (Ranking::by_faults([(GridOrder::XOuter, x_outer), (GridOrder::YOuter, y_outer)]).winner(margin), reason)
}
