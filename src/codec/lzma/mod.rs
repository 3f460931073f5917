//! Raw LZMA1 streams: no header, and a size that the container knows.
//!
//! The decoder is our own because it is faster on texture data than liblzma, and because Firefall
//! puts streams back to back, so the caller must learn where each one ended.

mod decode;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod range;
#[cfg(test)]
mod tests;

use std::io::Write;

use lzma_rust2::{LzmaOptions, LzmaWriter};

pub(crate) use decode::decompress;

/// The dictionary size that [`compress`] works with.
pub(crate) const DICTIONARY_SIZE: u32 = 1 << 16;

/// How many bits of the previous byte (`lc`) and of the position (`lp`, `pb`) select probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Properties {
    lc: u32,
    lp: u32,
    pb: u32,
}

impl Properties {
    /// What LZMA encoders use unless told otherwise.
    pub(crate) const USUAL: Self = Self { lc: 3, lp: 0, pb: 2 };

    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        let byte = u32::from(byte);
        (byte < 9 * 5 * 5).then_some(Self { lc: byte % 9, lp: byte / 9 % 5, pb: byte / 45 })
    }

    pub(crate) fn to_byte(self) -> u8 {
        (self.pb * 45 + self.lp * 9 + self.lc) as u8
    }

    fn literal_contexts(self) -> usize {
        1 << (self.lc + self.lp)
    }
}

/// Why a stream did not fill its output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LzmaError {
    Corrupt,
    CutOff,
}

/// How a stream that filled its output ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct StreamEnd {
    /// The stream's length in bytes.
    pub(crate) consumed: usize,
    /// Whether it ends as an encoder would end it. A damaged stream almost never does.
    pub(crate) clean: bool,
}

pub(crate) type Outcome = Result<StreamEnd, LzmaError>;

/// One stream for [`decompress_many`].
pub(crate) struct Job<'a> {
    pub(crate) properties: Properties,
    pub(crate) input: &'a [u8],
    pub(crate) output: &'a mut [u8],
}

/// Gives what [`decompress`] would for each job, in order, but sooner.
pub(crate) fn decompress_many(jobs: Vec<Job>) -> Vec<Outcome> {
    #[cfg(target_arch = "x86_64")]
    if jobs.len() >= lanes::FEWEST_LANES && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        // SAFETY: the function is safe code compiled for the two features that were just detected.
        #[allow(unsafe_code)]
        return unsafe { lanes::decompress_side_by_side(jobs) };
    }
    jobs.into_iter().map(|job| decompress(job.properties, job.input, job.output)).collect()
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
