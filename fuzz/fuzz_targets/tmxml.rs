#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| cxtm_fuzz::read(data, cxtm::syntax::Syntax::TmXml));
