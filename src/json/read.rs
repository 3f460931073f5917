//! Reading JSON that a person may have edited.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Error, ErrorKind, Format, Result};

/// Parses `text`. An error gives the line and the path of the field, such as `frames[3].itemType`.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // Tracking the path is slow, so only a second, failing pass does it.
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        let path = tracked.err().map(|error| error.path().to_string());
        let explained = explain(&error, text);
        match path.as_deref().map(|path| path.trim_end_matches(['.', '?'])) {
            None | Some("") => explained,
            _ if explained.kind() == ErrorKind::Limit => explained,
            Some(path) => explained.within(path),
        }
    })
}

fn explain(error: &serde_json::Error, text: &str) -> Error {
    let full = error.to_string();
    let cause: String = full.rsplit_once(" at line ").map_or(&*full, |(cause, _)| cause).chars().take(400).collect();
    let column = format!("at column {}", error.column());
    let explained = if error.is_eof() {
        Error::truncated("the JSON is cut off").with_hint("the download may be incomplete, or a bracket is missing")
    } else if cause == "recursion limit exceeded" {
        Error::new(ErrorKind::Limit, "too many levels of nesting in JSON: the limit is 128")
    } else if error.is_data() {
        Error::malformed(cause).with_detail(column)
    } else {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let here = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let syntax = Error::malformed(format!("the text is not valid JSON: {cause}")).with_detail(column);
        match here.chars().next() {
            Some('/' | '#') => syntax.with_hint("JSON has no comments; remove this one"),
            Some('\'' | '\u{201C}' | '\u{201D}' | '\u{201E}') => syntax.with_hint("JSON needs plain double quotes"),
            Some('`') => syntax.with_hint("remove the Markdown fence around the JSON"),
            Some('\u{A0}') => syntax.with_hint("this is a no-break space; type a plain one"),
            _ => syntax,
        }
    };
    explained.on_line(error.line() as u64)
}

/// The format that a document says it holds. A newer version is refused here.
pub(crate) fn document_format(text: &str) -> Result<Format> {
    #[derive(Deserialize)]
    #[serde(expecting = "a worldkiln document")]
    struct Head {
        format: Option<String>,
        version: Option<serde_json::Number>,
    }
    let head: Head = parse(text)?;
    let format = head.format.and_then(|name| name.parse::<Format>().ok());
    let Some(format) = format.filter(|format| !format.is_export() && *format != Format::Json) else {
        return Err(Error::new(ErrorKind::Unrecognised, "this JSON is neither a castle nor a worldkiln document")
            .with_detail("a castle has the key \"frames\"; a document names a game's format under \"format\""));
    };
    match head.version {
        Some(version) if version.as_f64() == Some(super::VERSION as f64) => Ok(format),
        Some(version) => Err(Error::unsupported(format!("this is a version {version} document"))
            .with_hint(format!("this worldkiln reads version {}; a later one may read it", super::VERSION))),
        None => Err(Error::malformed("the document has no \"version\"").with_hint("add \"version\": 1")),
    }
}

/// Reads a document of `format` into `T`, which never sees `"format"` and `"version"` and can deny unknown fields.
pub(crate) fn read_document<'a, T: Deserialize<'a>>(format: Format, text: &'a str) -> Result<T> {
    match document_format(text)? {
        found if found == format => parse::<Body<T>>(text).map(|body| body.0),
        found => Err(Error::refused(format!("this is a document of the format {found}, not {format}"))),
    }
}

struct Body<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Body<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(BodyVisitor(PhantomData))
    }
}

struct BodyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BodyVisitor<T> {
    type Value = Body<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a worldkiln document")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Body<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(WithoutHead(map))).map(Body)
    }
}

struct WithoutHead<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutHead<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.0.next_key::<String>()? {
            if key != "format" && key != "version" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.0.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Deserialize, serde::Serialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(serialize_with = "crate::json::lines")]
        rows: Vec<[u8; 2]>,
    }

    #[test]
    fn a_document_has_one_record_a_line_and_errors_name_it() {
        let sample = Sample { rows: vec![[1, 2], [3, 4]] };
        let text = crate::json::write_document(Format::Aiv, &sample).unwrap();
        assert_eq!(
            text,
            "{\n  \"format\": \"aiv\",\n  \"version\": 1,\n  \"rows\": [\n    [1,2],\n    [3,4]\n  ]\n}\n"
        );
        assert_eq!(read_document::<Sample>(Format::Aiv, &text).unwrap(), sample);
        let error = read_document::<Sample>(Format::Aiv, &text.replace('4', "400")).unwrap_err();
        assert_eq!((error.line(), error.field()), (Some(6), Some("rows[1][1]")));
    }

    #[test]
    fn a_newer_version_is_refused_by_name() {
        let error = document_format(r#"{"format":"aiv","version":2}"#).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Unsupported, "this is a version 2 document"));
    }
}
