//! Writing a document.

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::to_raw_value;

use crate::{Error, Format, Result};

/// The document of `format`: `"format"`, `"version"`, then the fields of `body`.
pub(crate) fn write_document(format: Format, body: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        format: Format,
        version: u64,
        #[serde(flatten)]
        body: &'a T,
    }
    let text = serde_json::to_string_pretty(&Document { format, version: super::VERSION, body });
    Ok(text.map_err(|error| Error::malformed(error.to_string()))? + "\n")
}

/// For `#[serde(serialize_with)]`: the whole value on one line.
pub(crate) fn inline<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    to_raw_value(value).map_err(S::Error::custom)?.serialize(serializer)
}

/// For `#[serde(serialize_with)]`: each element on a line of its own.
pub(crate) fn lines<T: Serialize, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(values.len()))?;
    for value in values {
        list.serialize_element(&to_raw_value(value).map_err(S::Error::custom)?)?;
    }
    list.end()
}
