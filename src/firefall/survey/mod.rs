//! Files that worldkiln reads only for what they tell about the open points of the others.

mod low_mips;
mod zone;

use std::collections::BTreeMap;

use crate::report::Value;
use crate::{Context, Result, Source};

/// A file of Firefall's that is no [`Document`](crate::Document), but bears on the virtual texture or the mini-map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Companion {
    /// `system/vt/lowmiptextures.pak`: the size, the format and the smallest mips of ordinary textures.
    LowMips,
    /// `system/maps/ZONE.zone`: a zone's terrain chunks, which place the game's coordinates.
    Zone,
}

impl Companion {
    /// The kind that a file of this name may be.
    pub fn by_name(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase() {
            name if name == "lowmiptextures.pak" => Some(Self::LowMips),
            name => name.ends_with(".zone").then_some(Self::Zone),
        }
    }

    /// The kind that the file's first bytes show.
    pub fn recognise(file: &dyn Source) -> Option<Self> {
        match &file.read_range(0, 4).ok()?[..] {
            low_mips::MAGIC => Some(Self::LowMips),
            super::minimap::zone_file::MAGIC => Some(Self::Zone),
            _ => None,
        }
    }

    /// Its name in a survey.
    pub fn name(self) -> &'static str {
        match self {
            Self::LowMips => "lowmiptextures",
            Self::Zone => "zone",
        }
    }

    /// Figures on the file, and on how it agrees with the index or the directory beside it. They hold no name or pixel.
    pub fn evidence(self, file: &dyn Source, context: &Context<'_>) -> Result<Value> {
        match self {
            Self::LowMips => low_mips::evidence(file, context),
            Self::Zone => zone::evidence(file, context),
        }
    }
}

/// The `most` frequent items, each as `describe` gives it, with its number under the key `count`.
fn commonest<T: Ord>(
    items: impl IntoIterator<Item = T>,
    most: usize,
    describe: impl Fn(T) -> Vec<(&'static str, Value)>,
) -> Value {
    let mut tally = BTreeMap::<T, usize>::new();
    items.into_iter().for_each(|item| *tally.entry(item).or_default() += 1);
    let mut tally: Vec<_> = tally.into_iter().collect();
    tally.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let row = |(item, times): (T, usize)| Value::Map([describe(item), vec![("count", times.into())]].concat());
    tally.into_iter().take(most).map(row).collect()
}
