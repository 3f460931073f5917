//! The names of the formats, and what a conversion gives.

use std::fmt;
use std::str::FromStr;

use super::table::formats;
use crate::{Error, Finding};

/// How a format is spelled, and what it is to worldkiln.
struct Spelling {
    name: &'static str,
    /// The usual one first.
    extensions: &'static [&'static str],
    role: Role,
}

#[derive(PartialEq)]
enum Role {
    /// A game's file, whose extension is its own.
    Game,
    /// A game's file with an extension that other programs use too.
    GameByContent,
    Document,
    Export,
}

macro_rules! define_format {
    (
        games {$($(#[doc = $_a:literal])* $_family:ident: $_options:ty {$(
            $(#[doc = $_b:literal])* $_variant:ident($_file:ty) { $($game:tt)* }
        )*})*}
        others { $($other:tt)* }
    ) => {
        define_format!($($($($game)*)*)* $($other)*);
    };
    ($($(#[$doc:meta])* $format:ident = $number:literal, $name:literal, $extensions:expr, $role:ident;)*) => {
        /// A format that worldkiln reads or writes.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $format = $number,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &{
                let mut all = [$(Self::$format),*];
                $(all[$number] = Self::$format;)*
                all
            };

            fn spelling(self) -> Spelling {
                match self {
                    $(Self::$format => Spelling { name: $name, extensions: &$extensions, role: Role::$role },)*
                }
            }
        }
    };
}
formats!(define_format);

impl Format {
    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.spelling().name
    }

    /// The file extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.spelling().extensions[0]
    }

    /// Whether worldkiln only writes this format.
    pub fn is_export(self) -> bool {
        self.spelling().role == Role::Export
    }

    /// Whether other programs' files have its extension too, so that in a folder only the content tells.
    pub fn shares_extension(self) -> bool {
        matches!(self.spelling().role, Role::GameByContent | Role::Document)
    }

    /// In a folder that holds both `x.aiv` and `x.aivjson`, a conversion means the one that is not yet in this format.
    /// These are the formats of such a source, if `name` is in this one.
    pub(crate) fn sources_beside(self, name: &str) -> impl Iterator<Item = Self> {
        let is_twin = !self.targets().is_empty() && Self::split_name(name).is_some_and(|(_, named)| named == self);
        Self::ALL.iter().copied().filter(move |&other| is_twin && other != self && other.targets().contains(&self))
    }

    /// The files that worldkiln reads, in words.
    pub(crate) fn readable() -> String {
        let games =
            Self::ALL.iter().filter(|format| matches!(format.spelling().role, Role::Game | Role::GameByContent));
        let extensions = games.map(|format| format!(".{}", format.extension()));
        crate::report::list(extensions.chain(["its own .json documents".to_owned()]), usize::MAX)
    }

    /// Splits a file name into its stem and the format of its extension, in any letter case.
    ///
    /// `.aiv.json` is another spelling of `.aivjson`.
    pub fn split_name(name: &str) -> Option<(&str, Self)> {
        let spellings =
            Self::ALL.iter().flat_map(|&format| format.spelling().extensions.iter().map(move |end| (end, format)));
        let splits = spellings.filter_map(|(extension, format)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
            Some((stem.strip_suffix('.')?, format)).filter(|_| end.eq_ignore_ascii_case(extension))
        });
        splits.min_by_key(|(stem, _)| stem.len())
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
