//! zlib streams of a stated size.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Decompress, FlushDecompress, Status};

use crate::report::{count, grouped};
use crate::{Error, Result};

/// Deflate cannot pack tighter than this.
const BEST_RATIO: usize = 1032;

/// Unpacks a stream that must give exactly `size` bytes. Also gives the bytes that follow the stream.
pub(crate) fn unpack(stream: &[u8], size: usize) -> Result<(Vec<u8>, &[u8])> {
    let stated = || count(size, "byte");
    if size > stream.len().saturating_mul(BEST_RATIO) {
        return Err(Error::malformed(format!(
            "a zlib stream of {} cannot hold {}",
            count(stream.len(), "byte"),
            stated()
        )));
    }
    // One spare byte is enough to see that the stream goes on.
    let mut bytes = Vec::with_capacity(size + 1);
    let mut inflater = Decompress::new(true);
    let status = inflater.decompress_vec(stream, &mut bytes, FlushDecompress::Finish);
    match status {
        _ if bytes.len() > size => {
            Err(Error::malformed(format!("the zlib stream unpacks past its stated {}", stated())))
        }
        Ok(Status::StreamEnd) if bytes.len() == size => Ok((bytes, &stream[inflater.total_in() as usize..])),
        Ok(Status::StreamEnd) => Err(Error::malformed(format!(
            "the zlib stream unpacks to {} of its stated {}",
            grouped(bytes.len()),
            stated()
        ))),
        Ok(_) => Err(Error::truncated("the zlib stream is cut off")),
        Err(error) => Err(Error::malformed("the zlib stream is damaged")
            .with_detail(error.message().unwrap_or("it cannot be decoded").to_owned())),
    }
}

pub(crate) fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Python's `zlib.compress(b"a" * 100)`.
    const HUNDRED: [u8; 12] = [0x78, 0x9C, 0x4B, 0x4C, 0xA4, 0x3D, 0x00, 0x00, 0x7A, 0x47, 0x25, 0xE5];

    #[test]
    fn a_stream_gives_its_bytes_and_what_follows() {
        let stream = [&HUNDRED[..], b"rest"].concat();
        assert_eq!(unpack(&stream, 100).unwrap(), (vec![b'a'; 100], &b"rest"[..]));
        assert!(unpack(&pack(&[]).unwrap(), 0).unwrap().0.is_empty());
    }

    #[test]
    fn each_fault_has_its_message() {
        let mut wrong_sum = HUNDRED;
        wrong_sum[11] ^= 1;
        for (stream, size, words) in [
            (&HUNDRED[..], 99, "past its stated 99 bytes"),
            (&HUNDRED, 0, "past its stated 0 bytes"),
            (&HUNDRED, 101, "100 of its stated 101"),
            (&HUNDRED, 1 << 30, "cannot hold"),
            (&HUNDRED[..10], 100, "cut off"),
            (&wrong_sum, 100, "damaged"),
        ] {
            let error = unpack(stream, size).unwrap_err();
            assert!(error.message().contains(words), "{error}");
        }
    }
}
