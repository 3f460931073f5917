//! The castles of a trial.

use super::footprint::Footprint;

/// Castles to try on maps, and the lords that they belong to.
#[derive(Debug, Clone, Default)]
pub struct CastleSet {
    pub(super) castles: Vec<(String, Footprint)>,
    pub(super) lords: Vec<(String, Vec<usize>)>,
}

impl CastleSet {
    /// Adds a castle, and gives its index.
    pub fn add(&mut self, name: impl Into<String>, castle: Footprint) -> usize {
        self.castles.push((name.into(), castle));
        self.castles.len() - 1
    }

    /// Adds a lord, who has the castles with these indexes. An index that names no castle is passed over.
    pub fn add_lord(&mut self, name: impl Into<String>, castles: impl IntoIterator<Item = usize>) {
        let castles = castles.into_iter().filter(|&index| index < self.castles.len()).collect();
        self.lords.push((name.into(), castles));
    }

    /// How many castles there are.
    pub fn len(&self) -> usize {
        self.castles.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.castles.is_empty()
    }
}
