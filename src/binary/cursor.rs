//! A little-endian reader that knows its offset and field path.
//!
//! Parsers name each field as they read it. That one description gives both their errors and `inspect`.
//! Names are `impl Display`, so `format_args!` costs nothing unless one of the two needs the text.

use std::cell::{Cell, RefCell};
use std::fmt::{Debug, Display};

use super::{Field, Inspection};
use crate::report::count;
use crate::{Error, Remedy, Result};

/// Past this many fields an inspection keeps the outer ones only, which bounds its memory.
const MOST_FIELDS: usize = 400_000;

/// The fields of the innermost open group.
#[derive(Default)]
struct Recorder {
    fields: RefCell<Vec<Field>>,
    total: Cell<usize>,
}

impl Recorder {
    fn push(&self, field: Field) {
        self.total.set(self.total.get() + 1);
        let mut fields = self.fields.borrow_mut();
        match fields.last_mut() {
            Some(last) if self.total.get() > MOST_FIELDS => {
                const REST: &str = "further fields";
                if last.name != REST {
                    let value = "too many to list".to_owned();
                    fields.push(Field { name: REST.to_owned(), value, fields: Vec::new(), ..field });
                } else if field.size > 0 {
                    let end = (last.offset + last.size).max(field.offset + field.size);
                    last.offset = last.offset.min(field.offset);
                    last.size = end - last.offset;
                }
            }
            _ => fields.push(field),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    /// The file, up to the end of what this cursor may read.
    bytes: &'a [u8],
    position: usize,
    /// Whether `bytes` stops short of the file's end.
    enclosed: bool,
    recorder: Option<&'a Recorder>,
}

macro_rules! scalars {
    ($($name:ident),*) => {$(
        pub(crate) fn $name(&mut self, name: impl Display) -> Result<$name> {
            self.value(name, $name::from_le_bytes)
        }
    )*};
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, enclosed: false, recorder: None }
    }

    /// Runs `parse` and returns every field that it read.
    pub(crate) fn inspect<T>(bytes: &[u8], parse: impl FnOnce(&mut Cursor<'_>) -> Result<T>) -> Inspection {
        let recorder = Recorder::default();
        let error = parse(&mut Cursor { recorder: Some(&recorder), ..Cursor::new(bytes) }).err();
        Inspection::new(bytes.len() as u64, recorder.fields.into_inner(), error)
    }

    /// Whether fields are being recorded, for work that only `inspect` needs.
    pub(crate) fn is_inspecting(&self) -> bool {
        self.recorder.is_some()
    }

    /// The offset in the file.
    pub(crate) fn offset(&self) -> u64 {
        self.position as u64
    }

    /// The bytes not yet read.
    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// Reads the fields of `parse` as a group of that name.
    pub(crate) fn group<T>(&mut self, name: impl Display, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.offset();
        let outer = self.recorder.map(|recorder| recorder.fields.take());
        let result = parse(self);
        if let (Some(recorder), Some(outer)) = (self.recorder, outer) {
            let fields = recorder.fields.replace(outer);
            recorder.push(Field::group(name.to_string(), start, fields));
        }
        result.map_err(|error| if error.field() == Some(&name.to_string()) { error } else { error.within(name) })
    }

    /// Reads the next `size` bytes as a group. Whatever `parse` leaves of them is unexplained.
    pub(crate) fn sized<T>(
        &mut self,
        name: impl Display,
        size: u64,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let value = self.region(name, self.offset(), size, parse)?;
        self.position += size as usize;
        Ok(value)
    }

    /// Reads `size` bytes at a file offset as a group, without moving this cursor.
    pub(crate) fn region<T>(
        &self,
        name: impl Display,
        offset: u64,
        size: u64,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let end = self.end_of(&name, offset, size)?;
        let enclosed = self.enclosed || end < self.bytes.len();
        Self { bytes: &self.bytes[..end], position: offset as usize, enclosed, recorder: self.recorder }
            .group(name, parse)
    }

    /// A field of `size` bytes, which `inspect` shows as `describe` says.
    pub(crate) fn described(
        &mut self,
        name: impl Display,
        size: u64,
        describe: impl FnOnce(&[u8]) -> String,
    ) -> Result<&'a [u8]> {
        let offset = self.offset();
        let end = self.end_of(&name, offset, size)?;
        let bytes = &self.bytes[self.position..end];
        self.position = end;
        if let Some(recorder) = self.recorder {
            recorder.push(Field { name: name.to_string(), offset, size, value: describe(bytes), fields: Vec::new() });
        }
        Ok(bytes)
    }

