//! What is seen from one cell, and from where each material is seen.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::column::{BINS, is_usable_scale};
use super::material::name_of;
use super::{CoverageUnit, Grid, StbspFile};
use crate::report::{Table, Value, count, printable};
use crate::{Error, Finding, Remedy, Result};

/// The width of the longest bar, in characters.
const BAR_WIDTH: usize = 20;

/// What is seen from one cell. It displays as a bar chart.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Histogram {
    /// The cell's x and y, counted in cells.
    pub cell: [i32; 2],
    /// Its lowest and highest corner in world units.
    pub bounds: [[f64; 2]; 2],
    /// The unit of every coverage here.
    pub unit: CoverageUnit,
    /// The sum over all materials.
    pub coverage: f32,
    /// The materials, the one that covers most first.
    pub materials: Vec<SeenMaterial>,
    /// The guesses on which these values rest.
    pub findings: Vec<Finding>,
}

/// One material of a [`Histogram`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenMaterial {
    /// Its place in the file's list.
    pub index: u16,
    /// Its name.
    pub material: String,
    /// The sum over its bins.
    pub coverage: f32,
    /// The bins at which it is seen, the finest first.
    pub bins: Vec<BinCoverage>,
}

/// One bin of a [`SeenMaterial`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BinCoverage {
    /// The mip level that a 4096 x 4096 texture would use.
    pub bin: u8,
    /// The share of the view.
    pub coverage: f32,
}

impl StbspFile {
    /// What is seen from the cell that holds this world position. It fails where no readable column lies.
    pub fn histogram_at(&self, position: [f64; 2]) -> Result<Histogram> {
        let ([x, y], size) = (position, self.cell_size());
        if !(x.is_finite() && y.is_finite()) {
            return Err(Error::refused(format!("{x},{y} is no position")));
        }
        let place = [0, 1].map(|axis| (position[axis] / f64::from(size[axis])).floor() as i32);
        let Some(cell) = self.cell(place).filter(|cell| cell.is_empty() || is_usable_scale(cell.scale)) else {
            return Err(self.explain_missing(position, place));
        };
        let mut by_material: BTreeMap<u16, BTreeMap<u8, f32>> = BTreeMap::new();
        for entry in cell.entries() {
            *by_material.entry(entry.material).or_default().entry(entry.bin).or_default() += entry.coverage;
        }
        let known = self.materials();
        let seen = by_material.into_iter().map(|(index, bins)| SeenMaterial {
            index,
            material: name_of(&known, index),
            coverage: bins.values().sum(),
            bins: bins.into_iter().map(|(bin, coverage)| BinCoverage { bin, coverage }).collect(),
        });
        let mut materials: Vec<SeenMaterial> = seen.collect();
        materials.sort_by(|a, b| b.coverage.total_cmp(&a.coverage));
        Ok(Histogram {
            cell: place,
            bounds: self.bounds_of(cell.grid()),
            unit: self.conventions.coverage_unit,
            coverage: if cell.is_empty() { 0.0 } else { cell.coverage() as f32 },
            materials,
            findings: self.assumptions_in_reading(),
        })
    }

    fn explain_missing(&self, [x, y]: [f64; 2], cell: [i32; 2]) -> Error {
        if self.columns().any(|column| column.grid().offset_of(cell).is_some()) {
            return Error::malformed(format!("the column that holds {x},{y} is damaged"))
                .with_remedy(Remedy::job("check"), "says how");
        }
        let [[left, bottom], [right, top]] = self.bounds_of(self.grid());
        Error::refused(format!("no column of the file holds {x},{y}")).with_hint(match self.grid() == Grid::default() {
            true => "the file has no cells".to_owned(),
            false => format!("its grid covers x {left} to {right} and y {bottom} to {top}, in world units"),
        })
    }

