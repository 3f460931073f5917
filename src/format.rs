//! The names of the formats, and what a conversion gives.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Finding};

/// A format that worldkiln reads or writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A castle plan of the classic Stronghold Crusader.
    Aiv,
    /// A castle plan of the Definitive Edition.
    AivJson,
    /// The index of Firefall's virtual texture.
    VtexIndex,
    /// The tile list of a Firefall mini-map.
    WorldDir,
    /// One tile of a Firefall mini-map.
    WorldMap,
    /// Texture-streaming data of Titanfall 2 and Apex Legends.
    Stbsp,
    /// worldkiln's own document of any of the above.
    Json,
    /// An export for spreadsheets.
    Csv,
    /// An export for modelling tools, with a `.mtl` beside it.
    Obj,
    /// An export for modelling tools, as binary glTF.
    Glb,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Aiv,
        Self::AivJson,
        Self::VtexIndex,
        Self::WorldDir,
        Self::WorldMap,
        Self::Stbsp,
        Self::Json,
        Self::Csv,
        Self::Obj,
        Self::Glb,
    ];

    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Aiv => ("aiv", "aiv"),
            Self::AivJson => ("aivjson", "aivjson"),
            Self::VtexIndex => ("vtex-index", "vtex_idx"),
            Self::WorldDir => ("worlddir", "worldDir"),
            Self::WorldMap => ("worldmap", "worldMap"),
            Self::Stbsp => ("stbsp", "stbsp"),
            Self::Json => ("json", "json"),
            Self::Csv => ("csv", "csv"),
            Self::Obj => ("obj", "obj"),
            Self::Glb => ("glb", "glb"),
        }
    }

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.spelling().0
    }

    /// The file extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.spelling().1
    }

    /// Whether worldkiln only writes this format.
    pub fn is_export(self) -> bool {
        matches!(self, Self::Csv | Self::Obj | Self::Glb)
    }

    /// Splits a file name into its stem and the format of its extension, in any letter case.
    ///
    /// `.aiv.json` is another spelling of `.aivjson`.
    pub fn split_name(name: &str) -> Option<(&str, Self)> {
        let spellings = Self::ALL.iter().map(|&format| (format.extension(), format));
        [("aiv.json", Self::AivJson)].into_iter().chain(spellings).find_map(|(extension, format)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
            Some((stem.strip_suffix('.')?, format)).filter(|_| end.eq_ignore_ascii_case(extension))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Takes a format's name or its extension, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('.');
        let spelled = |format: &&Self| [format.name(), format.extension()].iter().any(|s| s.eq_ignore_ascii_case(text));
        Self::ALL.iter().find(spelled).copied().ok_or_else(|| {
            Error::refused(format!("`{text}` is not a format"))
                .with_hint(format!("the formats are {}", crate::report::list(Self::ALL, usize::MAX)))
        })
    }
}

impl serde::Serialize for Format {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The result of a conversion.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Converted {
    /// The new file.
    pub bytes: Vec<u8>,
    /// Files that belong beside it, by name, such as the `.mtl` of an `.obj`.
    pub companions: Vec<(String, Vec<u8>)>,
    /// Everything that was dropped or replaced on the way.
    pub findings: Vec<Finding>,
}

impl From<Vec<u8>> for Converted {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_in_any_case() {
        assert_eq!(Format::split_name("Rat.1.AIV"), Some(("Rat.1", Format::Aiv)));
        assert_eq!(Format::split_name("rat.aiv.JSON"), Some(("rat", Format::AivJson)));
        assert_eq!(Format::split_name("12.worlddir"), Some(("12", Format::WorldDir)));
        assert_eq!(Format::split_name("żółć"), None);
    }
}
