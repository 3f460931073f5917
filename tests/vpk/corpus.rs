//! Real archives, and streams that the original decoder has unpacked.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Scratch, corpus};
use crate::streams::unpack;

fn lines_of(listing: &str) -> Vec<String> {
    fs::read_to_string(corpus(&format!("titanfall/expected/{listing}.csv"))).unwrap().lines().map(Into::into).collect()
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn real_archives_equal_their_listings() {
    let folders = ["vpk", "vpk", "synthetic/Test.Props/vpk", "vpk"];
    for (folder, name) in
        folders.into_iter().zip(["mp_mirror_city", "northstar_frontend", "mp_props", "mp_northstar_common"])
    {
        let path = corpus(&format!("titanfall/{folder}/englishclient_{name}.bsp.pak000_dir.vpk"));
        let (scratch, path, listing) = (Scratch::new(), path.to_str().unwrap(), lines_of(name));
        let listed = scratch.expect(0, &["vpk", "list", path, "--csv"]).stdout;
        assert_eq!(listed.lines().collect::<BTreeSet<_>>(), listing.iter().map(String::as_str).collect());
        if name == "mp_northstar_common" {
            let said = scratch.expect(1, &["vpk", "extract", path, "--out-dir", "out"]).stderr;
            assert!(said.contains("client_mp_northstar_common.bsp.pak000_000.vpk is missing"), "{said}");
            continue;
        }
        scratch.expect(0, &["vpk", "extract", path, "--out-dir", "out"]);
        for line in &listing[1..] {
            let path = line.split(',').next().unwrap();
            let bytes = scratch.read(&format!("out/{path}"));
            assert!(line.starts_with(&format!("{path},{},{:08x},", bytes.len(), crc32fast::hash(&bytes))), "{line}");
        }
    }
}

#[test]
#[ignore = "needs WORLDKILN_CORPUS"]
fn every_vector_has_its_size_and_checksum() {
    let listing = lines_of("lzham");
    assert_eq!(listing.len(), 16);
    for line in &listing[1..] {
        let [name, size, _] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (stream, size) = (fs::read(corpus(&format!("titanfall/lzham/{name}"))).unwrap(), size.parse().unwrap());
        let bytes = unpack(&stream, size).0;
        // The stream ends in the original packer's Adler-32 of what it holds.
        let add = |(low, high): (u32, u32), &byte: &u8| {
            ((low + u32::from(byte)) % 65521, (high + low + u32::from(byte)) % 65521)
        };
        let (low, high) = bytes.iter().fold((1, 0), add);
        assert_eq!((bytes.len(), &(high << 16 | low).to_be_bytes()), (size, stream.last_chunk().unwrap()), "{name}");
    }
}
