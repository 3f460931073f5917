//! How far apart two files of one level are, in figures that hold none of their content.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::column::is_usable_scale;
use super::material::{name_of, normal_name};
use super::{Cell, Grid, StbspFile};
use crate::picture::{Colour, Image, Picture};
use crate::report::{Summary, Table, Value, count, grouped};
use crate::titanfall::chart::{Chart, Legend, PLOT_SIDE};
use crate::{Error, Finding, Result};

/// A material matters in a cell from this many nominal pixels on, of 256 x 256 a cube face.
const LEAST_PIXELS: f64 = 8.0;
/// Half a pixel less, since stored coverage is rounded.
const LEAST_COVERAGE: f64 = (LEAST_PIXELS - 0.5) / 65536.0;
const ONLY_IN: [Colour; 2] = [Colour::hex(0xD1495B), Colour::hex(0xF4B6C2)];

/// How far a second file of a level, B, is from a first, A. [`StbspFile::compare`] makes one.
///
/// Cells are matched by position and materials by name, so the two may differ in version, conventions and order.
#[derive(Debug, Clone)]
pub struct Comparison {
    common: Vec<([i32; 2], CellDifference)>,
    /// The cells with data in only A, and in only B.
    lone: [Vec<[i32; 2]>; 2],
    /// Each name of either file, with its GUIDs in each.
    materials: Vec<(String, [BTreeSet<u64>; 2])>,
    cell_size: [f32; 2],
    notes: Vec<Finding>,
}

#[derive(Debug, Clone, Default)]
struct CellDifference {
    /// The sum of each histogram.
    coverage: [f64; 2],
    /// The sum of the differences, by material and bin.
    apart: f64,
    /// The same by material alone.
    apart_by_material: f64,
    /// The materials that matter in either file.
    materials: Vec<MaterialInCell>,
}

#[derive(Debug, Clone, Copy)]
struct MaterialInCell {
    name: u32,
    matters: [bool; 2],
    finest_bin: [Option<u8>; 2],
}

impl MaterialInCell {
    /// Whether it matters on this side, and the other lacks it.
    fn is_missed(&self, side: usize) -> bool {
        self.matters[side] && self.finest_bin[1 - side].is_none()
    }
}

impl StbspFile {
    /// Holds `other`, B, against this file, A. Errors are shares of A's coverage, so A should be the one to trust.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let files = [self, other];
        let [[x, y], [other_x, other_y]] = files.map(Self::cell_size);
        if [x, y] != [other_x, other_y] {
            let message = format!("the cells do not match: A's are {x} x {y} units, and B's {other_x} x {other_y}");
            return Err(Error::refused(message));
        }
        let lists = files.map(Self::materials);
        let mut guids = BTreeMap::<String, [BTreeSet<u64>; 2]>::new();
        for (side, list) in lists.iter().enumerate() {
            for material in list {
                guids.entry(normal_name(&material.name)).or_default()[side].insert(material.guid);
            }
        }
        let materials: Vec<_> = guids.into_iter().collect();
        // An entry whose material its file lacks matches nothing.
        let names = [0, 1].map(|side| {
            let place = |index: u16| {
                let name = normal_name(&name_of(&lists[side], index));
                materials.binary_search_by(|(known, _)| known.cmp(&name)).map_or(u32::MAX - side as u32, |at| at as u32)
            };
            (0..files[side].version.most_materials() as u16).map(place).collect::<Vec<_>>()
        });

