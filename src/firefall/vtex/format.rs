//! The index as worldkiln's common commands see it.

use std::borrow::Cow;

use super::{Index, Options};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, FileFormat, Finding, Format, Inspection, Result, Samples};

impl FileFormat for Index {
    type Options = Options;

    const CODES: &[Code] = super::codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        Self::recognise(bytes).then_some(Format::VtexIndex)
    }

    fn read(_: Format, bytes: Cow<'_, [u8]>, _: &Options) -> Result<Self> {
        Self::read(&bytes)
    }

    fn inspect(_: Format, bytes: &[u8], _: &Options) -> Inspection {
        Self::inspect(bytes)
    }

    fn from_json(_: Format, text: &str) -> Result<Self> {
        Self::from_json(text)
    }

    fn format(&self) -> Format {
        Format::VtexIndex
    }

    fn convert(&self, target: Format, _: &str, _: &Options) -> Result<Converted> {
        Ok(if target == Format::Json { self.to_json()?.into_bytes() } else { self.to_bytes()? }.into())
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
        Ok(("vtex", super::sample()?))
    }
}
