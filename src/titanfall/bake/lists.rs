//! Lists of eye positions, as people type and save them.

use glam::DVec3;
use rayon::prelude::*;

use super::geometry::{REACH, is_within_reach};
use crate::report::{count, grouped};
use crate::text::{Row, rows};
use crate::{Error, Result};

/// Reads eye positions: `x y z` on each line, or a table as a spreadsheet saves it.
///
/// Under a heading that names the columns `x`, `y` and `z`, they may be in any order and among others.
pub fn read_probes(bytes: &[u8]) -> Result<Vec<[f32; 3]>> {
    let mut rows = rows(bytes)?;
    let numbers_in = |row: &Row| (0..row.cells.len()).filter(|&column| row.number(column).is_some()).count();
    let preamble = rows.iter().take_while(|row| numbers_in(row) < 2).enumerate();
    let heading = preamble.filter_map(|(place, row)| Some((place, axis_columns(row)?))).last();
    let start =
        heading.map_or_else(|| rows.iter().take_while(|row| numbers_in(row) == 0).count(), |(place, _)| place + 1);
    let named = heading.map(|(place, columns)| (columns, rows[place].cells.len()));
    rows.drain(..start);
    if rows.is_empty() {
        return Err(Error::malformed("there is no probe in the list").with_hint(EXAMPLE));
    }
    check_thousands(&rows, named.map(|(columns, _)| columns))?;
    if let Some((columns, _)) = named {
        check_split_numbers(&rows, columns)?;
    }
    // Gathered first, so that the error is always that of the first faulty line.
    let probes: Vec<Result<[f32; 3]>> = rows.into_par_iter().map(|row| probe(&row, named)).collect();
    probes.into_iter().collect()
}

const PLAIN_NUMBERS: &str = "write numbers with a decimal point, and nothing between the thousands";

/// Whether these could be the two halves of a number such as `1,250`.
fn may_be_thousands(whole: &str, rest: &str) -> bool {
    let whole = whole.trim_start_matches(['-', '+', '\u{2212}']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3 && is_digits(whole) && is_digits(rest)
}

/// `1,250` is a decimal number only if another shows that commas are decimal in this file. `1.250` is one unless
/// commas are, or may be, and no other number shows that points are too.
fn check_thousands(rows: &[Row], axes: Option<[usize; 3]>) -> Result<()> {
    let marked_with = |mark: char| {
        let cells = rows.iter().flat_map(|row| (0..row.cells.len()).map(move |column| (row, column)));
        cells.filter(move |&(row, column)| {
            axes.is_none_or(|axes| axes.contains(&column))
                && row.cells[column].contains(mark)
                && row.number(column).is_some()
        })
    };
    for (mark, name) in [(',', "comma"), ('.', "point")] {
        let is_doubtful = |(row, column): (&Row, usize)| {
            row.cells[column].split_once(mark).is_some_and(|(whole, rest)| may_be_thousands(whole, rest))
        };
        if let Some((row, column)) = marked_with(mark).next()
            && marked_with(mark).all(is_doubtful)
            && marked_with(',').next().is_some()
        {
            let message = format!("the {name} in `{}` may mark decimals or thousands", row.cells[column]);
            return Err(row.error(message).with_hint(PLAIN_NUMBERS));
        }
    }
    Ok(())
}

/// Between commas, `1,250` is two cells and pushes a number into the next column. That shows if other lines have none there.
fn check_split_numbers(rows: &[Row], axes: [usize; 3]) -> Result<()> {
    let next = axes[0].max(axes[1]).max(axes[2]) + 1;
    if rows.iter().all(|row| row.number(next).is_some()) {
        return Ok(());
    }
    for row in rows.iter().filter(|row| row.number(next).is_some()) {
        for [whole, rest] in axes.map(|column| [&row.cells[column], &row.cells[column + 1]]) {
            if may_be_thousands(whole, rest.split('.').next().unwrap_or_default()) {
                let message = format!("`{whole},{rest}` may be one number, as this line has a number more than others");
                return Err(row
                    .error(message)
                    .with_hint(format!("{PLAIN_NUMBERS}; if they are two, write `{whole}.0`")));
            }
        }
    }
    Ok(())
}

/// Eye positions as text that [`read_probes`] reads back exactly.
pub fn write_probes(probes: &[[f32; 3]]) -> String {
    probes.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect()
}

const EXAMPLE: &str = "write one eye position a line, as in `190 170 64`";

fn axis_columns(heading: &Row) -> Option<[usize; 3]> {
    let column = |axis: &str| {
        let names_it =
            |cell: &String| cell.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(axis));
        let mut columns = (0..heading.cells.len()).filter(|&column| names_it(&heading.cells[column]));
        let exact = heading.cells.iter().position(|cell| cell.eq_ignore_ascii_case(axis));
        exact.or(columns.next().filter(|_| columns.next().is_none()))
    };
    Some([column("x")?, column("y")?, column("z")?]).filter(|[x, y, z]| x != y && y != z && x != z)
}

