//! Losing something that the game would have used is refused unless it is allowed.

use serde::Deserialize;

use crate::report::count;
use crate::{Error, ErrorKind, Finding, Remedy, Result, Severity};

/// Whether a conversion may drop or replace what the source's game would have used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    /// Fail with [`ErrorKind::Loss`] and a list of it.
    #[default]
    Refuse,
    /// Go ahead, and report each change.
    Allow,
}

impl Loss {
    /// [`Loss::Allow`] if the user has allowed it.
    pub fn allowed_if(is_allowed: bool) -> Self {
        if is_allowed { Self::Allow } else { Self::Refuse }
    }

    /// Takes the findings of severity error as losses: refuses them all, or turns them into warnings.
    pub(super) fn settle(self, findings: &mut [Finding], headline: impl FnOnce(String) -> String) -> Result<()> {
        const LISTED: usize = 40;
        let losses: Vec<&mut Finding> =
            findings.iter_mut().filter(|finding| finding.severity == Severity::Error).collect();
        if self == Self::Allow || losses.is_empty() {
            losses.into_iter().for_each(|loss| loss.severity = Severity::Warning);
            return Ok(());
        }
        let error = Error::new(ErrorKind::Loss, headline(count(losses.len(), "thing")));
        let more = losses.len().checked_sub(LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more"));
        let lines = losses.iter().take(LISTED).map(|loss| format!("- {}", loss.message)).chain(more);
        let mut error = lines.fold(error, Error::with_detail).with_hint("nothing was written");
        if let Some(&remedy) = losses.iter().flat_map(|loss| &loss.remedies).next() {
            error = error.with_remedy(remedy, "keeps what shares a step");
        }
        Err(error.with_remedy(Remedy::ALLOW_LOSS, "makes these changes"))
    }
}
