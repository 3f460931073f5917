//! Writing a castle as a file of either edition: afresh, or over the file that it came from.

use std::collections::HashSet;

use super::adapt::adapt;
use super::aiv::Plan;
use super::aivjson::Origin;
use super::codes;
use super::findings::{dropping, dropping_one};
use super::{AivFile, AivJsonFile, Castle, CastleFile, Edition, Item, Loss, Options, Placement, Step, rules};
use crate::report::{count, list};
use crate::{Code, Converted, Finding, Result, Severity};

impl CastleFile {
    /// The file for `edition`. For its own edition that is the same bytes.
    pub fn convert(&self, edition: Edition, loss: Loss) -> Result<Converted> {
        self.convert_with(edition, &Options { loss, ..Options::default() })
    }

    /// As [`CastleFile::convert`], with [`Options::loss`], [`Options::split_steps`] and [`Options::keep_delays`].
    ///
    /// A finding that drops or replaces anything lists that in its detail `dropped`.
    pub fn convert_with(&self, edition: Edition, options: &Options) -> Result<Converted> {
        self.convert_plan(self.sound_plan()?, edition, options)
    }

    /// `plan` is the file's own.
    pub(super) fn convert_plan(&self, plan: Plan, edition: Edition, options: &Options) -> Result<Converted> {
        let splits = options.split_steps && plan.castle.steps.iter().any(Step::is_crowded);
        if edition == self.edition() && !splits {
            self.to_bytes().map(Converted::from)
        } else {
            self.rewrite(plan, edition, options, Origin::Unchanged)
        }
    }

    /// The file for `edition` with `castle` in place of its own.
    ///
    /// In its own edition it keeps what a castle does not say: the editor's state in an `.aiv`, and the author's keys and
    /// layout in an `.aivjson`. An unchanged castle gives the same bytes.
    pub fn save(&self, castle: &Castle, edition: Edition, loss: Loss) -> Result<Converted> {
        let (plan, options) = (self.sound_plan()?, Options { loss, ..Options::default() });
        if plan.castle == *castle {
            return self.convert_plan(plan, edition, &options);
        }
        self.rewrite(Plan { castle: castle.clone(), ..plan }, edition, &options, Origin::Edited)
    }

    pub(super) fn rewrite(
        &self,
        mut plan: Plan,
        edition: Edition,
        options: &Options,
        origin: Origin,
    ) -> Result<Converted> {
        plan.castle.ensure_bounded()?;
        let changes_edition = edition != self.edition();
        let mut findings = if changes_edition { self.left_behind(&mut plan) } else { Vec::new() };
        let rescued = plan.stepless.iter().position(|placed| changes_edition && placed.item == Item::KEEP);
        let rescued = rescued.map(|index| plan.stepless.remove(index));
        findings.splice(..0, adapt(&mut plan.castle, self.edition(), edition, options));
        plan.castle.steps.splice(..0, rescued.map(|keep| Step::new(keep.item, [keep.tile])));
        if origin == Origin::Unchanged {
            self.add_lines(&mut findings);
        }
        let bytes = match (self, edition) {
            (Self::Aiv(base), Edition::Classic) => paint(&plan.castle, &plan.stepless, Some(base), &mut findings)?,
            (Self::AivJson(base), Edition::Definitive) => base.with_castle(&plan.castle, origin, &mut findings)?,
            _ => plan.castle.fresh_file(edition, &mut findings)?,
        };
        settle(options.loss, edition, &mut findings)?;
        if edition == Edition::Classic && (changes_edition || options.split_steps) {
            findings.extend(rules::classic_hazards(&plan.castle));
        }
        Ok(Converted { findings, ..bytes.into() })
    }

