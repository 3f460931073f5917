//! One difference between two files.

use std::fmt;

use serde::Serialize;
use serde::ser::SerializeMap;

use super::{Value, count, grouped, printable};

/// One difference in meaning between two files.
///
/// In JSON it is one object: `code`, `message`, then the details.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The stable name of this kind of change, such as `item-added`.
    pub code: &'static str,
    /// What changed, in words.
    pub message: String,
    /// The place and the figures, for programs.
    pub details: Vec<(&'static str, Value)>,
}

impl Change {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: Vec::new() }
    }

    pub(crate) fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.details.push((key, value.into()));
        self
    }

    /// How many changes there are of each kind, in words: `7 changes: 5 item-added, 2 step-moved`.
    pub fn summarise(changes: &[Self]) -> String {
        let mut kinds = std::collections::BTreeMap::<&str, usize>::new();
        changes.iter().for_each(|change| *kinds.entry(change.code).or_default() += 1);
        let mut kinds: Vec<_> = kinds.into_iter().collect();
        kinds.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
        let kinds: Vec<_> = kinds.into_iter().map(|(code, number)| format!("{} {code}", grouped(number))).collect();
        match changes.len() {
            0 => "no difference".to_owned(),
            number => format!("{}: {}", count(number, "change"), kinds.join(", ")),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))
    }
}

impl Serialize for Change {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code)?;
        map.serialize_entry("message", &self.message)?;
        self.details.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}
