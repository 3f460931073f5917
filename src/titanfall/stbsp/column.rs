//! Columns, cells and their histograms, decoded in place.

use super::file::{ColumnRecord, take_histogram};
use super::{Conventions, EndCell, PairOrder, StbspFile, Version};

/// How many bins a material has: the mip levels of a 4096 x 4096 texture, and three past them.
pub const BINS: u8 = 16;
/// The most entries that a cell is reported to have.
pub(super) const MOST_ENTRIES: usize = 512;

/// How much of the view from a cell one material takes at one mip level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entry {
    /// The place of the material in the file's list.
    pub material: u16,
    /// The mip level that a 4096 x 4096 texture would use: 0 is the finest.
    pub bin: u8,
    /// The share of the view. A file gives it in its own [`CoverageUnit`](super::CoverageUnit).
    pub coverage: f32,
}

/// An entry before the column's scale is applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stored {
    pub(super) material: u16,
    pub(super) bin: u8,
    pub(super) coverage: u16,
}

/// How an entry's four bytes are laid out.
#[derive(Debug, Clone, Copy)]
pub(super) struct Coding {
    material_bits: u32,
    rotation: u32,
}

impl Coding {
    pub(super) fn new(version: Version, order: PairOrder) -> Self {
        Self { material_bits: version.material_bits(), rotation: if order == PairOrder::KeyFirst { 0 } else { 16 } }
    }

    /// The key and the stored coverage.
    #[inline]
    pub(super) fn split(self, pair: [u8; 4]) -> (u16, u16) {
        let word = u32::from_le_bytes(pair).rotate_left(self.rotation);
        (word as u16, (word >> 16) as u16)
    }

    #[inline]
    pub(super) fn decode(self, pair: [u8; 4]) -> Stored {
        let (key, coverage) = self.split(pair);
        Stored { material: key & ((1 << self.material_bits) - 1), bin: (key >> self.material_bits) as u8, coverage }
    }

    /// Gives `None` if the material or the bin has too many bits.
    pub(super) fn encode(self, Stored { material, bin, coverage }: Stored) -> Option<[u8; 4]> {
        let key = u16::try_from(u32::from(bin) << self.material_bits | u32::from(material)).ok()?;
        let word = u32::from(key) | u32::from(coverage) << 16;
        (material >> self.material_bits == 0).then(|| word.rotate_right(self.rotation).to_le_bytes())
    }
}

/// A rectangle of cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Grid {
    /// The cell with the lowest x and y.
    pub lowest: [i32; 2],
    /// The number of cells along x and y.
    pub size: [u32; 2],
}

impl Grid {
    /// The cells that a column's record claims. An end before the start leaves none.
    pub(super) fn between(lowest: [i16; 2], end: [i16; 2], end_cell: EndCell) -> Self {
        let span = |axis: usize| (i32::from(end[axis]) + end_cell.shortfall() - i32::from(lowest[axis])).max(0);
        Self { lowest: lowest.map(i32::from), size: [span(0) as u32, span(1) as u32] }
    }

    /// The least rectangle that holds all of these.
    pub(super) fn around(grids: impl Iterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| {
            let lowest = [0, 1].map(|axis| a.lowest[axis].min(b.lowest[axis]));
            Self { lowest, size: [0, 1].map(|axis| a.end()[axis].max(b.end()[axis]).abs_diff(lowest[axis])) }
        };
        grids.filter(|grid| grid.area() > 0).reduce(join).unwrap_or_default()
    }

    /// With the room that a picture leaves around it.
    pub(super) fn with_margin(self) -> Self {
        const MARGIN: u32 = 2;
        Self { lowest: self.lowest.map(|cell| cell - MARGIN as i32), size: self.size.map(|cells| cells + 2 * MARGIN) }
    }

    pub(super) fn end(self) -> [i32; 2] {
        [0, 1].map(|axis| self.lowest[axis].saturating_add_unsigned(self.size[axis]))
    }

    pub(super) fn area(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    pub(super) fn sides(self) -> [usize; 2] {
        self.size.map(|side| side as usize)
    }

    /// How far `cell` is from the lowest one, if it is inside.
    pub(super) fn offset_of(self, cell: [i32; 2]) -> Option<[usize; 2]> {
        let inside = (0..2).all(|axis| (self.lowest[axis]..self.end()[axis]).contains(&cell[axis]));
        inside.then(|| [0, 1].map(|axis| cell[axis].abs_diff(self.lowest[axis]) as usize))
    }
}

/// A block of cells, 4 x 4 as a rule, that share a coverage scale.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    pub(super) record: &'a ColumnRecord,
    pub(super) data: &'a [u8],
    pub(super) version: Version,
    pub(super) conventions: Conventions,
}

impl<'a> Column<'a> {
    /// The cells that it covers.
    pub fn grid(&self) -> Grid {
        Grid::between(self.record.lowest, self.record.end, self.conventions.end_cell)
    }

    /// What a stored coverage is multiplied by.
    pub fn scale(&self) -> f32 {
        self.record.scale
    }

