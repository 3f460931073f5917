//! A map as worldkiln's common commands see it.

use std::borrow::Cow;

use super::{BspFile, Options, codes, inspect, lumps};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, Error, FileFormat, Finding, Format, Inspection, Remedy, Result, Samples};

impl FileFormat for BspFile {
    type Options = Options;

    const CODES: &[Code] = codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        lumps::is_titanfall_2(bytes).then_some(Format::Bsp)
    }

    fn read(_: Format, bytes: Cow<'_, [u8]>, _: &Options) -> Result<Self> {
        Self::read(bytes)
    }

    fn inspect(_: Format, bytes: &[u8], _: &Options) -> Inspection {
        inspect::inspect(bytes)
    }

    fn from_json(_: Format, _: &str) -> Result<Self> {
        Err(Error::refused("bsp has no document"))
    }

    fn format(&self) -> Format {
        Format::Bsp
    }

    fn targets(_: Format) -> Vec<Format> {
        Vec::new()
    }

    fn convert(&self, target: Format, _: &str, _: &Options) -> Result<Converted> {
        Err(Error::refused(format!("bsp cannot be converted to {target}")))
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

    fn diff(&self, _: &Self, _: [&Context<'_>; 2]) -> Result<Vec<Change>> {
        let error = Error::refused("two maps cannot be compared");
        Err(error.with_remedy(Remedy::job("stbsp compare"), "says how far apart their bakes are"))
    }

    /// The sample maps come with the bake's samples and in the sample archive.
    fn samples() -> Result<Samples> {
        Ok(("bsp", Vec::new()))
    }
}
