//! What will go wrong with a personality, by itself and in one of its castles.
//!
//! The effects are reported or follow from the game's rules; none was tried by us.

use std::collections::{BTreeMap, BTreeSet};

use super::army::{Army, ENGINEERS_GUILD, Unit, Units};
use super::codes;
use super::fields::{FIELDS, index_of};
use super::kinds::{BOTH, Kind};
use super::personality::Personality;
use super::source::about;
use crate::Finding;
use crate::Severity;
use crate::report::{Value, count, grouped, list};
use crate::stronghold::{Castle, Costs, Edition, Item};

/// A personality, with what its rules need to know.
pub(super) struct Rules<'a> {
    personality: &'a Personality,
    army: Army,
    edition: Edition,
}

impl<'a> Rules<'a> {
    pub(super) fn new(personality: &'a Personality, edition: Edition) -> Self {
        Self { personality, army: Army::of(personality), edition }
    }

    /// A field's name as the lord's own file has it.
    fn spelled(&self, name: &'static str) -> String {
        let Some(index) = index_of(name).filter(|_| self.edition == Edition::Definitive) else {
            return name.to_owned();
        };
        let same: Vec<usize> = (0..FIELDS.len()).filter(|&other| FIELDS[other].key == FIELDS[index].key).collect();
        match same.len() {
            1 => FIELDS[index].key.to_owned(),
            _ => format!("{}[{}]", FIELDS[index].key, index - same[0]),
        }
    }

    /// `Knight (DefUnit1) and Spearman (RaidUnit2)`.
    fn named(&self, units: &Units, test: impl Fn(Unit) -> bool) -> String {
        let chosen = units.iter().filter(|&(&unit, _)| test(unit));
        list(chosen.map(|(unit, field)| format!("{unit} ({})", self.spelled(field))), 8)
    }

    pub(super) fn check_personality(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> =
            ["Default", "Weak", "Strong"].into_iter().filter_map(|state| self.odds(state)).collect();
        findings.extend(self.popularity());
        if let Some(most @ 11..) =
            self.personality.get("HarassingSiegeEnginesMax").filter(|_| self.edition == Edition::Classic)
        {
            let message = format!("HarassingSiegeEnginesMax is {most}, and the classic game is reported to stop at 10");
            findings.push(codes::RAID_ENGINES_CAPPED.finding(message).with("field", "HarassingSiegeEnginesMax"));
        }
        let needed = self.equipment();
        let sold: BTreeMap<i32, &str> =
            self.personality.series("SellResource").map(|(field, goods)| (goods, field)).collect();
        for (goods, field) in sold.into_iter().filter(|(goods, _)| needed.contains(goods)) {
            let (field, users) =
                (self.spelled(field), self.named(&self.army.core, |unit| unit.equipment().contains(&goods)));
            let message = format!("the lord sells its {} ({field}), which it needs for {users}", goods_name(goods));
            findings.push(
                codes::SELLS_OWN_WEAPONS.finding(message).with_fix("take them off the list").with("field", field),
            );
        }
        findings.into_iter().map(|finding| about(&self.personality.path, finding)).collect()
    }

    fn odds(&self, state: &str) -> Option<Finding> {
        let fields = ["Def", "Raid", "Attack"].map(|task| index_of(&format!("RecruitProb{task}{state}")));
        let fields: Vec<&str> = fields.into_iter().flatten().map(|index| FIELDS[index].name).collect();
        let sum =
            fields.iter().map(|field| self.personality.get(field)).sum::<Option<i32>>().filter(|&sum| sum != 100)?;
        let message = format!("{} add up to {sum}, not 100", list(fields.iter().map(|field| self.spelled(field)), 3));
        let finding = codes::RECRUIT_ODDS.finding(message).with_fix("they share out each recruit, so make them 100");
        Some(finding.with("field", self.spelled(fields[0])).with("sum", sum))
    }

