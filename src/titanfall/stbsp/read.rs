//! Reading a file, for use and for `inspect`.

use std::ops::Range;

use super::file::{ColumnRecord, Header, MAGIC, MaterialRecord, check_count};
use super::layout::{Block, Layout, Span};
use super::material::name_at;
use super::{Column, Options, Overrides, StbspFile, Version};
use crate::binary::Cursor;
use crate::report::{count, list};
use crate::{Error, ErrorKind, Inspection, Remedy, Result};

/// Past this many cells `inspect` stops at the columns, so that it still reaches the end of the file.
const MOST_INSPECTED_CELLS: u64 = 150_000;

impl StbspFile {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        head.starts_with(&MAGIC.to_le_bytes())
    }

    /// Reads a file and settles its conventions. Faults that leave it readable are for [`Self::check`] to report.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self> {
        Self::parse(&mut Cursor::new(bytes), &options.overrides)
    }

    /// Every field with its byte range.
    pub fn inspect(bytes: &[u8], options: &Options) -> Inspection {
        Cursor::inspect(bytes, |cursor| Self::parse(cursor, &options.overrides))
    }

    /// As [`Self::read`], but the column data, which is nearly all of a file, stays in the memory that it came in.
    pub(crate) fn read_owned(mut bytes: Vec<u8>, options: &Options) -> Result<Self> {
        let (file, data) = Self::parse_tables(&mut Cursor::new(&bytes))?;
        bytes.truncate(data.end);
        bytes.drain(..data.start);
        Self { data: bytes, ..file }.completed(&options.overrides)
    }

    fn parse(cursor: &mut Cursor<'_>, overrides: &Overrides) -> Result<Self> {
        let bytes = cursor.rest();
        let (file, data) = Self::parse_tables(cursor)?;
        let file = Self { data: bytes[data.clone()].to_vec(), ..file }.completed(overrides)?;
        if cursor.is_inspecting() && !data.is_empty() {
            cursor.region("histograms", data.start as u64, data.len() as u64, |block| file.describe_columns(block))?;
        }
        Ok(file)
    }

    /// The file without its column data, and where that lies.
    fn parse_tables(cursor: &mut Cursor<'_>) -> Result<(Self, Range<usize>)> {
        let bytes = cursor.rest();
        let mut file = Self::default();
        let mut spans = cursor.group("header", |header| file.parse_header(header))?;
        let (names, data) = (spans[Block::Names as usize], spans[Block::ColumnData as usize]);
        let names = usize::try_from(names.offset).ok().and_then(|start| bytes.get(start..)).unwrap_or_default();
        Span::sort(&mut spans);
        for span in spans.iter().filter(|span| span.count > 0) {
            cursor.region(span.block.name(), span.offset, span.size(), |block| {
                check_count(span.block, span.count)?;
                file.parse_block(block, *span, names, data.count)
            })?;
        }
        file.layout = Layout::of(bytes, &spans)?;
        // An empty block's offset can be anything.
        let start = if data.count > 0 { data.offset as usize } else { 0 };
        Ok((file, start..start + data.count as usize))
    }

    fn parse_header(&mut self, cursor: &mut Cursor<'_>) -> Result<Vec<Span>> {
        let magic = cursor.described("magic", 4, |_| format!("{MAGIC:#X}"))?;
        if !Self::recognise(magic) {
            return Err(Error::new(
                ErrorKind::Unrecognised,
                "this is not a .stbsp: it does not start with B5 CB 00 CB",
            ));
        }
        let numbers @ [major, minor] = cursor.array("version", u16::from_le_bytes)?;
        self.version = Version::ALL.iter().copied().find(|version| version.numbers() == numbers).ok_or_else(|| {
            Error::unsupported(format!("this is a .stbsp of version {major}.{minor}"))
                .with_hint("worldkiln reads 8.0 (Titanfall 2) and 8.1 (Apex Legends)")
                .at(4)
        })?;
        let lowest_cell = cursor.array("lowest cell", i32::from_le_bytes)?;
        let extent = cursor.array("extent", i32::from_le_bytes)?;
        let column_side = cursor.u32("cells along a column")?;
        let cell_size = cursor.array("cell size", f32::from_le_bytes)?;
        let reserved_before = reserved(cursor)?;
        let span = |block: Block| {
            cursor.group(format_args!("block {} ({})", block as usize, block.name()), |row| {
                Ok(Span { block, offset: row.u64("offset")?, count: row.u64("count")? })
            })
        };
        let spans = Block::ALL.into_iter().map(span).collect::<Result<_>>()?;
        let reserved_after = reserved(cursor)?;
        self.header = Header { lowest_cell, extent, column_side, cell_size, reserved_before, reserved_after };
        Ok(spans)
    }

    /// `names` serves only to label fields.
    fn parse_block(&mut self, cursor: &mut Cursor<'_>, span: Span, names: &[u8], data_size: u64) -> Result<()> {
        match span.block {
            Block::Names => {
                self.names = cursor.rest().to_vec();
                for name in self.names.split_inclusive(|&byte| byte == 0) {
                    let text = |name: &[u8]| format!("\"{}\"", String::from_utf8_lossy(name).trim_end_matches('\0'));
                    cursor.described("name", name.len() as u64, text)?;
                }
            }
            Block::Materials => {
                for index in 0..span.count {
                    let record = cursor.group(format_args!("material {index}"), |record| parse_material(record, names));
                    self.material_records.push(record?);
                }
            }
            Block::Textures => self.textures = cursor.list("name offsets", span.count, u32::from_le_bytes)?,
            Block::TextureUses => self.texture_uses = cursor.list("indices", span.count, u16::from_le_bytes)?,
            Block::Columns => {
                self.column_records.reserve_exact(span.count as usize);
                for index in 0..span.count {
                    let record = cursor.group(format_args!("column {index}"), |record| parse_column(record, data_size));
                    self.column_records.push(record?);
                }
            }
            // Its fields depend on the conventions, which depend on the whole file, so they are described last.
            Block::ColumnData => cursor.note("size", count(span.count, "byte")),
        }
        Ok(())
    }

    fn describe_columns(&self, block: &mut Cursor<'_>) -> Result<()> {
        let filled = self.columns().filter(|column| column.entry_count() > 0);
        let with_cells = filled.map(|column| column.grid().area()).sum::<u64>() <= MOST_INSPECTED_CELLS;
        for (index, column) in self.columns().enumerate() {
            let (offset, size) = (block.offset() + column.record.offset, u64::from(column.record.size));
            let name = format_args!("column {index}");
            if !column.is_readable() {
                block.note(name, format_args!("{} at {offset:#X} that fit no reading", count(size, "byte")));
            } else if with_cells && !column.is_empty() {
                block.region(name, offset, size, |cells| describe_cells(cells, &column))?;
            } else {
                let text = format!("{}, {}", count(column.grid().area(), "cell"), count(column.entry_count(), "entry"));
                block.region(name, offset, size, |cells| cells.described("cells", size, |_| text))?;
            }
        }
        Ok(())
    }
}