    /// What this file holds outside its castle that a file of the other edition will not. Only a keep stays in step 0.
    fn left_behind(&self, plan: &mut Plan) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut dropped = |code: Code, what: String| {
            findings
                .push(code.finding(format!("dropped {what}")).with_severity(Severity::Warning).with("dropped", [what]));
        };
        match self {
            Self::AivJson(file) => {
                let keys = file.unknown_keys();
                if !keys.is_empty() {
                    dropped(
                        codes::UNKNOWN_KEY,
                        format!("the keys that official files do not have: {}", list(keys, 20)),
                    );
                }
            }
            Self::Aiv(file) => {
                file.unknown_sections().for_each(|id| {
                    dropped(codes::UNKNOWN_SECTION, format!("section {id}, which the game does not know"))
                });
                if plan.unread_markers > 0 {
                    let markers = count(plan.unread_markers, "marker");
                    dropped(codes::UNREAD_MARKERS, format!("{markers} in rows that the game does not read"));
                }
                if !plan.idle_pauses.is_empty() {
                    let entries = count(plan.idle_pauses.len(), "pause entry");
                    dropped(
                        codes::IDLE_PAUSES,
                        format!("{entries} for no step, or for a step that has a pause already"),
                    );
                }
            }
        }
        let mut has_keep = plan.castle.placements().any(|(_, placed)| placed.item == Item::KEEP);
        let mut reserved = Vec::new();
        plan.stepless.retain(|&placed| {
            if placed.item == Item::KEEP && !std::mem::replace(&mut has_keep, true) {
                findings.push(codes::NO_STEP.finding(format!("the {placed} is in no step, and gets the first")));
                return true;
            } else if placed.item == Item::RESERVED {
                reserved.push((0, placed));
                return false;
            }
            let code = if placed.item.is_junk() { codes::UNKNOWN_ITEM } else { codes::NO_STEP };
            let finding =
                code.finding(format!("the {placed} is in no step, and is dropped")).with_severity(Severity::Error);
            findings.push(dropping_one(finding, 0, placed));
            false
        });
        if let Some((_, first)) = reserved.first() {
            let message = format!("dropped {} in no step, first at {}", count(reserved.len(), "yard tile"), first.tile);
            findings.push(dropping(codes::RESERVED_GROUND.finding(message), reserved));
        }
        findings
    }
}

impl Castle {
    /// A new file for `edition`. An `.aiv` is whole: border, yards, the editor's layers and its random numbers.
    pub fn to_file(&self, edition: Edition, loss: Loss) -> Result<Converted> {
        self.ensure_bounded()?;
        let mut castle = self.clone();
        let mut findings = adapt(&mut castle, edition, edition, &Options::default());
        let bytes = castle.fresh_file(edition, &mut findings)?;
        settle(loss, edition, &mut findings)?;
        Ok(Converted { findings, ..bytes.into() })
    }

    fn fresh_file(&self, edition: Edition, findings: &mut Vec<Finding>) -> Result<Vec<u8>> {
        match edition {
            Edition::Classic => paint(self, &[], None, findings),
            Edition::Definitive => Ok(AivJsonFile::bytes_of(self)),
        }
    }
}

fn settle(loss: Loss, edition: Edition, findings: &mut [Finding]) -> Result<()> {
    loss.settle(findings, |things| format!("an .{} cannot hold {things} in this castle", edition.format()))
}

/// Paints an `.aiv` and reads it back, since items that overlap can erase each other in more ways than rules foresee.
fn paint(
    castle: &Castle,
    stepless: &[Placement],
    base: Option<&AivFile>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<u8>> {
    let file = AivFile::paint(castle, stepless, base);
    let read = file.plan()?;
    let same = |(ours, theirs): (&Step, &Step)| ours.placements == theirs.placements;
    if read.stepless == stepless
        && castle.steps.len() <= read.castle.steps.len()
        && castle.steps.iter().zip(&read.castle.steps).all(same)
    {
        return Ok(file.to_bytes());
    }
    let kept: HashSet<Placement> = read.castle.placements().map(|(_, placed)| placed).chain(read.stepless).collect();
    let all = stepless.iter().map(|&placed| (0, placed)).chain(castle.placements());
    for (step, placed) in all.filter(|(_, placed)| !kept.contains(placed)) {
        let message = format!("the {placed} in step {step} lies under something else, and is dropped");
        let finding = match placed.item.is_painted() {
            true => codes::OVERLAP.finding(message),
            false => codes::OVERLAP.finding(message).with_severity(Severity::Error),
        };
        findings.push(dropping_one(finding, step, placed));
    }
    Ok(file.to_bytes())
}
