//! Bindings of keys and buttons.
#![no_main]

use adit_window::Bindings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Bindings::parse(bytes) else { return };
    adit_fuzz::assert_reads_back(Ok(parsed.value.to_string().into_bytes()), Bindings::parse);
});
