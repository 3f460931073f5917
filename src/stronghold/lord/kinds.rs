//! The kinds of value in a personality. Their numbers are the same in both editions.

use std::ops::RangeInclusive;

use crate::report::{grouped, list};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// From the first to the second.
    Number(i32, i32),
    Flag,
    Unit,
    Farm,
    Goods,
    Fletcher,
    Poleturner,
    Blacksmith,
    SiegeEngine,
    RaidEngine,
    Target,
}

/// A workshop's setting for making both of its weapons.
pub(super) const BOTH: i32 = -999;

type Names = &'static [(&'static str, i32)];

#[rustfmt::skip]
const UNITS: Names = &[
    ("None", 0), ("Tunneler", 5), ("EuropArcher", 22), ("Crossbowman", 23), ("Spearman", 24), ("Pikeman", 25),
    ("Maceman", 26), ("Swordsman", 27), ("Knight", 28), ("Ladderman", 29), ("Engineer", 30), ("Monk", 37),
    ("ArabArcher", 70), ("Slave", 71), ("Slinger", 72), ("Assassin", 73), ("HorseArcher", 74), ("ArabSwordsman", 75),
    ("FireThrower", 76),
];
#[rustfmt::skip]
const GOODS: Names = &[
    ("None", 0), ("Wood", 2), ("Hop", 3), ("Stone", 4), ("Iron", 6), ("Pitch", 7), ("Wheat", 9), ("Bread", 10),
    ("Cheese", 11), ("Meat", 12), ("Apples", 13), ("Beer", 14), ("Flour", 16), ("Bows", 17), ("Crossbows", 18),
    ("Spears", 19), ("Pikes", 20), ("Maces", 21), ("Swords", 22), ("LeatherArmors", 23), ("IronArmors", 24),
];
#[rustfmt::skip]
const SIEGE_ENGINES: Names = &[
    ("None", 0), ("Catapult", 39), ("Trebuchet", 40), ("Mangonel", 41), ("Tent", 50), ("SiegeTower", 58),
    ("BatteringRam", 59), ("Shield", 60), ("TowerBallista", 61), ("FireBallista", 77),
];

impl Kind {
    /// The names that classic packs use, with their numbers.
    pub(super) fn names(self) -> Names {
        match self {
            Self::Number(..) => &[],
            Self::Flag => &[("False", 0), ("True", 1)],
            Self::Unit => UNITS,
            Self::Farm => &[("None", 0), ("WheatFarm", 30), ("HopFarm", 31), ("AppleFarm", 32), ("DairyFarm", 33)],
            Self::Goods => GOODS,
            Self::Fletcher => &[("Bows", 17), ("Crossbows", 18), ("Both", BOTH)],
            Self::Poleturner => &[("Spears", 19), ("Pikes", 20), ("Both", BOTH)],
            Self::Blacksmith => &[("Maces", 21), ("Swords", 22), ("Both", BOTH)],
            Self::SiegeEngine => SIEGE_ENGINES,
            Self::RaidEngine => &[("None", 0), ("Catapult", 190), ("FireBallista", 358)],
            Self::Target => &[("Gold", 0), ("Balanced", 1), ("Closest", 2), ("Any", 3), ("Player", 4)],
        }
    }

    /// The numbers that only the Definitive Edition has.
    fn definitive_only(self) -> Option<RangeInclusive<i32>> {
        match self {
            Self::Unit => Some(78..=85),
            Self::Goods => Some(5..=5),
            Self::RaidEngine => Some(191..=194),
            // It is a plain number there, and which values it takes is not known.
            Self::Flag => Some(i32::MIN..=i32::MAX),
            _ => None,
        }
    }

    pub(super) fn number_of(self, name: &str) -> Option<i32> {
        self.names().iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|&(_, number)| number)
    }

    pub(super) fn name_of(self, number: i32) -> Option<&'static str> {
        self.names().iter().find(|(_, known)| *known == number).map(|&(name, _)| name)
    }

    pub(super) fn allows(self, number: i32, is_definitive: bool) -> bool {
        match self {
            Self::Number(least, most) => (least..=most).contains(&number),
            _ => {
                self.name_of(number).is_some()
                    || (is_definitive && self.definitive_only().is_some_and(|more| more.contains(&number)))
            }
        }
    }

    /// What a value must be, in words.
    pub(super) fn wanted(self, is_definitive: bool) -> String {
        match self {
            Self::Number(i32::MIN, _) => "a whole number of 32 bits".to_owned(),
            Self::Number(least, i32::MAX) => format!("a whole number from {least} up"),
            Self::Number(least, most) => format!("a whole number from {least} to {}", grouped(most)),
            _ if is_definitive => {
                let more = self.definitive_only().filter(|_| self != Self::Flag).into_iter().flatten();
                format!("one of {}", list(self.names().iter().map(|&(_, number)| number).chain(more), usize::MAX))
            }
            _ => format!("one of {}", list(self.names().iter().map(|(name, _)| name), usize::MAX)),
        }
    }
}
