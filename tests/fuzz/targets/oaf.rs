//! Animations.
#![no_main]

use adit_formats::image::Animation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Animation::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Animation::parse(&written).expect("what is written reads back");
    }
});