    fn popularity(&self) -> Option<Finding> {
        let fields = ["CriticalPopularity", "LowestPopularity", "HighestPopularity"];
        let values: Vec<i32> = fields.iter().map(|field| self.personality.get(field)).collect::<Option<_>>()?;
        let named =
            fields.iter().zip(&values).map(|(field, value)| format!("{} {}", self.spelled(field), grouped(value)));
        let finding = codes::POPULARITY_ORDER.finding(format!("{} do not rise in this order", list(named, 3)));
        (!values.is_sorted()).then(|| finding.with_fix("put them in order").with("field", self.spelled(fields[0])))
    }

    fn equipment(&self) -> BTreeSet<i32> {
        self.army.core.keys().flat_map(|unit| unit.equipment()).copied().collect()
    }

    /// A personality with a missing or wrong value is not judged against its castles, since that would be guesswork.
    pub(super) fn check_castle(&self, castle: &Castle) -> Vec<Finding> {
        let mut findings = Vec::new();
        if self.personality.is_sound {
            let items = castle.item_counts().into_keys().collect();
            self.recruiting(&items, &mut findings);
            self.supplies(&items, &mut findings);
            findings.extend(self.moat(&items));
            self.markers(castle, &items, &mut findings);
        }
        findings
    }

    fn recruiting(&self, items: &BTreeSet<Item>, findings: &mut Vec<Finding>) {
        let lacking = |units: &Units| -> BTreeSet<Item> {
            units.keys().flat_map(|unit| unit.buildings()).filter(|building| !items.contains(building)).collect()
        };
        let (needed, army) = (lacking(&self.army.recruited), &self.army);
        for building in needed.iter().chain(lacking(&army.sorties).difference(&needed)) {
            let users = |units| self.named(units, |unit| unit.buildings().contains(building));
            let finding = if needed.contains(building) {
                let message =
                    format!("the castle has no {building}, so the lord cannot recruit {}", users(&army.recruited));
                codes::NO_RECRUITING_BUILDING.finding(message).with_fix("build one, or choose other troops")
            } else {
                let sorties = users(&army.sorties);
                let message =
                    format!("the castle has no {building}, so there are no sorties of {sorties}; that may be meant");
                codes::NO_RECRUITING_BUILDING.finding(message).with_severity(Severity::Note)
            };
            findings.push(finding.with("item", building.key()));
        }
    }

    fn supplies(&self, items: &BTreeSet<Item>, findings: &mut Vec<Finding>) {
        let personality = self.personality;
        for goods in self.equipment().into_iter().filter(|_| !personality.is_positive("TradeAmountEquipment")) {
            let (workshop, setting) = workshop(goods);
            let is_set = setting.is_none_or(|field| [Some(goods), Some(BOTH)].contains(&personality.get(field)));
            if !(is_set && items.contains(&workshop)) {
                let message = format!(
                    "no {workshop} makes {} for {}, and the lord buys none ({})",
                    goods_name(goods),
                    self.named(&self.army.core, |unit| unit.equipment().contains(&goods)),
                    self.spelled("TradeAmountEquipment")
                );
                let fix = match setting.filter(|_| !is_set) {
                    Some(field) => format!("change {}, or let the lord buy weapons", self.spelled(field)),
                    None => "build one, or let the lord buy weapons".to_owned(),
                };
                findings.push(codes::NO_WEAPON_SOURCE.finding(message).with_fix(fix).with("item", workshop.key()));
            }
        }
        for (user, goods, farm, farm_id, bought) in
            [(76, "wheat", 30, 73, "MinimumWheat"), (78, "hops", 31, 75, "MinimumHop")]
        {
            let user = Item::from_aiv_id(user);
            let is_grown =
                personality.series("Farm").any(|(_, kind)| kind == farm) || items.contains(&Item::from_aiv_id(farm_id));
            if items.contains(&user) && !is_grown && !personality.is_positive(bought) {
                let message = format!("the castle has a {user}, but the lord neither grows {goods} nor buys it");
                let fix = format!("add a {goods} farm to its farms, or raise {}", self.spelled(bought));
                findings.push(codes::NO_RAW_GOODS.finding(message).with_fix(fix).with("item", user.key()));
            }
        }
    }

