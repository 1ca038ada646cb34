//! Mission descriptions.
#![no_main]

use adit_formats::mission::Mission;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Mission::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Mission::parse(&written).expect("what is written reads back");
    }
});
