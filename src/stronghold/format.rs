//! A castle as worldkiln's common commands see it.

use std::borrow::Cow;

use super::{AivFile, AivJsonFile, CastleFile, Edition, Options};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, FileFormat, Finding, Format, Inspection, Result, Samples, json};

impl FileFormat for CastleFile {
    type Options = Options;

    const CODES: &[Code] = super::codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        AivFile::recognise(bytes).then_some(Format::Aiv)
    }

    fn recognise_json(bytes: &[u8]) -> Option<Format> {
        AivJsonFile::recognise(bytes).then_some(Format::AivJson)
    }

    fn targets(_: Format) -> Vec<Format> {
        vec![Format::Aiv, Format::AivJson, Format::Json]
    }

    fn read(format: Format, bytes: Cow<'_, [u8]>, _: &Options) -> Result<Self> {
        if format == Format::Aiv {
            AivFile::read_owned(bytes).map(Self::Aiv)
        } else {
            AivJsonFile::read(&bytes).map(Self::AivJson)
        }
    }

    fn inspect(format: Format, bytes: &[u8], _: &Options) -> Inspection {
        if format == Format::Aiv {
            AivFile::inspect(bytes)
        } else {
            json::inspect(bytes, AivJsonFile::read(bytes).err())
        }
    }

    fn from_json(format: Format, text: &str) -> Result<Self> {
        Self::from_json(format, text)
    }

    fn format(&self) -> Format {
        self.edition().format()
    }

    fn convert(&self, target: Format, _: &str, options: &Options) -> Result<Converted> {
        match Edition::of(target) {
            Some(edition) => self.convert_with(edition, options),
            None => Ok(self.to_json()?.into_bytes().into()),
        }
    }

    fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        self.summary(context, options)
    }

    fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        self.check(context, options)
    }

    fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        self.render(context, options)
    }

    fn diff(&self, other: &Self, _: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        self.diff(other)
    }

    fn samples() -> Result<Samples> {
        Ok(("castle", super::sample()?))
    }
}