    fn moat(&self, items: &BTreeSet<Item>) -> Option<Finding> {
        let digger = Unit(self.personality.get("DefDiggingUnit").filter(|_| items.contains(&Item::MOAT))?);
        let cause = match digger.buildings().into_iter().find(|building| !items.contains(building)) {
            _ if !self.personality.is_positive("DefDiggingUnitMax") => {
                format!("{} is 0", self.spelled("DefDiggingUnitMax"))
            }
            _ if digger.0 == 0 => format!("{} names no troop", self.spelled("DefDiggingUnit")),
            building => format!("there is no {} for the {digger}", building?),
        };
        let finding = codes::NO_MOAT_DIGGER.finding(format!("the castle has a moat that nobody digs: {cause}"));
        Some(finding.with_fix("give the lord diggers that it can recruit, or remove the moat"))
    }

    fn markers(&self, castle: &Castle, items: &BTreeSet<Item>, findings: &mut Vec<Finding>) {
        let manned = castle.markers.iter().filter(|marker| (1..=5).contains(&marker.kind.row())).count();
        if manned > 0 && !items.contains(&ENGINEERS_GUILD) {
            let message = format!(
                "the castle has {} for oil or siege engines, and no {ENGINEERS_GUILD}",
                count(manned, "marker")
            );
            findings.push(codes::NO_ENGINEERS.finding(message).with_fix("build one").with("count", manned));
        }
        let has_none =
            |unit: Unit| unit.marker().is_some_and(|kind| castle.markers.iter().all(|marker| marker.kind != kind));
        let unplaced = self.named(&self.army.defenders, has_none);
        if !unplaced.is_empty() {
            let message = format!("the lord defends with {unplaced}, and the castle has no marker of that kind");
            findings.push(codes::DEFENDER_WITHOUT_MARKER.finding(message));
        }
    }

    /// Adds the workers outside the plan to a castle's own `too-few-hovels`.
    pub(super) fn count_outside_workers(&self, finding: &mut Finding, costs: &Costs) {
        const OUTSIDE: [(&str, &str, u16); 5] = [
            ("PopulationPerFarm", "MaxFarms", 73),
            ("PopulationPerWoodcutter", "MaxWoodcutters", 61),
            ("PopulationPerQuarry", "MaxQuarries", 62),
            ("PopulationPerIronmine", "MaxIronmines", 64),
            ("PopulationPerPitchrig", "MaxPitchrigs", 65),
        ];
        let (Some(&Value::Int(housing)), Some(&Value::Int(workers))) =
            (finding.detail("housing"), finding.detail("workers"))
        else {
            return;
        };
        let employed = |(each, most, id): (&str, &str, u16)| {
            let number =
                housing.checked_div(self.personality.get(each)?.into())?.min(self.personality.get(most)?.into());
            Some(number.max(0).saturating_mul(costs.of(Item::from_aiv_id(id)).workers as i64))
        };
        let outside = OUTSIDE.into_iter().filter_map(employed).fold(0, i64::saturating_add);
        let left = (housing - workers).saturating_sub(outside).max(0);
        finding.message += &format!("; this lord employs up to {outside} more outside, which leaves {left} to recruit");
        finding.details.push(("outside_workers", outside.into()));
    }
}

fn goods_name(goods: i32) -> &'static str {
    Kind::Goods.name_of(goods).unwrap_or("goods")
}

/// Where a weapon or an armour is made, and the field that chooses between two.
fn workshop(goods: i32) -> (Item, Option<&'static str>) {
    let (id, setting) = match goods {
        17 | 18 => (51, Some("FletcherSetting")),
        19 | 20 => (50, Some("PoleturnerSetting")),
        21 | 22 => (52, Some("BlacksmithSetting")),
        23 => (53, None),
        _ => (54, None),
    };
    (Item::from_aiv_id(id), setting)
}
