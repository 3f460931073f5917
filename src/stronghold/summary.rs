//! What `info` says about a castle.

use super::{CastleFile, Cost, Item, ItemKind, Options};
use crate::report::{Summary, Value, count, grouped, list};
use crate::{Context, Result};

impl CastleFile {
    /// What the castle holds, in a few lines.
    pub fn summary(&self, _context: &Context<'_>, options: &Options) -> Result<Summary> {
        let castle = self.castle()?;
        let mut summary =
            Summary::new(format!("Stronghold Crusader castle for {} (.{})", self.edition(), self.edition().format()));
        let number = |test: fn(Item) -> bool| castle.placements().filter(|(_, placed)| test(placed.item)).count();

        let steps = castle.steps.iter().filter(|step| step.built().next().is_some()).count();
        let gaps = if steps < castle.last_step() {
            format!(", numbered up to {}", grouped(castle.last_step()))
        } else {
            String::new()
        };
        summary.say("steps", steps, grouped(steps) + &gaps);
        summary.say("last_step", castle.last_step(), "");
        let keep = castle.placements().find(|(_, placed)| placed.item == Item::KEEP).map(|(_, placed)| placed.tile);
        summary.say("keep", keep.map(<[i32; 2]>::from), keep.map_or("none".to_owned(), |tile| format!("at {tile}")));
        summary.add("buildings", number(|item| item.side() > 1));
        summary.add("wall_tiles", number(|item| item.kind() == ItemKind::Wall));
        summary.add("moat_tiles", number(|item| item.kind() == ItemKind::Moat));
        summary.add("markers", castle.markers.len());

        let paused: Vec<usize> =
            castle.numbered_steps().filter(|(_, step)| step.pause).map(|(number, _)| number).collect();
        let pauses = match paused.len() {
            0 => "none".to_owned(),
            _ => format!("{} each, after step {}", count(castle.pause_length, "turn"), list(&paused, 10)),
        };
        summary.say("pauses", paused, pauses);
        summary.say("pause_length", castle.pause_length, "");

        let cost = castle.cost(&options.costs);
        summary.say(
            "cost",
            Value::Map(Cost::NAMES.into_iter().zip(cost.values().map(Value::from)).collect()),
            format!("{cost} (estimate)"),
        );
        Ok(summary)
    }
}
