//! Mission descriptions.
#![no_main]

use adit_formats::mission::Mission;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Mission::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Mission::parse);
});
