//! Making a new file from materials and histograms.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::column::{BINS, Coding, MOST_ENTRIES, Stored};
use super::file::{ColumnRecord, MaterialRecord};
use super::limits::{COLUMNS, TEXTURES};
use super::material::append_name;
use super::{COLUMN_SIDE, Column, Conventions, Entry, Grid, GridOrder, Material, StbspFile, Version};
use crate::report::{count, grouped};
use crate::{Error, Result};

const COLUMN_CELLS: usize = COLUMN_SIDE * COLUMN_SIDE;
/// The scale of a column without entries.
pub(super) const EMPTY_SCALE: f32 = f32::MIN_POSITIVE;

/// Writes a file in the block order of retail files. Columns are encoded one by one, on any thread, then joined.
#[derive(Debug, Clone)]
pub struct Builder {
    /// Everything but the columns.
    file: StbspFile,
}

/// A column in its stored form, ready for [`Builder::finish`].
#[derive(Debug, Clone, PartialEq)]
pub struct EncodedColumn {
    grid: Grid,
    scale: f32,
    data: Vec<u8>,
}

impl EncodedColumn {
    /// A column from which nothing is seen, with this lowest cell.
    pub fn empty(lowest: [i32; 2]) -> Self {
        Self {
            grid: Grid { lowest, size: [COLUMN_SIDE as u32; 2] },
            scale: EMPTY_SCALE,
            data: vec![0; 2 * COLUMN_CELLS],
        }
    }
}

/// Takes a column's bytes as they are, for a builder of the same version, conventions and materials.
impl From<Column<'_>> for EncodedColumn {
    fn from(column: Column<'_>) -> Self {
        Self { grid: column.grid(), scale: column.scale(), data: column.data.to_vec() }
    }
}

impl Builder {
    /// Starts a file. It fails if the version cannot hold this many materials.
    pub fn new(version: Version, conventions: Conventions, materials: &[Material]) -> Result<Self> {
        if materials.len() > version.most_materials() {
            let (found, most) = (count(materials.len(), "material"), grouped(version.most_materials()));
            return Err(Error::refused(format!("there are {found}, and version {version} holds at most {most}"))
                .with_hint(match version {
                    Version::Titanfall2 => "use fewer materials; only version 8.1, of Apex Legends, holds 4,096",
                    Version::Apex => "use fewer materials",
                }));
        }
        let mut file = StbspFile { version, conventions, ..StbspFile::default() };
        let name_offsets = materials.iter().map(|material| append_name(&mut file.names, material.name.as_bytes()));
        let name_offsets = name_offsets.collect::<Result<Vec<_>>>()?;
        let mut known: HashMap<&str, u16> = HashMap::new();
        for (material, name_offset) in materials.iter().zip(name_offsets) {
            let first = file.texture_uses.len() as u32;
            for texture in &material.textures {
                if !known.contains_key(texture.as_str()) {
                    known.insert(texture, (TEXTURES.check(file.textures.len() + 1)? - 1) as u16);
                    file.textures.push(append_name(&mut file.names, texture.as_bytes())?);
                }
                file.texture_uses.push(known[texture.as_str()]);
            }
            let texture_range = if material.guid == 0 { [first, file.texture_uses.len() as u32] } else { [0; 2] };
            file.material_records.push(MaterialRecord { name_offset, unknown: 0, guid: material.guid, texture_range });
        }
        if file.names.is_empty() {
            // bsp_tool wants the block to end in a NUL.
            file.names.push(0);
        }
        Ok(Self { file })
    }

    /// Encodes the column whose lowest cell is `lowest`, from its 16 cells at index `dx * 4 + dy`.
    ///
    /// Coverage is in cube faces, whatever unit is written. Entries may come in any order: those of one material and
    /// bin are added up, those of no coverage are left out, and the strongest 512 of a cell are kept.
    pub fn encode(&self, lowest: [i32; 2], cells: &[impl AsRef<[Entry]>]) -> Result<EncodedColumn> {
        if cells.len() != COLUMN_CELLS {
            return Err(Error::refused(format!("a column has {COLUMN_CELLS} cells, not {}", cells.len())));
        }
        let conventions = self.file.conventions;
        let cells = cells.iter().map(|cell| self.tidy(cell.as_ref())).collect::<Result<Vec<_>>>()?;
        let peak = cells.iter().filter_map(|cell| cell.first()).map(|entry| entry.coverage).fold(0.0, f32::max);
        let scale = (peak * conventions.coverage_unit.per_cube_face() / f32::from(u16::MAX)).max(EMPTY_SCALE);
        let coding = Coding::new(self.file.version, conventions.pair_order);
        let mut data = Vec::with_capacity(cells.iter().map(|cell| 2 + 4 * cell.len()).sum());
        for index in 0..COLUMN_CELLS {
            let position = conventions.cell_order.position(index, [COLUMN_SIDE; 2]);
            let cell = &cells[GridOrder::XOuter.index(position, [COLUMN_SIDE; 2])];
            data.extend((cell.len() as u16).to_le_bytes());
            for &Entry { material, bin, coverage } in cell {
                // What is seen at all stays in the histogram, however faint it is beside the peak.
                let coverage = ((f64::from(coverage) / f64::from(peak) * f64::from(u16::MAX)).round() as u16).max(1);
                data.extend(coding.encode(Stored { material, bin, coverage }).into_iter().flatten());
            }
        }
        Ok(EncodedColumn { scale, data, ..EncodedColumn::empty(lowest) })
    }

