//! A lord as its pack describes it.

use std::fmt;

use serde::Serialize;

use super::figure::Figure;
use super::personality::Personality;
use crate::Finding;

/// How a lord's files are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// For the Unofficial Crusader Patch 2: an entry in a file of personalities, and castles named after its slot.
    Ucp2,
    /// For the Unofficial Crusader Patch 3: a folder with a `meta.json`.
    Ucp3,
    /// For the Definitive Edition: a folder with a `.lordjson` and `.aivjson` castles.
    Definitive,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ucp2 => "ucp2",
            Self::Ucp3 => "ucp3",
            Self::Definitive => "definitive",
        })
    }
}

/// One of a lord's castles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LordCastle {
    /// Its file, within the pack.
    pub path: String,
    /// Which of the classic game's places 1 to 8 it fills. The Definitive Edition has no such places.
    pub slots: Vec<u8>,
}

/// An AI opponent: a personality, a figure with starting troops, and castles.
#[derive(Debug, Clone)]
pub struct Lord {
    pub(super) name: String,
    pub(super) folder_name: String,
    pub(super) layout: Layout,
    pub(super) path: String,
    /// Its index among the game's 16, in UCP2.
    pub(super) slot: Option<usize>,
    /// Only the Definitive Edition can have several.
    pub(super) personalities: Vec<Personality>,
    pub(super) figure: Figure,
    pub(super) castles: Vec<LordCastle>,
    pub(super) portrait: Option<String>,
    /// Whether it only adds to one of the game's own lords, and so needs no more than it has.
    pub(super) is_addition: bool,
    /// What is wrong with its files, castles aside.
    pub(super) faults: Vec<Finding>,
    /// What its folder holds that a port does not take, in words.
    pub(super) left_behind: Vec<String>,
}

impl Lord {
    pub(super) fn new(name: &str, layout: Layout, path: &str) -> Self {
        Self {
            name: name.to_owned(),
            folder_name: String::new(),
            layout,
            path: path.to_owned(),
            slot: None,
            personalities: Vec::new(),
            figure: Figure::default(),
            castles: Vec::new(),
            portrait: None,
            is_addition: false,
            faults: Vec::new(),
            left_behind: Vec::new(),
        }
    }

    /// The name of its folder; in UCP2 its `CustomName`, or else its slot's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folder that a port gives it: its name, made safe on every system and unique within the pack.
    pub fn folder_name(&self) -> &str {
        &self.folder_name
    }

    /// How its files are laid out.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Its folder within the pack; in UCP2 the file with its personality, if it has one.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether it has a personality that its game would load.
    pub fn has_personality(&self) -> bool {
        !self.personalities.is_empty()
    }

    /// Its castles, each file once, in the order of their first slots.
    pub fn castles(&self) -> &[LordCastle] {
        &self.castles
    }

    /// What reading its personality, its figure and its list of castles found wrong. [`Lord::check`] includes this.
    pub fn faults(&self) -> &[Finding] {
        &self.faults
    }
}
