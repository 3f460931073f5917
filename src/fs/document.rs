//! Opening and saving a document in a line each.

use std::path::Path;

use super::jobs::write_converted;
use super::opened::Opened;
use super::output::Output;
use super::paths::{About, name_of, refusal};
use crate::{Document, Finding, Format, Options, Result};

impl Document {
    /// Reads the file at `path`, recognised by its content. [`Opened`] also takes options, and gives the
    /// [`Context`](crate::Context) that formats of several files need.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Opened::find(path.as_ref())?.parse(&Options::default())
    }

    /// Writes the document in the format of `path`'s extension, replacing any file there, and gives the findings of
    /// the conversion. A loss is refused; [`write_converted`] takes options.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Finding>> {
        let path = path.as_ref();
        let format = self.format_for(path)?;
        Ok(write_converted(self, path, format, &Options::default(), &Output::new(true)).about(path)?.findings)
    }

    /// The format that [`Document::save`] writes at `path`.
    pub fn format_for(&self, path: &Path) -> Result<Format> {
        Format::split_name(&name_of(path)).map(|(_, format)| format).ok_or_else(|| {
            let hint = format!("end it in .{}", self.format().extension());
            refusal(path, "the name does not say which format to write", hint)
        })
    }
}
