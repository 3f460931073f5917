//! Every field of a file with its byte range, as the parser met them.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::Error;
use crate::report::{count, printable};

/// A named range of bytes, with its value or the fields inside it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// What the field is called.
    pub name: String,
    /// Where it starts in the file.
    pub offset: u64,
    /// How many bytes it takes. A value that is worked out, not stored, takes none.
    pub size: u64,
    /// Its value in words. A group may have none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// The fields inside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

impl Field {
    /// A group that spans `fields`, or lies at `offset` if they take no bytes.
    pub(crate) fn group(name: String, offset: u64, fields: Vec<Field>) -> Self {
        let stored = || fields.iter().filter(|field| field.size > 0);
        let start = stored().map(|field| field.offset).min().unwrap_or(offset);
        let end = stored().map(|field| field.offset + field.size).max().unwrap_or(start);
        Self { name, offset: start, size: end - start, value: String::new(), fields }
    }

    fn claim(&self, claimed: &mut Vec<Range<u64>>) {
        if !self.value.is_empty() && self.size > 0 {
            claimed.push(self.offset..self.offset + self.size);
        }
        self.fields.iter().for_each(|field| field.claim(claimed));
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        match self.size {
            0 => write!(f, "{:20}", "")?,
            size => write!(f, "{:08X}..{:08X}  ", self.offset, self.offset + size)?,
        }
        let separator = if self.value.is_empty() { "" } else { ": " };
        writeln!(f, "{}{}{separator}{}", "  ".repeat(depth), printable(&self.name), printable(&self.value))?;
        self.fields.iter().try_for_each(|field| field.write(f, depth + 1))
    }
}

/// Every field of a file, the bytes that none explains, and the error that stopped the reading, if any.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The size of the file.
    pub size: u64,
    /// The fields, in the order in which they were read.
    pub fields: Vec<Field>,
    /// The ranges that no field claims.
    pub unexplained: Vec<Range<u64>>,
    /// Why the reading stopped early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

impl Inspection {
    pub(crate) fn new(size: u64, fields: Vec<Field>, error: Option<Error>) -> Self {
        let mut claimed = Vec::new();
        fields.iter().for_each(|field| field.claim(&mut claimed));
        claimed.sort_unstable_by_key(|range| range.start);
        claimed.push(size..size);
        let mut unexplained = Vec::new();
        let mut reached = 0;
        for range in claimed {
            if range.start > reached {
                unexplained.push(reached..range.start);
            }
            reached = reached.max(range.end);
        }
        Self { size, fields, unexplained, error }
    }
}

/// The tree with its ranges in hexadecimal, then the unexplained ranges. The error is left to the caller.
impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fields.iter().try_for_each(|field| field.write(f, 0))?;
        for gap in &self.unexplained {
            writeln!(f, "{:08X}..{:08X}  unexplained: {}", gap.start, gap.end, count(gap.end - gap.start, "byte"))?;
        }
        let unexplained: u64 = self.unexplained.iter().map(|gap| gap.end - gap.start).sum();
        write!(f, "{}, {} unexplained", count(self.size, "byte"), crate::report::grouped(unexplained))
    }
}
