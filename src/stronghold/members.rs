//! The members of a JSON object as they stand in its text: in order, with their spelling and their place.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// `key` and `value` are slices of the text that was parsed.
#[derive(Debug, Clone)]
pub(super) struct Member<'a> {
    pub(super) name: Cow<'a, str>,
    /// The name as it is written, in its quotes.
    pub(super) key: &'a str,
    pub(super) value: &'a str,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Members<'a>(pub(super) Vec<Member<'a>>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names and values in braces")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let key = key.get();
            let name = match key.contains('\\') {
                true => Cow::Owned(serde_json::from_str(key).map_err(Error::custom)?),
                false => Cow::Borrowed(key.trim_matches('"')),
            };
            self.0.push(Member { name, key, value: value.get() });
        }
        Ok(self)
    }
}
