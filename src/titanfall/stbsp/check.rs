//! What is wrong with a file. Each rule gives one finding: its first case, and how many there are.

use std::collections::HashSet;

use rayon::prelude::*;

use super::build::EMPTY_SCALE;
use super::column::{BINS, MOST_ENTRIES};
use super::file::is_usable_cell_size;
use super::material::{name_at, normal_name};
use super::{Cell, Column, GridOrder, MaterialKind, Options, StbspFile, Suffixes, codes};
use crate::report::{Value, count, grouped};
use crate::{Code, Context, Finding, Remedy, Result, Severity};

/// Ten times all around, in cube faces: translucent layers add up, but hardly that far.
const MOST_COVERAGE: f32 = 60.0;
const COLUMNS_A_TASK: usize = 256;
const RENAMED: &str = "if it was renamed, set its \"kind\" to \"world\" in the JSON document and drop its \"guid\"";

/// The first case of each rule, and the number of cases.
#[derive(Default)]
struct Tally(Vec<(Finding, u64)>);

impl Tally {
    /// `describe` words the finding, and runs only for the first case.
    fn add(&mut self, code: Code, describe: impl FnOnce() -> Case) {
        match self.0.iter_mut().find(|(finding, _)| finding.code == code.name) {
            Some((_, cases)) => *cases += 1,
            None => {
                let Case { message, details, advice } = describe();
                self.0.push((advice(Finding { details, ..code.finding(message) }), 1));
            }
        }
    }

    fn merge(&mut self, later: Self) {
        for (finding, cases) in later.0 {
            match self.0.iter_mut().find(|(known, _)| known.code == finding.code) {
                Some((_, known)) => *known += cases,
                None => self.0.push((finding, cases)),
            }
        }
    }

    fn into_findings(self) -> Vec<Finding> {
        let counted = self.0.into_iter().map(|(mut finding, cases)| {
            if cases > 1 {
                finding.message += &format!(" (and {} more like it)", grouped(cases - 1));
            }
            finding.with("count", cases)
        });
        counted.collect()
    }
}

/// A finding that still lacks its rule.
struct Case {
    message: String,
    details: Vec<(&'static str, Value)>,
    advice: fn(Finding) -> Finding,
}

impl Case {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), details: Vec::new(), advice: |finding| finding }
    }

    fn of_material(index: usize, what: String) -> Self {
        Self { details: vec![("material", index.into())], ..Self::new(format!("material {index} {what}")) }
    }

    fn of_column(column: &Column<'_>, what: String) -> Self {
        Self::placed("the column at cell", column.grid().lowest, what)
    }

    fn of_cell(cell: &Cell<'_>, what: String) -> Self {
        Self::placed("cell", cell.position(), what)
    }

    fn placed(noun: &str, [x, y]: [i32; 2], what: String) -> Self {
        Self {
            details: vec![("cell_x", x.into()), ("cell_y", y.into())],
            ..Self::new(format!("{noun} {x},{y} {what}"))
        }
    }

    fn advise(self, advice: fn(Finding) -> Finding) -> Self {
        Self { advice, ..self }
    }
}

/// Remembers for each key the last cell that had it, so that repeats are found without clearing anything.
struct SeenKeys {
    last_cell: Vec<u32>,
    cell: u32,
}

impl StbspFile {
    /// Everything that is wrong with the file, or worth knowing about it. It decodes every entry.
    pub fn check(&self, _context: &Context<'_>, _options: &Options) -> Result<Vec<Finding>> {
        Ok(self.findings())
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut tally = Tally::default();
        self.check_header(&mut tally);
        self.check_materials(&mut tally);
        self.check_grid(&mut tally);
        let seen_keys = || SeenKeys { last_cell: vec![0; 1 << 16], cell: 0 };
        let tasks = (0..self.column_records.len()).into_par_iter().chunks(COLUMNS_A_TASK);
        let parts = tasks.map_init(seen_keys, |seen, indices| {
            let mut part = Tally::default();
            indices.into_iter().for_each(|index| self.check_column(&self.column(index), seen, &mut part));
            part
        });
        parts.collect::<Vec<_>>().into_iter().for_each(|part| tally.merge(part));
        let mut findings = tally.into_findings();
        findings.extend(self.assumptions().into_iter().filter(|finding| finding.severity > Severity::Note));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        findings
    }

    /// What every result from this file leaves out or takes for granted: damaged columns, and guessed readings.
    pub fn caveats(&self) -> Vec<Finding> {
        let mut tally = Tally::default();
        self.check_cell_size(&mut tally);
        self.columns().for_each(|column| check_usable(&column, &mut tally));
        let left_out = tally.into_findings().into_iter();
        let left_out = left_out.map(|finding| finding.with_severity(Severity::Warning));
        left_out.chain(self.assumptions_in_reading()).collect()
    }