    /// A field of raw bytes.
    pub(crate) fn bytes(&mut self, name: impl Display, size: u64) -> Result<&'a [u8]> {
        self.described(name, size, preview)
    }

    /// A field of `N` bytes, as `decode` reads them.
    pub(crate) fn value<T: Debug, const N: usize>(
        &mut self,
        name: impl Display,
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<T> {
        let decode = |bytes: &[u8]| decode(std::array::from_fn(|index| bytes[index]));
        self.described(name, N as u64, |bytes| format!("{:?}", decode(bytes))).map(decode)
    }

    scalars!(u8, u32, u64, i32, f32);

    /// `number` values of `N` bytes as one field: `cursor.list("ids", 100, u32::from_le_bytes)`.
    pub(crate) fn list<T: Debug, const N: usize>(
        &mut self,
        name: impl Display,
        number: u64,
        decode: impl Fn([u8; N]) -> T + Copy,
    ) -> Result<Vec<T>> {
        const SHOWN: usize = 16;
        let bytes = self.described(name, number.saturating_mul(N as u64), |bytes| {
            let shown: Vec<T> = bytes.as_chunks().0.iter().take(SHOWN).copied().map(decode).collect();
            let more = if number > SHOWN as u64 { format!(" ... {}", count(number, "value")) } else { String::new() };
            format!("{shown:?}{more}")
        })?;
        Ok(bytes.as_chunks().0.iter().copied().map(decode).collect())
    }

    /// `COUNT` values as one field: `let corner: [f32; 3] = cursor.array("corner", f32::from_le_bytes)?`.
    pub(crate) fn array<T: Debug, const N: usize, const COUNT: usize>(
        &mut self,
        name: impl Display,
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<[T; COUNT]> {
        let decode = |bytes: &[u8]| -> [T; COUNT] { std::array::from_fn(|index| decode(bytes.as_chunks().0[index])) };
        self.described(name, (N * COUNT) as u64, |bytes| format!("{:?}", decode(bytes))).map(decode)
    }

    /// Shows in `inspect` a value that is worked out, not stored.
    pub(crate) fn note(&self, name: impl Display, value: impl Display) {
        if let Some(recorder) = self.recorder {
            let (name, value) = (name.to_string(), value.to_string());
            recorder.push(Field { name, offset: self.offset(), size: 0, value, fields: Vec::new() });
        }
    }

    /// Fails unless `number` records of at least `size` bytes are left. Call it before allocating by a count.
    pub(crate) fn expect(&self, name: impl Display, number: u64, size: u64) -> Result<usize> {
        self.end_of(&name, self.offset(), number.saturating_mul(size.max(1))).map(|_| number as usize)
    }

    fn end_of(&self, name: &dyn Display, offset: u64, size: u64) -> Result<usize> {
        match offset.checked_add(size) {
            Some(end) if end <= self.bytes.len() as u64 => Ok(end as usize),
            _ => Err(self.cut_off(name, offset, size)),
        }
    }

    #[cold]
    fn cut_off(&self, name: &dyn Display, offset: u64, size: u64) -> Error {
        let needs = format!("needs {} at offset {offset:#X}", count(size, "byte"));
        let error = if self.enclosed {
            Error::malformed(format!("{name} does not fit in its place"))
                .with_detail(format!("{needs}, but the part that holds it ends at {:#X}", self.bytes.len()))
                .with_hint("a size or a count is wrong")
        } else {
            Error::truncated(format!("{name} is cut off"))
                .with_detail(format!("{needs}, but the file ends at {:#X}", self.bytes.len()))
                .with_hint("the download may be incomplete")
        };
        error.with_remedy(Remedy::job("inspect"), "shows what is readable").at(offset).within(name)
    }
}

fn preview(bytes: &[u8]) -> String {
    const SHOWN: usize = 16;
    let hex = || bytes.iter().take(SHOWN).map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ");
    match bytes.len() {
        size if size == 0 || (size > 4 && bytes.iter().all(|&byte| byte == 0)) => count(size, "zero byte"),
        ..=SHOWN => hex(),
        size => format!("{} ... {}", hex(), count(size, "byte")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn parse(cursor: &mut Cursor<'_>) -> Result<u32> {
        cursor.sized("header", 4, |header| header.u8("version"))?;
        cursor.group("body", |body| body.u32("count"))
    }

    #[test]
    fn an_error_names_field_and_offset() {
        let error = parse(&mut Cursor::new(&[1, 0, 9, 9, 7])).unwrap_err();
        assert_eq!(
            (error.kind(), error.field(), error.offset()),
            (ErrorKind::Truncated, Some("body > count"), Some(4))
        );
        assert!(error.to_string().contains("needs 4 bytes at offset 0x4, but the file ends at 0x5"), "{error}");
    }

    #[test]
    fn an_inspection_shows_fields_and_gaps() {
        let inspection = Cursor::inspect(&[1, 0, 9, 9, 7, 0, 0, 0, 5], parse);
        assert_eq!(inspection.unexplained, [1..4, 8..9]);
        let count = &inspection.fields[1].fields[0];
        assert_eq!((count.name.as_str(), count.offset, count.size, count.value.as_str()), ("count", 4, 4, "7"));
    }

    #[test]
    fn a_huge_count_is_refused_before_allocation() {
        assert!(Cursor::new(&[0; 8]).list("ids", u64::MAX, u32::from_le_bytes).is_err());
    }
}
