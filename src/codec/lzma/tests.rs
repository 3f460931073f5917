#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::stream::StreamEnd;
use super::*;

/// Literals, near and far matches, repeats and runs.
fn mixed_data(seed: u64, len: usize) -> Vec<u8> {
    let mut state = seed | 1;
    let mut next = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let mut data = vec![next() as u8];
    while data.len() < len {
        let distance = 1 + next() % data.len().min(1 << (next() % 15));
        for _ in 0..next() % (1 << (next() % 10)) {
            data.push(data[data.len() - distance]);
        }
        for _ in 0..next() % 24 {
            data.push((next() >> (next() % 31)) as u8);
        }
    }
    data.truncate(len);
    data
}

fn stream(properties: Properties, data: &[u8], end_marker: bool) -> Vec<u8> {
    let mut stream = Vec::new();
    write_stream(properties, data, end_marker, &mut stream);
    stream
}

#[test]
fn reads_a_stream_from_liblzma() {
    // lzma.compress(b"tile " * 9 + b"atlas", lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1}])
    let stream = *b"\x00\x3A\x1A\x49\xD6\xB7\x96\xD1\xFF\x6C\xDE\x1F\xB1\x10\xD8\xF2\x0B\xFF\xFF\x80\x88\x00\x00";
    let mut output = [0; 50];
    let end = decompress(Properties::USUAL, &stream, &mut output);
    assert_eq!(end, Ok(StreamEnd { consumed: stream.len(), clean: true }));
    assert_eq!(output, *b"tile tile tile tile tile tile tile tile tile atlas");
}

#[test]
fn property_bytes() {
    assert_eq!(Properties::from_byte(0x5D), Some(Properties::USUAL));
    assert_eq!(Properties::from_byte(224), Some(Properties { lc: 8, lp: 4, pb: 4 }));
    assert_eq!(Properties::from_byte(225), None);
}

#[test]
fn every_cut_and_every_changed_byte_shows() {
    let data = mixed_data(7, 3000);
    let good = stream(Properties::USUAL, &data, false);
    let mut output = vec![0; data.len()];
    for at in 0..good.len() {
        assert!(decompress(Properties::USUAL, &good[..at], &mut output).is_err(), "cut at {at}");
        let mut changed = good.clone();
        changed[at] ^= 1;
        let clean = decompress(Properties::USUAL, &changed, &mut output).is_ok_and(|end| end.clean);
        assert!(!clean || output != data, "change at {at}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn finds_the_end_of_any_stream(seed: u64, len in 0..20_000_usize, byte in 0..225_u8, end_marker: bool) {
        let (properties, data) = (Properties::from_byte(byte).unwrap(), mixed_data(seed, len));
        let mut input = stream(properties, &data, end_marker);
        let consumed = input.len();
        input.extend(b"next stream");
        let mut output = vec![0; len];
        prop_assert_eq!(decompress(properties, &input, &mut output), Ok(StreamEnd { consumed, clean: true }));
        prop_assert_eq!(output, data);
    }

    #[test]
    fn many_at_once_equal_one_by_one(cases in prop::collection::vec((any::<u64>(), 0..1200_usize, 0..225_u8, 0..8_u8), 0..70)) {
        // Each job is two streams, of which the first may be harmed.
        let second = mixed_data(3, 100);
        let after = stream(Properties::USUAL, &second, false);
        let inputs: Vec<_> = cases.iter().map(|&(seed, len, byte, harm)| {
            let properties = if seed % 2 == 0 { Properties::USUAL } else { Properties::from_byte(byte).unwrap() };
            let mut input = stream(properties, &mixed_data(seed, len), harm == 2);
            let at = (seed >> 8) as usize % input.len();
            input.extend(&after);
            match harm {
                0 => input.truncate(at),
                1 => input[at] ^= 0x55,
                _ => {}
            }
            (properties, input, len - usize::from(harm == 3).min(len))
        }).collect();
        let decode = |level| {
            let mut outputs: Vec<_> = inputs.iter().map(|&(_, _, len)| vec![0; len + second.len()]).collect();
            let jobs = inputs.iter().zip(&mut outputs).map(|((properties, input, len), output)| {
                let (first, second) = output.split_at_mut(*len);
                Job::new(input, vec![(*properties, first), (Properties::USUAL, second)])
            });
            let outcomes = decompress_with(level, jobs.collect());
            outcomes.into_iter().zip(outputs).map(|(outcome, output)| outcome.map(|end| (end, output))).collect::<Vec<_>>()
        };
        let expected = decode(Level::baseline());
        for (&(seed, len, ..), outcome) in cases.iter().zip(&expected).filter(|(case, _)| case.3 > 3) {
            prop_assert_eq!(&outcome.as_ref().unwrap().1, &[mixed_data(seed, len), second.clone()].concat());
        }
        prop_assert_eq!(&decode(Level::new()), &expected);
        #[cfg(target_arch = "x86_64")]
        if let Some(narrower) = Level::new().as_avx2() {
            prop_assert_eq!(&decode(narrower.level()), &expected);
        }
    }
}
