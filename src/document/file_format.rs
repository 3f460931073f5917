//! What every format can do. It knows no game, and with [`Format`] it is all that a game sees of this module.

use std::borrow::Cow;

use super::format::{Converted, Format};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Finding, Inspection, Result};

/// A type of file, in one or more [`Format`]s. Wherever a method takes a `format`, the table has vouched for it.
pub(crate) trait FileFormat: Sized {
    /// The choices for reading, checking, drawing and converting it.
    type Options;

    /// Every finding that it can give.
    const CODES: &[Code];

    /// The format of a binary file of this type. `bytes` may be only its first 64 KiB.
    fn recognise(bytes: &[u8]) -> Option<Format>;

    /// The format of a game's own JSON.
    fn recognise_json(_bytes: &[u8]) -> Option<Format> {
        None
    }

    /// Reads it. Owned bytes may be kept.
    fn read(format: Format, bytes: Cow<'_, [u8]>, options: &Self::Options) -> Result<Self>;

    /// Every field with its byte range, as far as the file is readable.
    fn inspect(format: Format, bytes: &[u8], options: &Self::Options) -> Inspection;

    /// Reads worldkiln's document of it.
    fn from_json(format: Format, text: &str) -> Result<Self>;

    fn format(&self) -> Format;

    /// What a file of `format` can be converted to.
    fn targets(format: Format) -> Vec<Format> {
        vec![format, Format::Json]
    }

    /// The file as one of its [`FileFormat::targets`]. `stem` is the output's name without its extension.
    fn convert(&self, target: Format, stem: &str, options: &Self::Options) -> Result<Converted>;

    /// The names of the files that [`FileFormat::convert`] puts beside the output.
    fn companions(_target: Format, _stem: &str) -> Vec<String> {
        Vec::new()
    }

    fn summary(&self, context: &Context<'_>, options: &Self::Options) -> Result<Summary>;

    fn check(&self, context: &Context<'_>, options: &Self::Options) -> Result<Vec<Finding>>;

    fn render(&self, context: &Context<'_>, options: &Self::Options) -> Result<Picture>;

    /// What changed from this file to `other`. `contexts` are those of the two files.
    fn diff(&self, other: &Self, contexts: [&Context<'_>; 2]) -> Result<Vec<Change>>;

    /// A folder's name, and sample files for it.
    fn samples() -> Result<Samples>;
}

/// A folder's name, and the names and bytes of its files.
pub(crate) type Samples = (&'static str, Vec<(String, Vec<u8>)>);