        let mut by_position = BTreeMap::<[i32; 2], [Option<Cell<'_>>; 2]>::new();
        for (side, file) in files.into_iter().enumerate() {
            for cell in file.cells().filter(|cell| is_usable_scale(cell.scale) && cell.coverage() > 0.0) {
                by_position.entry(cell.position()).or_default()[side].get_or_insert(cell);
            }
        }
        let units = files.map(|file| f64::from(file.conventions.coverage_unit.per_cube_face()));
        let common =
            by_position.par_iter().filter_map(|(&at, &[a, b])| Some((at, difference([a?, b?], &names, units))));
        let only_in = |side: usize| {
            by_position.iter().filter(|(_, cells)| cells[1 - side].is_none()).map(|(&at, _)| at).collect()
        };
        let caveats = |(file, letter): (&Self, &str)| -> Vec<Finding> {
            let named = |finding: Finding| Finding { message: format!("{letter}: {}", finding.message), ..finding };
            file.caveats().into_iter().map(named).collect()
        };
        Ok(Comparison {
            common: common.collect(),
            lone: [0, 1].map(only_in),
            materials,
            cell_size: [x, y],
            notes: files.into_iter().zip(["A", "B"]).flat_map(caveats).collect(),
        })
    }
}

fn difference(cells: [Cell<'_>; 2], names: &[Vec<u32>; 2], units: [f64; 2]) -> CellDifference {
    let mut entries = Vec::new();
    for (side, cell) in cells.iter().enumerate() {
        for entry in cell.entries() {
            let mut coverage = [0.0; 2];
            coverage[side] = f64::from(entry.coverage) / units[side];
            entries.push((names[side][usize::from(entry.material)], entry.bin, coverage));
        }
    }
    entries.sort_by_key(|&(name, bin, _)| (name, bin));
    let sums =
        |entries: &[(u32, u8, [f64; 2])]| [0, 1].map(|side| entries.iter().map(|entry| entry.2[side]).sum::<f64>());
    let mut cell = CellDifference { coverage: sums(&entries), ..CellDifference::default() };
    for material in entries.chunk_by(|a, b| a.0 == b.0) {
        let coverage = sums(material);
        cell.apart_by_material += (coverage[0] - coverage[1]).abs();
        cell.apart += material.chunk_by(|a, b| a.1 == b.1).map(sums).map(|[a, b]| (a - b).abs()).sum::<f64>();
        let matters = coverage.map(|coverage| coverage >= LEAST_COVERAGE);
        let finest_bin = [0, 1].map(|side| material.iter().find(|entry| entry.2[side] > 0.0).map(|entry| entry.1));
        cell.materials.extend(matters.contains(&true).then_some(MaterialInCell {
            name: material[0].0,
            matters,
            finest_bin,
        }));
    }
    cell
}

/// The median, the 90th percentile and the largest, if there are any.
fn spread(values: impl Iterator<Item = f64>) -> Option<[f64; 3]> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)? as f64;
    Some([0.5, 0.9, 1.0].map(|share| values[(last * share).round() as usize]))
}

