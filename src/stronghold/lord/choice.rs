//! Choosing among the personalities, castles and troops that a UCP2 pack offers.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::listing::stem;
use crate::Error;
use crate::report::list;

/// Which of a UCP2 pack's files to use, by their names. A pack with only one of a kind needs no choice.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Choice {
    /// The file of personalities in `aic/`.
    pub aic: Option<String>,
    /// The set of castles in `aiv/`.
    pub aiv: Option<String>,
    /// The file of starting troops in `troops/`.
    pub troops: Option<String>,
}

/// One of the three things that a [`Choice`] picks. In JSON it is the name of its field there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum Part {
    /// [`Choice::aic`].
    #[serde(rename = "aic")]
    Personalities,
    /// [`Choice::aiv`].
    #[serde(rename = "aiv")]
    Castles,
    /// [`Choice::troops`].
    #[serde(rename = "troops")]
    Troops,
}

impl Part {
    pub(super) const ALL: [Self; 3] = [Self::Personalities, Self::Castles, Self::Troops];

    /// The name of its field in a [`Choice`], and of its folder in a pack.
    pub fn key(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Personalities => ("aic", "personality file"),
            Self::Castles => ("aiv", "castle set"),
            Self::Troops => ("troops", "troop file"),
        }
    }
}

/// Several of a kind, of which none is chosen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Alternatives {
    /// What they are.
    pub part: Part,
    /// The folder within the pack that offers them.
    pub folder: String,
    /// Their names.
    pub names: Vec<String>,
}

impl Alternatives {
    pub(super) fn new(part: Part, folder: &str, names: &[&str]) -> Self {
        Self { part, folder: folder.to_owned(), names: names.iter().map(|&name| name.to_owned()).collect() }
    }
}

/// `2 castle sets: PitchSiege and Tatha`.
impl fmt::Display for Alternatives {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = list(&self.names, 40);
        write!(f, "{} {}s: {}", self.names.len(), self.part.words().1, crate::report::printable(&names))
    }
}

impl Choice {
    fn of(&self, part: Part) -> Option<&str> {
        match part {
            Part::Personalities => self.aic.as_deref(),
            Part::Castles => self.aiv.as_deref(),
            Part::Troops => self.troops.as_deref(),
        }
    }

    /// A name matches in any letter case, and also as the path that a shell completes.
    pub(super) fn picks(&self, part: Part, name: &str) -> bool {
        self.of(part).is_some_and(|chosen| {
            let chosen = stem(chosen, ".json").unwrap_or(chosen).replace('\\', "/").to_lowercase();
            format!("/{}", chosen.trim_end_matches('/')).ends_with(&format!("/{}", name.to_lowercase()))
        })
    }

    /// Fails if something is chosen that is none of those `offered`.
    pub(super) fn ensure_among(&self, part: Part, offered: &[&str]) -> Result<(), Error> {
        match self.of(part) {
            Some(chosen) if !offered.iter().any(|name| self.picks(part, name)) => {
                let there = if offered.is_empty() { "none".to_owned() } else { list(offered, 40) };
                let message = format!("the pack has no {} called \"{chosen}\"", part.words().1);
                Err(Error::refused(message).with_detail(format!("it has {there}")))
            }
            _ => Ok(()),
        }
    }
}
