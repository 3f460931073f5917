//! Damage to the container that does not stop it from being read.

use std::fmt::Display;

use crate::report::Value;
use crate::stronghold::codes;
use crate::{Code, Error, Finding, Result};

/// What is wrong with a part of a file, in words that follow the part's name.
#[derive(Debug, Clone)]
pub(in crate::stronghold) struct Fault {
    code: Code,
    words: String,
}

impl Fault {
    pub(in crate::stronghold) fn wrong_size(words: String) -> Self {
        Self { code: codes::WRONG_SIZE, words }
    }

    pub(in crate::stronghold) fn bad_directory(words: &str) -> Self {
        Self { code: codes::BAD_DIRECTORY, words: words.to_owned() }
    }

    pub(in crate::stronghold) fn missing_section() -> Self {
        Self { code: codes::MISSING_SECTION, words: "is missing".to_owned() }
    }

    pub(super) fn wrong_crc(stated: u32, found: u32) -> Self {
        let words = format!("fails its CRC-32: the file says {stated:#010X}, the content gives {found:#010X}");
        Self { code: codes::WRONG_CRC, words }
    }

    pub(super) fn stream_damaged(cause: &str) -> Self {
        Self { code: codes::STREAM_DAMAGED, words: format!("cannot be unpacked to its stated size: {cause}") }
    }

    /// The finding about `part`, which is the section of that id if there is one.
    pub(in crate::stronghold) fn about(self, part: impl Display, section: Option<u32>, offset: u64) -> Finding {
        self.code.finding(format!("{part} {}", self.words)).with("section", section).with("offset", offset)
    }
}

/// Fails with the first of these faults, if there is any, and lists some of the others.
pub(in crate::stronghold) fn refuse<'a>(mut faults: impl Iterator<Item = &'a Finding>) -> Result<()> {
    let Some(first) = faults.next() else { return Ok(()) };
    let error = faults.take(20).fold(Error::malformed(&first.message), |error, more| error.with_detail(&more.message));
    let error = match first.detail("offset") {
        Some(&Value::Int(offset)) => error.at(offset as u64),
        _ => error,
    };
    Err(error.with_hint(first.fix.clone().unwrap_or_default()).offering(&first.remedies))
}
