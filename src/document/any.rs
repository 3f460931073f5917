//! A file of any format, and the one place that dispatches to the formats.

use std::borrow::Cow;

use super::file_format::{FileFormat, Samples};
use super::format::{Converted, Format};
use super::table::formats;
use crate::binary::FILE_BYTES;
use crate::picture::Picture;
use crate::report::{Change, Summary, list};
use crate::{Code, Context, Error, Finding, Inspection, Remedy, Result, Source, json, text};

macro_rules! define_document {
    (
        games {$($(#[$family_doc:meta])* $family:ident: $options:ty {$(
            $(#[$doc:meta])* $variant:ident($file:ty) {
                $($(#[$_a:meta])* $format:ident = $_b:literal, $_c:literal, $_d:expr, $_e:ident;)*
            }
        )*})*}
        others { $($(#[$_f:meta])* $other:ident = $_g:literal, $_h:literal, $_i:expr, $_j:ident;)* }
    ) => {
        /// The choices for each format. A file uses those of its own format and ignores the rest.
        #[derive(Debug, Clone, Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$family_doc])* pub $family: $options,)*
        }

        impl Options {
            /// The name of the field that a format uses, which is its key when options are deserialised.
            pub fn key_for(format: Format) -> Option<&'static str> {
                match format {
                    $($($(Format::$format)|* => Some(stringify!($family)),)*)*
                    $(Format::$other)|* => None,
                }
            }
        }

        /// A file of any format that worldkiln reads.
        #[derive(Debug, Clone)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "there is one a file, and boxes would show in every pattern")]
        pub enum Document {
            $($($(#[$doc])* $variant($file),)*)*
        }

        $($(impl TryFrom<Document> for $file {
            type Error = Error;

            fn try_from(document: Document) -> Result<Self> {
                match document {
                    Document::$variant(file) => Ok(file),
                    other => Err(other.instead_of([$(Format::$format),*][0])),
                }
            }
        })*)*

        impl Format {
            /// The formats that a game's file of this format can be converted to.
            pub fn targets(self) -> Vec<Self> {
                match self {
                    $($($(Self::$format)|* => <$file as FileFormat>::targets(self),)*)*
                    $(Self::$other)|* => Vec::new(),
                }
            }

            /// The names of the files that belong beside an output of this format whose own name has this `stem`.
            pub fn companions(self, stem: &str) -> Vec<String> {
                [$($(<$file as FileFormat>::companions(self, stem),)*)*].concat()
            }
        }

        impl Document {
            pub(super) const CODES: &[&[Code]] = &[$($(<$file as FileFormat>::CODES,)*)*];
            pub(super) const SAMPLES: &[fn() -> Result<Samples>] = &[$($(<$file as FileFormat>::samples,)*)*];

            pub(super) fn recognise_binary(bytes: &[u8]) -> Option<Format> {
                None$($(.or_else(|| <$file as FileFormat>::recognise(bytes)))*)*
            }

            pub(super) fn recognise_json(bytes: &[u8]) -> Option<Format> {
                None$($(.or_else(|| <$file as FileFormat>::recognise_json(bytes)))*)*
            }

            fn read_as(format: Format, bytes: Cow<'_, [u8]>, options: &Options) -> Result<Self> {
                match format {
                    $($($(Format::$format)|* => {
                        FileFormat::read(format, bytes, &options.$family).map(Self::$variant)
                    })*)*
                    $(Format::$other)|* => Self::from_json(&text::decode(&bytes)?),
                }
            }

            fn from_json(text: &str) -> Result<Self> {
                let format = json::document_format(text)?;
                match format {
                    $($($(Format::$format)|* => FileFormat::from_json(format, text).map(Self::$variant),)*)*
                    $(Format::$other)|* => Err(Error::refused(format!("{format} has no document"))),
                }
            }

            /// Every field of a file with its byte range. A damaged file gives what is readable, and the error.
            pub fn inspect(bytes: &[u8], options: &Options) -> Result<Inspection> {
                let format = Format::recognise(bytes)?;
                Ok(match format {
                    $($($(Format::$format)|* => {
                        <$file as FileFormat>::inspect(format, bytes, &options.$family)
                    })*)*
                    $(Format::$other)|* => json::inspect(bytes, Self::read(bytes, options).err()),
                })
            }

            /// The game's format, also when the file was read from a JSON document.
            pub fn format(&self) -> Format {
                match self {
                    $($(Self::$variant(file) => FileFormat::format(file),)*)*
                }
            }

            /// What the file is, in a few lines.
            pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
                match self {
                    $($(Self::$variant(file) => FileFormat::summary(file, context, &options.$family),)*)*
                }
            }

            /// Everything that is wrong with the file, or worth knowing about it.
            pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
                match self {
                    $($(Self::$variant(file) => FileFormat::check(file, context, &options.$family),)*)*
                }
            }

            /// A picture of the file.
            pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
                match self {
                    $($(Self::$variant(file) => FileFormat::render(file, context, &options.$family),)*)*
                }
            }

            /// The file in another format. `stem` is the output's name without its extension, for files that belong
            /// beside it.
            pub fn convert(&self, format: Format, stem: &str, options: &Options) -> Result<Converted> {
                self.ensure_target(format)?;
                match self {
                    $($(Self::$variant(file) => FileFormat::convert(file, format, stem, &options.$family),)*)*
                }
            }

            /// What changed from this file to `other`, by meaning. `contexts` are those of the two files.
            pub fn diff(&self, other: &Self, contexts: [&Context<'_>; 2]) -> Result<Vec<Change>> {
                match (self, other) {
                    $($((Self::$variant(old), Self::$variant(new)) => FileFormat::diff(old, new, contexts),)*)*
                    ($($(Self::$variant(_))|*)|*, _) => {
                        Err(Error::refused(format!("{} cannot be compared with {}", self.format(), other.format())))
                    }
                }
            }
        }
    };
}
formats!(define_document);

impl Document {
    /// The bytes of a file, for [`Document::read`]. A large file that is none of ours is refused without being loaded.
    pub fn load(source: &dyn Source) -> Result<Vec<u8>> {
        if source.size() > 16 * Format::HEAD_BYTES as u64 {
            Format::recognise(&source.read_range(0, Format::HEAD_BYTES)?)?;
        }
        source.read_all(FILE_BYTES)
    }

    /// Reads a game's file or a JSON document of one, recognised by its content.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self> {
        Self::read_as(Format::recognise(bytes)?, bytes.into(), options)
    }

    /// As [`Document::read`], for bytes that are not needed afterwards. A large `.stbsp` then takes half the memory.
    pub fn read_owned(bytes: Vec<u8>, options: &Options) -> Result<Self> {
        Self::read_as(Format::recognise(&bytes)?, bytes.into(), options)
    }

    /// The formats that [`Document::convert`] can write this one as.
    pub fn targets(&self) -> Vec<Format> {
        self.format().targets()
    }

    fn instead_of(&self, wanted: Format) -> Error {
        Error::refused(format!("this is {}, and the command needs {wanted}", self.format()))
            .with_remedy(Remedy::job("info"), "says what a file is")
    }

    fn ensure_target(&self, target: Format) -> Result<()> {
        let refusal = || Error::refused(format!("{} cannot be converted to {target}", self.format()));
        match self.targets() {
            targets if targets.contains(&target) => Ok(()),
            targets if targets.is_empty() => Err(refusal()),
            targets => Err(refusal().with_hint(format!("it converts to {}", list(targets, usize::MAX)))),
        }
    }
}
