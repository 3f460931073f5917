//! Any file that worldkiln reads, handed to its game.

use crate::binary::Limit;
use crate::firefall::minimap::{self, WorldDir, WorldMap};
use crate::firefall::vtex::{self, Index};
use crate::picture::Picture;
use crate::report::{Change, Summary, list};
use crate::stronghold::{self, AivFile, AivJsonFile, CastleFile, Edition};
use crate::titanfall::bake;
use crate::titanfall::stbsp::{self, StbspFile};
use crate::{Context, Converted, Error, Finding, Format, Inspection, Result, Source, json, text};

const FILE_BYTES: Limit = Limit::new("bytes in a file that is read whole", 1 << 30);

/// The choices for each format. A file uses those of its own format and ignores the rest.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// For `.aiv` and `.aivjson`.
    pub castle: stronghold::Options,
    /// For `.vtex_idx`.
    pub vtex: vtex::Options,
    /// For `.worldDir` and `.worldMap`.
    pub minimap: minimap::Options,
    /// For `.stbsp`.
    pub stbsp: stbsp::Options,
}

/// A file of any format that worldkiln reads.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is one of these a file, and boxes would show in every pattern")]
pub enum Document {
    /// A castle plan of either edition.
    Castle(CastleFile),
    /// The index of a virtual texture.
    VtexIndex(Index),
    /// The tile list of a mini-map.
    WorldDir(WorldDir),
    /// A mini-map tile.
    WorldMap(WorldMap),
    /// Texture-streaming data.
    Stbsp(StbspFile),
}

