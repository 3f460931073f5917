//! The troops that a personality recruits, and what each of them takes.

use std::collections::BTreeMap;

use super::kinds::Kind;
use super::personality::Personality;
use crate::stronghold::{Item, MarkerKind};

pub(super) const ENGINEERS_GUILD: Item = Item::from_aiv_id(57);

/// A troop by its number in a personality.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unit(pub(super) i32);

impl Unit {
    /// What must stand in the castle for it to be recruited.
    pub(super) fn buildings(self) -> Vec<Item> {
        let ids: &[u16] = match self.0 {
            5 => &[58],
            22..=27 => &[55, 56],
            28 => &[55, 56, 59],
            29 | 30 => &[57],
            37 => &[83],
            70..=76 => &[39],
            78..=85 => return vec![Item::from_json_id(79)],
            _ => &[],
        };
        ids.iter().map(|&id| Item::from_aiv_id(id)).collect()
    }

    /// Its weapons and armour, as goods.
    pub(super) fn equipment(self) -> &'static [i32] {
        match self.0 {
            22 => &[17],
            23 => &[18, 23],
            24 => &[19],
            25 => &[20, 24],
            26 => &[21, 23],
            27 | 28 => &[22, 24],
            _ => &[],
        }
    }

    /// The kind of marker at which it waits.
    pub(super) fn marker(self) -> Option<MarkerKind> {
        Some(MarkerKind::from_id(match self.0 {
            22..=28 => self.0 - 16,
            70 => 16,
            71..=73 => self.0 - 58,
            74..=76 => self.0 - 57,
            78..=85 => self.0 - 56,
            _ => return None,
        }))
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (Kind::Unit.name_of(self.0), self.marker()) {
            (Some(name), _) => f.write_str(name),
            (_, Some(kind)) => kind.fmt(f),
            _ => write!(f, "unit {}", self.0),
        }
    }
}

/// Units, each with the first field that asks for it.
pub(super) type Units = BTreeMap<Unit, &'static str>;

#[derive(Debug, Default)]
pub(super) struct Army {
    pub(super) defenders: Units,
    /// Defenders, raiders and main attackers.
    pub(super) core: Units,
    /// Those, and the other attackers.
    pub(super) recruited: Units,
    pub(super) sorties: Units,
}

fn add(units: &mut Units, more: impl IntoIterator<Item = (&'static str, i32)>) {
    for (field, unit) in more.into_iter().filter(|&(_, unit)| unit != 0) {
        units.entry(Unit(unit)).or_insert(field);
    }
}

impl Army {
    pub(super) fn of(personality: &Personality) -> Self {
        let is_positive = |name: &str| personality.is_positive(name);
        let has_chance =
            |task| ["Default", "Weak", "Strong"].iter().any(|state| is_positive(&format!("RecruitProb{task}{state}")));
        let wanted = |field: &'static str, bound: &str| {
            Some((field, personality.get(field)?)).filter(|_| is_positive(&format!("{field}{bound}")))
        };
        let mut army = Self::default();
        if is_positive("DefTotal") {
            add(&mut army.defenders, personality.series("DefUnit"));
        }
        army.core = army.defenders.clone();
        if has_chance("Raid") && (is_positive("RaidUnitsBase") || is_positive("RaidUnitsRandom")) {
            add(&mut army.core, personality.series("RaidUnit"));
        }
        if has_chance("Attack") {
            add(&mut army.core, personality.series("AttUnitMain"));
            add(&mut army.core, personality.more_attackers.iter().map(|&unit| ("siege_wall_troops", unit)));
            let chosen = [
                "AttDiggingUnit",
                "AttUnitVanguard",
                "AttUnitPatrol",
                "AttUnitBackup",
                "AttUnitEngage",
                "AttUnitSiegeDef",
            ];
            add(&mut army.recruited, chosen.into_iter().filter_map(|field| wanted(field, "Max")));
            let implied =
                [("AttMaxEngineers", 30), ("AttMaxAssassins", 73), ("AttMaxLaddermen", 29), ("AttMaxTunnelers", 5)];
            add(&mut army.recruited, implied.into_iter().filter(|(field, _)| is_positive(field)));
        }
        army.recruited.extend(&army.core);
        add(
            &mut army.sorties,
            ["SortieUnitRanged", "SortieUnitMelee"].into_iter().filter_map(|field| wanted(field, "Min")),
        );
        army
    }
}
