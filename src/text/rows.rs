//! Lists and tables that people type, or save from a spreadsheet.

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

    /// The text in a cell, or nothing past the last. It fails if the cell has a byte that is not UTF-8.
    pub(crate) fn text(&self, column: usize) -> Result<&str> {
        super::ensure_decoded(self.cells.get(column).map_or("", String::as_str), self.line)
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
    let text = super::decode_lossy(bytes);
    if text.contains('\0') {
        super::decode(bytes)?;
    }
    let stated = |line: &str| line.trim_start_matches('"').strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii);
    // The lines that are left out stay as empty ones, which keeps the numbers of the others.
    let is_row = |line: &str| !(line.trim().is_empty() || is_comment(line.trim_start()) || stated(line).is_some());
    let body: String = text.lines().flat_map(|line| [if is_row(line) { line } else { "" }, "\n"]).collect();
    let separator = text.lines().next().and_then(stated).or_else(|| separator(&body)).unwrap_or(b' ');
    TABLE_CELLS.check(text.lines().count() + body.bytes().filter(|&byte| byte == separator).count())?;
    let body = with_quotes_in_place(&body, separator);
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in reader(&body, separator).into_records() {
        let record = record.map_err(|error| Error::malformed(error.to_string()))?;
        let rest = body[record.position().map_or(0, |at| at.byte() as usize)..].trim_start_matches('\n');
        let start = body.len() - rest.len();
        line += body[counted..start].matches('\n').count() as u64;
        counted = start;
        let cells = record.iter().filter(|cell| separator != b' ' || !cell.is_empty());
        let mut cells: Vec<String> = cells.map(|cell| cell.trim().trim_matches('"').replace('\n', " ")).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let row = Row { line, cells };
        if record.iter().any(|cell| cell.contains('\n') && !is_quoted_in(rest, cell)) {
            return Err(row.error("a quote on this line is not closed").with_hint("close it, or take it away"));
        }
        rows.extend(Some(row).filter(|row| !row.cells.is_empty()));
    }
    Ok(rows)
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// People type a space after a separator, and a quote counts only at the very start of a cell.
fn with_quotes_in_place(text: &str, separator: u8) -> String {
    if separator == b' ' {
        return text.replace(|c: char| c.is_whitespace() && c != '\n', " ");
    }
    let separator = char::from(separator);
    let mut tidy = String::with_capacity(text.len());
    for part in text.split_inclusive([separator, '\n']) {
        let bare = part.trim_start_matches(' ');
        tidy.push_str(if bare.starts_with('"') { bare } else { part });
    }
    tidy
}

/// Whether a cell that spans lines was meant to. Behind a stray quote it would swallow the rows that follow.
fn is_quoted_in(text: &str, cell: &str) -> bool {
    text.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

/// A spreadsheet's `#N/A` or `####` is a damaged row, which must not vanish as a comment would.
fn is_comment(line: &str) -> bool {
    let first = line.split([',', ';', '\t', '|', ' ']).next().unwrap_or_default();
    let is_error = first == "#N/A" || (first.ends_with(['!', '?']) && first == first.to_uppercase());
    let is_overflow = first.starts_with("###") && line[first.len()..].starts_with([',', ';', '\t']);
    line.starts_with("//") || (line.starts_with('#') && !is_error && !is_overflow)
}

/// The separator that most rows hold outside their quotes, or `None` for spaces.
fn separator(text: &str) -> Option<u8> {
    let unquoted: String =
        text.split('"').step_by(2).flat_map(|part| part.chars().chain(['"'])).take(1 << 16).collect();
    let sample: Vec<&str> = unquoted.lines().filter(|line| !["", "\""].contains(line)).take(200).collect();
    let most = |test: &dyn Fn(&str) -> bool| sample.iter().filter(|line| test(line)).count() * 2 > sample.len();
    // `1,5 2,5 3` is three numbers with decimal commas.
    let is_number = |word: &str| !word.ends_with(',') && word.replacen(',', ".", 1).parse::<f64>().is_ok();
    let spaced_numbers = |line: &str| line.trim().contains(' ') && line.split_whitespace().all(is_number);
    [b'\t', b';', b'|', b',']
        .into_iter()
        .find(|&separator| most(&|line| line.trim().contains(char::from(separator))))
        .filter(|_| !most(&spaced_numbers))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_cell_can_span_lines_but_a_stray_quote_swallows_nothing() {
        let lines = |text: &str| rows(text.as_bytes()).unwrap().iter().map(|row| row.line).collect::<Vec<_>>();
        assert_eq!(rows(b"a,b\n1,\"two\nlines\"\n2,c").unwrap()[1].cells, ["1", "two lines"]);
        assert_eq!(lines("a,b\n1,\"two\nlines\"\n2,c"), [1, 2, 4]);
        for stray in ["a,b\n1,\"open\n2,\"open\n3,5\"\"", "a,b\n1,\"open\n2,c"] {
            assert_eq!(rows(stray.as_bytes()).unwrap_err().line(), Some(2));
        }
    }

    #[test]
    fn what_is_in_quotes_separates_nothing() {
        for text in ["a,\"b; c\"\nd,\"e; f\"", "a; \"b; c\"", "a  \"b; c\"", "# d, e\n\n\"a\"\t\"b; c\""] {
            assert_eq!(rows(text.as_bytes()).unwrap()[0].cells, ["a", "b; c"], "{text:?}");
        }
    }

    #[test]
    fn a_stray_byte_matters_only_in_a_cell_that_is_used() {
        let rows = rows(b"# caf\xE9\nwell,caf\xE9").unwrap();
        assert_eq!((rows[0].text(0), rows[0].text(1).unwrap_err().line()), (Ok("well"), Some(2)));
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
