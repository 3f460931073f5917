//! An edit being tried on a copy of the castle.

mod moving;
mod placing;
mod steps;

use std::collections::BTreeSet;

use super::edit::{Edit, Over, Stroke};
use super::outcome::{Applied, Preview};
use super::selection::Group;
use super::tracked::Tracked;
use crate::Result;
use crate::binary::Limit;
use crate::stronghold::Castle;

const TURNS: Limit = Limit::new("turns of what is pasted", 1_000);

pub(super) struct Attempt<'a> {
    /// The castle before the edit.
    castle: &'a Castle,
    edited: Tracked,
    preview: Preview,
    applied: Applied,
}

impl<'a> Attempt<'a> {
    /// `tracked` is `castle` with its identities.
    pub(super) fn new(castle: &'a Castle, tracked: Tracked, edit: &Edit) -> Self {
        let mut attempt = Self { castle, edited: tracked, preview: Preview::default(), applied: Applied::default() };
        attempt.preview.refusal = attempt.run(edit).and_then(|()| attempt.edited.plain().ensure_bounded()).err();
        attempt.preview.marked.retain(|tile| tile.is_on_grid());
        attempt.preview.marked.sort_unstable();
        attempt.preview.marked.dedup();
        attempt
    }

    pub(super) fn finish(self) -> Result<(Tracked, Applied)> {
        self.preview.refusal.map_or(Ok((self.edited, self.applied)), Err)
    }

    fn run(&mut self, edit: &Edit) -> Result<()> {
        let castle = self.castle;
        match *edit {
            Edit::Place { item, ref shape, mirror, after, join } => {
                self.place(&Stroke { item, shape, mirror, after, join, over: Over::Nothing })
            }
            Edit::Draw { item, ref shape, mirror, after, join, over } => {
                self.place(&Stroke { item, shape, mirror, after, join, over })
            }
            Edit::PlaceMarker { kind, tile, mirror } => self.place_markers(kind, &[tile], mirror),
            Edit::PlaceMarkers { kind, ref shape, mirror, count } => self.spread_markers(kind, shape, mirror, count),
            Edit::Erase { ref shape, mirror } => self.erase(shape, mirror),
            Edit::EraseMarkers { ref shape, mirror } => self.erase_markers(shape, mirror),
            Edit::Move { ref selection, by } => self.rearrange(selection, selection.group(castle).shifted(by), false),
            Edit::Turn { ref selection, turn } => self.rearrange(selection, selection.group(castle).turned(turn), true),
            Edit::Copy { ref selection, by, after } => self.add(selection.group(castle).shifted(by), after, false),
            Edit::Paste { ref steps, ref markers, ref turns, centre, after } => {
                TURNS.check(turns.len())?;
                let items = (1..)
                    .zip(steps)
                    .flat_map(|(number, step)| step.iter().map(move |it| (number, it.item.canonical().at(it.tile))));
                let group = Group { items: items.collect(), markers: markers.clone() };
                self.add(
                    turns.iter().fold(group, |group, &turn| group.turned(turn)).centred(centre),
                    after,
                    !turns.is_empty(),
                )
            }
            Edit::Delete { ref selection } => self.delete(selection),
            Edit::InsertStep { after } => self.insert_step(after),
            Edit::MoveStep { step, to } => self.index_of(to).and_then(|_| self.move_steps(&BTreeSet::from([step]), to)),
            Edit::MoveSteps { ref steps, to } => self.move_steps(steps, to),
            Edit::DeleteStep { step } => self.delete_steps(&BTreeSet::from([step])),
            Edit::DeleteSteps { ref steps } => self.delete_steps(steps),
            Edit::MergeSteps { ref steps } => self.merge_steps(steps),
            Edit::SplitStep { step, ref tiles } => self.split_step(step, tiles),
            Edit::SetPause { step, pause } => self.index_of(step).map(|index| self.edited.steps[index].pause = pause),
            Edit::SetPauseLength { turns } => {
                self.edited.pause_length = turns;
                Ok(())
            }
        }
    }
}

impl Castle {
    /// Carries out an edit. If it is refused, the castle stays as it was.
    pub fn apply(&mut self, edit: &Edit) -> Result<Applied> {
        let (edited, applied) = Attempt::new(self, Tracked::new(self), edit).finish()?;
        *self = edited.plain();
        Ok(applied)
    }

    /// What [`Castle::apply`] would do.
    pub fn preview(&self, edit: &Edit) -> Preview {
        Attempt::new(self, Tracked::new(self), edit).preview
    }
}
