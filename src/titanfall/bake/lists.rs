//! The text files that steer a bake.

use glam::DVec3;
use rayon::prelude::*;

use super::options::VmtMaterial;
use super::scene::{REACH, is_within_reach};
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
    check_commas(&rows)?;
    // Gathered first, so that the error is always that of the first faulty line.
    let probes: Vec<Result<[f32; 3]>> = rows.into_par_iter().map(|row| probe(&row, named)).collect();
    probes.into_iter().collect()
}

/// `1,250` is a decimal number only if another number in the file shows that commas are decimal there.
fn check_commas(rows: &[Row]) -> Result<()> {
    let numbers = rows.iter().flat_map(|row| (0..row.cells.len()).map(move |column| (row, column)));
    let mut with_comma =
        numbers.filter(|&(row, column)| row.cells[column].contains(',') && row.number(column).is_some());
    let may_be_thousands = |(row, column): (&Row, usize)| {
        let digits = row.cells[column].trim_start_matches(|c: char| !c.is_ascii_digit()).split_once(',');
        digits.is_some_and(|(whole, rest)| whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3)
    };
    match with_comma.clone().next() {
        Some((row, column)) if with_comma.all(may_be_thousands) => Err(row
            .error(format!("the comma in `{}` may mark decimals or thousands", row.cells[column]))
            .with_hint("write numbers with a decimal point, and nothing between the thousands")),
        _ => Ok(()),
    }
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
        let cell = &row.cells[columns[axis]];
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

/// Reads a list of `.vmt` materials: on each line a name, and after it those of its `.vtf` textures, if any.
///
/// Letter case, the kind of slash, the extension and a folder up to `materials/` do not matter.
pub fn read_vmt_list(bytes: &[u8]) -> Result<Vec<VmtMaterial>> {
    let material = |row: Row| {
        // Lines differ in length, so the separator that most lines have may be none.
        let words = row.cells.iter().flat_map(|cell| cell.split([',', ';', '|', '\t']));
        let mut names = words.map(|word| word.trim().trim_matches('"')).filter(|name| !name.is_empty());
        Some(VmtMaterial::new(names.next()?, names))
    };
    let materials: Vec<VmtMaterial> = rows(bytes)?.into_iter().filter_map(material).collect();
    if materials.is_empty() {
        return Err(
            Error::malformed("there is no material in the list").with_hint("write one name a line, or give no list")
        );
    }
    Ok(materials)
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
        ] {
            assert_eq!(read_probes(text.as_bytes()).unwrap_err().line(), Some(line), "{text:?}");
        }
        assert!(read_probes(b"x y z\n").is_err());
    }

    #[test]
    fn vmt_names_are_brought_to_the_stored_form() {
        let list =
            read_vmt_list(b"C:\\mod\\Materials\\World\\Sign.VMT, world/sign_col.vtf\r\nworld/a\r\nworld/b").unwrap();
        assert_eq!(list[0], VmtMaterial::new("world/sign", ["world/sign_col"]));
        assert_eq!((list.len(), list[2].name.as_str()), (3, "world/b"));
        assert!(read_vmt_list(b"# none\n").is_err());
    }
}