/// Calls the method that every format's file has, with that format's part of the options if they are given.
macro_rules! each {
    ($document:expr, $method:ident $(, $context:expr, $options:expr)?) => {
        match $document {
            Document::Castle(file) => file.$method($($context, &$options.castle)?),
            Document::VtexIndex(file) => file.$method($($context, &$options.vtex)?),
            Document::WorldDir(file) => file.$method($($context, &$options.minimap)?),
            Document::WorldMap(file) => file.$method($($context, &$options.minimap)?),
            Document::Stbsp(file) => file.$method($($context, &$options.stbsp)?),
        }
    };
}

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
        Self::read_as(Format::recognise(bytes)?, bytes, options)
    }

    fn read_as(format: Format, bytes: &[u8], options: &Options) -> Result<Self> {
        match format {
            Format::Aiv => AivFile::read(bytes).map(CastleFile::Aiv).map(Self::Castle),
            Format::AivJson => AivJsonFile::read(bytes).map(CastleFile::AivJson).map(Self::Castle),
            Format::VtexIndex => Index::read(bytes).map(Self::VtexIndex),
            Format::WorldDir => WorldDir::read(bytes).map(Self::WorldDir),
            Format::WorldMap => WorldMap::read(bytes).map(Self::WorldMap),
            Format::Stbsp => StbspFile::read(bytes, &options.stbsp).map(Self::Stbsp),
            _ => Self::from_json(&text::decode(bytes)?),
        }
    }

    /// As [`Document::read`], for bytes that are not needed afterwards. A large `.stbsp` then takes half the memory.
    pub fn read_owned(bytes: Vec<u8>, options: &Options) -> Result<Self> {
        match Format::recognise(&bytes)? {
            Format::Stbsp => StbspFile::read_owned(bytes, &options.stbsp).map(Self::Stbsp),
            format => Self::read_as(format, &bytes, options),
        }
    }

    fn from_json(text: &str) -> Result<Self> {
        match json::document_format(text)? {
            format @ (Format::Aiv | Format::AivJson) => CastleFile::from_json(format, text).map(Self::Castle),
            Format::VtexIndex => Index::from_json(text).map(Self::VtexIndex),
            Format::WorldDir => WorldDir::from_json(text).map(Self::WorldDir),
            Format::WorldMap => WorldMap::from_json(text).map(Self::WorldMap),
            _ => StbspFile::from_json(text).map(Self::Stbsp),
        }
    }

    /// Every field of a file with its byte range. A damaged file gives what is readable, and the error.
    pub fn inspect(bytes: &[u8], options: &Options) -> Result<Inspection> {
        Ok(match Format::recognise(bytes)? {
            Format::Aiv => AivFile::inspect(bytes),
            Format::VtexIndex => Index::inspect(bytes),
            Format::WorldDir => WorldDir::inspect(bytes),
            Format::WorldMap => WorldMap::inspect(bytes),
            Format::Stbsp => StbspFile::inspect(bytes, &options.stbsp),
            _ => json::inspect(bytes, Self::read(bytes, options).err()),
        })
    }

    /// The game's format, also when the file was read from a JSON document.
    pub fn format(&self) -> Format {
        match self {
            Self::Castle(file) => file.edition().format(),
            Self::VtexIndex(_) => Format::VtexIndex,
            Self::WorldDir(_) => Format::WorldDir,
            Self::WorldMap(_) => Format::WorldMap,
            Self::Stbsp(_) => Format::Stbsp,
        }
    }

    /// The formats that [`Document::convert`] can write this one as.
    pub fn targets(&self) -> Vec<Format> {
        match self {
            Self::Castle(_) => vec![Format::Aiv, Format::AivJson, Format::Json],
            Self::Stbsp(_) => vec![Format::Stbsp, Format::Json, Format::Csv, Format::Obj, Format::Glb],
            _ => vec![self.format(), Format::Json],
        }
    }

    /// What the file is, in a few lines.
    pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        each!(self, summary, context, options)
    }

    /// Everything that is wrong with the file, or worth knowing about it.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        each!(self, check, context, options)
    }

    /// A picture of the file.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        each!(self, render, context, options)
    }

    /// The file in another format. `stem` is the output's name without its extension, for files that belong beside it.
    pub fn convert(&self, format: Format, stem: &str, options: &Options) -> Result<Converted> {
        match (self, format) {
            (Self::Castle(file), _) if let Some(edition) = Edition::of(format) => {
                file.convert(edition, options.castle.loss)
            }
            _ if format == self.format() => each!(self, to_bytes).map(Converted::from),
            (_, Format::Json) => each!(self, to_json).map(|text| text.into_bytes().into()),
            (Self::Stbsp(file), _) if format.is_export() => file.export(format, stem, &options.stbsp),
            _ => Err(Error::refused(format!("{} cannot be converted to {format}", self.format()))
                .with_hint(format!("it converts to {}", list(self.targets(), usize::MAX)))),
        }
    }

    /// What changed from this file to `other`, by meaning. `contexts` are those of the two files.
    pub fn diff(&self, other: &Self, contexts: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        match (self, other) {
            (Self::Castle(old), Self::Castle(new)) => old.diff(new),
            (Self::VtexIndex(old), Self::VtexIndex(new)) => old.diff(new),
            (Self::WorldDir(old), Self::WorldDir(new)) => old.diff(new, contexts),
            (Self::WorldMap(old), Self::WorldMap(new)) => old.diff(new),
            (Self::Stbsp(old), Self::Stbsp(new)) => old.diff(new),
            _ => Err(Error::refused(format!("{} cannot be compared with {}", self.format(), other.format()))),
        }
    }

    /// A sample of every format, as relative names and bytes.
    pub fn samples() -> Result<Vec<(String, Vec<u8>)>> {
        let folders = [
            ("castle", stronghold::sample()?),
            ("vtex", vtex::sample()?),
            ("minimap", minimap::sample()?),
            ("stbsp", stbsp::sample()?),
            ("stbsp", bake::sample()?),
        ];
        let files = folders.into_iter().flat_map(|(folder, files)| {
            files.into_iter().map(move |(name, bytes)| (format!("{folder}/{name}"), bytes))
        });
        Ok(files.collect())
    }
}
