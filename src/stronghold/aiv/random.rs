//! Section 2003: the state of the editor's random numbers.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::binary::Cursor;

const NUMBERS: usize = 20_000;
pub(super) const SIZE: usize = 8 + NUMBERS * 2 + 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Random {
    /// The numbers last drawn from the table, at each position.
    current: [i16; 2],
    seed: u32,
    /// The table, where it is not the one that the seed gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    numbers: Option<Vec<i16>>,
    positions: [i32; 2],
}

fn table(seed: u32) -> impl Iterator<Item = i16> {
    let next = |state: &u32| Some(state.wrapping_mul(214_013).wrapping_add(2_531_011));
    std::iter::successors(next(&seed), next).take(NUMBERS).map(|state| (state >> 16 & 0x7FFF) as i16)
}

impl Random {
    /// Any seed would do. A fixed one gives every player the same file.
    const SEED: u32 = 1_031_184_000;

    /// The state after drawing [`Self::fresh_grass`], which is how most real files have it.
    pub(super) fn fresh() -> Self {
        let drawn = |index| table(Self::SEED).nth(index).unwrap_or(0);
        Self { current: [drawn(0), drawn(10_000)], seed: Self::SEED, numbers: None, positions: [10_001, 1] }
    }

    pub(super) fn fresh_grass() -> Vec<u8> {
        table(Self::SEED).skip(1).take(10_000).map(|number| (number & 7) as u8).collect()
    }

    pub(super) fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let current = cursor.array("current numbers", i16::from_le_bytes)?;
        let seed = cursor.u32("seed")?;
        let numbers = cursor.list("numbers", NUMBERS as u64, i16::from_le_bytes)?;
        let numbers = (!table(seed).eq(numbers.iter().copied())).then_some(numbers);
        Ok(Self { current, seed, numbers, positions: cursor.array("positions", i32::from_le_bytes)? })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.numbers.clone().unwrap_or_else(|| table(self.seed).collect());
        let mut bytes: Vec<u8> = self.current.into_iter().flat_map(i16::to_le_bytes).collect();
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(numbers.into_iter().flat_map(i16::to_le_bytes));
        bytes.extend(self.positions.into_iter().flat_map(i32::to_le_bytes));
        bytes
    }
}
