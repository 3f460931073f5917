//! Columns in the document, and the block of their data.

use std::cmp::Reverse;

use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};

use super::is_default;
use crate::json::{Float, Hex, inline, lines};
use crate::report::grouped;
use crate::titanfall::stbsp::build::corners;
use crate::titanfall::stbsp::column::{Coding, Stored};
use crate::titanfall::stbsp::file::ColumnRecord;
use crate::titanfall::stbsp::limits::{CELLS, COLUMNS};
use crate::titanfall::stbsp::{Cell, Column, Grid, StbspFile, Version};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ColumnDocument {
    #[serde(serialize_with = "inline")]
    lowest: [i16; 2],
    #[serde(serialize_with = "inline")]
    size: [u32; 2],
    scale: Float,
    /// Only where the end cell lies before the lowest, which no size can say.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "inline")]
    end: Option<[i16; 2]>,
    /// Only where the columns' data is not back to back in their order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "lines")]
    cells: Vec<CellDocument>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unreadable: Option<Unreadable>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CellDocument {
    at: [i32; 2],
    /// Keeps a faulty order; otherwise the entries are sorted as they are written.
    #[serde(default, skip_serializing_if = "is_default")]
    unsorted: bool,
    /// Material, bin and stored coverage.
    entries: Vec<(u16, u8, u16)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unreadable {
    stbsp_version: Version,
    bytes: Hex,
}

/// Bytes of the column data that belong to no column.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DataGap {
    offset: u64,
    bytes: Hex,
}

/// A line for each cell, or one for the whole of a column that has none.
pub(super) fn write<S: Serializer>(columns: &[ColumnDocument], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct OneLine<'a>(#[serde(serialize_with = "inline")] &'a ColumnDocument);

    let mut list = serializer.serialize_seq(Some(columns.len()))?;
    for column in columns {
        if column.cells.is_empty() {
            list.serialize_element(&OneLine(column))
        } else {
            list.serialize_element(column)
        }?;
    }
    list.end()
}

pub(super) fn describe(file: &StbspFile) -> (Vec<ColumnDocument>, Vec<DataGap>) {
    let mut ranges: Vec<_> = file.column_records.iter().map(ColumnRecord::range).collect();
    let end = ranges.iter().try_fold(0, |reached, range| (range.start == reached).then_some(range.end));
    let is_packed = end == Some(file.data.len());
    ranges.sort_by_key(|range| range.start);
    ranges.push(file.data.len()..file.data.len());
    let (mut gaps, mut reached) = (Vec::new(), 0);
    for range in ranges {
        if range.start > reached {
            gaps.push(DataGap { offset: reached as u64, bytes: Hex(file.data[reached..range.start].into()) });
        }
        reached = reached.max(range.end);
    }
    (file.columns().map(|column| ColumnDocument::of(&column, is_packed)).collect(), gaps)
}

pub(super) fn restore(file: &mut StbspFile, columns: Vec<ColumnDocument>, gaps: &[DataGap]) -> Result<()> {
    COLUMNS.check(columns.len())?;
    let readable = columns.iter().filter(|column| column.unreadable.is_none());
    CELLS.check(readable.map(|column| column.grid().area()).fold(0, u64::saturating_add))?;
    let offsets: Option<Vec<u64>> = columns.iter().map(|column| column.offset).collect();
    for (index, column) in columns.into_iter().enumerate() {
        column.append_to(file).map_err(|error| error.within(format_args!("columns[{index}]")))?;
    }
    // After an edit that changes sizes the old places no longer fit, and the data stays back to back.
    if let Some((data, offsets)) = offsets.and_then(|offsets| Some((placed(file, &offsets, gaps)?, offsets))) {
        file.data = data;
        file.column_records.iter_mut().zip(offsets).for_each(|(record, offset)| record.offset = offset);
    }
    Ok(())
}

