//! Script messages.
#![no_main]

use adit_formats::messages::Messages;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Messages::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Messages::parse);
});
