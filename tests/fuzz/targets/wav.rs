//! Sounds.
#![no_main]

use adit_formats::wave::Wave;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Wave::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Wave::parse(&written).expect("what is written reads back");
    }
});