/// The data with each column at its offset, if that leaves no hole and columns agree on the bytes that they share.
fn placed(file: &StbspFile, offsets: &[u64], gaps: &[DataGap]) -> Option<Vec<u8>> {
    let columns = offsets.iter().copied().zip(file.columns().map(|column| column.data));
    let mut pieces: Vec<(u64, &[u8])> = columns.chain(gaps.iter().map(|gap| (gap.offset, &gap.bytes.0[..]))).collect();
    pieces.sort_by_key(|(offset, _)| *offset);
    let mut data = Vec::new();
    for (offset, bytes) in pieces {
        let written: &[u8] = data.get(usize::try_from(offset).ok()?..)?;
        let shared = written.len().min(bytes.len());
        if written[..shared] != bytes[..shared] {
            return None;
        }
        data.extend(&bytes[shared..]);
    }
    Some(data)
}

impl ColumnDocument {
    fn of(column: &Column<'_>, is_packed: bool) -> Self {
        let (record, grid) = (column.record, column.grid());
        let cell = |cell: Cell<'_>| CellDocument {
            at: cell.position(),
            unsorted: cell.has_rising_coverage(),
            entries: cell.stored().map(|entry| (entry.material, entry.bin, entry.coverage)).collect(),
        };
        Self {
            lowest: record.lowest,
            size: grid.size,
            scale: Float(record.scale),
            end: (grid.area() == 0).then_some(record.end),
            offset: (!is_packed).then_some(record.offset),
            cells: column.cells().filter(|cell| !cell.is_empty()).map(cell).collect(),
            unreadable: (!column.is_readable())
                .then(|| Unreadable { stbsp_version: column.version, bytes: Hex(column.data.into()) }),
        }
    }

    fn grid(&self) -> Grid {
        Grid { lowest: self.lowest.map(i32::from), size: self.size }
    }

    fn append_to(mut self, file: &mut StbspFile) -> Result<()> {
        let (grid, start) = (self.grid(), file.data.len());
        let [lowest, end] = match self.end {
            Some(end) => [self.lowest, end],
            None => corners(grid, file.conventions)?,
        };
        match self.unreadable {
            None => encode(grid, &mut self.cells, file)?,
            Some(_) if !self.cells.is_empty() => {
                return Err(Error::malformed("a column has either \"cells\" or \"unreadable\", not both"));
            }
            Some(Unreadable { stbsp_version, bytes }) if stbsp_version == file.version => file.data.extend(bytes.0),
            Some(Unreadable { stbsp_version, .. }) => {
                let message =
                    format!("an unreadable column cannot go from version {stbsp_version} to {}", file.version);
                return Err(Error::refused(message).with_hint("remove its \"unreadable\" to leave the column empty"));
            }
        }
        let size = u32::try_from(file.data.len() - start).map_err(|_| Error::refused("the column is over 4 GB"))?;
        let scale = self.scale.0;
        file.column_records.push(ColumnRecord { offset: start as u64, size, scale, lowest, end, histograms: None });
        Ok(())
    }
}

fn encode(grid: Grid, cells: &mut [CellDocument], file: &mut StbspFile) -> Result<()> {
    let (version, order) = (file.version, file.conventions.cell_order);
    let coding = Coding::new(version, file.conventions.pair_order);
    cells.sort_by_key(|cell| order.key(cell.at));
    let mut written = 0;
    for CellDocument { at: [x, y], unsorted, entries } in cells {
        let refusal = |what: String| Error::refused(format!("cell {x},{y} {what}"));
        let offset = grid.offset_of([*x, *y]).ok_or_else(|| refusal("lies outside its column".into()))?;
        let index = order.index(offset, grid.sides());
        let skipped = index.checked_sub(written).ok_or_else(|| refusal("is there twice".into()))?;
        let count = u16::try_from(entries.len()).map_err(|_| refusal("has over 65,535 entries".into()))?;
        file.data.extend(std::iter::repeat_n(0, 2 * skipped).chain(count.to_le_bytes()));
        if !*unsorted {
            entries.sort_by_key(|&(_, _, coverage)| Reverse(coverage));
        }
        for &(material, bin, coverage) in &*entries {
            file.data.extend(coding.encode(Stored { material, bin, coverage }).ok_or_else(|| {
                let materials = grouped(version.most_materials());
                refusal(format!("has material {material} at bin {bin}, which version {version} cannot hold"))
                    .with_detail(format!("it has room for {materials} materials, and bins go up to 15"))
            })?);
        }
        written = index + 1;
    }
    file.data.extend(std::iter::repeat_n(0, 2 * (grid.area() as usize - written)));
    Ok(())
}
