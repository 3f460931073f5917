//! Streaming data as worldkiln's common commands see it.

use std::borrow::Cow;

use super::{Options, StbspFile, codes, model};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Code, Context, Converted, FileFormat, Finding, Format, Inspection, Result, Samples};

impl FileFormat for StbspFile {
    type Options = Options;

    const CODES: &[Code] = codes::ALL;

    fn recognise(bytes: &[u8]) -> Option<Format> {
        Self::recognise(bytes).then_some(Format::Stbsp)
    }

    fn targets(_: Format) -> Vec<Format> {
        vec![Format::Stbsp, Format::Json, Format::Csv, Format::Obj, Format::Glb]
    }

    fn read(_: Format, bytes: Cow<'_, [u8]>, options: &Options) -> Result<Self> {
        match bytes {
            Cow::Borrowed(bytes) => Self::read(bytes, options),
            Cow::Owned(bytes) => Self::read_owned(bytes, options),
        }
    }

    fn inspect(_: Format, bytes: &[u8], options: &Options) -> Inspection {
        Self::inspect(bytes, options)
    }

    fn from_json(_: Format, text: &str) -> Result<Self> {
        Self::from_json(text)
    }

    fn format(&self) -> Format {
        Format::Stbsp
    }

    fn convert(&self, target: Format, stem: &str, options: &Options) -> Result<Converted> {
        if target.is_export() {
            return self.export(target, stem, options);
        }
        Ok(if target == Format::Json { self.to_json()?.into_bytes() } else { self.to_bytes()? }.into())
    }

    fn companions(target: Format, stem: &str) -> Vec<String> {
        Vec::from_iter((target == Format::Obj).then(|| model::mtl_name(stem)))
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
        Ok(("stbsp", super::sample()?))
    }
}
