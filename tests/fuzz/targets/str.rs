//! String tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = adit_formats::messages::StringTable::parse(bytes);
});