fn rounded(share: f64) -> Value {
    if share.is_finite() { ((share * 1e5).round() / 1e5).into() } else { Value::Null }
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

impl Comparison {
    /// The figures. They hold no name and no position, so they can be shown to anyone.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::new("streaming data B against A");
        let (common, [only_a, only_b]) = (self.common.len(), self.lone.each_ref().map(Vec::len));
        let text = format!(
            "{} in common, which is {} of A's; {} only in A, {} only in B",
            grouped(common),
            percent(common, common + only_a),
            grouped(only_a),
            grouped(only_b)
        );
        let value = vec![("common", common.into()), ("only_a", only_a.into()), ("only_b", only_b.into())];
        summary.say("cells", Value::Map(value), text);
        self.summarise_lists(&mut summary);
        self.summarise_missed(&mut summary);
        self.summarise_coverage(&mut summary);
        self.summarise_mips(&mut summary);
        if common == 0 {
            summary.facts.iter_mut().skip(2).for_each(|fact| fact.text.clear());
        }
        summary
    }

    fn summarise_lists(&self, summary: &mut Summary) {
        let having = |is_so: fn(&BTreeSet<u64>, &BTreeSet<u64>) -> bool| {
            self.materials.iter().filter(|(_, [a, b])| is_so(a, b)).count()
        };
        let (only_a, only_b) = (having(|_, b| b.is_empty()), having(|a, _| a.is_empty()));
        let common = self.materials.len() - only_a - only_b;
        let other_guid = having(|a, b| !a.is_empty() && !b.is_empty() && a != b);
        let figures = [("common", common), ("other_guid", other_guid), ("only_a", only_a), ("only_b", only_b)];
        let [common, other_guid, only_a, only_b] = figures.map(|(_, figure)| grouped(figure));
        let text = format!(
            "{common} in common, {other_guid} of them under other GUIDs; {only_a} only in A, {only_b} only in B"
        );
        summary.say("materials", Value::Map(figures.map(|(key, figure)| (key, figure.into())).into()), text);
    }

    fn materials_in_cells(&self) -> impl Iterator<Item = &MaterialInCell> + Clone {
        self.common.iter().flat_map(|(_, cell)| &cell.materials)
    }

    fn summarise_missed(&self, summary: &mut Summary) {
        for (side, key, letter) in [(0, "missed_by_b", 'A'), (1, "missed_by_a", 'B')] {
            let all = self.materials_in_cells().filter(|material| material.matters[side]).count();
            let missed = self.materials_in_cells().filter(|material| material.is_missed(side)).count();
            let value =
                vec![("missed", missed.into()), ("of", all.into()), ("share", rounded(missed as f64 / all as f64))];
            let (share, missed, all) = (percent(missed, all), grouped(missed), count(all, "time"));
            let text = format!(
                "{share}: {missed} of the {all} that a material covers {LEAST_PIXELS} pixels or more in a cell of {letter}"
            );
            summary.say(key, Value::Map(value), text);
        }
    }

    fn summarise_coverage(&self, summary: &mut Summary) {
        let shares = |part: fn(&CellDifference) -> f64| {
            spread(self.common.iter().map(|(_, cell)| part(cell) / cell.coverage[0]))
        };
        for (key, errors) in [
            ("coverage_error", shares(|cell| cell.apart)),
            ("error_without_mips", shares(|cell| cell.apart_by_material)),
        ] {
            let value = errors
                .map(|errors| Value::Map(["median", "p90", "worst"].into_iter().zip(errors.map(rounded)).collect()));
            let [median, p90, worst] = errors.unwrap_or_default().map(|share| 100.0 * share);
            summary.say(
                key,
                value,
                format!("{median:.1}% in the median cell, {p90:.1}% at the 90th percentile, {worst:.1}% at worst"),
            );
        }
        let ratio = shares(|cell| cell.coverage[1]).map(|[median, ..]| median);
        let text = format!("B has {:.3} times A's in the median cell", ratio.unwrap_or_default());
        summary.say("total_coverage", ratio.map(rounded), text);
    }

    fn summarise_mips(&self, summary: &mut Summary) {
        let shift =
            |material: &MaterialInCell| Some(i32::from(material.finest_bin[1]?) - i32::from(material.finest_bin[0]?));
        let shifts = self.materials_in_cells().filter(|material| material.matters[0]).filter_map(shift);
        let mut by_shift = [0; 5];
        shifts.clone().for_each(|shift| by_shift[(shift.clamp(-2, 2) + 2) as usize] += 1);
        let all: usize = by_shift.iter().sum();
        let mean = shifts.map(f64::from).sum::<f64>() / all as f64;
        let keys = ["finer_by_more", "finer_by_one", "same", "coarser_by_one", "coarser_by_more"];
        let mut value: Vec<_> = keys.into_iter().zip(by_shift.map(Value::from)).collect();
        value.push(("mean_shift", rounded(mean)));
        let [much_finer, finer, same, coarser, much_coarser] = by_shift.map(|found| percent(found, all));
        let text = format!(
            "{same} the same; in B {finer} are one finer, {much_finer} more; {coarser} one coarser, {much_coarser} more"
        );
        summary.say("finest_mip", Value::Map(value), if all > 0 { text } else { String::new() });
    }

    /// Each material by name, those that B misses most first. This is game content, which the summary is not.
    ///
    /// The columns are `material`, `listed_in`, `cells_in_a`, `missed_by_b`, `cells_in_b` and `missed_by_a`. They count
    /// the cells in common in which it covers 8 nominal pixels or more.
    pub fn materials(&self) -> Table {
        let mut cells = vec![[0_usize; 4]; self.materials.len()];
        for material in self.materials_in_cells() {
            let cases = [material.matters[0], material.is_missed(0), material.matters[1], material.is_missed(1)];
            let counts = cells.get_mut(material.name as usize).into_iter().flatten();
            counts.zip(cases).for_each(|(count, case)| *count += usize::from(case));
        }
        let mut rows: Vec<_> = self.materials.iter().zip(cells).collect();
        rows.sort_by_key(|(_, cells)| std::cmp::Reverse((cells[1], cells[3])));
        let mut table =
            Table::new(&["material", "listed_in", "cells_in_a", "missed_by_b", "cells_in_b", "missed_by_a"]);
        for ((name, [a, b]), cells) in rows {
            let listed = if a.is_empty() {
                "B"
            } else if b.is_empty() {
                "A"
            } else {
                "both"
            };
            table.push([name.as_str().into(), listed.into()].into_iter().chain(cells.map(Value::from)).collect());
        }
        table
    }

    /// What the figures leave out or take for granted in either file.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// A heat map of each cell's coverage error, and of the cells that only one file has.
    pub fn render(&self, title: &str) -> Result<Picture> {
        let errors = || self.common.iter().map(|(at, cell)| (*at, cell.apart / cell.coverage[0]));
        let p90 = spread(errors().map(|(_, error)| error)).map_or(0.0, |[_, p90, _]| p90);
        let top = [0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1.0].into_iter().find(|&top| top >= 1.25 * p90).unwrap_or(2.0);
        let mut coloured: Vec<_> =
            errors().map(|(at, error)| (at, error, Colour::scale((error / top).min(1.0)))).collect();
        for (cells, colour) in self.lone.iter().zip(ONLY_IN) {
            coloured.extend(cells.iter().map(|&at| (at, -1.0, colour)));
        }
        // Where cells share a pixel, the worst is drawn last.
        coloured.sort_by(|a, b| a.1.total_cmp(&b.1));

        let area = Grid::around(coloured.iter().map(|&(lowest, ..)| Grid { lowest, size: [1, 1] })).with_margin();
        let step = area.size[0].max(area.size[1]).div_ceil(PLOT_SIDE);
        let [width, height] = area.size.map(|cells| cells.div_ceil(step));
        let mut image = Image::filled(width, height, Colour::CLEAR)?;
        for (at, _, colour) in coloured {
            let [x, y] = [0, 1].map(|axis| at[axis].abs_diff(area.lowest[axis]) / step);
            image.row_mut(height - 1 - y)[x as usize] = colour.0;
        }
        let corners = [area.lowest, Grid { size: [width * step, height * step], ..area }.end()];
        let is_clipped = errors().any(|(_, error)| error > top);
        let label = |share: f64| {
            let more = if share == 1.0 && is_clipped { " or more" } else { "" };
            format!("{}%{more}", (share * top * 1e4).round() / 100.0)
        };
        let legend = Legend::gradient("coverage error, as a share of A's", label);
        let chart = Chart {
            title,
            subtitle: format!("{}; {} in common", legend.title, count(self.common.len(), "cell")),
            image: &image,
            bounds: corners.map(|cell| [0, 1].map(|axis| f64::from(cell[axis]) * f64::from(self.cell_size[axis]))),
            legend: &legend,
            keys: ONLY_IN.into_iter().zip(["only in A", "only in B"]).collect(),
            empty: "no data",
            outline: &[],
        };
        Ok(chart.draw()?.0)
    }
}
