//! What a castle is made of and what it costs.

use std::collections::BTreeMap;
use std::fmt;

use super::{Castle, Cost, Costs, Item, ItemKind, Step};
use crate::report::{Table, Value, grouped, list};

impl Castle {
    /// The cost of everything in the plan.
    pub fn cost(&self, costs: &Costs) -> Cost {
        self.step_costs(costs).sum()
    }

    /// What each step adds to the cost. Pitch is counted over the whole castle: one step can pay for the next one's tiles.
    pub fn step_costs<'a>(&'a self, costs: &'a Costs) -> impl Iterator<Item = Cost> + 'a {
        let mut built = BTreeMap::new();
        self.steps.iter().map(move |step| step.cost_after(&mut built, costs))
    }

    /// The number of each item.
    pub(super) fn item_counts(&self) -> BTreeMap<Item, u64> {
        let mut counts = BTreeMap::new();
        for (item, number) in self.steps.iter().flat_map(Step::runs) {
            *counts.entry(item).or_default() += number;
        }
        counts
    }

    /// A row for each kind of item: `item`, `count`, then the fields of [`Cost`] for all of them together.
    pub fn item_table(&self, costs: &Costs) -> Table {
        let mut table = Table::new(&[&["item", "count"], &Cost::NAMES[..]].concat());
        for (item, count) in self.item_counts() {
            let cost = costs.of_more(item, 0, count);
            table.push([item.key().into(), count.into()].into_iter().chain(cost.values().map(Value::from)).collect());
        }
        table
    }

    /// A row for each step that builds something: what it builds, what that costs, and the totals so far.
    pub fn step_table(&self, costs: &Costs) -> Table {
        const TOTALS: [&str; 7] =
            ["total_wood", "total_stone", "total_iron", "total_pitch", "total_gold", "total_workers", "total_housing"];
        let mut table = Table::new(&[&["step", "item", "count", "pause"], &Cost::NAMES[..], &TOTALS[..]].concat());
        let mut total = Cost::default();
        for ((number, step), cost) in self.numbered_steps().zip(self.step_costs(costs)) {
            let items: std::collections::BTreeSet<Item> = step.built().map(|placed| placed.item.canonical()).collect();
            total = total + cost;
            if !items.is_empty() {
                let head = [
                    number.into(),
                    list(items.into_iter().map(Item::key), 3).into(),
                    step.built().count().into(),
                    step.pause.into(),
                ];
                table.push(
                    head.into_iter().chain(cost.values().into_iter().chain(total.values()).map(Value::from)).collect(),
                );
            }
        }
        table
    }
}

/// A table with a row for each castle of a pack, to compare them by.
#[derive(Debug, Clone)]
pub struct CastleTable(Table);

/// One castle's figures for a [`CastleTable`].
#[derive(Debug, Clone)]
pub struct CastleFigures([u64; 6], Cost);

impl Castle {
    /// The figures that a [`CastleTable`] shows.
    pub fn figures(&self, costs: &Costs) -> CastleFigures {
        let counts = self.item_counts();
        let number = |test: fn(Item) -> bool| counts.iter().filter(|(item, _)| test(**item)).map(|(_, n)| n).sum();
        let steps = |test: fn(&Step) -> bool| self.steps.iter().filter(|step| test(step)).count() as u64;
        let figures = [
            steps(|step| step.built().next().is_some()),
            number(|item| item.side() > 1),
            number(|item| item.kind() == ItemKind::Wall),
            number(|item| item.kind() == ItemKind::Moat),
            self.markers.len() as u64,
            steps(|step| step.pause),
        ];
        CastleFigures(figures, self.cost(costs))
    }
}

impl Default for CastleTable {
    fn default() -> Self {
        let counts = ["castle", "steps", "buildings", "wall_tiles", "moat_tiles", "markers", "pauses"];
        Self(Table::new(&[&counts[..], &Cost::NAMES[..]].concat()))
    }
}

impl CastleTable {
    /// Adds a castle's row.
    pub fn add(&mut self, name: &str, CastleFigures(counts, cost): CastleFigures) {
        self.0
            .push([name.into()].into_iter().chain(counts.into_iter().chain(cost.values()).map(Value::from)).collect());
    }

    /// The rows so far: `castle`, what it is made of, then the fields of [`Cost`].
    pub fn table(&self) -> &Table {
        &self.0
    }
}

impl Step {
    /// The cost of everything in the step, were it the only one. See [`Castle::step_costs`].
    pub fn cost(&self, costs: &Costs) -> Cost {
        self.cost_after(&mut BTreeMap::new(), costs)
    }

    /// Adds its items to those that are `built`.
    fn cost_after(&self, built: &mut BTreeMap<Item, u64>, costs: &Costs) -> Cost {
        let cost = |(item, more): (Item, u64)| {
            let total = built.entry(item).or_default();
            *total += more;
            costs.of_more(item, *total - more, more)
        };
        self.runs().map(cost).sum()
    }

    /// What it builds, as runs of one item and their lengths.
    fn runs(&self) -> impl Iterator<Item = (Item, u64)> + '_ {
        let runs = self.placements.chunk_by(|a, b| a.item == b.item).filter(|run| run[0].item.is_built());
        runs.map(|run| (run[0].item.canonical(), run.len() as u64))
    }
}

/// `120 wood and 1,500 gold; 24 workers, housing for 34`.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goods = Self::NAMES.into_iter().zip(self.values()).take(5).filter(|(_, amount)| *amount > 0);
        let goods = list(goods.map(|(name, amount)| format!("{} {name}", grouped(amount))), usize::MAX);
        let goods = if goods.is_empty() { "nothing" } else { &goods };
        write!(f, "{goods}; {}, housing for {}", crate::report::count(self.workers, "worker"), grouped(self.housing))
    }
}