    /// Whether its bytes are exactly one histogram a cell. If not, it is kept as bytes and has no [`Self::cells`].
    pub fn is_readable(&self) -> bool {
        self.record.histograms.is_some_and(|found| found as u64 == self.grid().area())
    }

    /// Whether it is readable and nothing is seen from any of its cells.
    pub fn is_empty(&self) -> bool {
        self.is_readable() && self.entry_count() == 0
    }

    /// Its cells, empty ones too, in the order of the file.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        let (grid, order, scale) = (self.grid(), self.conventions.cell_order, self.scale());
        let coding = Coding::new(self.version, self.conventions.pair_order);
        self.histograms().enumerate().map(move |(index, pairs)| {
            let offset = order.position(index, grid.sides());
            Cell { position: [0, 1].map(|axis| grid.lowest[axis] + offset[axis] as i32), pairs, scale, coding }
        })
    }

    pub(super) fn histograms(&self) -> impl Iterator<Item = &'a [[u8; 4]]> + use<'a> {
        let mut data = if self.is_readable() { self.data } else { &[] };
        std::iter::from_fn(move || take_histogram(&mut data))
    }

    pub(super) fn entry_count(&self) -> usize {
        self.record.histograms.filter(|_| self.is_readable()).map_or(0, |cells| (self.data.len() - 2 * cells) / 4)
    }

    pub(super) fn has_usable_scale(&self) -> bool {
        is_usable_scale(self.scale())
    }
}

/// Whether the coverages of a full cell, and their sum, are finite and not negative.
pub(super) fn is_usable_scale(scale: f32) -> bool {
    (0.0..1e28).contains(&scale)
}

/// A square of ground and the histogram of what is seen from it.
#[derive(Debug, Clone, Copy)]
pub struct Cell<'a> {
    position: [i32; 2],
    pub(super) pairs: &'a [[u8; 4]],
    pub(super) scale: f32,
    pub(super) coding: Coding,
}

impl<'a> Cell<'a> {
    /// Its x and y, counted in cells from the world's origin.
    pub fn position(&self) -> [i32; 2] {
        self.position
    }

    pub(super) fn grid(&self) -> Grid {
        Grid { lowest: self.position, size: [1, 1] }
    }

    /// Whether nothing is seen from it.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Its histogram, in the order of the file: strongest first, unless the file is faulty.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> + use<'a> {
        let scale = self.scale;
        self.stored().map(move |Stored { material, bin, coverage }| Entry {
            material,
            bin,
            coverage: f32::from(coverage) * scale,
        })
    }

    /// The sum of its histogram.
    pub fn coverage(&self) -> f64 {
        self.stored().map(|entry| u64::from(entry.coverage)).sum::<u64>() as f64 * f64::from(self.scale)
    }

    pub(super) fn has_rising_coverage(&self) -> bool {
        let coverage = |pair: &[u8; 4]| self.coding.split(*pair).1;
        let neighbours = self.pairs.iter().zip(self.pairs.get(1..).unwrap_or_default());
        neighbours.fold(false, |rises, (earlier, later)| rises | (coverage(later) > coverage(earlier)))
    }

    pub(super) fn stored(&self) -> impl ExactSizeIterator<Item = Stored> + use<'a> {
        let coding = self.coding;
        self.pairs.iter().map(move |&pair| coding.decode(pair))
    }
}

impl StbspFile {
    /// The columns, in the order of the file.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = Column<'_>> + Clone {
        (0..self.column_records.len()).map(|index| self.column(index))
    }

    pub(super) fn column(&self, index: usize) -> Column<'_> {
        let record = &self.column_records[index];
        Column { record, data: &self.data[record.range()], version: self.version, conventions: self.conventions }
    }

    /// The cells from which something is seen, in the order of the file.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let filled = self.columns().filter(|column| column.entry_count() > 0);
        filled.flat_map(|column| column.cells()).filter(|cell| !cell.is_empty())
    }

    /// The same cells, sorted by x and then y.
    pub(super) fn sorted_cells(&self) -> Vec<Cell<'_>> {
        let mut cells: Vec<Cell<'_>> = self.cells().collect();
        cells.sort_by_key(Cell::position);
        cells
    }

    /// The lowest and the highest corner of some cells, in world units.
    pub fn bounds_of(&self, grid: Grid) -> [[f64; 2]; 2] {
        let size = self.cell_size();
        [grid.lowest, grid.end()].map(|cell| [0, 1].map(|axis| f64::from(cell[axis]) * f64::from(size[axis])))
    }

    /// The cell at this x and y, counted in cells, if a readable column holds it.
    pub fn cell(&self, position: [i32; 2]) -> Option<Cell<'_>> {
        self.columns().find_map(|column| {
            let grid = column.grid();
            column.cells().nth(self.conventions.cell_order.index(grid.offset_of(position)?, grid.sides()))
        })
    }

    /// The rectangle that the columns cover.
    pub fn grid(&self) -> Grid {
        Grid::around(self.columns().map(|column| column.grid()))
    }
}