    fn tidy(&self, entries: &[Entry]) -> Result<Vec<Entry>> {
        let materials = self.file.material_records.len();
        let is_sound = |entry: &&Entry| {
            usize::from(entry.material) < materials && entry.bin < BINS && (0.0..1e24).contains(&entry.coverage)
        };
        if let Some(Entry { material, bin, coverage }) = entries.iter().find(|entry| !is_sound(entry)) {
            return Err(Error::refused(format!(
                "material {material}, bin {bin}, coverage {coverage} is no valid entry"
            ))
            .with_detail(format!("materials are below {materials}, bins below {BINS}, and coverage is 0 or more")));
        }
        let mut entries: Vec<Entry> = entries.iter().copied().filter(|entry| entry.coverage > 0.0).collect();
        entries.sort_by_key(|entry| (entry.material, entry.bin));
        entries.dedup_by(|later, kept| {
            let is_repeat = (later.material, later.bin) == (kept.material, kept.bin);
            kept.coverage += if is_repeat { later.coverage } else { 0.0 };
            is_repeat
        });
        // Positive floats sort as their bits do.
        entries.sort_by_key(|entry| Reverse(entry.coverage.to_bits()));
        entries.truncate(MOST_ENTRIES);
        Ok(entries)
    }

    /// Joins columns, given in any order, and fills the rest of the rectangle around them with empty ones.
    pub fn finish(self, columns: impl IntoIterator<Item = EncodedColumn>) -> Result<StbspFile> {
        let mut file = self.file;
        let conventions = file.conventions;
        let columns: Vec<EncodedColumn> = columns.into_iter().collect();
        columns.iter().try_for_each(|column| corners(column.grid, conventions).map(drop))?;
        let grid = Grid::around(columns.iter().map(|column| column.grid));
        let sides = grid.sides().map(|cells| cells.div_ceil(COLUMN_SIDE));
        let mut slots = vec![None; COLUMNS.check(sides[0] * sides[1])?];
        file.data.reserve_exact(columns.iter().map(|column| column.data.len()).sum());
        for column in columns {
            let [x, y] = column.grid.lowest;
            let fits = |offset: &[usize; 2]| {
                (0..2).all(|axis| offset[axis].is_multiple_of(COLUMN_SIDE) && column.grid.sides()[axis] <= COLUMN_SIDE)
            };
            let Some(offset) = grid.offset_of(column.grid.lowest).filter(fits) else {
                return Err(Error::refused(format!("the column at cell {x},{y} is out of line with the others")));
            };
            let slot = conventions.column_order.index(offset.map(|cells| cells / COLUMN_SIDE), sides);
            if slots[slot].replace(column).is_some() {
                return Err(Error::refused(format!("there are two columns at cell {x},{y}")));
            }
        }
        for (slot, column) in slots.into_iter().enumerate() {
            let position = conventions.column_order.position(slot, sides);
            let corner = [0, 1].map(|axis| grid.lowest[axis] + (position[axis] * COLUMN_SIDE) as i32);
            let EncodedColumn { grid, scale, data } = column.unwrap_or_else(|| EncodedColumn::empty(corner));
            let [lowest, end] = corners(grid, conventions)?;
            let (offset, size) = (file.data.len() as u64, data.len() as u32);
            file.column_records.push(ColumnRecord { offset, size, scale, lowest, end, histograms: None });
            file.data.extend(data);
        }
        let grid = file.grid();
        (file.header.lowest_cell, file.header.extent) = (grid.lowest, conventions.extent_form.of(grid));
        file.completed(&conventions.into())
    }
}

/// The lowest and the end cell of a column's record.
pub(super) fn corners(grid: Grid, conventions: Conventions) -> Result<[[i16; 2]; 2]> {
    let narrow = |[x, y]: [i32; 2]| Some([i16::try_from(x).ok()?, i16::try_from(y).ok()?]);
    let end = grid.end().map(|end| end.saturating_sub(conventions.end_cell.shortfall()));
    narrow(grid.lowest).zip(narrow(end)).map(Into::into).ok_or_else(|| {
        let [x, y] = grid.lowest;
        Error::refused(format!("the column at cell {x},{y} is too far out: a file holds cells from -32,768 to 32,767"))
    })
}
