//! The two releases of the game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Format;

/// One of the two releases of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    /// The original game and its HD release, which read `.aiv`.
    Classic,
    /// The Definitive Edition, which reads `.aivjson`.
    Definitive,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Classic => "the classic game",
            Self::Definitive => "the Definitive Edition",
        })
    }
}

impl Edition {
    /// The format of its castle files.
    pub fn format(self) -> Format {
        match self {
            Self::Classic => Format::Aiv,
            Self::Definitive => Format::AivJson,
        }
    }

    /// The edition that reads `format`, if that is a castle's.
    pub fn of(format: Format) -> Option<Self> {
        [Self::Classic, Self::Definitive].into_iter().find(|edition| edition.format() == format)
    }
}
