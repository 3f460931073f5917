//! Where troops and siege engines wait, and where braziers and flags stand.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Edition, Tile};

/// Each edition has room for this many markers of a kind.
pub const MARKERS_PER_KIND: usize = 10;

/// The name and the two letters of rows 1 to 29. One source numbers the last eight from 23 instead of 22.
const ROWS: [(&str, &str); 29] = [
    ("oil engineer", "Oi"),
    ("mangonel", "Mg"),
    ("tower ballista", "Ba"),
    ("trebuchet", "Tr"),
    ("fire ballista", "Fb"),
    ("archer", "Ar"),
    ("crossbowman", "Cr"),
    ("spearman", "Sp"),
    ("pikeman", "Pk"),
    ("maceman", "Ma"),
    ("swordsman", "Sw"),
    ("knight", "Kn"),
    ("slave", "Sv"),
    ("slinger", "Sl"),
    ("assassin", "As"),
    ("Arabian archer", "Aa"),
    ("horse archer", "Ha"),
    ("Arabian swordsman", "Aw"),
    ("fire thrower", "Ft"),
    ("brazier", "Br"),
    ("flag", "Fl"),
    ("camel lancer", "Cl"),
    ("healer", "He"),
    ("eunuch", "Eu"),
    ("ambusher", "Am"),
    ("skirmisher", "Sk"),
    ("heavy camel", "Hc"),
    ("sapper", "Sa"),
    ("demolisher", "De"),
];
const LAST_CLASSIC_ROW: i32 = 21;
/// The Definitive Edition writes its own kinds with this added, and reads both forms.
const DEFINITIVE_BASE: i32 = 9000;

/// What a marker is for. It displays as its name; in JSON it is its row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MarkerKind(i32);

impl MarkerKind {
    /// Every kind of either edition.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=ROWS.len() as i32).map(Self)
    }

    /// The kind of a row in an `.aiv`, or of an `itemType` in an `.aivjson`.
    pub fn from_id(id: i32) -> Self {
        Some(Self(id.saturating_sub(DEFINITIVE_BASE))).filter(|kind| kind.entry().is_some()).unwrap_or(Self(id))
    }

    /// Its row: 1 to 21 in both editions, 22 to 29 in the Definitive Edition alone.
    pub fn row(self) -> i32 {
        self.0
    }

    pub(super) fn json_id(self) -> i32 {
        if self.entry().is_some() && self.0 > LAST_CLASSIC_ROW { self.0 + DEFINITIVE_BASE } else { self.0 }
    }

    /// Whether that edition has the kind.
    pub fn is_in(self, edition: Edition) -> bool {
        self.entry().is_some() && (edition == Edition::Definitive || self.0 <= LAST_CLASSIC_ROW)
    }

    /// Two letters that stand for it in a picture.
    pub fn label(self) -> &'static str {
        self.entry().map_or("?", |(_, label)| label)
    }

    /// Whether it is a mangonel, a ballista or a trebuchet.
    pub(super) fn is_siege_engine(self) -> bool {
        (2..=5).contains(&self.0)
    }

    fn entry(self) -> Option<(&'static str, &'static str)> {
        ROWS.get(usize::try_from(self.0).ok()?.checked_sub(1)?).copied()
    }
}

impl fmt::Display for MarkerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry() {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "unknown kind {}", self.0),
        }
    }
}

/// One marker. Several can share a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Marker {
    /// What it is for.
    pub kind: MarkerKind,
    /// Where it stands.
    pub tile: Tile,
}
