//! What can be wrong with an `.aiv` that its castle does not show.

use super::paint::part;
use super::section::{self, KNOWN, Title};
use super::{AivFile, Plan, USUAL_VERSION};
use crate::report::{count, grouped, list};
use crate::stronghold::codes;
use crate::stronghold::findings::{MENDS, REPAIR, located, unknown_item};
use crate::stronghold::{Edition, ItemKind};
use crate::{Finding, Remedy, Severity};

impl AivFile {
    pub(in crate::stronghold) fn container_findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.damage.iter().map(|damage| damage.finding.clone()).collect();
        for id in self.unknown_sections() {
            let message =
                format!("section {id} is none that the game knows; the classic game is reported to skip such a castle");
            findings.push(codes::UNKNOWN_SECTION.finding(message).with_remedy(REPAIR, MENDS).with("section", id));
        }
        let is_listed = |id| {
            self.sections.iter().any(|section| section.id == id)
                || self.damage.iter().any(|damage| damage.section == Some(id))
        };
        for known in KNOWN.iter().filter(|known| !is_listed(known.id)) {
            let message = format!("{} is missing, and every real file has it", Title(known.id));
            let finding = codes::MISSING_SECTION.finding(message).with_severity(Severity::Warning);
            findings.push(finding.with_remedy(REPAIR, MENDS).with("section", known.id));
        }
        if self.frame.version != USUAL_VERSION || ![100, 150].contains(&self.frame.slots) {
            let (version, slots) = (self.frame.version, self.frame.slots);
            let message =
                format!("the header has version {version} and {slots} slots; every file seen has 200 and 100");
            findings.push(codes::UNUSUAL_HEADER.finding(message).with("offset", 0));
        }
        let gaps: usize = self.sections.iter().map(|section| section.gap.len()).sum();
        if let extra @ 1.. = gaps + self.frame.padding.len() + self.frame.trailing.len() {
            let message = format!("{} outside any section", count(extra, "byte"));
            findings.push(codes::EXTRA_BYTES.finding(message).with_remedy(Remedy::job("inspect"), "shows where"));
        }
        findings
    }

    pub(in crate::stronghold) fn plan_findings(&self, plan: &Plan) -> Vec<Finding> {
        let mut findings = Vec::new();
        for &placed in plan.stepless.iter().filter(|placed| placed.item.kind() != ItemKind::Reserved) {
            findings.push(match placed.item.kind() {
                ItemKind::Unknown => unknown_item(0, placed, Edition::Classic),
                _ => {
                    let message = format!(
                        "the {placed} has step 0, but steps count from 1; what the game does with it is not known"
                    );
                    located(codes::NO_STEP.finding(message), 0, placed.tile).with_remedy(REPAIR, MENDS)
                }
            });
        }
        for broken in &plan.broken {
            let (step, placed, missing) = (broken.step, broken.placed, count(broken.missing, "tile"));
            let effect = match broken.corner == placed.tile {
                true => {
                    "the game is reported to build all of it from its first tile, so it may run into its neighbours"
                }
                false => {
                    "its corner is among them, and the game is reported to build from the first tile left, out of place"
                }
            };
            let finding =
                codes::BROKEN_FOOTPRINT.finding(format!("the {placed} in step {step} lacks {missing}; {effect}"));
            findings.push(
                located(finding, step, placed.tile)
                    .with_remedy(REPAIR, "mends this where the ground is free; else move it"),
            );
        }
        findings.extend(self.stale_layers(plan));
        findings.extend(self.wrong_step_count());
        if !plan.idle_pauses.is_empty() {
            let steps = list(&plan.idle_pauses, 5);
            let message = format!(
                "the list of pauses repeats a step, or names one that does not exist: {steps}; such an entry only uses up room"
            );
            findings
                .push(codes::IDLE_PAUSES.finding(message).with_remedy(REPAIR, MENDS).with("step", plan.idle_pauses[0]));
        }
        if plan.unread_markers > 0 {
            let message = format!(
                "{} in rows 0, 22 or 23, which the classic game is reported not to read",
                count(plan.unread_markers, "marker")
            );
            findings.push(codes::UNREAD_MARKERS.finding(message));
        }
        findings
    }

    /// Only buildings count: real files have leftovers on bare ground and yards, and brush sizes on moat.
    fn stale_layers(&self, plan: &Plan) -> Option<Finding> {
        let (sides, parts) = (self.data(section::SIDES)?, self.data(section::PARTS)?);
        let mut stale = plan.castle.placements().filter(|&(step, placed)| {
            let is_stale = |tile: crate::stronghold::Tile| {
                tile.index().is_some_and(|index| {
                    i32::from(sides[index]) != placed.item.side() || parts[index] != part(placed, tile)
                })
            };
            let is_broken = || plan.broken.iter().any(|broken| (broken.step, broken.placed) == (step, placed));
            placed.item.side() > 1 && placed.footprint().any(is_stale) && !is_broken()
        });
        let (step, first) = stale.next()?;
        let message = format!(
            "the editor's layers (sections 2004 and 2005) are wrong on {}, first the {first} in step {step}; \
             the game does not use them, but Firefly's editor is reported to break such buildings into tiles",
            count(stale.count() + 1, "building")
        );
        Some(located(codes::STALE_EDITOR_LAYERS.finding(message), step, first.tile).with_remedy(REPAIR, MENDS))
    }

    fn wrong_step_count(&self) -> Option<Finding> {
        let stated = self.number(section::STEP_COUNT)?.cast_unsigned();
        let right = u64::from(self.grids()?.highest_step()) + 1;
        let message = || {
            let (stated, right) = (grouped(stated), grouped(right));
            format!(
                "the step count (section 2009) is {stated}, but should be {right}, the highest step plus one; the game does not use it, but the editor does"
            )
        };
        (u64::from(stated) != right).then(|| {
            codes::WRONG_STEP_COUNT.finding(message()).with_remedy(REPAIR, MENDS).with("section", section::STEP_COUNT)
        })
    }
}
