//! The fuzz targets' way in to the codecs. It exists only under `cargo fuzz`.

use crate::codec::{dcl, fastlz, lzham, lzma};

/// Unpacks the bytes as a stream, and packs them as data.
pub fn dcl(bytes: &[u8]) {
    let _ = dcl::explode(bytes, 1 << 16);
    assert!(dcl::explode(&dcl::implode(bytes), bytes.len()).is_ok_and(|data| data == bytes));
}

/// Unpacks a block, which must give what another decoder gives.
pub fn fastlz(bytes: &[u8]) {
    let mut theirs = vec![0; 1 << 17];
    let length = fastlz_rs::decompress_to_buf(bytes, &mut theirs);
    assert!(fastlz::decompress(bytes, theirs.len()).ok().as_deref() == length.ok().map(|length| &theirs[..length]));
}

/// Unpacks a stream, whose size is in the two bytes before it.
pub fn lzham(bytes: &[u8]) {
    if let Some((size, stream)) = bytes.split_first_chunk() {
        let _ = lzham::decompress(stream, &mut vec![0; u16::from_le_bytes(*size).into()]);
    }
}

/// Unpacks streams side by side, which must give what each gives alone.
pub fn lzma(bytes: &[u8]) {
    let Some((&first, stream)) = bytes.split_first() else { return };
    let properties = lzma::Properties::from_byte(first).filter(|_| first % 9 < 5).unwrap_or(lzma::Properties::USUAL);
    let input = |job: usize| &stream[..stream.len() - stream.len() * (job % 3) / 7];
    let mut outputs: Vec<Vec<u8>> = (0..24).map(|job| vec![0; 1 + job * 97]).collect();
    let jobs = outputs
        .iter_mut()
        .enumerate()
        .map(|(job, output)| lzma::Job::new(input(job), vec![(properties, &mut output[..])]));
    for (job, outcome) in lzma::decompress_many(jobs.collect()).into_iter().enumerate() {
        let mut alone = vec![0; outputs[job].len()];
        let expected = lzma::decompress(properties, input(job), &mut alone);
        assert_eq!(outcome.ok(), expected.ok());
        assert!(expected.is_err() || alone == outputs[job]);
    }
}