fn reserved<const N: usize>(cursor: &mut Cursor<'_>) -> Result<[u8; N]> {
    cursor.bytes("reserved", N as u64).map(|bytes| std::array::from_fn(|at| bytes[at]))
}

fn parse_material(cursor: &mut Cursor<'_>, names: &[u8]) -> Result<MaterialRecord> {
    let name_offset = cursor.u32("name offset")?;
    if let Some(name) = cursor.is_inspecting().then(|| name_at(names, name_offset)).flatten() {
        cursor.note("name", String::from_utf8_lossy(name));
    }
    let unknown = cursor.u32("unknown")?;
    let number = |bytes: &[u8]| u64::from_le_bytes(std::array::from_fn(|at| bytes[at]));
    let guid = number(cursor.described("GUID", 8, |bytes| format!("{:#018X}", number(bytes)))?);
    Ok(MaterialRecord { name_offset, unknown, guid, texture_range: cursor.array("texture uses", u32::from_le_bytes)? })
}

fn parse_column(cursor: &mut Cursor<'_>, data_size: u64) -> Result<ColumnRecord> {
    let start = cursor.offset();
    let record = ColumnRecord {
        offset: cursor.u64("offset")?,
        size: cursor.u32("size")?,
        scale: cursor.f32("coverage scale")?,
        lowest: cursor.array("lowest cell", i16::from_le_bytes)?,
        end: cursor.array("end cell", i16::from_le_bytes)?,
        histograms: None,
    };
    if record.offset.saturating_add(record.size.into()) > data_size {
        let (size, available) = (count(record.size, "byte"), count(data_size, "byte"));
        return Err(Error::malformed("a column points outside the column data")
            .with_detail(format!("needs {size} from byte {} of a block of {available}", record.offset))
            .with_hint("its offset or size is wrong")
            .with_remedy(Remedy::job("inspect"), "shows what is readable")
            .at(start));
    }
    Ok(record)
}

fn describe_cells(cursor: &mut Cursor<'_>, column: &Column<'_>) -> Result<()> {
    for cell in column.cells() {
        let [x, y] = cell.position();
        cursor.described(format_args!("cell {x},{y}"), 2 + 4 * cell.pairs.len() as u64, |_| {
            let entries = cell.stored().map(|e| format!("material {} bin {} = {}", e.material, e.bin, e.coverage));
            let (shown, more) = (list(entries.take(2), 2), if cell.pairs.len() > 2 { " ..." } else { "" });
            if cell.is_empty() {
                "empty".into()
            } else {
                format!("{}: {shown}{more}", count(cell.pairs.len(), "entry"))
            }
        })?;
    }
    Ok(())
}
