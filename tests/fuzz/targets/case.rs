//! Regression cases.
#![no_main]

use adit_regress::Case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Case::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Case::parse);
});
