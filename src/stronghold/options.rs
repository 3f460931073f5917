//! The choices for work on castles.

use serde::Deserialize;

use super::{Costs, Edition, Loss};

/// How castles are checked, converted and drawn.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The edition to check for. The default is the file's own.
    pub target: Option<Edition>,
    /// Costs, workers and housing.
    pub costs: Costs,
    /// Whether a conversion may lose something.
    pub loss: Loss,
    /// Give each item of a crowded step a step of its own, so that a conversion drops none of them.
    pub split_steps: bool,
    /// Turn each step of an `.aiv` that holds only reserved ground into a dummy step of the `.aivjson`.
    pub keep_delays: bool,
    /// Draw the whole grid and nothing else.
    pub bare: bool,
    /// Draw the castle as built up to and including this step.
    pub step: Option<usize>,
    /// Mark the findings of a check in the picture.
    pub mark_findings: bool,
}
