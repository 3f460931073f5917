//! What became of a castle's pauses.

use std::collections::BTreeMap;

use crate::report::Change;
use crate::stronghold::{Castle, Item, Placement};

/// Where a pause stands among the steps that hold something.
struct Pause {
    /// What the step before it holds first.
    follows: Placement,
    /// The step after it, if the pause is a step of its own; 0 at the end.
    precedes: Option<usize>,
}

/// The pauses by the step that they follow. One in a gap follows the step before it.
fn pauses(castle: &Castle) -> BTreeMap<usize, Pause> {
    let (mut pauses, mut last) = (BTreeMap::<usize, Pause>::new(), None);
    for (number, step) in castle.numbered_steps() {
        let first = step.placements.iter().find(|placed| placed.item != Item::RESERVED);
        if let Some(&first) = first {
            let waiting = last.and_then(|(last, _)| pauses.get_mut(&last)?.precedes.as_mut());
            waiting.into_iter().for_each(|precedes| *precedes = number);
            last = Some((number, first));
        }
        if let Some((after, follows)) = last.filter(|_| step.pause) {
            pauses.insert(after, Pause { follows, precedes: first.is_none().then_some(0) });
        }
    }
    pauses
}

/// `matched` gives the new number of each old step that is still there.
pub(super) fn changes(old: &Castle, new: &Castle, matched: &BTreeMap<usize, usize>) -> Vec<Change> {
    let (mut removed, mut added) = (pauses(old), pauses(new));
    removed.retain(|step, _| matched.get(step).and_then(|now| added.remove(now)).is_none());
    // A pause that is a step of its own has also stayed if the same step comes after it.
    let preceding: BTreeMap<usize, usize> =
        added.iter().filter_map(|(&step, pause)| Some((pause.precedes?, step))).collect();
    removed.retain(|_, pause| {
        let next = pause.precedes.and_then(|next| if next == 0 { Some(&0) } else { matched.get(&next) });
        next.and_then(|next| added.remove(preceding.get(next)?)).is_none()
    });

    let mut changes = Vec::new();
    for (step, before) in removed {
        changes.push(match added.pop_first() {
            Some((now, after)) => {
                let message = format!(
                    "moved a pause: it followed the {} in step {step}, and now follows the {} in step {now}",
                    before.follows, after.follows
                );
                Change::new("pause-moved", message).with("step", now).with("old_step", step)
            }
            None => Change::new("pause-removed", format!("removed the pause after step {step}")).with("step", step),
        });
    }
    for step in added.into_keys() {
        changes.push(Change::new("pause-added", format!("added a pause after step {step}")).with("step", step));
    }
    if old.pause_length != new.pause_length {
        let (before, after) = (old.pause_length, new.pause_length);
        let message = format!("changed the length of a pause from {before} to {after}");
        changes.push(Change::new("pause-length-changed", message).with("old", before).with("new", after));
    }
    changes
}
