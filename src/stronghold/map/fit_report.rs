//! How castles fit on a map, as rows, as a table and in words.

use std::fmt;

use serde::Serialize;

use super::blocked::Blocked;
use super::castle_set::CastleSet;
use super::choice::Choice;
use super::players::Start;
use super::site::{Fit, Site};
use super::terrain::Terrain;
use crate::Finding;
use crate::report::{Table, Value, count, grouped, list, printable};

/// What every report of a fit says about itself.
pub const RULE_NOTICE: &str =
    "the placement rule is reconstructed from the game's code; no score has been compared with the running game";

/// The results at one keep.
#[derive(Debug, Clone)]
pub(super) struct Keep {
    pub(super) site: Site,
    /// One for each castle.
    pub(super) fits: Vec<Fit>,
    /// One for each lord.
    pub(super) choices: Vec<Option<Choice>>,
}

/// How some castles fit on one map. It displays as a table of castles against keeps, followed by what is blocked.
#[derive(Debug, Clone)]
pub struct FitReport<'a> {
    pub(super) set: &'a CastleSet,
    pub(super) terrain: &'a Terrain,
    pub(super) map: String,
    pub(super) keeps: Vec<Keep>,
    pub(super) findings: Vec<Finding>,
}

/// One castle at one keep. In JSON a `score` of `None` is `"full"`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FitRow<'a> {
    /// The map's name.
    pub map: &'a str,
    /// Whose keep it is.
    pub player: u8,
    /// The castle's name.
    pub castle: &'a str,
    /// The quarter turns that the castle is given.
    pub turn: u8,
    /// As in [`Fit`].
    #[serde(serialize_with = "serialize_score")]
    pub score: Option<i64>,
    /// How many tiles the castle takes up.
    pub tested: usize,
    /// How many of those are blocked.
    pub blocked: usize,
    /// What cannot be built.
    pub buildings: Vec<Blocked>,
    /// The lord whose castle it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lord: Option<&'a str>,
    /// The quarter turns with which the game can choose it for that lord here, or `None` if it will not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen_at_turn: Option<u8>,
}

fn score_value(score: Option<i64>) -> Value {
    score.map_or("full".into(), Value::from)
}

fn serialize_score<S: serde::Serializer>(score: &Option<i64>, serializer: S) -> Result<S::Ok, S::Error> {
    score_value(*score).serialize(serializer)
}

impl FitReport<'_> {
    /// Why the results on this map are less certain than on others.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The fits, by keep and then by castle.
    pub fn fits(&self) -> impl Iterator<Item = Fit> + '_ {
        self.keeps.iter().flat_map(|keep| keep.fits.iter().copied())
    }

    /// The same with what is blocked, which is worked out row by row.
    pub fn rows(&self) -> impl Iterator<Item = FitRow<'_>> {
        let mut lords = vec![None; self.set.len()];
        for (lord, (_, castles)) in self.set.lords.iter().enumerate().rev() {
            castles.iter().for_each(|&index| lords[index] = Some(lord));
        }
        let pairs = self.keeps.iter().flat_map(|keep| (0..self.set.len()).map(move |index| (keep, index)));
        pairs.map(move |(keep, index)| {
            let (Start { player, turn, .. }, Fit { score, tested, blocked }) = (keep.site.start(), keep.fits[index]);
            let ((castle, footprint), lord) = (&self.set.castles[index], lords[index]);
            let choice =
                lord.and_then(|lord| keep.choices[lord].as_ref()).filter(|choice| choice.castles.contains(&index));
            let buildings = if blocked > 0 { keep.site.blocked_items(footprint) } else { Vec::new() };
            let chosen_at_turn = choice.map(|choice| (turn + choice.further_turns) % 4);
            let lord = lord.map(|lord| self.set.lords[lord].0.as_str());
            FitRow { map: &self.map, player, castle, turn, score, tested, blocked, buildings, lord, chosen_at_turn }
        })
    }

    /// The columns of [`FitReport::table`].
    pub const COLUMNS: [&'static str; 7] = ["map", "player", "castle", "turn", "score", "tested", "blocked"];

    /// A row for each keep and castle, without what is blocked.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&Self::COLUMNS);
        for keep in &self.keeps {
            let Start { player, turn, .. } = keep.site.start();
            for ((castle, _), fit) in self.set.castles.iter().zip(&keep.fits) {
                let names = [self.map.as_str().into(), player.into(), castle.as_str().into()];
                let figures = [turn.into(), score_value(fit.score), fit.tested.into(), fit.blocked.into()];
                table.push(names.into_iter().chain(figures).collect());
            }
        }
        table
    }

    fn overview(&self) -> Table {
        const KEEPS: [&str; 8] = ["keep_1", "keep_2", "keep_3", "keep_4", "keep_5", "keep_6", "keep_7", "keep_8"];
        let keeps = self.keeps.iter().map(|keep| KEEPS[usize::from(keep.site.start().player) - 1]);
        let mut table = Table::new(&["castle"].into_iter().chain(keeps).collect::<Vec<_>>());
        for (index, (name, _)) in self.set.castles.iter().enumerate() {
            let cells = self.keeps.iter().map(|keep| match keep.fits[index] {
                fit if fit.is_full() => "fits".into(),
                fit if fit.is_refused() => "refused".into(),
                fit => format!("{} blocked", fit.blocked).into(),
            });
            table.push([name.as_str().into()].into_iter().chain(cells).collect());
        }
        table
    }

    fn describe(&self, choice: Option<&Choice>) -> String {
        let Some(Choice { castles, further_turns, reason }) = choice else {
            return "none: all are refused, and the lord gets a bare keep".to_owned();
        };
        let names = list(castles.iter().map(|&index| file_name(&self.set.castles[index].0)), usize::MAX);
        let names = if castles.len() > 1 { format!("by chance, one of {names}") } else { names };
        match further_turns {
            0 => format!("{names} ({reason})"),
            turns => format!("{names} ({reason} after {} more)", count(turns, "quarter turn")),
        }
    }
}

/// The last part of a name that is a path.
pub(super) fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// A fit in a few words.
pub(super) fn verdict(fit: Fit) -> String {
    let blocked = format!("{} of {} blocked", grouped(fit.blocked), count(fit.tested, "tile"));
    match fit.score {
        None => "fits whole".to_owned(),
        Some(..=0) => format!("refused, {blocked}"),
        Some(score) => format!("{blocked}, from step {}", score + 1),
    }
}

impl fmt::Display for FitReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: size {}, {}",
            printable(&self.map),
            self.terrain.size(),
            count(self.terrain.starts().len(), "keep")
        )?;
        if self.keeps.is_empty() {
            return Ok(());
        }
        write!(f, "\n{}", self.overview())?;
        for (index, (name, castle)) in self.set.castles.iter().enumerate() {
            for (place, keep) in self.keeps.iter().filter(|keep| !keep.fits[index].is_full()).enumerate() {
                if place == 0 {
                    write!(f, "\n\n{}", printable(name))?;
                }
                let blocked = Blocked::describe_all(&keep.site.blocked_items(castle)).join(", ");
                write!(f, "\n  keep {}: {}\n    {blocked}", keep.site.start().player, verdict(keep.fits[index]))?;
            }
        }
        for (lord, (name, _)) in self.set.lords.iter().enumerate() {
            write!(f, "\n\nfor {}, {} would choose", printable(name), self.terrain.edition())?;
            for keep in &self.keeps {
                write!(
                    f,
                    "\n  keep {}: {}",
                    keep.site.start().player,
                    printable(&self.describe(keep.choices[lord].as_ref()))
                )?;
            }
        }
        Ok(())
    }
}
