//! Mending what can be mended without moving a tile or changing the order.

use std::collections::HashMap;

use super::aiv::Plan;
use super::aivjson::Origin;
use super::findings::records;
use super::limits::CLASSIC_STEPS;
use super::{AivFile, Castle, CastleFile, Edition, Item, Options, Placement, Step, Tile, codes};
use crate::report::{Change, count};
use crate::{Code, Context, Finding, Result, Severity};

/// A mended file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Repaired {
    /// The new file: the same bytes if nothing needed mending.
    pub bytes: Vec<u8>,
    /// Everything that was changed.
    pub changes: Vec<Change>,
    /// The errors and warnings that the new file still has.
    pub remaining: Vec<Finding>,
}

impl CastleFile {
    /// Mends the file and its castle, and writes it for `edition`.
    ///
    /// Damage to a section that the game builds from is refused unless [`Options::loss`] allows it.
    pub fn repair(&self, edition: Edition, options: &Options) -> Result<Repaired> {
        let (mut plan, mut changes) = (self.plan()?, Vec::new());
        let mut base = self.clone();
        if let Self::Aiv(file) = self {
            if options.loss == super::Loss::Refuse {
                file.ensure_plan_sound()?;
            }
            changes = mend_file(file, &mut plan);
            base = Self::Aiv(file.without_unknown_sections());
        }
        if let Self::AivJson(file) = self {
            for Finding { code, message, details, .. } in file.marker_number_findings() {
                let fault = message.split(';').next().unwrap_or_default();
                changes.push(Change {
                    code,
                    message: format!("numbered the markers of a kind anew: {fault}"),
                    details,
                });
            }
        }
        let is_classic = [self.edition(), edition].contains(&Edition::Classic);
        changes.extend(plan.castle.repair(if is_classic { Edition::Classic } else { Edition::Definitive }));
        let converted = match changes.is_empty() {
            true => self.convert_with(edition, options)?,
            false => base.rewrite(plan, edition, options, Origin::Repaired)?,
        };
        let mut remaining = Self::read(&converted.bytes)?.check(&Context::default(), options)?;
        remaining.retain(|finding| finding.severity > Severity::Note);
        let converted_away = converted
            .findings
            .into_iter()
            .filter(|finding| remaining.iter().all(|left| left.message != finding.message));
        changes.extend(converted_away.map(|Finding { code, message, details, .. }| Change { code, message, details }));
        Ok(Repaired { bytes: converted.bytes, changes, remaining })
    }
}

/// Most faults of a file are mended just by writing it anew, so this mostly names them.
fn mend_file(file: &AivFile, plan: &mut Plan) -> Vec<Change> {
    const DAMAGE: [Code; 5] =
        [codes::WRONG_CRC, codes::WRONG_SIZE, codes::STREAM_DAMAGED, codes::BAD_DIRECTORY, codes::MISSING_SECTION];
    let mut changes = Vec::new();
    for finding in file.container_findings().into_iter().chain(file.plan_findings(plan)) {
        let section = finding.detail("section").map(ToString::to_string).filter(|id| !id.is_empty());
        let section = section.map_or("the header".to_owned(), |id| format!("section {id}"));
        let is = |code: &Code| code.name == finding.code;
        let message = if DAMAGE.iter().any(is) {
            format!("wrote {section} anew")
        } else if is(&codes::UNKNOWN_SECTION) {
            format!("removed {section}, which the game does not know")
        } else if is(&codes::STALE_EDITOR_LAYERS) {
            "rebuilt the editor's layers".to_owned()
        } else if is(&codes::WRONG_STEP_COUNT) {
            "corrected the step count".to_owned()
        } else if is(&codes::IDLE_PAUSES) {
            format!("removed {} that repeated a step or followed none", count(plan.idle_pauses.len(), "pause entry"))
        } else {
            continue;
        };
        changes.push(Change::new(finding.code, message));
    }
    plan.idle_pauses.clear();

    complete_buildings(plan, &mut changes);
    let stepless = plan.stepless.extract_if(.., |placed| placed.item != Item::RESERVED).collect();
    give_steps(&mut plan.castle, stepless, &mut changes);
    changes
}

/// What lies in step 0 gets steps at the end, but the keep gets the first.
fn give_steps(castle: &mut Castle, stepless: Vec<Placement>, changes: &mut Vec<Change>) {
    let (junk, placements): (Vec<_>, Vec<_>) = stepless.into_iter().partition(|placed| placed.item.is_junk());
    changes.extend(junk.into_iter().map(|placed| removed_junk(0, placed)));
    for step in (Step { placements, pause: false }).split() {
        let Some(&first) = step.placements.first() else { continue };
        let (at, place) = if first.item == Item::KEEP { (0, "start") } else { (castle.steps.len(), "end") };
        let more = match step.placements.len() - 1 {
            0 => String::new(),
            more => format!(" and {}", count(more, "more tile")),
        };
        let message = format!("gave the {first}{more}, which had no step, one at the {place}");
        changes.push(change_at(codes::NO_STEP.name, message, 0, first));
        castle.steps.insert(at, step);
    }
}

