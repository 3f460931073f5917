#![allow(unused_variables, missing_docs)]
use super::{Options, StbspFile};
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Context, Converted, Error, Finding, Format, Inspection, Result};

fn pending<T>() -> Result<T> {
    Err(Error::unsupported("this format is not ready"))
}

pub fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    Ok(Vec::new())
}

impl StbspFile {
    pub fn from_json(text: &str) -> Result<Self> {
        pending()
    }
    pub fn to_json(&self) -> Result<String> {
        pending()
    }
    pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        pending()
    }
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        pending()
    }
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        pending()
    }
    pub fn diff(&self, other: &Self) -> Result<Vec<Change>> {
        pending()
    }
    /// To csv, obj or glb. `stem` is the output's name without its extension.
    pub fn export(&self, format: Format, stem: &str, options: &Options) -> Result<Converted> {
        pending()
    }
}
