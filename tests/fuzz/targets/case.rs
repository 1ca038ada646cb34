//! Regression cases.
#![no_main]

use adit_regress::Case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Case::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Case::parse(&written).expect("what is written reads back");
    }
});
