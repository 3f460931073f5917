//! A map as worldkiln's common commands see it.

use std::borrow::Cow;

use super::drawing::Options;
use super::file::MapFile;
use super::{codes, sample};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, FileFormat, Finding, Format, Inspection, Result, Samples};

impl FileFormat for MapFile {
    type Options = Options;

    const CODES: &[Code] = codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        Self::recognise(bytes).then_some(Format::Map)
    }

    fn read(_: Format, bytes: Cow<'_, [u8]>, _: &Options) -> Result<Self> {
        Self::read_owned(bytes.into_owned())
    }

    fn inspect(_: Format, bytes: &[u8], _: &Options) -> Inspection {
        Self::inspect(bytes)
    }

    fn from_json(_: Format, text: &str) -> Result<Self> {
        Self::from_json(text)
    }

    fn format(&self) -> Format {
        Format::Map
    }

    fn convert(&self, target: Format, _: &str, _: &Options) -> Result<Converted> {
        self.ensure_sound()?;
        Ok(if target == Format::Json { self.to_json()?.into_bytes() } else { self.to_bytes() }.into())
    }

    fn summary(&self, _: &Context<'_>, _: &Options) -> Result<Summary> {
        self.summary()
    }

    fn check(&self, _: &Context<'_>, _: &Options) -> Result<Vec<Finding>> {
        Ok(self.check())
    }

    fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        self.render(context, options)
    }

    fn diff(&self, other: &Self, _: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        self.diff(other)
    }

    fn samples() -> Result<Samples> {
        Ok(("map", sample::sample()))
    }
}
