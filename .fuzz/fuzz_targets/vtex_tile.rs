#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(worldkiln::firefall::vtex::Tile::from_stored(bytes)));
