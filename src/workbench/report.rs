//! What long work gives back: its findings in short and in full, and its files as one download.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::json;

use super::reply::Reply;
use crate::binary::Limit;
use crate::report::{Counts, Digest, Table};
use crate::{Error, Finding, Result};

const DOWNLOAD_BYTES: Limit = Limit::new("bytes in the download of a viewer's job", 1 << 30);
const FINDINGS_NAME: &str = "worldkiln-findings.csv";

pub(super) struct Report {
    digest: Digest,
    table: Table,
    pub(super) counts: Counts,
}

impl Report {
    pub(super) fn new() -> Self {
        let table = Table::new(&["file", "severity", "code", "message", "fix"]);
        Self { digest: Digest::default(), table, counts: Counts::default() }
    }

    pub(super) fn add(&mut self, file: &str, finding: &Finding) {
        let Finding { severity, code, message, fix, .. } = finding;
        self.digest.add(file, finding);
        self.counts.add([finding]);
        let cells = [file, &severity.to_string(), code, message, fix.as_deref().unwrap_or_default()];
        self.table.push(cells.map(Into::into).into());
    }

    /// Every finding. The mark at the start tells Excel that it is UTF-8.
    pub(super) fn to_csv(&self) -> Vec<u8> {
        format!("\u{FEFF}{}", self.table.to_csv()).into_bytes()
    }

    /// A reply of the report, and of the download's name and bytes if there is one.
    pub(super) fn reply(self, summary: String, download: Option<(String, Vec<u8>)>) -> Reply {
        let (name, bytes) = download.unzip();
        let description = json!({ "summary": summary, "name": name, "groups": self.digest.into_groups() });
        Reply::parts(&description, bytes.into_iter().collect())
    }
}

/// A zip archive in memory.
pub(super) struct Archive {
    writer: ZipArchiveWriter<Vec<u8>>,
    files: usize,
    size: u64,
}

fn unpackable(error: rawzip::Error) -> Error {
    io::Error::other(error).into()
}

impl Archive {
    pub(super) fn new() -> Self {
        Self { writer: ZipArchiveWriter::new(Vec::new()), files: 0, size: 0 }
    }

    pub(super) fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let entry = self.writer.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = entry.start().map_err(unpackable)?;
        let mut packer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        packer.write_all(bytes)?;
        let (encoder, descriptor) = packer.finish().map_err(unpackable)?;
        self.size += encoder.total_out();
        encoder.finish()?;
        entry.finish(descriptor).map_err(unpackable)?;
        self.files += 1;
        DOWNLOAD_BYTES.check(self.size).map(drop)
    }

    /// The archive under its name, with the findings among its files. Without any other file there is none.
    pub(super) fn finish(mut self, stem: &str, report: &Report) -> Result<Option<(String, Vec<u8>)>> {
        if self.files == 0 {
            return Ok(None);
        } else if report.counts != Counts::default() {
            self.add(FINDINGS_NAME, &report.to_csv())?;
        }
        Ok(Some((format!("{stem}.zip"), self.writer.finish().map_err(unpackable)?)))
    }
}
