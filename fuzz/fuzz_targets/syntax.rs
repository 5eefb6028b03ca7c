//! The lexer, the skeleton and the parser end on any text.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    guard_fuzz::within_budget(|| guard::fuzzing::parse(&text));
});
