#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    worldkiln_fuzz::scene(bytes, "map.bsp");
    worldkiln_fuzz::file(bytes, worldkiln::Format::Bsp);
});
