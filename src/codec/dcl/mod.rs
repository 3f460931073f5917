//! PKWARE's Data Compression Library format ("implode").
//!
//! A stream is a mode byte, a dictionary size, then literals and matches packed from the lowest bit up.

mod codes;
mod decode;
mod encode;
mod matcher;

pub(crate) use decode::{MOST_GROWTH, explode, explode_in_pieces};
pub(crate) use encode::implode;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// The example in Ben Rudiak-Gould's description of the format.
    const PUBLISHED: [u8; 8] = [0x00, 0x04, 0x82, 0x24, 0x25, 0x8F, 0x80, 0x7F];

    #[test]
    fn the_published_example_decodes() {
        assert_eq!(explode(&PUBLISHED, 13).unwrap(), b"AIAIAIAIAIAIA");
    }

    #[test]
    fn the_limit_and_a_cut_are_errors() {
        assert!(explode(&PUBLISHED, 12).unwrap_err().message().contains("more than"));
        assert!((0..PUBLISHED.len()).all(|length| explode(&PUBLISHED[..length], 13).is_err()));
    }

    #[test]
    fn pieces_join_up_to_the_whole() {
        // Its matches reach nearly a whole window back, across the ends of the pieces.
        let data: Vec<u8> = (0..300_000u32).map(|at| ((at % 4090).pow(2) / 7 + at / 50_000) as u8).collect();
        let (stream, mut joined) = (implode(&data), Vec::new());
        assert_eq!(explode_in_pieces(&stream, data.len(), |piece| joined.extend_from_slice(piece)), Ok(data.len()));
        assert!(joined == data);
        assert!(explode_in_pieces(&stream, data.len() - 1, |_| {}).is_err());
        assert!(explode_in_pieces(&stream[..stream.len() - 1], data.len(), |_| {}).is_err());
    }

    fn runs() -> impl Strategy<Value = Vec<u8>> {
        let run = (0..4u8, prop_oneof![1..4usize, 1..40usize, 500..540usize]);
        prop::collection::vec(run, 1..150)
            .prop_map(|runs| runs.into_iter().flat_map(|(byte, n)| vec![byte; n]).collect())
    }

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn another_decoder_reads_what_we_write(data in prop_oneof![runs(), prop::collection::vec(any::<u8>(), 1..9000)]) {
            let stream = implode(&data);
            prop_assert_eq!(&::explode::explode(&stream).unwrap(), &data);
            prop_assert_eq!(explode(&stream, data.len()).unwrap(), data);
        }

        #[test]
        fn any_stream_decodes_as_another_decoder_has_it(mode in 0..2u8, bits in 4..7u8, noise in prop::collection::vec(any::<u8>(), 0..60)) {
            // Literals first give the matches in the noise something to refer to.
            let stream = [&[mode, bits][..], &[0; 6000], &noise, &[0, 0, 0x01, 0xFF]].concat();
            prop_assert_eq!(explode(&stream, 1 << 20).ok(), ::explode::explode(&stream).ok());
        }
    }
}
