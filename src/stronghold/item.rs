//! A thing that a castle is built of.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::catalog::{BY_AIV_ID, CATALOG, Entry};
use super::{Edition, ItemKind};
use crate::Error;
use crate::picture::Colour;

/// A wall, a building or anything else that a step can place. It keeps an id that no edition knows, too.
///
/// It displays as its name, and parses from that or from its key. In JSON it is its key, such as `"high-wall"`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Item(Id);

/// All three hold 32 bits, so that an item travels in two registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Id {
    Known(u32),
    UnknownAiv(u32),
    UnknownJson(i32),
}

impl Item {
    /// The keep, with which every castle starts.
    pub const KEEP: Self = Self::from_aiv_id(38);
    pub(super) const RESERVED: Self = Self::from_aiv_id(2);
    pub(super) const MOAT: Self = Self::from_aiv_id(20);
    pub(super) const PITCH_DITCH: Self = Self::from_aiv_id(24);
    pub(super) const DOG_CAGE: Self = Self::from_aiv_id(36);
    pub(super) const KILLING_PIT: Self = Self::from_aiv_id(37);
    pub(super) const DRAWBRIDGE: Self = Self::from_aiv_id(44);
    pub(super) const HOVEL: Self = Self::from_aiv_id(80);
    pub(super) const DUMMY: Self = Self(Id::Known(CATALOG.len() as u32 - 1));
    /// The Definitive Edition's id for no item. What it means with a position is open.
    pub(super) const NOTHING: Self = Self(Id::UnknownJson(0));

