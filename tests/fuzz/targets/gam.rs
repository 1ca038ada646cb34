//! Game data tables.
#![no_main]

use adit_formats::table::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Table::parse(bytes) else { return };

    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Table::parse(&written).expect("what is written reads back");
    }
});
