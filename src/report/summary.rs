//! What a file is, in a few lines.

use std::fmt;

use serde::Serialize;

use super::{Value, printable};

/// What a file is, in a few lines. In JSON it is one object, with a key for each fact.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The kind of file, in words.
    pub title: String,
    /// The facts, in reading order.
    pub facts: Vec<Fact>,
}

/// One line of a [`Summary`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// The JSON key, in snake case. With spaces for underscores it is the line's label.
    pub key: &'static str,
    /// The fact for programs.
    pub value: Value,
    /// The fact for people. It is empty where another line already says it.
    pub text: String,
}

impl Summary {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), facts: Vec::new() }
    }

    /// Adds a fact whose value speaks for itself.
    pub(crate) fn add(&mut self, key: &'static str, value: impl Into<Value>) {
        let value = value.into();
        let text = match value {
            Value::Int(number) => super::grouped(number),
            _ => value.to_string(),
        };
        self.say(key, value, text);
    }

    /// Adds a fact with its wording.
    pub(crate) fn say(&mut self, key: &'static str, value: impl Into<Value>, text: impl Into<String>) {
        self.facts.push(Fact { key, value: value.into(), text: text.into() });
    }

    /// The facts that bear on a format's open points, without their prefix `evidence_`. They hold no game content.
    pub fn evidence(&self) -> Value {
        let named = |fact: &Fact| Some((fact.key.strip_prefix("evidence_")?, fact.value.clone()));
        Value::Map(self.facts.iter().filter_map(named).collect())
    }

    /// The value under this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.facts.iter().find(|fact| fact.key == key).map(|fact| &fact.value)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spoken = || self.facts.iter().filter(|fact| !fact.text.is_empty());
        let width = spoken().map(|fact| fact.key.len()).max().unwrap_or(0);
        f.write_str(&printable(&self.title))?;
        spoken().try_for_each(|fact| write!(f, "\n  {:width$}  {}", fact.key.replace('_', " "), printable(&fact.text)))
    }
}

impl Serialize for Summary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.facts.iter().map(|fact| (fact.key, &fact.value)))
    }
}