fn wrong_length(row: &Row) -> Error {
    let values = row.cells.iter().filter(|cell| !cell.is_empty()).count();
    row.error(format!("a probe is x, y and z, but this line has {}", count(values, "value")))
        .with_hint(format!("{EXAMPLE}, or start with a heading that names the columns x, y and z"))
}

/// `named` holds the columns of the axes, and how many there are in all.
fn probe(row: &Row, named: Option<([usize; 3], usize)>) -> Result<[f32; 3]> {
    let filled = || (0..row.cells.len()).filter(|&column| !row.cells[column].is_empty()).collect::<Vec<_>>();
    let columns = match named {
        Some((columns, width)) if row.cells.len() <= width && columns.iter().all(|&at| at < row.cells.len()) => columns,
        Some(_) => return Err(wrong_length(row)),
        None => filled().try_into().map_err(|_| wrong_length(row))?,
    };
    let number = |axis: usize| {
        let cell = row.text(columns[axis])?;
        let message = || format!("{} is `{cell:.40}`, which is not a number", ["x", "y", "z"][axis]);
        let plain = cell.parse().ok().filter(|number: &f64| number.is_finite());
        plain.or_else(|| row.number(columns[axis])).ok_or_else(|| row.error(message()).with_hint(EXAMPLE))
    };
    let eye = DVec3::new(number(0)?, number(1)?, number(2)?).as_vec3();
    if !is_within_reach(eye) {
        return Err(row.error(format!("the probe lies more than {} units from the origin", grouped(REACH))));
    }
    Ok(eye.to_array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_read_the_same_however_they_are_saved() {
        for text in [
            "1.5 -2 3\n4 5 6",
            "\u{FEFF}x,y,z\r\n1.5,-2,3\r\n4,5,6\r\n",
            "Eyes of 2026;;\n;;\nX;Y;Z\n1,5;-2;3\n4;5;6\n",
            "name\tz\tEye X\ty\nbridge\t3\t1.5\t-2\ngate\t6\t4\t5",
            ",1.5,,-2,3\n,4,,5,6",
            "1.500 -2.000 3.000\n4.000 5.000 6.000",
            "name,x,y,z,cost\n\"gate; north\",1.5,-2,3,\"1,250\"\n\"gate; south\",4,5,6,7",
        ] {
            assert_eq!(read_probes(text.as_bytes()).unwrap(), [[1.5, -2.0, 3.0], [4.0, 5.0, 6.0]], "{text:?}");
        }
    }

    #[test]
    fn a_line_that_is_no_probe_is_named() {
        for (text, line) in [
            ("1 2 3\n4 5", 2),
            ("1,5,2,5,3", 1),
            ("1 2 3\n\n4 nan 6", 3),
            ("1e9 0 0", 1),
            ("7\n1 2 3", 1),
            ("nan nan 64\n1 2 3", 1),
            ("1;2;3\n1,250;5;6", 2),
            ("x;y;z\n1.250;170,5;64", 2),
            ("x,y,z,note\n190,170,64,gate\n1,250,170,64", 3),
            ("x,y,z,note\n190,170,64\n5,-1,250.5,64", 3),
        ] {
            assert_eq!(read_probes(text.as_bytes()).unwrap_err().line(), Some(line), "{text:?}");
        }
        assert!(read_probes(b"x y z\n").is_err());
    }
}