    /// Every item of either edition, in the order of a palette.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CATALOG.len()).map(|index| Self(Id::Known(index as u32))).filter(|item| item.canonical() == *item)
    }

    /// The item that this id stands for in an `.aiv`.
    pub const fn from_aiv_id(id: u16) -> Self {
        match if (id as usize) < BY_AIV_ID.len() { BY_AIV_ID[id as usize] } else { None } {
            Some(index) => Self(Id::Known(index as u32)),
            None => Self(Id::UnknownAiv(id as u32)),
        }
    }

    /// The item that this `itemType` stands for in an `.aivjson`.
    pub fn from_json_id(id: i32) -> Self {
        let index = CATALOG.iter().position(|entry| entry.json_id == Some(id));
        Self(index.map_or(Id::UnknownJson(id), |index| Id::Known(index as u32)))
    }

    pub(super) fn entry(self) -> Option<&'static Entry> {
        match self.0 {
            Id::Known(index) => CATALOG.get(index as usize),
            _ => None,
        }
    }

    /// Its id in an `.aiv`, if that can hold it.
    pub fn aiv_id(self) -> Option<u16> {
        match self.0 {
            Id::UnknownAiv(id) => Some(id as u16),
            _ => self.entry()?.aiv_id,
        }
    }

    /// Its `itemType` in an `.aivjson`, if that can hold it.
    pub fn json_id(self) -> Option<i32> {
        match self.0 {
            Id::UnknownJson(id) => Some(id),
            _ => self.entry()?.json_id,
        }
    }

    /// Whether that edition has the item.
    pub fn is_in(self, edition: Edition) -> bool {
        self.entry().is_some_and(|entry| match edition {
            Edition::Classic => entry.aiv_id.is_some(),
            Edition::Definitive => entry.json_id.is_some(),
        })
    }

    /// Its stable name for programs: `engineers-guild`.
    pub fn key(self) -> String {
        self.borrowed_key().into_owned()
    }

    fn borrowed_key(self) -> Cow<'static, str> {
        static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
            CATALOG.iter().map(|entry| entry.name.to_lowercase().replace('\'', "").replace(' ', "-")).collect()
        });
        match self.0 {
            Id::Known(index) => KEYS[index as usize].as_str().into(),
            Id::UnknownAiv(id) => format!("aiv:{id}").into(),
            Id::UnknownJson(id) => format!("aivjson:{id}").into(),
        }
    }

    /// A word short enough to stand on the building in a picture. Single tiles have none.
    pub fn label(self) -> &'static str {
        self.entry().map_or("", |entry| entry.label)
    }

    /// Its family.
    pub fn kind(self) -> ItemKind {
        self.entry().map_or(ItemKind::Unknown, |entry| entry.kind)
    }

    /// The side of its square footprint, in tiles.
    pub fn side(self) -> i32 {
        self.entry().map_or(1, |entry| entry.side.into())
    }

    /// Whether one step builds any number of its tiles, as with walls, moat and pitch.
    pub fn is_painted(self) -> bool {
        matches!(self.kind(), ItemKind::Wall | ItemKind::Moat | ItemKind::Reserved) || self == Self::PITCH_DITCH
    }

    /// Whether it takes up its tiles. A dummy step has a position, but leaves the ground free.
    pub fn takes_ground(self) -> bool {
        self != Self::DUMMY && self != Self::NOTHING
    }

    /// Whether anything stands there once its step is done.
    pub(super) fn is_built(self) -> bool {
        self != Self::RESERVED && self.takes_ground()
    }

    /// Whether it is an id that no game or editor is known to write.
    pub(super) fn is_junk(self) -> bool {
        self.entry().is_none() && self != Self::NOTHING
    }

    /// Whether troops are hired there: the barracks, the mercenary post, the stockade and both guilds.
    pub(super) fn recruits(self) -> bool {
        self.entry().is_some_and(|entry| matches!(entry.json_id, Some(79 | 86..=89)))
    }

    /// For a gate, the way through it as one step on the grid: `[0, 1]` is up and down, `[1, 0]` left and right.
    pub fn passage(self) -> Option<[i32; 2]> {
        match self.aiv_id()? {
            40 | 42 => Some([0, 1]),
            41 | 43 => Some([1, 0]),
            _ => None,
        }
    }

    /// Its colour in worldkiln's pictures.
    pub fn colour(self) -> Colour {
        Colour::hex(match self.aiv_id() {
            Some(11) => 0xB4B7BA,
            Some(12) => 0x565C66,
            Some(13) => 0x9599A0,
            Some(24) => 0x3A2F2A,
            Some(44) => 0xC0935A,
            _ => self.kind().look().1,
        })
    }

    /// The rectangles of its yard, as x, y, width and height from its top left tile.
    pub fn yards(self) -> &'static [[i32; 4]] {
        match self.json_id().filter(|_| self.entry().is_some()) {
            Some(61) => &[[7, 2, 5, 5], [2, 7, 3, 1], [0, 8, 7, 7]],
            Some(79 | 86 | 87) => &[[5, 0, 5, 5], [0, 5, 10, 5]],
            Some(88 | 89) => &[[0, 5, 5, 5]],
            Some(180) => &[[0, 4, 4, 4]],
            _ => &[],
        }
    }

    /// The one item that stands for all four ids of moat.
    pub(super) fn canonical(self) -> Self {
        if self.kind() == ItemKind::Moat { Self::MOAT } else { self }
    }

    /// The item after a quarter turn, which swaps gates A and B.
    pub(super) fn turned(self) -> Self {
        match self.aiv_id() {
            Some(id @ 40..=43) => Self::from_aiv_id(id ^ 1),
            _ => self,
        }
    }
}

/// A name with its case, spaces and punctuation taken out, so that any spelling compares equal.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Id::Known(index) => f.write_str(CATALOG[index as usize].name),
            Id::UnknownAiv(id) => write!(f, "unknown item {id}"),
            Id::UnknownJson(id) => write!(f, "unknown item {id}"),
        }
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.key())
    }
}

impl FromStr for Item {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        static NAMES: LazyLock<Vec<String>> =
            LazyLock::new(|| CATALOG.iter().map(|entry| folded(entry.name)).collect());
        let item = match text.split_once(':') {
            // Ids 0 and 1 are the empty tile and the border.
            Some(("aiv", id)) => id.parse().ok().filter(|&id| id > 1).map(Self::from_aiv_id),
            Some(("aivjson", id)) => id.parse().ok().map(Self::from_json_id),
            _ => {
                let wanted = folded(text);
                NAMES.iter().position(|name| *name == wanted).map(|index| Self(Id::Known(index as u32)))
            }
        };
        item.ok_or_else(|| Error::malformed(format!("no item is called \"{text}\"")))
    }
}

impl TryFrom<String> for Item {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl Serialize for Item {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.borrowed_key())
    }
}

impl From<Item> for String {
    fn from(item: Item) -> Self {
        item.key()
    }
}
