//! Sounds.
#![no_main]

use adit_formats::wave::Wave;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Wave::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Wave::parse);
});
