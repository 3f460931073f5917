//! The JSON files of a pack, which are often not strict JSON.

use serde_json::value::RawValue;

use super::codes;
use super::kinds::Kind;
use crate::binary::{Folder, Limit};
use crate::stronghold::members::{Member, Members};
use crate::{Error, ErrorKind, Finding, Result, json, text};

pub(super) const TEXT_BYTES: Limit = Limit::new("bytes in a lord's JSON file", 4 << 20);

/// The bytes of a file that the pack has listed.
pub(super) fn read(folder: &dyn Folder, path: &str, limit: Limit) -> Result<Vec<u8>> {
    folder.open(path)?.ok_or_else(|| Error::new(ErrorKind::Io, "the file is gone"))?.read_all(limit)
}

/// Says which file of the pack a finding is about.
pub(super) fn about(path: &str, finding: Finding) -> Finding {
    finding.with("file", path)
}

/// The file of the pack that a finding is about, or nothing.
pub(crate) fn file_of(finding: &Finding) -> &str {
    match finding.detail("file") {
        Some(crate::report::Value::Text(file)) => file,
        _ => "",
    }
}

pub(super) fn unreadable(path: &str, error: &Error) -> Finding {
    about(path, Finding::from(error))
}

/// A file whose text is known to be a JSON object.
pub(super) struct JsonFile {
    pub(super) path: String,
    text: String,
    /// Where each line after the first starts.
    lines: Vec<usize>,
}

impl JsonFile {
    pub(super) fn open(folder: &dyn Folder, path: &str) -> Result<Self, Finding> {
        let open = || {
            let bytes = read(folder, path, TEXT_BYTES)?;
            let text = without_breaks_in_strings(&text::decode_lossy(&bytes));
            let lines = text.match_indices('\n').map(|(at, _)| at + 1).collect();
            // A stray byte in a description does no harm, but where nothing parses, the encoding is the likely cause.
            json::parse::<Members<'_>>(&text).or_else(|error| text::decode(&bytes).and(Err(error)))?;
            Ok(Self { path: path.to_owned(), text, lines })
        };
        open().map_err(|error: Error| unreadable(path, &error))
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { file: self, name: "", text: self.text.trim() }
    }
}

/// Blanks the raw line breaks and tabs in strings. Each line break returns after its string, so that lines keep their numbers.
fn without_breaks_in_strings(text: &str) -> String {
    let (mut strict, mut in_string, mut is_escaped, mut breaks) = (String::with_capacity(text.len()), false, false, 0);
    for letter in text.chars() {
        match letter {
            '\0'..' ' if in_string => {
                breaks += usize::from(letter == '\n');
                strict.push(' ');
            }
            _ => strict.push(letter),
        }
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = in_string && letter == '\\' && !is_escaped;
        if !in_string {
            strict.extend(std::iter::repeat_n('\n', std::mem::take(&mut breaks)));
        }
    }
    strict
}

/// A value in a file, with the name of the member that holds it.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    file: &'a JsonFile,
    /// As it is written, without its quotes.
    pub(super) name: &'a str,
    text: &'a str,
}

impl<'a> Node<'a> {
    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// Its members, or none if it is no object.
    pub(super) fn members(self) -> Vec<Self> {
        let Members(members) = serde_json::from_str(self.text).unwrap_or_default();
        let node = |Member { key, value, .. }| Self { name: key.trim_matches('"'), text: value, ..self };
        members.into_iter().map(node).collect()
    }

    /// The member of this name in any letter case, unless it is `null`. Of two, the last counts.
    pub(super) fn get(self, name: &str) -> Option<Self> {
        self.members()
            .into_iter()
            .rfind(|member| member.name.eq_ignore_ascii_case(name))
            .filter(|member| !member.is_null())
    }

    pub(super) fn is_null(self) -> bool {
        self.text == "null"
    }

    pub(super) fn elements(self) -> Option<Vec<Self>> {
        let elements: Vec<&RawValue> = serde_json::from_str(self.text).ok()?;
        Some(elements.into_iter().map(|element| Self { text: element.get(), ..self }).collect())
    }

    pub(super) fn string(self) -> Option<String> {
        serde_json::from_str(self.text).ok()
    }

    /// A number, also one in quotes.
    pub(super) fn number(self) -> Option<f64> {
        self.text.trim_matches('"').trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A value of `kind`, given by its name or its number.
    pub(super) fn value(self, kind: Kind, is_definitive: bool) -> Result<i32, Finding> {
        let whole = self.number().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32);
        let word = self.text.trim_matches('"');
        let named = || kind.number_of(word).filter(|_| !is_definitive);
        whole.or_else(named).filter(|&number| kind.allows(number, is_definitive)).ok_or_else(|| {
            let finding = self.bad_value(&kind.wanted(is_definitive));
            match nearest(word, kind.names().iter().map(|&(name, _)| name)).filter(|_| !is_definitive) {
                Some(name) => finding.with_fix(format!("did you mean {name}?")),
                None => finding,
            }
        })
    }

    pub(super) fn bad_value(self, wanted: &str) -> Finding {
        let shown: String = self.text.chars().filter(|letter| !letter.is_control()).take(60).collect();
        let name = if self.name.is_empty() { "the content" } else { self.name };
        self.locate(codes::BAD_VALUE.finding(format!("{name} is {shown}, and must be {wanted}"))).with("field", name)
    }

    /// Adds the file and the line to a finding about this value.
    pub(super) fn locate(self, mut finding: Finding) -> Finding {
        let offset = self.text.as_ptr().addr() - self.file.text.as_ptr().addr();
        let line = self.file.lines.partition_point(|&start| start <= offset) + 1;
        finding.message = format!("line {line}: {}", finding.message);
        about(&self.file.path, finding).with("line", line)
    }

    pub(super) fn path(self) -> &'a str {
        &self.file.path
    }
}

/// The one of `names` that `word` looks like a slip for.
pub(super) fn nearest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = Some(word).filter(|word| word.len() < 64)?.to_lowercase();
    let distances = names.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    distances
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= 2.min(word.len() / 3))
        .map(|(_, name)| name)
}
