//! Ceilings that keep time and memory bounded whatever an input claims.

use crate::report::grouped;
use crate::{Error, ErrorKind, Result};

/// A ceiling set well above real files. Each has a row in `docs/limits.md`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit {
    /// What is counted, in the plural: `pixels in a picture`.
    what: &'static str,
    pub(crate) max: u64,
}

impl Limit {
    pub(crate) const fn new(what: &'static str, max: u64) -> Self {
        Self { what, max }
    }

    /// Gives `amount` back as a size if it is within the limit.
    pub(crate) fn check(self, amount: impl TryInto<u64>) -> Result<usize> {
        let amount = amount.try_into().unwrap_or(u64::MAX);
        match usize::try_from(amount) {
            Ok(size) if amount <= self.max => Ok(size),
            _ => Err(Error::new(
                ErrorKind::Limit,
                format!("too many {}: {}, and the limit is {}", self.what, grouped(amount), grouped(self.max)),
            )),
        }
    }
}

pub(crate) const FILE_BYTES: Limit = Limit::new("bytes in a file that is read whole", 1 << 30);
