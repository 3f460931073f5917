//! The lord's own figure, and the troops that it starts with.

use super::codes;
use super::kinds::Kind;
use super::source::Node;
use crate::Finding;

/// How many of each unit, by the Definitive Edition's index.
pub(super) type Troops = [i32; 28];

/// The classic names of the three tables of troops, in the game's order.
pub(super) const TABLES: [&str; 3] = ["normal", "crusader", "deathmatch"];

#[rustfmt::skip]
const TROOP_NAMES: [&str; 18] = [
    "EuropArcher", "Crossbowman", "Spearman", "Pikeman", "Maceman", "Swordsman", "Knight", "", "Engineer", "Monk",
    "ArabArcher", "Slave", "Slinger", "Assassin", "HorseArcher", "ArabSwordsman", "FireThrower", "FireBallista",
];

/// A slot's figure, level, health in percent, and its first two tables as index and count. The third equals the first.
type BuiltIn = (i32, i32, i32, [&'static [(usize, i32)]; 2]);

/// The 16 lords as the Definitive Edition has them.
const BUILT_IN: [BuiltIn; 16] = [
    (0, 0, 50, [&[(2, 12)], &[(0, 40), (2, 60)]]),
    (0, 2, 70, [&[(0, 6), (12, 6)], &[(0, 40), (2, 40), (12, 40)]]),
    (0, 5, 100, [&[(4, 12)], &[(1, 20), (4, 40)]]),
    (0, 10, 200, [&[(1, 8), (5, 4)], &[(0, 20), (1, 10), (3, 6), (5, 10)]]),
    (1, 9, 180, [&[(10, 8), (15, 4)], &[(10, 50), (15, 10)]]),
    (1, 5, 100, [&[(10, 6), (15, 3), (16, 3)], &[(10, 70)]]),
    (1, 4, 90, [&[(12, 8), (16, 4)], &[(12, 80), (15, 20)]]),
    (0, 9, 180, [&[(0, 6), (5, 6)], &[(0, 40), (5, 10), (6, 4)]]),
    (0, 7, 140, [&[(1, 6), (5, 6)], &[(0, 20), (1, 20), (5, 10)]]),
    (0, 3, 80, [&[(0, 8), (6, 4)], &[(0, 30), (6, 20)]]),
    (1, 6, 120, [&[(10, 10), (16, 2)], &[(10, 50), (15, 6), (16, 10)]]),
    (1, 5, 100, [&[(14, 10), (15, 2)], &[(14, 60), (15, 5)]]),
    (1, 8, 160, [&[(10, 8), (13, 4)], &[(10, 40), (13, 20)]]),
    (0, 6, 120, [&[(1, 4), (4, 6), (16, 2)], &[(1, 30), (4, 30), (16, 10)]]),
    (0, 6, 120, [&[(0, 8), (6, 6)], &[(0, 50), (6, 20)]]),
    (0, 7, 140, [&[(9, 12)], &[(9, 100)]]),
];

/// What a pack says of a lord's figure and troops, in the Definitive Edition's terms.
#[derive(Debug, Clone, Default)]
pub(super) struct Figure {
    look: Option<i32>,
    level: Option<i32>,
    health: Option<i32>,
    troops: [Option<Troops>; 3],
    /// What the pack says that the Definitive Edition has no place for.
    pub(super) left_over: Vec<String>,
}

/// A figure with every value filled in.
#[derive(Debug, Clone)]
pub(super) struct WholeFigure {
    pub(super) look: i32,
    pub(super) level: i32,
    pub(super) health: i32,
    pub(super) troops: [Troops; 3],
    /// The values that the pack did not give, in words.
    pub(super) defaults: Vec<String>,
}

impl Figure {
    /// Reads UCP3's `lord` or UCP2's `Lord`.
    pub(super) fn read_lord(&mut self, lord: Node<'_>, findings: &mut Vec<Finding>) {
        const KEYS: [&str; 4] = ["Type", "StrengthMultiplier", "DotColour", "DotCount"];
        if !lord.is_object() {
            return findings.push(lord.bad_value("names and values in braces"));
        }
        let is_other = |member: &Node<'_>| !KEYS.iter().any(|key| key.eq_ignore_ascii_case(member.name));
        self.left_over.extend(lord.members().into_iter().filter(is_other).map(|member| member.name.to_owned()));
        let [look, strength, colour, dots] = KEYS.map(|key| lord.get(key));
        let mut sound = |result: Result<i32, Finding>| result.map_err(|finding| findings.push(finding)).ok();

        self.look = look.and_then(|node| sound(word(node, &[("Europ", 0), ("Arab", 1)], "Europ or Arab")));
        self.health = strength.and_then(|node| {
            let percent = node.number().map(|factor| (100.0 * factor).round()).filter(|p| (0.0..2e9).contains(p));
            sound(percent.map(|percent| percent as i32).ok_or_else(|| node.bad_value("a number from 0 up, like 1.5")))
        });
        let colours = [("None", 0), ("Yellow", -1), ("Blue", 1)];
        let sign = colour.and_then(|node| sound(word(node, &colours, "None, Yellow or Blue")));
        let dots = dots.and_then(|node| sound(node.value(Kind::Number(0, i32::MAX), false)));
        self.level = sign.and_then(|sign| Some(5 + sign * dots.or(Some(0).filter(|_| sign == 0))?.min(5)));
        self.left_over.extend(dots.filter(|&dots| dots > 5).map(|dots| format!("{} of the {dots} dots", dots - 5)));
    }

    /// Reads the three tables among the members of `tables`, in the form of either patch.
    pub(super) fn read_troops(&mut self, tables: Node<'_>, findings: &mut Vec<Finding>) {
        for (name, troops) in TABLES.into_iter().zip(&mut self.troops) {
            let Some(table) = tables.get(name) else { continue };
            let troops = troops.insert([0; 28]);
            for (unit, place, count) in units(table).map_err(|finding| findings.push(finding)).unwrap_or_default() {
                let index = TROOP_NAMES.iter().position(|name| !name.is_empty() && name.eq_ignore_ascii_case(&unit));
                match (count.value(Kind::Number(0, i32::MAX), false), index) {
                    (Err(finding), _) => findings.push(finding),
                    (Ok(count), Some(index)) => troops[index] = troops[index].saturating_add(count),
                    (Ok(0), None) => {}
                    (Ok(count), None) if is_in_the_game(&unit) => {
                        self.left_over.push(format!("{count} {unit} among the {name} starting troops"));
                    }
                    _ => {
                        let message = format!("the {name} starting troops have \"{unit}\", which is no unit");
                        findings.push(place.locate(codes::BAD_VALUE.finding(message)).with("field", name));
                    }
                }
            }
        }
    }

    /// The figure with what it lacks taken from the lord's `slot`, or plain values if it has none.
    pub(super) fn whole(&self, slot: Option<usize>) -> WholeFigure {
        let (look, level, health, tables) = slot.map_or((0, 5, 100, [&[][..]; 2]), |slot| BUILT_IN[slot]);
        let mut defaults = Vec::new();
        let mut or = |own: Option<i32>, name: &str, usual: i32| {
            defaults.extend(own.is_none().then(|| format!("{name} {usual}")));
            own.unwrap_or(usual)
        };
        let look = or(self.look, "lord_gfx_type", look);
        let level = or(self.level, "lord_power_display_level", level);
        let health = or(self.health, "lord_hps_percent", health);
        let troops = std::array::from_fn(|table| {
            self.troops[table].unwrap_or_else(|| {
                let article = if slot.is_some() { "the" } else { "no" };
                defaults.push(format!("{article} {} starting troops", TABLES[table]));
                let mut troops = [0; 28];
                tables[table % 2].iter().for_each(|&(index, count)| troops[index] = count);
                troops
            })
        });
        WholeFigure { look, level, health, troops, defaults }
    }
}

fn is_in_the_game(unit: &str) -> bool {
    [Kind::Unit, Kind::SiegeEngine].iter().any(|kind| kind.number_of(unit).is_some())
}

fn word(node: Node<'_>, names: &[(&str, i32)], wanted: &str) -> Result<i32, Finding> {
    let text = node.string().unwrap_or_default();
    let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, number)| number).ok_or_else(|| node.bad_value(wanted))
}

/// Each unit's name, where that stands, and its count. UCP3 maps names to counts, and UCP2 has two lists.
fn units(table: Node<'_>) -> Result<Vec<(String, Node<'_>, Node<'_>)>, Finding> {
    let list = |name| table.get(name).map(|list| list.elements().ok_or_else(|| list.bad_value("a list")));
    match (list("Units").transpose()?, list("Counts").transpose()?) {
        _ if !table.is_object() => Err(table.bad_value("units and their counts in braces")),
        (None, None) => Ok(table.members().into_iter().map(|count| (count.name.to_owned(), count, count)).collect()),
        (Some(units), Some(counts)) if units.len() == counts.len() => Ok(units
            .into_iter()
            .zip(counts)
            .map(|(unit, count)| (unit.string().unwrap_or_default(), unit, count))
            .collect()),
        _ => Err(table.bad_value("two lists of one length, Units and Counts")),
    }
}
