//! From the bytes of a text file to its text.

use std::borrow::Cow;

use crate::{Error, Result};

/// Reads UTF-8, or UTF-16 behind its byte order mark. Any other byte is an error that gives its line.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, is_sound) = decoded(bytes);
    match (1..).zip(text.lines()).take_while(|_| !is_sound).find(|(_, line)| is_undecoded(line)) {
        Some((line, _)) => Err(not_utf8(line)),
        None => Ok(text),
    }
}

/// As [`decode`], for a file with comments or remarks, in which a stray byte does no harm.
///
/// Each value that is used goes through [`ensure_decoded`].
pub(crate) fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decoded(bytes).0
}

/// Gives back a value of [`decode_lossy`]'s text that stands on `line`, unless it held a byte that is not UTF-8.
pub(crate) fn ensure_decoded(value: &str, line: u64) -> Result<&str> {
    if is_undecoded(value) { Err(not_utf8(line)) } else { Ok(value) }
}

/// UTF-16 without its mark, and UTF-32, come out as letters between NULs.
fn is_undecoded(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

fn not_utf8(line: u64) -> Error {
    Error::malformed("the text is not UTF-8, and nothing says which encoding it is")
        .on_line(line)
        .with_hint("save the file as UTF-8: in Notepad, Save As has a box for the encoding")
}

/// The text without the padding at its end and with old Macs' line ends mended, and whether all of it was decoded.
fn decoded(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    fn trim(text: &str) -> &str {
        text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\x1A'])
    }
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    let text: Cow<'_, str> = match text {
        _ if text.contains('\r') && !text.contains('\n') => trim(&text).replace('\r', "\n").into(),
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => trim(&text).to_owned().into(),
    };
    let is_sound = !had_errors && !text.contains('\0');
    (text, is_sound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_encoding_gives_the_same_text() {
        let text = "a é\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            "a é\r\x1A".into(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), text, "{bytes:?}");
        }
    }

    #[test]
    fn one_stray_byte_is_named_by_its_line_and_changes_nothing_else() {
        let bytes = ["straße\n".as_bytes(), b"caf\xE9\n"].concat();
        assert_eq!(decode(&bytes).unwrap_err().line(), Some(2));
        assert!(decode_lossy(&bytes).starts_with("straße\n"));
        assert_eq!(decode(b"a\0b\0\n\0").unwrap_err().line(), Some(1));
    }
}
