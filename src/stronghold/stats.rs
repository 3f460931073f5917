//! What a castle is made of and what it costs.

use std::collections::BTreeMap;
use std::fmt;

use super::{Castle, Cost, Costs, Item, Step};
use crate::report::{Table, Value, grouped, list};

impl Castle {
    /// The cost of everything in the plan.
    pub fn cost(&self, costs: &Costs) -> Cost {
        self.steps.iter().map(|step| step.cost(costs)).sum()
    }

    /// A row for each kind of item: `item`, `count`, then the fields of [`Cost`] for all of them together.
    pub fn item_table(&self, costs: &Costs) -> Table {
        let mut items: BTreeMap<Item, (usize, Cost)> = BTreeMap::new();
        for placed in self.steps.iter().flat_map(Step::built) {
            let (count, cost) = items.entry(placed.item.canonical()).or_default();
            (*count, *cost) = (*count + 1, *cost + costs.of(placed.item));
        }
        let mut table = Table::new(&[&["item", "count"], &Cost::NAMES[..]].concat());
        for (item, (count, cost)) in items {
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
        for (number, step) in self.numbered_steps() {
            let items: std::collections::BTreeSet<Item> = step.built().map(|placed| placed.item.canonical()).collect();
            let cost = step.cost(costs);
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

impl Step {
    /// The cost of everything in the step.
    pub fn cost(&self, costs: &Costs) -> Cost {
        self.placements.iter().map(|placed| costs.of(placed.item)).sum()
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
