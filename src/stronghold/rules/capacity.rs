//! Rules about how many of a thing the game has room for.

use crate::report::{count, grouped};
use crate::stronghold::codes;
use crate::stronghold::findings::{MENDS, REPAIR, at_marker, located};
use crate::stronghold::{Castle, Cost, Costs, Edition, Item, ItemKind, MARKERS_PER_KIND, limits};
use crate::{Code, Finding};

pub(super) fn check(castle: &Castle, target: Edition, findings: &mut Vec<Finding>) {
    if target == Edition::Classic {
        findings.extend(too_many_steps(castle));
        findings.extend(QUOTAS.iter().filter_map(|quota| quota.check(castle)));
    }
    pauses(castle, target, findings);
    markers(castle, target, findings);
}

fn too_many_steps(castle: &Castle) -> Option<Finding> {
    let past = castle.numbered_steps().skip(limits::CLASSIC_STEPS);
    let (step, placed) = past.filter_map(|(number, step)| Some((number, step.built().next()?))).next()?;
    let message = format!(
        "the castle builds up to step {}, past the limit of {} from the {placed} in step {step} on; \
         the classic game is reported to build stray walls",
        castle.last_step(),
        limits::CLASSIC_STEPS
    );
    Some(
        located(codes::TOO_MANY_STEPS.finding(message), step, placed.tile)
            .with_remedy(REPAIR, "closes gaps and merges wall steps"),
    )
}

struct Quota {
    code: Code,
    noun: &'static str,
    counts: fn(Item) -> bool,
    most: usize,
    effect: &'static str,
}

const QUOTAS: [Quota; 3] = [
    Quota {
        code: codes::TOO_MANY_WALL_TILES,
        noun: "wall, crenel, moat and pitch tile",
        counts: |item| item.is_painted() && item != Item::RESERVED,
        most: limits::CLASSIC_WALL_TILES,
        effect: "to write past the end of its list",
    },
    Quota {
        code: codes::TOO_MANY_KILLING_PITS,
        noun: "killing pit",
        counts: |item| item == Item::KILLING_PIT,
        most: limits::CLASSIC_KILLING_PITS,
        effect: "not to build the rest",
    },
    Quota {
        code: codes::TOO_MANY_DOG_CAGES,
        noun: "dog cage",
        counts: |item| item == Item::DOG_CAGE,
        most: limits::CLASSIC_DOG_CAGES,
        effect: "not to build the rest",
    },
];

impl Quota {
    fn check(&self, castle: &Castle) -> Option<Finding> {
        let mut past = castle.placements().filter(|(_, placed)| (self.counts)(placed.item)).skip(self.most);
        let (step, placed) = past.next()?;
        let excess = past.count() + 1;
        let message = format!(
            "{}, past the limit of {} from {} in step {step} on; the classic game is reported {}",
            count(self.most + excess, self.noun),
            grouped(self.most),
            placed.tile,
            self.effect
        );
        let finding = self.code.finding(message).with_fix(format!("remove {} of them", grouped(excess)));
        Some(located(finding, step, placed.tile).with("count", self.most + excess))
    }
}

fn pauses(castle: &Castle, target: Edition, findings: &mut Vec<Finding>) {
    let most = if target == Edition::Classic { limits::CLASSIC_PAUSES } else { limits::STORED_PAUSES };
    let paused: Vec<usize> = castle.numbered_steps().filter(|(_, step)| step.pause).map(|(number, _)| number).collect();
    if let Some(&step) = paused.get(most) {
        let message =
            format!("{} pauses; {target} is reported to keep {most}, so none from step {step} on", paused.len());
        let fix = format!("remove {} of them", paused.len() - most);
        findings
            .push(codes::TOO_MANY_PAUSES.finding(message).with_fix(fix).with("step", step).with("count", paused.len()));
    }
    if castle.pause_length <= 0 {
        let effect = match target {
            Edition::Classic => "the classic game is reported to use 100 instead",
            Edition::Definitive => {
                "no official castle has one under 10, and what the Definitive Edition does is not known"
            }
        };
        let message = format!("the length of a pause is {}; {effect}", castle.pause_length);
        findings.push(codes::NO_PAUSE_LENGTH.finding(message).with_remedy(REPAIR, MENDS));
    }
}

fn markers(castle: &Castle, target: Edition, findings: &mut Vec<Finding>) {
    let mut markers = castle.markers.clone();
    markers.sort_by_key(|marker| marker.kind);
    for row in markers.chunk_by(|a, b| a.kind == b.kind) {
        let (kind, number) = (row[0].kind, row.len());
        let these = count(number, &format!("{kind} marker"));
        let mut report =
            |finding: Finding, first: usize| findings.push(at_marker(finding, row[first]).with("count", number));
        if let Some(extra) = row.get(MARKERS_PER_KIND) {
            let message =
                format!("{these}; there is room for {MARKERS_PER_KIND}, so none for the one at {}", extra.tile);
            report(codes::TOO_MANY_MARKERS.finding(message).with_fix("remove the extra ones"), MARKERS_PER_KIND);
        }
        if target == Edition::Classic && kind.is_siege_engine() && number > limits::CLASSIC_SIEGE_MARKERS {
            let ninth = row[limits::CLASSIC_SIEGE_MARKERS].tile;
            let message = format!(
                "{these}, the ninth at {ninth}; reports disagree: in one the classic game crashes once the engineers' \
                 guild stands, and in another it builds them all"
            );
            let fix = format!("to be safe, keep at most {}", limits::CLASSIC_SIEGE_MARKERS);
            report(codes::SIEGE_MARKER_CRASH.finding(message).with_fix(fix), limits::CLASSIC_SIEGE_MARKERS);
        }
        if target == Edition::Classic && [9, 11, 18].contains(&kind.row()) {
            let message = format!(
                "{these}, first at {}; the classic game is reported to ignore this kind without a patch",
                row[0].tile
            );
            report(
                codes::IGNORED_MARKERS
                    .finding(message)
                    .with_fix("play with a patch that reads them, or use another troop"),
                0,
            );
        }
    }
}

/// Points at the first workplace that the finished castle has no beds for, or else at where it recruits.
pub(super) fn housing(castle: &Castle, costs: &Costs) -> Option<Finding> {
    let buildings =
        || castle.placements().filter(|(_, placed)| !matches!(placed.item.kind(), ItemKind::Wall | ItemKind::Moat));
    let Cost { workers, housing, .. } = buildings().map(|(_, placed)| costs.of(placed.item)).sum();
    let recruiting = buildings().find(|(_, placed)| placed.item.recruits());
    let wanted = workers + recruiting.map_or(0, |_| limits::SPARE_BEDS);
    let mut employed = 0;
    let idle = buildings().find(|(_, placed)| {
        employed += costs.of(placed.item).workers;
        employed > housing
    });
    let (step, placed) = idle.or(recruiting).filter(|_| housing < wanted)?;
    let effect = match idle {
        Some(_) => format!("workplaces stand idle from the {placed} in step {step} on"),
        None => format!(
            "the {} to spare must also serve farms, woodcutters and mines, so the {placed} in step {step} may find no recruits",
            count(housing - workers, "bed")
        ),
    };
    let message = format!(
        "estimate: the plan employs {workers} and houses {housing}; unless the AI adds hovels of its own, {effect}"
    );
    let hovels = (wanted - housing).div_ceil(costs.of(Item::HOVEL).housing.max(1));
    let finding = codes::TOO_FEW_HOVELS.finding(message).with_fix(format!("add {}", count(hovels, "hovel")));
    Some(located(finding, step, placed.tile).with("workers", workers).with("housing", housing))
}
