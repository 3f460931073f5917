//! Lists and tables that people type, or save from a spreadsheet.

use std::borrow::Cow;

use crate::binary::Limit;
use crate::{Error, Result};

const TABLE_BYTES: Limit = Limit::new("bytes in a list or table", 64 << 20);
const TABLE_CELLS: Limit = Limit::new("cells in a list or table", 6_000_000);

/// One line that holds something.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row {
    /// Counted from 1.
    pub(crate) line: u64,
    /// Trimmed and unquoted, without the empty ones at the end.
    pub(crate) cells: Vec<String>,
}

impl Row {
    /// The number in a cell, with a decimal point or a decimal comma; `None` if the cell holds anything else.
    pub(crate) fn number(&self, column: usize) -> Option<f64> {
        let cell = self.cells.get(column)?.replace('\u{2212}', "-");
        let cell = if cell.contains('.') { cell } else { cell.replacen(',', ".", 1) };
        cell.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// An error about this line.
    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::malformed(message).on_line(self.line)
    }
}

/// Splits a text file into rows.
///
/// Cells are separated by tabs, semicolons, bars, commas or spaces, whichever the file uses; a first line `sep=;` decides.
/// Empty lines, and lines that start with `#` or `//`, are left out.
pub(crate) fn rows(bytes: &[u8]) -> Result<Vec<Row>> {
    TABLE_BYTES.check(bytes.len())?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Error::unsupported("this is a workbook or an archive, not a text file").with_hint("save it as CSV"));
    }
    let text = super::decode(bytes)?;
    let stated = |line: &str| line.trim_start_matches('"').strip_prefix("sep=")?.bytes().next();
    let lines = || {
        (1..).zip(text.lines()).filter(|(_, line)| {
            let line = line.trim_start();
            !(line.is_empty() || is_comment(line) || stated(line).is_some())
        })
    };
    let separator = text.lines().next().and_then(stated).or_else(|| separator(lines().map(|(_, line)| line)));
    let mut reader = separator.map(|separator| csv_core::ReaderBuilder::new().delimiter(separator).build());
    let (mut rows, mut total) = (Vec::new(), 0);
    let mut lines = lines();
    while let Some((line, content)) = lines.next() {
        let content = &*with_continuation(content, &mut lines, separator);
        total += content.bytes().filter(|&byte| byte == separator.unwrap_or(b' ')).count() + 1;
        TABLE_CELLS.check(total)?;
        let mut cells = match &mut reader {
            Some(reader) => split(reader, content),
            None => content.split_whitespace().map(|cell| cell.trim_matches('"').to_owned()).collect(),
        };
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if !cells.is_empty() {
            rows.push(Row { line, cells });
        }
    }
    Ok(rows)
}

/// A quoted cell can hold line breaks, which become spaces. A quote that does not close soon is taken as a slip.
fn with_continuation<'a>(
    first: &'a str,
    lines: &mut (impl Iterator<Item = (u64, &'a str)> + Clone),
    separator: Option<u8>,
) -> Cow<'a, str> {
    const MOST_LINES: usize = 20;
    let is_uneven = |line: &str| line.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let has_cell = |line: &str, test: fn(&str) -> bool| {
        is_uneven(line) && separator.is_some_and(|separator| line.split(char::from(separator)).any(test))
    };
    if has_cell(first, |cell| cell.starts_with('"'))
        && let Some((more, (_, last))) = lines.clone().take(MOST_LINES).enumerate().find(|(_, (_, l))| is_uneven(l))
        && has_cell(last, |cell| cell.ends_with('"'))
    {
        return lines.take(more + 1).fold(first.to_owned(), |joined, (_, line)| joined + " " + line).into();
    }
    first.into()
}

/// A spreadsheet's `#N/A` or `####` is a damaged row, which must not vanish as a comment would.
fn is_comment(line: &str) -> bool {
    let first = line.split([',', ';', '\t', '|', ' ']).next().unwrap_or_default();
    let is_error = first == "#N/A" || (first.ends_with(['!', '?']) && first == first.to_uppercase());
    let is_overflow = first.starts_with("###") && line[first.len()..].starts_with([',', ';', '\t']);
    line.starts_with("//") || (line.starts_with('#') && !is_error && !is_overflow)
}

/// The separator that most lines hold, or `None` for spaces.
fn separator<'a>(lines: impl Iterator<Item = &'a str>) -> Option<u8> {
    let sample: Vec<&str> = lines.take(200).collect();
    let most = |test: &dyn Fn(&str) -> bool| sample.iter().filter(|line| test(line)).count() * 2 > sample.len();
    // `1,5 2,5 3` is three numbers with decimal commas.
    let is_number = |word: &str| !word.ends_with(',') && word.replacen(',', ".", 1).parse::<f64>().is_ok();
    let spaced_numbers = |line: &str| line.trim().contains(' ') && line.split_whitespace().all(is_number);
    [b'\t', b';', b'|', b',']
        .into_iter()
        .find(|&separator| most(&|line| line.trim().contains(char::from(separator))))
        .filter(|_| !most(&spaced_numbers))
}

fn split(reader: &mut csv_core::Reader, line: &str) -> Vec<String> {
    reader.reset();
    let (mut input, mut cell, mut length) = (line.as_bytes(), vec![0; line.len() + 1], 0);
    let mut cells = Vec::new();
    loop {
        let (result, read, written) = reader.read_field(input, &mut cell[length..]);
        (input, length) = (&input[read..], length + written);
        match result {
            csv_core::ReadFieldResult::InputEmpty => {}
            csv_core::ReadFieldResult::Field { .. } => {
                cells.push(String::from_utf8_lossy(&cell[..length]).trim().trim_matches('"').to_owned());
                length = 0;
            }
            _ => return cells,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_cell_can_span_lines_but_a_stray_quote_swallows_nothing() {
        let lines = |text: &str| rows(text.as_bytes()).unwrap().iter().map(|row| row.line).collect::<Vec<_>>();
        assert_eq!(rows(b"a,b\n1,\"two\nlines\"\n2,c").unwrap()[1].cells, ["1", "two lines"]);
        assert_eq!(lines("a,b\n1,\"two\nlines\"\n2,c"), [1, 2, 4]);
        assert_eq!(lines("a,b\n1,\"open\n2,\"open\n3,5\"\""), [1, 2, 3, 4]);
    }

    #[test]
    fn every_separator_gives_the_same_numbers() {
        for text in [
            "1.5 -2 3",
            "1,5 -2 3",
            "# eye\r\n\r\n1.5, -2, 3\r\n",
            "sep=;\n1,5;-2;3;;\n;;;\n",
            "1.5\t-2\t3",
            "\"1,5\",\"\u{2212}2\",\"3\"",
        ] {
            let rows = rows(text.as_bytes()).unwrap();
            let numbers: Vec<_> = rows.iter().flat_map(|row| (0..row.cells.len()).map(|at| row.number(at))).collect();
            assert_eq!(numbers, [Some(1.5), Some(-2.0), Some(3.0)], "{text:?}");
        }
    }
}
