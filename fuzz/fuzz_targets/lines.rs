#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| cxtm::fuzzing::lines(data));
