//! What each item costs, employs and houses. Balance mods change these, so they are data.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::Item;
use super::item::folded;
use crate::report::{Table, Value, list};
use crate::text::{self, Row};
use crate::{Error, Remedy, Result, json};

/// What building something takes and gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Wood spent.
    pub wood: u64,
    /// Stone spent.
    pub stone: u64,
    /// Iron spent.
    pub iron: u64,
    /// Pitch spent.
    pub pitch: u64,
    /// Gold spent.
    pub gold: u64,
    /// Peasants put to work.
    pub workers: u64,
    /// Peasants given a bed.
    pub housing: u64,
}

impl Cost {
    pub(crate) const NAMES: [&str; 7] = ["wood", "stone", "iron", "pitch", "gold", "workers", "housing"];

    pub(crate) fn values(self) -> [u64; 7] {
        [self.wood, self.stone, self.iron, self.pitch, self.gold, self.workers, self.housing]
    }

    fn from_values([wood, stone, iron, pitch, gold, workers, housing]: [u64; 7]) -> Self {
        Self { wood, stone, iron, pitch, gold, workers, housing }
    }
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (a, b) = (self.values(), other.values());
        Self::from_values(std::array::from_fn(|index| a[index].saturating_add(b[index])))
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, cost| sum + cost)
    }
}

/// The cost of every item. The default has the values that one source reports for the unmodded game.
///
/// It deserialises from the JSON that [`Costs::read`] takes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Named")]
pub struct Costs {
    replaced: BTreeMap<Item, Cost>,
    replaced_tiles: BTreeMap<Item, u64>,
}

/// Values by the names of their item and their field.
type Named = BTreeMap<String, BTreeMap<String, u32>>;

/// The fields of [`Cost`], then how many tiles that price pays for.
const FIELDS: [&str; 8] = ["wood", "stone", "iron", "pitch", "gold", "workers", "housing", "tiles"];

impl TryFrom<Named> for Costs {
    type Error = Error;

    fn try_from(named: Named) -> Result<Self> {
        let mut costs = Self::default();
        for (name, values) in named {
            let item = name.parse().map_err(with_example)?;
            for (field, value) in values {
                costs.set(item, field_of(&field).ok_or_else(|| unknown_field(&field).within(&name))?, value);
            }
        }
        Ok(costs)
    }
}

fn with_example(error: Error) -> Error {
    error.with_remedy(Remedy::job("castle costs").with_option("csv"), "prints a table to start from")
}

impl Costs {
    /// The cost of one building or one tile. That of a pitch ditch pays for four tiles.
    pub fn of(&self, item: Item) -> Cost {
        let built_in = || {
            let entry = item.entry()?;
            let [wood, stone, iron, pitch, gold] = entry.price.map(u64::from);
            let housing = [(Item::KEEP, 10), (Item::HOVEL, 8)]
                .into_iter()
                .find(|(home, _)| *home == item)
                .map_or(0, |(_, beds)| beds);
            Some(Cost { wood, stone, iron, pitch, gold, workers: entry.workers.into(), housing })
        };
        self.replaced.get(&item.canonical()).copied().or_else(built_in).unwrap_or_default()
    }

    /// How many of the item its price pays for.
    fn tiles(&self, item: Item) -> u64 {
        self.replaced_tiles.get(&item.canonical()).copied().unwrap_or(if item == Item::PITCH_DITCH { 4 } else { 1 })
    }

    /// The cost of `more` of the item, when `built` of it are paid for already.
    pub(super) fn of_more(&self, item: Item, built: u64, more: u64) -> Cost {
        let (cost, tiles) = (self.of(item), self.tiles(item));
        let payments = (built + more).div_ceil(tiles) - built.div_ceil(tiles);
        let goods = Cost::from_values(cost.values().map(|value| value * payments));
        Cost { workers: cost.workers * more, housing: cost.housing * more, ..goods }
    }

    /// Whether the item's values are a guess, rather than reported or supplied.
    fn is_guess(&self, item: Item) -> bool {
        item.entry().is_none_or(|entry| entry.is_guess) && !self.replaced.contains_key(&item)
    }

