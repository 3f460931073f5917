//! What will go wrong in the game. Every effect is reported by players and modders; none was tried by us.

mod capacity;
mod layout;
mod paths;

pub(super) use layout::blocked_yards;

use super::findings::condense;
use super::ground::Ground;
use super::{Castle, Costs, Edition, codes};
use crate::{Finding, Severity};

impl Castle {
    /// What will go wrong when `target` builds this castle, worst first.
    ///
    /// A finding about a place has the details `step`, `x` and `y`. `costs` gives workers and housing.
    pub fn check(&self, target: Edition, costs: &Costs) -> Vec<Finding> {
        condense(self.all_findings(target, costs))
    }

    pub(super) fn all_findings(&self, target: Edition, costs: &Costs) -> Vec<Finding> {
        let ground = Ground::new(self);
        let mut findings = Vec::new();
        layout::check(self, &ground, target, &mut findings);
        capacity::check(self, target, &mut findings);
        findings.extend(capacity::housing(self, costs));
        paths::check(&ground, costs, &mut findings);
        findings
    }
}

/// What a castle from the Definitive Edition will run into in the classic game, as warnings.
pub(super) fn classic_hazards(castle: &Castle) -> Vec<Finding> {
    let mut findings = Vec::new();
    capacity::check(castle, Edition::Classic, &mut findings);
    findings.retain(|finding| {
        finding.severity == Severity::Error
            || [codes::TOO_MANY_PAUSES.name, codes::SIEGE_MARKER_CRASH.name].contains(&finding.code)
    });
    findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    findings
}
