//! Changing a JSON list or object in its text, so that all the rest stays as its author wrote it.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::read::official;
use crate::stronghold::members::Members;

/// The text around the entries of a list or an object.
#[derive(Debug, Clone)]
pub(super) struct Layout<'a> {
    /// The opening bracket with the space after it, then what lies between each two entries.
    gaps: Vec<&'a str>,
    close: &'a str,
}

/// Where `part`, a slice of `whole`, starts in it.
fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

impl<'a> Layout<'a> {
    fn of(text: &'a str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let (mut gaps, mut end) = (Vec::new(), 0);
        for (first, last) in entries {
            gaps.push(&text[end..offset(text, first)]);
            end = offset(text, last) + last.len();
        }
        if gaps.is_empty() {
            (gaps, end) = (vec![&text[..1]], 1);
        }
        Self { gaps, close: &text[end..] }
    }

    /// Entries past the old ones are set apart as the last of those was.
    pub(super) fn write(&self, entries: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let mut text = String::new();
        for (index, entry) in entries.into_iter().enumerate() {
            match self.gaps.as_slice() {
                [open] if index > 0 => text.extend([",", &open[1..]]),
                gaps => text += gaps[index.min(gaps.len() - 1)],
            }
            text += entry.as_ref();
        }
        match text.is_empty() {
            true => [&self.gaps[0][..1], self.close.trim_start()].concat(),
            false => text + self.close,
        }
    }
}

/// A list's layout and elements; `None` if the text is no list.
pub(super) fn list(text: &str) -> Option<(Layout<'_>, Vec<&str>)> {
    let elements: Vec<&str> =
        serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().map(RawValue::get).collect();
    Some((Layout::of(text, elements.iter().map(|&element| (element, element))), elements))
}

#[derive(Debug, Clone)]
struct Member<'a> {
    name: Cow<'a, str>,
    /// The key in its quotes.
    key: Cow<'a, str>,
    colon: &'a str,
    value: Cow<'a, str>,
}

/// An object whose members are found by their official names, however the file spells those.
#[derive(Debug, Clone)]
pub(super) struct Object<'a> {
    layout: Layout<'a>,
    members: Vec<Member<'a>>,
}

impl Default for Object<'_> {
    fn default() -> Self {
        Self { layout: Layout { gaps: vec!["{"], close: "}" }, members: Vec::new() }
    }
}

impl<'a> Object<'a> {
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let Members(members) = serde_json::from_str(text).ok()?;
        let layout = Layout::of(text, members.iter().map(|member| (member.key, member.value)));
        let members = members.into_iter().map(|member| {
            let colon = &text[offset(text, member.key) + member.key.len()..offset(text, member.value)];
            Member { name: member.name, key: member.key.into(), colon, value: member.value.into() }
        });
        Some(Self { layout, members: members.collect() })
    }

    fn position(&self, name: &'static str) -> Option<usize> {
        self.members.iter().position(|member| official(&member.name, &[name]).is_some())
    }

    /// The text of a value as it was read.
    pub(super) fn get(&self, name: &'static str) -> Option<&'a str> {
        match self.members[self.position(name)?].value {
            Cow::Borrowed(text) => Some(text),
            Cow::Owned(_) => None,
        }
    }

    pub(super) fn set(&mut self, name: &'static str, value: impl ToString) {
        let value = value.to_string().into();
        match self.position(name) {
            Some(index) => self.members[index].value = value,
            None => {
                let colon = self.members.last().map_or(":", |last| last.colon);
                self.members.push(Member { name: name.into(), key: format!("\"{name}\"").into(), colon, value });
            }
        }
    }

    pub(super) fn remove(&mut self, name: &'static str) {
        self.members.retain(|member| official(&member.name, &[name]).is_none());
    }

    /// The same layout with only those of its members that are `known`.
    pub(super) fn pattern(&self, known: &[&'static str]) -> Self {
        let mut pattern = self.clone();
        pattern.members.retain(|member| official(&member.name, known).is_some());
        pattern
    }

    pub(super) fn write(&self) -> String {
        self.layout.write(self.members.iter().map(|member| [&member.key, member.colon, &member.value].concat()))
    }
}
