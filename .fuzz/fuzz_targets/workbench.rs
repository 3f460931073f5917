#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| worldkiln_fuzz::requests(bytes));
