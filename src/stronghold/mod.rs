//! In preparation.
#![allow(unused_variables, missing_docs)]
use crate::picture::Picture;
use crate::report::{Change, Summary};
use crate::{Context, Converted, Error, Finding, Format, Inspection, Result};

fn pending<T>() -> Result<T> {
    Err(Error::unsupported("this format is not ready"))
}

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    pub bare: bool,
}

pub fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    Ok(Vec::new())
}

#[derive(Debug, Clone)]
pub struct AivFile;

impl AivFile {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        false
    }
    pub fn read(bytes: &[u8]) -> Result<Self> {
        pending()
    }
    pub fn inspect(bytes: &[u8]) -> Inspection {
        crate::binary::Cursor::inspect(bytes, |_| pending::<()>())
    }
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        pending()
    }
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
}

#[derive(Debug, Clone)]
pub struct AivJsonFile;

impl AivJsonFile {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        false
    }
    pub fn read(bytes: &[u8]) -> Result<Self> {
        pending()
    }
    pub fn inspect(bytes: &[u8]) -> Inspection {
        crate::binary::Cursor::inspect(bytes, |_| pending::<()>())
    }
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        pending()
    }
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
}