    /// The materials, ranked by the number of cells from which they are seen. Those that are never seen come last.
    ///
    /// The columns are `material`, `index`, `kind`, `seen`, `cells`, `finest_bin`, `peak_coverage` and `guid`.
    pub fn material_ranking(&self) -> Table {
        #[derive(Clone, Copy, Default)]
        struct Use {
            cells: usize,
            finest_bin: Option<u8>,
            peak: f32,
            last_cell: u32,
            in_last_cell: f32,
        }
        let materials = self.materials();
        let mut uses = vec![Use::default(); materials.len().max(self.version.most_materials())];
        for (number, cell) in (1..).zip(self.cells()) {
            for entry in cell.entries() {
                let used = &mut uses[usize::from(entry.material)];
                if std::mem::replace(&mut used.last_cell, number) != number {
                    (used.cells, used.in_last_cell) = (used.cells + 1, 0.0);
                }
                used.in_last_cell += if is_usable_scale(cell.scale) { entry.coverage } else { 0.0 };
                used.peak = used.peak.max(used.in_last_cell);
                used.finest_bin = Some(used.finest_bin.map_or(entry.bin, |bin| bin.min(entry.bin)));
            }
        }
        let mut ranked: Vec<_> = materials.into_iter().zip(uses).enumerate().collect();
        ranked.sort_by_key(|(_, (_, used))| (Reverse(used.cells), used.finest_bin));
        let mut table =
            Table::new(&["material", "index", "kind", "seen", "cells", "finest_bin", "peak_coverage", "guid"]);
        for (index, (material, used)) in ranked {
            table.push(vec![
                material.name.as_str().into(),
                index.into(),
                material.kind().name().into(),
                (used.cells > 0).into(),
                used.cells.into(),
                used.finest_bin.into(),
                Value::Float((f64::from(used.peak) * 1e5).round() / 1e5),
                format!("{:#018X}", material.guid).into(),
            ]);
        }
        table
    }
}

impl Histogram {
    /// One row for each material and bin, under the columns of the CSV export.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(&["cell_x", "cell_y", "material", "bin", "coverage"]);
        let [x, y] = self.cell;
        for seen in &self.materials {
            for &BinCoverage { bin, coverage } in &seen.bins {
                table.push(vec![x.into(), y.into(), seen.material.as_str().into(), bin.into(), coverage.into()]);
            }
        }
        table
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], [[left, bottom], [right, top]]) = (self.cell, self.bounds);
        write!(f, "cell {x},{y} (x {left} to {right}, y {bottom} to {top}): ")?;
        let Some(strongest) = self.materials.first() else { return f.write_str("nothing is seen from here") };
        let digits = if self.unit == CoverageUnit::Pixels { 0 } else { 4 };
        let (materials, unit) = (count(self.materials.len(), "material"), self.unit.words());
        writeln!(f, "{materials}, covering {:.digits$} {unit}", self.coverage)?;
        write!(f, "coverage  {:BAR_WIDTH$}  bin 0   4   8   12    finest  material", "")?;
        for seen in &self.materials {
            let (bar, spark, name) =
                (bar(seen.coverage / strongest.coverage), sparkline(&seen.bins), printable(&seen.material));
            let finest = seen.bins.first().map_or(0, |first| first.bin);
            write!(f, "\n{:8.digits$}  {bar:BAR_WIDTH$}      {spark}  {finest:6}  {name}", seen.coverage)?;
        }
        Ok(())
    }
}

/// `share` of the full width, in eighths of a character.
fn bar(share: f32) -> String {
    let eighths = ((share * (8 * BAR_WIDTH) as f32).round() as usize).clamp(1, 8 * BAR_WIDTH);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A character for each bin, as high as its share of the material's strongest.
fn sparkline(bins: &[BinCoverage]) -> String {
    let peak = bins.iter().map(|bin| bin.coverage).fold(0.0, f32::max);
    let height = |found: &BinCoverage| ((found.coverage / peak * 8.0).ceil() as usize).clamp(1, 8);
    let heights = (0..BINS).map(|bin| bins.iter().find(|found| found.bin == bin).map_or(0, height));
    heights.map(|height| ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][height]).collect()
}
