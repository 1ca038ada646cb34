//! Animations.
#![no_main]

use adit_formats::image::Animation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Animation::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Animation::parse);
});
