//! A list of records, as aligned text, CSV or JSON.

use std::fmt;

use serde::Serialize;

use super::{Value, printable};

/// Rows under named columns. It displays as aligned text; in JSON it is a list of objects.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    columns: Vec<&'static str>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    pub(crate) fn new(columns: &[&'static str]) -> Self {
        Self { columns: columns.to_vec(), rows: Vec::new() }
    }

    pub(crate) fn push(&mut self, row: Vec<Value>) {
        debug_assert_eq!(row.len(), self.columns.len());
        self.rows.push(row);
    }

    /// The names of the columns, in snake case.
    pub fn columns(&self) -> &[&'static str] {
        &self.columns
    }

    /// The rows, each with one value a column.
    pub fn rows(&self) -> &[Vec<Value>] {
        &self.rows
    }

    /// The table as CSV with a header line. No text in it is a formula to a spreadsheet.
    pub fn to_csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Int(_) | Value::Float(_) => value.to_string(),
            Value::Bool(flag) => flag.to_string(),
            _ => never_a_formula(&value.to_string()),
        };
        let header = self.columns.iter().map(|&name| name.to_owned()).collect();
        write_csv([header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(cell).collect())))
    }

    /// Text as one cell of [`Table::to_csv`], for an export that repeats a few names in millions of rows.
    pub(crate) fn csv_text(text: &str) -> String {
        write_csv([vec![never_a_formula(text)]]).trim_end_matches('\n').to_owned()
    }
}

fn never_a_formula(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}

fn write_csv(records: impl IntoIterator<Item = Vec<String>>) -> String {
    // A cell with the comment character is quoted, and many spreadsheets would split one at a semicolon.
    let mut writer = csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Vec::new());
    records.into_iter().try_for_each(|record| writer.write_record(record)).expect("memory takes any record");
    String::from_utf8_lossy(&writer.into_inner().expect("memory needs no flush")).into_owned()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header: Vec<String> = self.columns.iter().map(|name| name.replace('_', " ")).collect();
        let body = self.rows.iter().map(|row| row.iter().map(|value| printable(&value.to_string()).into()).collect());
        let lines: Vec<Vec<String>> = [header].into_iter().chain(body).collect();
        let layout: Vec<(usize, bool)> = (0..self.columns.len())
            .map(|column| {
                // One very long name should not push every other row apart.
                let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(120);
                (width, self.rows.iter().any(|row| matches!(row[column], Value::Int(_) | Value::Float(_))))
            })
            .collect();
        for (index, line) in lines.iter().enumerate() {
            let cells = line.iter().zip(&layout).map(|(cell, &(width, numeric))| match numeric {
                true => format!("{cell:>width$}"),
                false => format!("{cell:<width$}"),
            });
            write!(f, "{}{}", if index == 0 { "" } else { "\n" }, cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

impl Serialize for Table {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = |row: &Vec<Value>| Value::Map(self.columns.iter().copied().zip(row.iter().cloned()).collect());
        serializer.collect_seq(self.rows.iter().map(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_table_gives_text_csv_and_json() {
        let mut table = Table::new(&["name", "cell_x"]);
        table.push(vec!["=SUM(A1,\"x\")".into(), (-3).into()]);
        assert_eq!(table.to_string(), "name          cell x\n=SUM(A1,\"x\")      -3");
        assert_eq!(table.to_csv(), "name,cell_x\n\"'=SUM(A1,\"\"x\"\")\",-3\n");
        assert_eq!(serde_json::to_string(&table).unwrap(), r#"[{"name":"=SUM(A1,\"x\")","cell_x":-3}]"#);
    }
}