    /// The built-in values with those of a file in their place.
    ///
    /// The file is a table with a column `item` and any of the fields of [`Cost`], or JSON like `{"hovel": {"wood": 5}}`.
    /// A field `tiles` says how many tiles one price pays for. What it leaves out or empty stays as it is.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        super::limits::FILE_BYTES.check(bytes.len())?;
        let (mut costs, text) = (Self::default(), text::decode_lossy(bytes));
        if text.trim_start().starts_with('{') {
            return json::parse::<Named>(&text::decode(bytes)?)?.try_into();
        }
        let rows = text::rows(bytes)?;
        let item_column =
            |row: &Row| row.cells.iter().position(|cell| ["item", "name", "building"].contains(&&*folded(cell)));
        let header = rows.iter().enumerate().find_map(|(index, row)| Some((index, item_column(row)?)));
        let (header, item_column) =
            header.ok_or_else(|| with_example(Error::malformed("no line names a column \"item\"")))?;
        let columns = columns(&rows[header], &rows[header + 1..], item_column)?;
        for row in &rows[header + 1..] {
            costs.read_row(row, item_column, &columns, rows[header].cells.len())?;
        }
        Ok(costs)
    }

    fn read_row(&mut self, row: &Row, item_column: usize, columns: &[(usize, usize)], width: usize) -> Result<()> {
        let name = row.text(item_column)?;
        let item: Item = name.parse().map_err(|error: Error| with_example(error.on_line(row.line)))?;
        if self.replaced.contains_key(&item) {
            return Err(row.error(format!("the {item} has two lines")));
        } else if row.cells.len() > width {
            return Err(row
                .error("the line has more cells than the header")
                .with_hint("write numbers without a thousands separator"));
        }
        for &(column, field) in columns {
            let Some(cell) = row.cells.get(column).filter(|cell| !cell.is_empty()) else { continue };
            // `1.000` is one or a thousand, depending on where it was typed.
            let is_grouped = cell.rsplit_once(['.', ',']).is_some_and(|(_, digits)| digits.len() == 3);
            let number = row.number(column).filter(|number| f64::from(*number as u32) == *number && !is_grouped);
            let wrong =
                || row.error(format!("\"{cell}\" under {} is not a plain whole number, like 1000", FIELDS[field]));
            self.set(item, field, number.ok_or_else(wrong)? as u32);
        }
        Ok(())
    }

    fn set(&mut self, item: Item, field: usize, value: u32) {
        let mut values = self.of(item).values();
        match values.get_mut(field) {
            Some(old) => *old = value.into(),
            None => drop(self.replaced_tiles.insert(item.canonical(), value.max(1).into())),
        }
        self.replaced.insert(item.canonical(), Cost::from_values(values));
    }

    /// Every item with its values, in the form that [`Costs::read`] takes.
    pub fn table(&self) -> Table {
        let has_tiles = !self.replaced_tiles.is_empty();
        let mut table =
            Table::new(&[&["item"], &Cost::NAMES[..], &["note"], &FIELDS[7..][..has_tiles.into()]].concat());
        for item in Item::all().filter(|item| item.is_built()) {
            let note = match self.tiles(item) {
                1 => self.is_guess(item).then(|| "a guess".to_owned()),
                tiles => Some(format!("for {tiles} tiles")),
            };
            let values = self.of(item).values().map(Value::from);
            let last = [note.into()].into_iter().chain(has_tiles.then(|| self.tiles(item).into()));
            table.push([item.key().into()].into_iter().chain(values).chain(last).collect());
        }
        table
    }
}

fn field_of(name: &str) -> Option<usize> {
    FIELDS.iter().position(|field| *field == folded(name))
}

fn unknown_field(name: &str) -> Error {
    with_example(Error::malformed(format!("\"{name}\" is none of {}", list(FIELDS, usize::MAX))))
}

/// Each column of values with its field. An unknown one with numbers is an error, since it would silently change nothing.
fn columns(header: &Row, body: &[Row], item_column: usize) -> Result<Vec<(usize, usize)>> {
    let numbered: HashSet<usize> =
        body.iter().flat_map(|row| (0..row.cells.len()).filter(|&column| row.number(column).is_some())).collect();
    let is_remark = |column: &usize, name: &str| {
        ["", "note", "notes", "comment"].contains(&&*folded(name))
            || (field_of(name).is_none() && !numbered.contains(column))
    };
    let named =
        header.cells.iter().enumerate().filter(|(column, name)| *column != item_column && !is_remark(column, name));
    named
        .map(|(column, name)| Ok((column, field_of(name).ok_or_else(|| unknown_field(name).on_line(header.line))?)))
        .collect()
}
