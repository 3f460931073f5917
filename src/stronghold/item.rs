//! A thing that a castle is built of.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::catalog::{BY_AIV_ID, CATALOG, Entry};
use super::{Edition, Tile};
use crate::Error;
use crate::picture::Colour;

/// A wall, a building or anything else that a step can place. It keeps an id that no edition knows, too.
///
/// It displays as its name, and parses from that or from its key. In JSON it is its key, such as `"high-wall"`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Item(Id);

/// All three hold 32 bits, so that an item travels in two registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Id {
    Known(u32),
    UnknownAiv(u32),
    UnknownJson(i32),
}

/// The family of an item, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ItemKind {
    /// The keep.
    Keep,
    /// Walls and crenels.
    Wall,
    /// Stairs, at six heights.
    Stairs,
    /// Towers.
    Tower,
    /// Gates and the drawbridge.
    Gate,
    /// Moat.
    Moat,
    /// Pitch ditches, killing pits and dog cages.
    Trap,
    /// Barracks, guilds, stables, the armoury and the like.
    Military,
    /// Workshops that make weapons.
    Workshop,
    /// Stockpile, market and raw materials.
    Industry,
    /// Farms, food and ale.
    Food,
    /// Hovels, churches, wells and the apothecary.
    Town,
    /// What raises the people's spirits.
    Good,
    /// What frightens them.
    Bad,
    /// Yard tiles that belong to no building. Some authors paint them.
    Reserved,
    /// An id that no edition knows.
    Unknown,
}

impl ItemKind {
    /// The family's name in a legend or a palette.
    pub fn name(self) -> &'static str {
        self.look().0
    }

    fn look(self) -> (&'static str, u32) {
        match self {
            Self::Keep => ("keep", 0x882255),
            Self::Wall => ("walls", 0x7B8087),
            Self::Stairs => ("stairs", 0xF4F1E8),
            Self::Tower => ("towers", 0x3F4753),
            Self::Gate => ("gates", 0x8A5A2B),
            Self::Moat => ("moat", 0x5FA8D8),
            Self::Trap => ("traps", 0xD9662B),
            Self::Military => ("military", 0xCC6677),
            Self::Workshop => ("weapon workshops", 0x5B55A8),
            Self::Industry => ("industry and trade", 0xA39A45),
            Self::Food => ("food and ale", 0xF0C75A),
            Self::Town => ("town", 0x44AA99),
            Self::Good => ("good things", 0x8FCB73),
            Self::Bad => ("bad things", 0xB57BC4),
            Self::Reserved => ("reserved ground", 0xD3CBAE),
            Self::Unknown => ("unknown", 0xFF2BD6),
        }
    }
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
        match self.0 {
            Id::Known(_) => self.to_string().to_lowercase().replace('\'', "").replace(' ', "-"),
            Id::UnknownAiv(id) => format!("aiv:{id}"),
            Id::UnknownJson(id) => format!("aivjson:{id}"),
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

    /// The item with its top left at `tile`.
    pub fn at(self, tile: Tile) -> super::Placement {
        super::Placement { item: self, tile }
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
        static NAMES: std::sync::LazyLock<Vec<String>> =
            std::sync::LazyLock::new(|| CATALOG.iter().map(|entry| folded(entry.name)).collect());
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

impl From<Item> for String {
    fn from(item: Item) -> Self {
        item.key()
    }
}
