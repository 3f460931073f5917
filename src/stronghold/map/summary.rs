//! What `info` says about a map.

use super::blocks::{self, Block, split_text};
use super::file::MapFile;
use super::players::Start;
use super::sections::{self, Record};
use crate::Result;
use crate::report::{Summary, Value, byte_size, count};
use crate::stronghold::Edition;

/// The records in the table of units of Stronghold Crusader Extreme.
const EXTREME_UNITS: usize = 10_000;

impl MapFile {
    fn block(&self, index: usize) -> Option<Block<'_>> {
        self.blocks().nth(index)
    }

    fn flag(&self, block: usize, field: &str) -> Option<bool> {
        self.block(block)?.field(field).map(|value| value != 0)
    }

    /// The text that its author gave it. The encoding is not known, so what is not UTF-8 shows as U+FFFD.
    pub fn description(&self) -> Result<String> {
        self.ensure_sound()?;
        let data = self.block(blocks::DESCRIPTION).map(|block| block.body().content()).unwrap_or_default();
        Ok(String::from_utf8_lossy(split_text(&data).0).into_owned())
    }

    /// The name that a file of the Definitive Edition was saved under.
    fn saved_name(&self) -> Option<String> {
        let rest = self.block(blocks::MISSION).filter(|_| self.edition() == Edition::Definitive)?.rest();
        let name = rest.get(4..)?.get(..Record(rest).i32(0).try_into().ok()?)?;
        Some(String::from_utf8_lossy(name).into_owned())
    }

    /// `map`, `saved game` or `trail mission`.
    pub(super) fn kind(&self) -> &'static str {
        match self.block(blocks::LOBBY) {
            _ if self.is_saved_game() => "saved game",
            Some(lobby) if !lobby.bytes.is_empty() => "trail mission",
            _ => "map",
        }
    }

    /// What the file holds, in a few lines.
    pub fn summary(&self) -> Result<Summary> {
        let description = self.description()?;
        let units = self.known_slot(sections::UNITS).map_or(0, |slot| slot.unpacked as usize);
        let is_extreme =
            self.edition() == Edition::Classic && units / sections::UNITS.width(self.edition()) == EXTREME_UNITS;
        let game = if is_extreme { "Extreme".to_owned() } else { self.edition().to_string() };
        let mut summary = Summary::new(format!("Stronghold Crusader {} for {game}", self.kind()));
        summary.say("kind", self.kind().replace(' ', "-"), "");
        summary.say("edition", if self.edition() == Edition::Classic { "classic" } else { "definitive" }, "");
        summary.say("extreme", is_extreme, "");
        summary.add("name", self.saved_name());
        let one_line = description.split_whitespace().collect::<Vec<_>>().join(" ");
        summary.say("description", description, one_line);
        let size = self.number(sections::SIZE);
        summary.say("size", size, size.map_or("unknown".to_owned(), |size| format!("{size} x {size}")));
        summary.add("skirmish", self.flag(blocks::SKIRMISH, "skirmish"));
        summary.add("locked", self.flag(blocks::MISSION, "locked"));
        summary.add("players", self.block(blocks::SKIRMISH).and_then(|block| block.field("players")));

        let (keeps, words) = match self.starts() {
            Ok(starts) if starts.is_empty() => (Value::List(Vec::new()), "none".to_owned()),
            Ok(starts) => {
                let words = starts.iter().map(|start| format!("{} at {}", start.player, start.tile));
                (starts.iter().map(keep_value).collect(), words.collect::<Vec<_>>().join(", "))
            }
            Err(error) => (Value::Null, format!("unknown: {}", error.message())),
        };
        summary.say("keeps", keeps, words);

        let plans = self.saved_plans().unwrap_or_default();
        let words =
            plans.iter().map(|plan| format!("player {} ({})", plan.player, plan.lord.unwrap_or("unknown lord")));
        let values =
            plans.iter().map(|plan| Value::Map(vec![("player", plan.player.into()), ("lord", plan.lord.into())]));
        summary.say("castle_plans", values.collect::<Value>(), words.collect::<Vec<_>>().join(", "));

        summary.add("file_version", self.directory().map(|directory| directory.frame.version));
        let unpacked: u64 = self.slots().iter().map(|slot| u64::from(slot.unpacked)).sum();
        let sections = self.slots().len();
        summary.say("sections", sections, format!("{sections}, which unpack to {}", byte_size(unpacked)));
        summary.say("unpacked_bytes", unpacked, "");
        let tail = self.tail();
        let zip = if tail.starts_with(b"PK") { ", a zip archive" } else { "" };
        let words = if tail.is_empty() { String::new() } else { count(tail.len(), "byte") + zip };
        summary.say("tail", tail.len(), words);
        Ok(summary)
    }
}

fn keep_value(start: &Start) -> Value {
    let Start { player, tile, turn } = *start;
    Value::Map(vec![("player", player.into()), ("x", tile.x.into()), ("y", tile.y.into()), ("turn", turn.into())])
}