/// Gives each broken building its whole footprint, if nothing else claims a tile of that.
fn complete_buildings(plan: &mut Plan, changes: &mut Vec<Change>) {
    let mut claims: HashMap<Tile, i32> = HashMap::new();
    let claim = |claims: &mut HashMap<Tile, i32>, placed: Placement, change: i32| {
        placed.footprint().for_each(|tile| *claims.entry(tile).or_default() += change);
    };
    plan.castle
        .steps
        .iter()
        .flat_map(Step::built)
        .chain(plan.stepless.iter().copied().filter(|placed| placed.item.is_built()))
        .for_each(|placed| claim(&mut claims, placed, 1));
    // A building that lacks its corner is read too far right, so those on the left make room for their neighbours.
    plan.broken.sort_by_key(|broken| broken.corner.x);
    for broken in plan.broken.iter().filter(|broken| broken.step > 0) {
        let (step, whole) = (broken.step, broken.placed.item.at(broken.corner));
        claim(&mut claims, broken.placed, -1);
        let fits = whole.is_on_grid() && whole.footprint().all(|tile| claims.get(&tile).is_none_or(|&n| n == 0));
        claim(&mut claims, if fits { whole } else { broken.placed }, 1);
        if fits {
            let placements = plan.castle.steps[step - 1].placements.iter_mut();
            placements.filter(|placed| **placed == broken.placed).for_each(|placed| *placed = whole);
            let change =
                change_at(codes::BROKEN_FOOTPRINT.name, format!("completed the {whole} in step {step}"), step, whole);
            changes.push(match whole == broken.placed {
                true => change,
                false => change.with("dropped", records([(step, broken.placed)])),
            });
        }
    }
}

fn change_at(code: &'static str, message: String, step: usize, placed: Placement) -> Change {
    Change::new(code, message).with("step", step).with("x", placed.tile.x).with("y", placed.tile.y)
}

fn removed_junk(step: usize, placed: Placement) -> Change {
    change_at(codes::UNKNOWN_ITEM.name, format!("removed the {placed} from step {step}"), step, placed)
        .with("dropped", records([(step, placed)]))
}

impl Castle {
    /// Removes unknown items. Sets a pause length where there is none. For the classic game, also splits crowded steps
    /// where there is room, and brings the castle down to 999 steps. No tile moves, and the order is kept.
    pub fn repair(&mut self, target: Edition) -> Vec<Change> {
        let mut changes = Vec::new();
        for (number, step) in (1..).zip(&mut self.steps) {
            let junk = step.placements.extract_if(.., |placed| placed.item.is_junk());
            changes.extend(junk.map(|placed| removed_junk(number, placed)));
        }
        if target == Edition::Classic {
            self.split_crowded_steps(&mut changes);
            self.shorten(CLASSIC_STEPS, &mut changes);
        }
        if self.pause_length <= 0 {
            let message = format!("set the length of a pause, which was {}, to 100", self.pause_length);
            changes.push(Change::new(codes::NO_PAUSE_LENGTH.name, message));
            self.pause_length = Self::USUAL_PAUSE_LENGTH;
        }
        changes
    }

    fn split_crowded_steps(&mut self, changes: &mut Vec<Change>) {
        let mut shortest = self.clone();
        shortest.shorten(0, &mut Vec::new());
        let mut room = CLASSIC_STEPS.saturating_sub(shortest.steps.len());
        for (number, step) in (1usize..).zip(std::mem::take(&mut self.steps)) {
            let parts = step.is_crowded().then(|| step.split());
            match parts.filter(|parts| parts.len() - 1 <= room) {
                Some(parts) => {
                    room -= parts.len() - 1;
                    let message = format!("split step {number} into {} steps", parts.len());
                    changes.push(Change::new(codes::CROWDED_STEP.name, message).with("step", number));
                    self.steps.extend(parts);
                }
                None => self.steps.push(step),
            }
        }
    }

    /// Closes the gaps, then makes as few merges as it takes, of the smallest steps first.
    fn shorten(&mut self, most: usize, changes: &mut Vec<Change>) {
        if self.last_step() <= most {
            return;
        }
        let before = self.steps.len();
        if let lost @ 1.. = self.close_gaps_losing_pauses() {
            changes
                .push(Change::new(codes::IDLE_PAUSES.name, format!("dropped {} in empty steps", count(lost, "pause"))));
        }
        if self.steps.len() < before {
            changes.push(Change::new(
                codes::TOO_MANY_STEPS.name,
                format!("closed {} in the step numbers", count(before - self.steps.len(), "gap")),
            ));
        }
        let paint = |step: &Step| {
            let item = step.placements[0].item.canonical();
            (item.is_painted() && step.placements.iter().all(|placed| placed.item.canonical() == item)).then_some(item)
        };
        let can_join = |&index: &usize| {
            let (earlier, later) = (&self.steps[index - 1], &self.steps[index]);
            !earlier.pause && paint(earlier).is_some() && paint(earlier) == paint(later)
        };
        let mut joints: Vec<usize> = (1..self.last_step()).filter(can_join).collect();
        joints.sort_by_key(|&index| self.steps[index - 1].placements.len() + self.steps[index].placements.len());
        joints.truncate(self.last_step().saturating_sub(most));
        joints.sort_unstable();
        for (index, step) in std::mem::take(&mut self.steps).into_iter().enumerate() {
            let number = self.steps.len();
            match self.steps.last_mut().filter(|_| joints.binary_search(&index).is_ok()) {
                Some(earlier) => {
                    let tiles = count(step.placements.len(), &format!("{} tile", step.placements[0].item));
                    let message = format!(
                        "merged the step of {tiles} at {} into the one before, now step {number}",
                        step.placements[0].tile
                    );
                    changes.push(change_at(codes::TOO_MANY_STEPS.name, message, number, step.placements[0]));
                    earlier.placements.extend(step.placements);
                    earlier.pause = step.pause;
                }
                None => self.steps.push(step),
            }
        }
    }
}