    fn check_cell_size(&self, tally: &mut Tally) {
        if !self.header.cell_size.into_iter().all(is_usable_cell_size) {
            let [x, y] = self.header.cell_size;
            tally.add(codes::BAD_CELL_SIZE, || {
                Case::new(format!("the header's cell size is {x:?} x {y:?}; worldkiln takes 128 in its place"))
            });
        }
    }

    fn check_header(&self, tally: &mut Tally) {
        self.check_cell_size(tally);
        if self.header.column_side == 0 {
            tally.add(codes::BAD_COLUMN_SIDE, || Case::new("the header gives a column a side of 0 cells"));
        }
        if self.has_junk_in_header() {
            tally.add(codes::RESERVED_BYTES, || {
                Case::new("the header's reserved bytes are not zero; retail files are reported to have zeros there")
            });
        }
        if self.columns().all(|column| column.is_empty()) {
            tally.add(codes::NO_COVERAGE, || {
                Case::new("nothing is seen from any cell")
                    .advise(|finding| finding.with_remedy(Remedy::job("stbsp bake"), "makes streaming data from a map"))
            });
        }
    }

    pub(super) fn has_junk_in_header(&self) -> bool {
        self.header.reserved_before.iter().chain(&self.header.reserved_after).any(|&byte| byte != 0)
    }

    fn check_materials(&self, tally: &mut Tally) {
        let (found, most, version) = (self.material_records.len(), self.version.most_materials(), self.version);
        if found > most {
            tally.add(codes::TOO_MANY_MATERIALS, || {
                let (found, most) = (count(found, "material"), grouped(most));
                Case::new(format!("there are {found}, and version {version} holds at most {most}"))
            });
        }
        let mut known = HashSet::new();
        for (index, record) in self.material_records.iter().enumerate() {
            if self.textures_used_by(record).is_none() {
                let ([first, end], uses) = (record.texture_range, self.texture_uses.len());
                tally.add(codes::BAD_TEXTURE_RANGE, || {
                    Case::of_material(index, format!("has texture uses {first} to {end}, of the {uses} that there are"))
                });
            }
            let Some(name) = name_at(&self.names, record.name_offset) else {
                tally.add(codes::BAD_NAME_OFFSET, || {
                    Case::of_material(index, format!("has no name at offset {} of the names", record.name_offset))
                });
                continue;
            };
            let (text, guid) = (String::from_utf8_lossy(name), record.guid);
            if MaterialKind::of(name, guid) == MaterialKind::Other {
                tally.add(codes::GUID_MISMATCH, || {
                    let wanted = Suffixes::of(version).world.guid(name);
                    Case::of_material(
                        index,
                        format!("({text}) has the GUID {guid:#018X}; its name gives {wanted:#018X}"),
                    )
                    .advise(|finding| finding.with_fix(RENAMED))
                });
            }
            if name.is_empty() || normal_name(&text).as_bytes() != name {
                tally.add(codes::UNUSUAL_NAME, || {
                    Case::of_material(index, format!("is called `{text}`; names are lower case with forward slashes"))
                });
            }
            if !known.insert((name, guid)) {
                tally.add(codes::REPEATED_MATERIAL, || {
                    Case::of_material(index, format!("({text}) is in the list twice"))
                });
            }
        }
        for (index, offset) in self.textures.iter().enumerate() {
            if name_at(&self.names, *offset).is_none() {
                tally.add(codes::BAD_NAME_OFFSET, || {
                    Case::new(format!("texture {index} has no name at offset {offset} of the names"))
                });
            }
        }
        for (index, texture) in self.texture_uses.iter().enumerate() {
            if usize::from(*texture) >= self.textures.len() {
                tally.add(codes::TEXTURE_OUT_OF_RANGE, || {
                    let textures = count(self.textures.len(), "texture");
                    Case::new(format!("texture use {index} is of texture {texture}, and the file has {textures}"))
                });
            }
        }
    }

    fn check_grid(&self, tally: &mut Tally) {
        let (grid, side) = (self.grid(), self.header.column_side.max(1));
        if grid.area() == 0 {
            return;
        }
        if self.header.lowest_cell != grid.lowest || self.fitting_extent_forms().is_empty() {
            tally.add(codes::HEADER_MISMATCH, || {
                let ([x, y], [across, up]) = (self.header.lowest_cell, self.header.extent);
                let ([left, bottom], [width, height]) = (grid.lowest, grid.size);
                let claim = format!("the header has the lowest cell {x},{y} and the extent {across},{up}");
                Case::new(format!("{claim}, but the columns cover {width} x {height} cells from {left},{bottom}"))
            });
        }
        if !GridOrder::ALL.iter().any(|&order| self.columns_are_in(order)) {
            tally.add(codes::UNSORTED_COLUMNS, || Case::new("the columns are sorted by neither x nor y"));
        }
        let mut corners = HashSet::with_capacity(self.column_records.len());
        for column in self.columns() {
            let own = column.grid();
            if !corners.insert(column.record.lowest) {
                tally.add(codes::REPEATED_COLUMN, || Case::of_column(&column, "is there twice".into()));
            }
            let in_line = |axis: usize| {
                let is_whole = own.size[axis] == side || (own.size[axis] < side && own.end()[axis] == grid.end()[axis]);
                is_whole && own.lowest[axis].abs_diff(grid.lowest[axis]).is_multiple_of(side)
            };
            if !(in_line(0) && in_line(1)) {
                tally.add(codes::COLUMN_OFF_GRID, || {
                    let [width, height] = own.size;
                    Case::of_column(&column, format!("({width} x {height} cells) is off the grid of {side} x {side}"))
                });
            }
        }
        let places: u64 = grid.size.iter().map(|cells| u64::from(cells.div_ceil(side))).product();
        if (corners.len() as u64) < places {
            tally.add(codes::MISSING_COLUMNS, || {
                let (places, found) = (count(places, "column"), grouped(corners.len()));
                Case::new(format!("the grid has room for {places}, and the file has {found}"))
            });
        }
    }

