//! A castle whose steps, pieces and markers keep their identities from edit to edit.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::stronghold::{Castle, Marker, Placement, Step};

/// Never given twice in one history, so an identity that is gone cannot come to mean something else.
pub(crate) type Id = u64;

#[derive(Debug, Clone, Default)]
pub(crate) struct Tracked {
    pub(crate) steps: Vec<TrackedStep>,
    pub(crate) markers: Vec<(Id, Marker)>,
    pub(crate) pause_length: i32,
    last_id: Id,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct TrackedStep {
    pub(crate) id: Id,
    pub(crate) pieces: Vec<(Id, Placement)>,
    pub(crate) pause: bool,
}

impl TrackedStep {
    pub(super) fn plain(&self) -> Step {
        Step { placements: self.pieces.iter().map(|&(_, placed)| placed).collect(), pause: self.pause }
    }
}

impl Tracked {
    pub(super) fn new(castle: &Castle) -> Self {
        Self::default().with_content(castle)
    }

    pub(super) fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn new_pieces(&mut self, placements: &[Placement]) -> Vec<(Id, Placement)> {
        placements.iter().map(|&placed| (self.new_id(), placed)).collect()
    }

    pub(super) fn new_step(&mut self, pieces: Vec<(Id, Placement)>) -> TrackedStep {
        TrackedStep { id: self.new_id(), pieces, pause: false }
    }

    /// Goes on counting where `later` stopped.
    pub(super) fn count_from(&mut self, later: &Self) {
        self.last_id = self.last_id.max(later.last_id);
    }

    pub(super) fn plain(&self) -> Castle {
        Castle {
            steps: self.steps.iter().map(TrackedStep::plain).collect(),
            markers: self.markers.iter().map(|&(_, marker)| marker).collect(),
            pause_length: self.pause_length,
        }
    }

    /// Another castle, in which whatever stands where it stood here keeps its identity, and a step that of its first piece's.
    pub(super) fn with_content(&self, castle: &Castle) -> Self {
        let mut new = Self { pause_length: castle.pause_length, last_id: self.last_id, ..Self::default() };
        let pieces = self.steps.iter().flat_map(|step| step.pieces.iter().map(|&(id, placed)| (placed, (id, step.id))));
        let mut pieces = Unclaimed::new(pieces);
        let mut steps = Unclaimed::new(self.steps.iter().map(|step| (step.id, step.id)));
        let mut empty = self.steps.iter().filter(|step| step.pieces.is_empty()).map(|step| step.id);
        for step in &castle.steps {
            let found: Vec<_> = step.placements.iter().map(|placed| pieces.claim(placed)).collect();
            let id = match found.is_empty() {
                true => empty.next(),
                false => found.iter().flatten().find_map(|(_, holder)| steps.claim(holder)),
            };
            let id = id.unwrap_or_else(|| new.new_id());
            let ids = found.into_iter().map(|found| found.map_or_else(|| new.new_id(), |(id, _)| id));
            let pieces = ids.zip(step.placements.iter().copied()).collect();
            new.steps.push(TrackedStep { id, pieces, pause: step.pause });
        }
        let mut markers = Unclaimed::new(self.markers.iter().map(|&(id, marker)| (marker, id)));
        for marker in &castle.markers {
            let id = markers.claim(marker).unwrap_or_else(|| new.new_id());
            new.markers.push((id, *marker));
        }
        new
    }
}

/// Values by key, each of which is handed out once.
struct Unclaimed<K, V>(HashMap<K, VecDeque<V>>);

impl<K: Hash + Eq, V> Unclaimed<K, V> {
    fn new(entries: impl Iterator<Item = (K, V)>) -> Self {
        let mut all: HashMap<K, VecDeque<V>> = HashMap::new();
        entries.for_each(|(key, value)| all.entry(key).or_default().push_back(value));
        Self(all)
    }

    fn claim(&mut self, key: &K) -> Option<V> {
        self.0.get_mut(key)?.pop_front()
    }
}
