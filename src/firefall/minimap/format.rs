//! A mini-map as worldkiln's common commands see it.

use std::borrow::Cow;

use super::{Options, WorldDir, WorldMap};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, FileFormat, Finding, Format, Inspection, Result, Samples};

impl FileFormat for WorldDir {
    type Options = Options;

    const CODES: &[Code] = super::codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        Self::recognise(bytes).then_some(Format::WorldDir)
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
        Format::WorldDir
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

    fn diff(&self, other: &Self, contexts: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        self.diff(other, contexts)
    }

    fn samples() -> Result<Samples> {
        Ok(("minimap", super::sample()?))
    }
}

impl FileFormat for WorldMap {
    type Options = Options;

    /// A tile's findings are among its directory's.
    const CODES: &[Code] = &[];

    fn recognise(bytes: &[u8]) -> Option<Format> {
        Self::recognise(bytes).then_some(Format::WorldMap)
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
        Format::WorldMap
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
        // The zone has tiles among its files.
        Ok(("minimap", Vec::new()))
    }
}