    fn check_column(&self, column: &Column<'_>, seen: &mut SeenKeys, tally: &mut Tally) {
        check_usable(column, tally);
        let scale = column.scale();
        if column.entry_count() == 0 {
            if column.is_readable() && column.has_usable_scale() && scale != EMPTY_SCALE {
                tally.add(codes::EMPTY_COLUMN_SCALE, || {
                    Case::of_column(column, format!("is empty with the scale {scale:?}, not the usual {EMPTY_SCALE:?}"))
                });
            }
            return;
        }
        let peak = column.cells().map(|cell| self.check_cell(&cell, seen, tally)).max().unwrap_or(0);
        if peak < u16::MAX - 1 {
            tally.add(codes::SCALE_MISMATCH, || {
                Case::of_column(column, format!("peaks at {peak}; its scale should make that 65535"))
            });
        }
        let largest = scale * f32::from(peak) / self.conventions.coverage_unit.per_cube_face();
        if column.has_usable_scale() && largest > MOST_COVERAGE {
            tally.add(codes::COVERAGE_TOO_LARGE, || {
                Case::of_column(column, format!("has a coverage of {largest:?} cube faces; all around is 6"))
            });
        }
    }

    /// Gives the cell's largest stored coverage.
    fn check_cell(&self, cell: &Cell<'_>, seen: &mut SeenKeys, tally: &mut Tally) -> u16 {
        // These loops have no branch and do one job each, so that the first two become vector code.
        let (mut material, mut bin, mut peak) = (0, 0, 0);
        for entry in cell.stored() {
            (material, bin, peak) = (material.max(entry.material), bin.max(entry.bin), peak.max(entry.coverage));
        }
        let rises = cell.has_rising_coverage();
        seen.cell += 1;
        let mut repeats = false;
        for &pair in cell.pairs {
            let last_cell = &mut seen.last_cell[usize::from(cell.coding.split(pair).0)];
            repeats |= std::mem::replace(last_cell, seen.cell) == seen.cell;
        }
        let materials = self.material_records.len();
        if !cell.is_empty() && usize::from(material) >= materials {
            tally.add(codes::MATERIAL_OUT_OF_RANGE, || {
                Case::of_cell(
                    cell,
                    format!("sees material {material}, and the file has {}", count(materials, "material")),
                )
            });
        }
        if bin >= BINS {
            tally.add(codes::BIN_OUT_OF_RANGE, || {
                Case::of_cell(cell, format!("has bin {bin}, and the last is {}", BINS - 1))
            });
        }
        if cell.pairs.len() > MOST_ENTRIES {
            tally.add(codes::TOO_MANY_ENTRIES, || {
                Case::of_cell(cell, format!("has {}, and the most is {MOST_ENTRIES}", count(cell.pairs.len(), "entry")))
            });
        }
        if rises {
            tally.add(codes::UNSORTED_ENTRIES, || {
                Case::of_cell(cell, "does not have its strongest entries first".into())
            });
        }
        if repeats {
            tally.add(codes::REPEATED_ENTRY, || Case::of_cell(cell, "has the same material and bin twice".into()));
        }
        peak
    }
}

/// The faults that leave a column without values.
fn check_usable(column: &Column<'_>, tally: &mut Tally) {
    if !column.is_readable() {
        tally.add(codes::UNREADABLE_COLUMN, || {
            let content =
                column.record.histograms.map_or("no whole histograms".into(), |found| count(found, "histogram"));
            let (cells, size) = (count(column.grid().area(), "cell"), count(column.data.len(), "byte"));
            Case::of_column(column, format!("fits no reading: it has {cells}, but its {size} are {content}")).advise(
                |finding| finding.with_fix("it is kept as bytes, and pictures and exports have no values for it"),
            )
        });
    }
    if !column.has_usable_scale() || (column.scale() == 0.0 && column.entry_count() > 0) {
        tally.add(codes::BAD_SCALE, || {
            Case::of_column(column, format!("has the coverage scale {:?}, so its coverage is unknown", column.scale()))
        });
    }
}
