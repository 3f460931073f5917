//! Telling our files from other programs' in a folder, where the extension does not.

use super::{Document, Format, Options};
use crate::{ErrorKind, Source};

/// No other program's JSON in a mod is larger.
const LARGEST_FOREIGN: u64 = 4 << 20;

/// `None` for another program's file; or else the game's format, if that can be told. `named` is its extension's format.
///
/// A file that is damaged or cannot be read counts as ours, so that its error is reported.
pub(crate) fn claim(named: Format, file: &dyn Source) -> Option<Option<Format>> {
    let start = |most: u64| file.read_range(0, file.size().min(most) as usize);
    if named != Format::Json {
        let is_other = |head: Vec<u8>| Format::recognise(&head) != Ok(named);
        return (!named.shares_extension() || !start(Format::HEAD_BYTES as u64).is_ok_and(is_other))
            .then_some(Some(named));
    }
    let Some(Ok(bytes)) = (file.size() <= LARGEST_FOREIGN).then(|| start(LARGEST_FOREIGN)) else { return Some(None) };
    let names_a_format = || bytes.windows(8).any(|key| key == b"\"format\"");
    match Document::read(&bytes, &Options::default()) {
        Ok(document) => Some(Some(document.format())),
        Err(error) if error.kind() == ErrorKind::Unrecognised => None,
        Err(_) => (Format::recognise(&bytes) != Ok(Format::Json) || names_a_format()).then_some(None),
    }
}
