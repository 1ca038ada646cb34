//! Script messages.
#![no_main]

use adit_formats::messages::Messages;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Messages::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Messages::parse(&written).expect("what is written reads back");
    }
});
