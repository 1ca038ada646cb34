//! Music and speech.
#![no_main]

use adit_formats::stream::Stream;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut parsed) = Stream::parse(bytes) else { return };
    let mut samples = Vec::new();
    while samples.len() < 1 << 20 && parsed.value.read_block(&mut samples) == Ok(true) {}
});
