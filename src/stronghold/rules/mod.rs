//! What will go wrong in the game. Every effect is reported by players and modders; none was tried by us.

mod capacity;
mod layout;
mod paths;

pub(super) use layout::blocked_yards;

use super::ground::Ground;
use super::{Castle, Costs, Edition, Placement, Tile};
use crate::report::{Value, count};
use crate::{Finding, Severity};

pub(super) const REPAIR: &str = "`worldkiln castle repair` mends this";

impl Castle {
    /// What will go wrong when `target` builds this castle, worst first.
    ///
    /// A finding about a place has the details `step`, `x` and `y`. `costs` gives workers and housing.
    pub fn check(&self, target: Edition, costs: &Costs) -> Vec<Finding> {
        let ground = Ground::new(self);
        let mut findings = Vec::new();
        layout::check(self, &ground, target, &mut findings);
        capacity::check(self, target, &mut findings);
        findings.extend(capacity::housing(self, costs));
        paths::check(&ground, costs, &mut findings);
        condense(findings)
    }
}

/// What a castle from the Definitive Edition will run into in the classic game, as warnings.
pub(super) fn classic_hazards(castle: &Castle) -> Vec<Finding> {
    let mut findings = Vec::new();
    capacity::check(castle, Edition::Classic, &mut findings);
    findings.retain(|finding| finding.severity == Severity::Error || finding.code == "too-many-pauses");
    findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    findings
}

/// Sorts by severity, and sums up a rule that has more to say than anyone would read.
pub(super) fn condense(mut findings: Vec<Finding>) -> Vec<Finding> {
    const MOST: usize = 50;
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.code));
    let rules = findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code));
    let condensed = rules.flat_map(|rule| {
        let shown = if rule.len() > MOST { MOST - 1 } else { rule.len() };
        let rest = rule.get(shown).map(|next| {
            let more = rule.len() - shown;
            Finding::new(next.severity, next.code, format!("and {} of this kind", count(more, "more finding")))
                .with("count", more)
        });
        rule[..shown].iter().cloned().chain(rest)
    });
    condensed.collect()
}

pub(super) fn at_tile(finding: Finding, tile: Tile) -> Finding {
    finding.with("x", tile.x).with("y", tile.y)
}

pub(super) fn located(finding: Finding, step: usize, tile: Tile) -> Finding {
    at_tile(finding.with("step", step), tile)
}

/// The tile that a finding is about.
pub(super) fn tile_of(finding: &Finding) -> Option<Tile> {
    match (finding.detail("x")?, finding.detail("y")?) {
        (&Value::Int(x), &Value::Int(y)) => Some(Tile::new(x as i32, y as i32)),
        _ => None,
    }
}

pub(super) fn unknown_item(step: usize, placed: Placement, target: Edition) -> Finding {
    let effect = match target {
        Edition::Classic => "the classic game is reported to crash, scatter crenels or stop building",
        Edition::Definitive => "what the Definitive Edition does with it is not known",
    };
    let finding = Finding::error("unknown-item", format!("step {step} has an {placed}; {effect}"));
    located(finding, step, placed.tile).with_fix("`worldkiln castle repair` removes it")
}
