//! The fields of a JSON file with their byte ranges.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::report::count;
use crate::{Error, Field, Inspection, text};

const MOST_DEPTH: usize = 3;
/// A larger list or object is shown by its size alone.
const MOST_UNFOLDED_BYTES: usize = 4 << 20;
const SHOWN_CHARACTERS: usize = 100;

/// Lists the values of a JSON file. `error` is what the format's reader made of it.
pub(crate) fn inspect(bytes: &[u8], error: Option<Error>) -> Inspection {
    let size = bytes.len() as u64;
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = text::decode_lossy(bytes);
    let Ok(root) = serde_json::from_str::<&RawValue>(&text) else {
        return Inspection::new(size, Vec::new(), error);
    };
    let file_bytes = match encoding == encoding_rs::UTF_8 {
        true if str::from_utf8(bytes).is_ok() => str::len,
        // A stray byte has become a character of three.
        true => |text: &str| text.len() - 2 * text.matches(char::REPLACEMENT_CHARACTER).count(),
        false => |text: &str| text.encode_utf16().count() * 2,
    };
    let mut walk = Walk { text: &text, reached: 0, offset: mark, file_bytes };
    let whole = Field { offset: 0, size, ..walk.field("JSON".to_owned(), root, 0) };
    Inspection::new(size, vec![whole], error)
}

/// Goes through the text once, keeping the file offset of the place that it has reached.
struct Walk<'a> {
    text: &'a str,
    reached: usize,
    offset: usize,
    file_bytes: fn(&str) -> usize,
}

impl Walk<'_> {
    fn advance(&mut self, to: usize) -> u64 {
        self.offset += (self.file_bytes)(&self.text[self.reached..to]);
        self.reached = to;
        self.offset as u64
    }

    fn field(&mut self, name: String, raw: &RawValue, depth: usize) -> Field {
        let raw = raw.get();
        let start = raw.as_ptr().addr() - self.text.as_ptr().addr();
        let offset = self.advance(start);
        let children = if depth < MOST_DEPTH && raw.len() <= MOST_UNFOLDED_BYTES { children(raw) } else { Vec::new() };
        let value = match children.len() {
            0 => {
                let shown = raw.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(SHOWN_CHARACTERS);
                let shown: String = shown.collect();
                if shown.chars().count() < SHOWN_CHARACTERS { shown.trim_end().to_owned() } else { shown + " ..." }
            }
            number => count(number, "entry"),
        };
        let fields = children.into_iter().map(|(name, child)| self.field(name, child, depth + 1)).collect();
        Field { name, offset, size: self.advance(start + raw.len()) - offset, value, fields }
    }
}

/// The members of an object, or the elements of a list of objects or lists, in the order of the text.
fn children(raw: &str) -> Vec<(String, &RawValue)> {
    if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(raw) {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_key(|(_, value)| value.get().as_ptr());
        return members;
    }
    let elements: Vec<&RawValue> = serde_json::from_str(raw).unwrap_or_default();
    if !elements.iter().any(|element| element.get().starts_with(['{', '['])) {
        return Vec::new();
    }
    elements.into_iter().enumerate().map(|(index, element)| (format!("[{index}]"), element)).collect()
}
