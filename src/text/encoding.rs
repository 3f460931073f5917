//! From the bytes of a text file to its text.

use std::borrow::Cow;

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32,
}

impl Encoding {
    /// The encoding and the length of its byte order mark. Without a mark, ASCII at the start gives UTF-16 away.
    pub(crate) fn of(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => (Self::Utf32, 4),
            [0xFF, 0xFE, ..] => (Self::Utf16Le, 2),
            [0xFE, 0xFF, ..] => (Self::Utf16Be, 2),
            [1..=0x7F, 0, 1..=0xFF, 0, ..] => (Self::Utf16Le, 0),
            [0, 1..=0x7F, 0, 1..=0xFF, ..] => (Self::Utf16Be, 0),
            _ => (Self::Utf8, 0),
        }
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and otherwise Windows-1252.
///
/// Trailing NULs and the DOS end-of-file mark are dropped, and lone carriage returns become line feeds.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) = Encoding::of(bytes);
    let body = &bytes[mark..];
    let text = match encoding {
        Encoding::Utf8 => match str::from_utf8(body) {
            Ok(text) => text.into(),
            Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(body).0,
        },
        Encoding::Utf16Le => encoding_rs::UTF_16LE.decode_without_bom_handling(body).0,
        Encoding::Utf16Be => encoding_rs::UTF_16BE.decode_without_bom_handling(body).0,
        Encoding::Utf32 => return Err(Error::unsupported("the text is UTF-32").with_hint("save it as UTF-8")),
    };
    let trim = |text| str::trim_start_matches(text, '\u{FEFF}').trim_end_matches(['\0', '\x1A']);
    Ok(match &text {
        _ if text.contains('\r') && !text.contains('\n') => trim(&text).replace('\r', "\n").into(),
        Cow::Borrowed(text) => text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\x1A']).into(),
        Cow::Owned(text) => trim(text).to_owned().into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "a é\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            little,
            big,
            b"a \xE9\r\x1A".to_vec(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), text, "{bytes:?}");
        }
    }
}
