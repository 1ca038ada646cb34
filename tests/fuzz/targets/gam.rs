//! Game data tables.
#![no_main]

use adit_formats::table::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Table::parse(bytes) else { return };

    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Table::parse);
});
