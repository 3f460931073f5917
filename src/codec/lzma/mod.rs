//! Raw LZMA1 streams: no header, and a size that the container knows.
//!
//! The decoder is our own because it is faster on texture data than liblzma, and because Firefall
//! puts streams back to back, so the caller must learn where each one ended.

mod decode;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod model;
mod range;
mod stream;
#[cfg(test)]
mod tests;

use std::io::Write;

use fearless_simd::Level;
use lzma_rust2::{LzmaOptions, LzmaWriter};

pub(crate) use decode::decompress;
pub(crate) use stream::{Job, LzmaError, Outcome, Properties};

/// The dictionary size that [`compress`] works with.
pub(crate) const DICTIONARY_SIZE: u32 = 1 << 16;

/// Decodes every job, and says how each ended. Several dozen at once go faster than one at a time.
pub(crate) fn decompress_many(jobs: Vec<Job<'_>>) -> Vec<Outcome> {
    decompress_with(Level::new(), jobs)
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn decompress_with(level: Level, mut jobs: Vec<Job<'_>>) -> Vec<Outcome> {
    #[cfg(target_arch = "x86_64")]
    lanes::decompress_side_by_side(level, &mut jobs);
    for job in &mut jobs {
        while let Some((properties, input, output)) = job.next_stream() {
            job.record(decompress(properties, input, output));
        }
    }
    jobs.into_iter().map(|job| job.outcome).collect()
}

/// Appends `data` to `output` as one stream with no end marker.
pub(crate) fn compress(properties: Properties, data: &[u8], output: &mut Vec<u8>) {
    write_stream(properties, data, false, output);
}

fn write_stream(properties: Properties, data: &[u8], end_marker: bool, output: &mut Vec<u8>) {
    let Properties { lc, lp, pb } = properties;
    let options = LzmaOptions { dict_size: DICTIONARY_SIZE, lc, lp, pb, ..LzmaOptions::with_preset(6) };
    LzmaWriter::new_no_header(output, &options, end_marker)
        .and_then(|mut writer| {
            writer.write_all(data)?;
            writer.finish()
        })
        .expect("the options are valid and writing to memory cannot fail");
}
