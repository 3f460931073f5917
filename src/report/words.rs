//! Numbers and names as people read them.

use std::borrow::Cow;
use std::fmt::Display;

/// A whole number with commas between its thousands: `1,204`.
pub fn grouped(number: impl Display) -> String {
    let plain = number.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number with its regular noun: `1 tile`, `1,204 tiles`, `2 entries`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let consonant_y = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match consonant_y {
        _ if number == "1" => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{number} {noun}es"),
        None => format!("{number} {noun}s"),
    }
}

/// A size in decimal units: `590 bytes`, `54.8 kB`, `9.6 GB`.
pub fn byte_size(bytes: u64) -> String {
    [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")]
        .into_iter()
        .find(|(unit, _)| bytes as f64 >= *unit)
        .map_or_else(|| count(bytes, "byte"), |(unit, name)| format!("{:.1} {name}", bytes as f64 / unit))
}

/// `a, b and c`, or `a, b and 7 more` past `most` items.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{} more", grouped(rest)));
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// The text with control characters spelled out, so that a name from a file cannot steer a terminal or break a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([grouped(0), grouped(-1204), grouped(100_000)], ["0", "-1,204", "100,000"]);
        assert_eq!([count(1, "entry"), count(2, "entry"), count(0, "key")], ["1 entry", "2 entries", "0 keys"]);
        assert_eq!([byte_size(999), byte_size(9_600_000_000)], ["999 bytes", "9.6 GB"]);
        assert_eq!([list([1], 2), list([1, 2], 2), list(1..=9, 2)], ["1", "1 and 2", "1, 2 and 7 more"]);
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("é\x1b[2J\n"), "é\\u{1b}[2J\\n");
    }
}
