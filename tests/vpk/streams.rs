//! LZHAM streams and damaged directories.

use std::sync::Arc;

use proptest::prelude::*;
use worldkiln::titanfall::vpk::Archive;
use worldkiln::{ErrorKind, MemoryFolder, Result};

use crate::common;
use crate::raw::{RawFile, archive, stored};

/// What the original packer makes of `TEXT`.
const STREAM: &[u8] = b"\x11\x87\x10\x00\x01\x85\x89\x8f\x3c\x00\x12\x73\xc5\x0e\x31\x80\xc0\xb1\xa0\x0b\x74";
const TEXT: &[u8] = b"abcabcabcabcabcabcXbcabcabcabc";

fn open(directory: Vec<u8>, data: Vec<u8>) -> Result<Archive> {
    let files = [("a_dir.vpk".to_owned(), directory), ("a_000.vpk".to_owned(), data)];
    Archive::open("a_dir.vpk", Arc::new(MemoryFolder::from_iter(files)))
}

/// What a stream unpacks to, whatever its CRC, and the outcome.
pub fn unpack(stream: &[u8], size: usize) -> (Vec<u8>, Result<()>) {
    let (directory, data) = archive(&[RawFile { chunks: vec![(stream.to_vec(), size as u64)], ..stored("a", TEXT) }]);
    let (archive, mut bytes) = (open(directory, data[&0].clone()).unwrap(), Vec::new());
    let outcome = archive.unpack(&archive.entries()[0], &mut bytes);
    (bytes, outcome)
}

#[test]
fn a_stream_of_the_original_packer_is_unpacked() {
    assert_eq!(unpack(STREAM, TEXT.len()), (TEXT.to_vec(), Ok(())));
}

#[test]
fn each_kind_of_damage_is_named() {
    let says = |stream: &[u8], size, words| {
        let error = unpack(stream, size).1.unwrap_err();
        assert!(error.message().contains(words) && error.field() == Some("a_000.vpk"), "{error}");
    };
    (0..STREAM.len()).for_each(|length| says(&STREAM[..length], 30, "ends before its last block"));
    says(STREAM, 29, "more than the stated size");
    says(STREAM, 31, "less than the stated size");
    says(STREAM, (1 << 20) + 1, "the most is 1,048,576");
    says(&[&STREAM[..20], &[0]].concat(), 30, "Adler-32");
    says(b"\x20\x00\x00\x10\x00abcdefgh", 2, "header fails its check");
}

#[test]
fn other_files_and_versions_are_refused_by_name() {
    let (directory, _) = archive(&[stored("a.txt", "text")]);
    let changed = |at: usize, bytes: &[u8]| [&directory[..at], bytes, &directory[at + bytes.len()..]].concat();
    for (bytes, kind, words) in [
        (changed(4, &[2, 0, 0, 0]), ErrorKind::Unsupported, "Valve's"),
        (changed(4, &[2, 0, 4, 0]), ErrorKind::Unsupported, "version 2.4"),
        (changed(28, &[1]), ErrorKind::Unsupported, "keeps some of its bytes"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), ErrorKind::Unrecognised, "Git LFS"),
        (b"text".to_vec(), ErrorKind::Unrecognised, "_dir.vpk"),
        (directory[..40].to_vec(), ErrorKind::Truncated, "a.txt"),
    ] {
        let error = open(bytes, Vec::new()).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
    assert_eq!(
        open(changed(8, &[1, 0]), Vec::new()).unwrap().entries()[0].path(),
        "a.txt",
        "the stated size is not used"
    );
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn any_bytes_are_refused_as_a_stream(start in 0..4_u8, rest in prop::collection::vec(any::<u8>(), 0..400)) {
        prop_assert!(unpack(&[&[start << 6 | 0x10], &rest[..]].concat(), 5000).1.is_err());
    }

    #[test]
    fn a_damaged_directory_gives_the_right_bytes_or_none(at in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let packed = RawFile { chunks: vec![(STREAM.to_vec(), 30)], ..stored("a/b.txt", TEXT) };
        let (mut directory, data) = archive(&[packed, stored("c", TEXT)]);
        *at.get_mut(&mut directory) = byte;
        for archive in open(directory, data[&0].clone()).iter() {
            prop_assert!(archive.entries().iter().filter_map(|entry| archive.read(entry).ok()).all(|bytes| bytes == TEXT));
        }
    }
}
